//! What the translation approximates or leaves out, by element.

use hashbrown::HashSet;
use joinwise_model::{Assumption, Connector, ElementId, Repetition, Shape, Trigger};

use super::diagram::Diagram;
use super::kinds::{self, attribute, flag};
use super::table::Table;
use super::throws::DRASTIC_FIRST;
use crate::assumptions::List;
use crate::control::NodeId;
use crate::xml;

const ONE_INSTANCE: &str = "one instance stands for many";

pub(super) fn of(diagram: &Diagram<'_>, root: xml::Node<'_>, mut list: List) -> Vec<Assumption> {
    for node in (0..diagram.nodes.len()).filter(|&node| !diagram.nodes[node].is_opening) {
        let messages = [
            of_kind(diagram, node),
            of_repetition(diagram, node),
            of_trigger(diagram, node),
            of_messages(diagram, node),
            of_quantities(diagram, node),
            of_loop_attributes(diagram, node),
            of_definitions(diagram, node),
        ];
        for message in messages.into_iter().flatten() {
            list.add(message, diagram.element(node));
        }
    }
    for catch in shadowed_links(diagram) {
        let message = "a link goes on at the first catch of its name, and at no later one";
        list.add(message, diagram.element(catch));
    }
    for pool in multiple_pools(diagram.table, root) {
        list.add(ONE_INSTANCE, pool);
    }
    list.finish()
}

fn of_kind(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    let (table, element) = (diagram.table, diagram.element(node));
    let has_no_start =
        |inner: usize| diagram.nodes[diagram.wiring.scopes[inner].starts[0]].is_opening;
    Some(
        match (table.xml[element.index()].name(), diagram.shape(node)) {
            _ if diagram.nodes[node].is_compensation
                || table.has(element, Trigger::Compensation) =>
            {
                "compensation is left out: throws pass through, and handlers do not run"
            }
            (_, Shape::Gateway(Connector::Complex)) => "a complex gateway acts as an inclusive one",
            ("eventBasedGateway", _)
                if diagram.is_marked_parallel(node) && !diagram.is_start(node) =>
            {
                "a parallel event-based gateway that does not start its process awaits one event"
            }
            ("callActivity", _) => {
                "a call activity begins and ends; what it calls is checked on its own"
            }
            ("adHocSubProcess", _) => {
                "an ad-hoc subprocess begins and ends; its contents are not checked"
            }
            _ if diagram.is_event_subprocess(node)
                && diagram.nodes[node].inner.is_some_and(has_no_start) =>
            {
                "an event subprocess with no start event can start once, at any time, and interrupts nothing"
            }
            _ => return None,
        },
    )
}

fn of_repetition(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    Some(
        match diagram.table.elements[diagram.element(node)].repetition? {
            Repetition::Loop => "a loop activity may repeat, and exchanges its own messages once",
            _ => ONE_INSTANCE,
        },
    )
}

fn of_trigger(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    let catches_signal = diagram.table.has(diagram.element(node), Trigger::Signal)
        && !kinds::is_throw(diagram.shape(node));
    Some(match (diagram.catcher(node), catches_signal) {
        (Some(_), true) if !diagram.is_interrupting(node) => {
            "a non-interrupting signal event can occur at any time, but at most once while its host runs"
        }
        (_, true) => "a signal can arrive at any time, whether or not it is thrown",
        (Some(_), _) if !diagram.is_interrupting(node) => {
            "a non-interrupting event occurs at most once while its host runs"
        }
        _ => return None,
    })
}

fn of_messages(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    diagram.nodes[node]
        .mailbox
        .is_open
        .then_some(match diagram.per_process {
            true => "each process is checked alone, so a message can arrive at any time",
            false => "a message whose sender is not modelled can arrive at any time",
        })
}

fn exceeds_one(node: xml::Node<'_>, name: &str) -> bool {
    let number = attribute(node, name).and_then(|it| it.parse::<f64>().ok());
    number.is_some_and(|it| it > 1.0)
}

fn of_quantities(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    let names = ["startQuantity", "completionQuantity"];
    (names
        .into_iter()
        .any(|it| exceeds_one(diagram.xml(node), it)))
    .then_some("an activity takes one token and gives one to a flow, whatever its quantities")
}

fn of_loop_attributes(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    diagram
        .xml(node)
        .children()
        .find_map(|marker| match marker.name() {
            "standardLoopCharacteristics" if flag(marker, "testBefore") == Some(true) => {
                Some("a loop activity runs at least once, though it tests its condition before")
            }
            "multiInstanceLoopCharacteristics"
                if attribute(marker, "behavior").is_some_and(|it| it != "All") =>
            {
                Some("the events that instances throw as they complete are left out")
            }
            _ => None,
        })
}

fn of_definitions(diagram: &Diagram<'_>, node: NodeId) -> Option<&'static str> {
    let mut shared = diagram.xml(node).children_named("eventDefinitionRef");
    let definitions = diagram.definitions(node).iter();
    let drastic = definitions.filter(|it| DRASTIC_FIRST.contains(&it.trigger));
    if shared.any(|it| diagram.table.shared_definition(it).is_none()) {
        Some("an event definition that is not in this file is left out")
    } else if kinds::is_throw(diagram.shape(node)) && drastic.count() > 1 {
        Some(
            "of a termination, an error, a cancellation and an escalation, an event throws only the first",
        )
    } else if diagram.needs_every_trigger(node) && !diagram.nodes[node].thrown_at.is_empty() {
        Some("a throw fires an event alone, though that awaits all its triggers")
    } else {
        None
    }
}

/// The link catches that share their name with an earlier one, which takes all the throws.
fn shadowed_links(diagram: &Diagram<'_>) -> Vec<NodeId> {
    let (_, mut catches) = diagram.link_events();
    let mut names = HashSet::new();
    catches.retain(|&catch| {
        !names.insert((diagram.scope(catch), diagram.link_name(catch)))
            && diagram.wiring.nodes[catch].incoming.is_empty()
    });
    catches
}

/// The processes that several participants carry out, or one with a multiplicity.
fn multiple_pools(table: &Table<'_>, root: xml::Node<'_>) -> Vec<ElementId> {
    let collaborations = root.children_named("collaboration");
    let mut pools = Vec::new();
    for collaboration in collaborations {
        let mut seen = HashSet::new();
        for participant in collaboration.children_named("participant") {
            let multiplicity = participant.child("participantMultiplicity");
            // Modellers write the marker without a maximum, although the default is 1.
            let is_many = multiplicity
                .is_some_and(|it| attribute(it, "maximum").is_none() || exceeds_one(it, "maximum"));
            let process = table.target(participant, "processRef");
            pools.extend(process.filter(|&it| !seen.insert(it) || is_many));
        }
    }
    pools
}
