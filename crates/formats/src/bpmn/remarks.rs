//! What a report says besides its verdict: the approximations, by element, and the warnings that
//! depend on what can happen.

use joinwise_model::{
    Assumption, Connector, Finding, Kind, Probe, Question, Remark, Repetition, Shape, Trigger,
};

use super::diagram::Diagram;
use super::kinds;
use super::translate::Translated;
use crate::assumptions::List;
use crate::control::NodeId;

pub(super) fn assumptions(diagram: &Diagram<'_>) -> Vec<Assumption> {
    let mut list = List::default();
    for node in (0..diagram.nodes.len()).filter(|&node| !diagram.nodes[node].is_opening) {
        let messages = [
            of_kind(diagram, node),
            of_repetition(diagram, node),
            of_trigger(diagram, node),
            of_messages(diagram, node),
        ];
        for message in messages.into_iter().flatten() {
            list.add(message, diagram.element(node));
        }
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
            _ => "one instance stands for many",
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

pub(super) fn probes(diagram: &Diagram<'_>, translated: &Translated) -> Vec<Probe> {
    let mut probes = Vec::new();
    for (message, buffer) in diagram.messages.iter().zip(&translated.buffers) {
        probes.extend(buffer.loss.map(|loss| Probe {
            question: Question::CanFire(vec![loss]),
            remark: Remark::Assumption(Assumption {
                message: "a message that finds two others unread is lost".to_owned(),
                elements: vec![message.flow],
            }),
        }));
        let [from, to] =
            [message.from, message.to].map(|end| diagram.table.describe(diagram.element(end)));
        let text = format!("a case can end with the message from {from} to {to} unread");
        probes.push(Probe {
            question: Question::LeftMarked(buffer.unread),
            remark: Remark::Finding(
                Finding::warning(Kind::UnreadMessage, text).on(message.flow, "can stay unread"),
            ),
        });
    }
    for (end, steps) in &translated.busy_ends {
        let event = diagram.element(*end);
        let text = format!("one case can reach {} twice", diagram.table.describe(event));
        let warning = Finding::warning(Kind::RepeatedEnd, text)
            .on(event, "reached by parallel branches")
            .with_help("join the branches first, or give each its own end event");
        let scope = diagram.scope(*end);
        let runs_again =
            diagram.levels[scope].host.is_some() || !diagram.starting_messages(scope).is_empty();
        probes.push(Probe {
            question: Question::CanFireTwice {
                steps: steps.clone(),
                restarts: if runs_again {
                    translated.openings[scope].clone()
                } else {
                    Vec::new()
                },
            },
            remark: Remark::Finding(warning),
        });
    }
    probes
}
