//! What a net says about its nodes and arcs that the check does not heed.

use joinwise_model::{Assumption, ElementId};

use super::labels::{self, ARC_TYPE, CAPACITY, FINAL_MARKING, MARKING, WEIGHT};
use crate::assumptions::List;
use crate::xml::Node;

type Applies = fn(Node<'_>) -> bool;

const OF_TRANSITIONS: [(Applies, &str); 4] = [
    (
        has_timing,
        "time and rates are ignored: an enabled transition can fire at any moment",
    ),
    (
        has_priority,
        "priorities are ignored: any enabled transition can fire",
    ),
    (
        has_guard,
        "data guards are ignored: every outcome is possible",
    ),
    (
        is_subprocess,
        "a subprocess with no contents counts as one transition",
    ),
];

/// `parts` are the places, transitions and arcs, with their XML.
pub(super) fn assumptions(parts: &[(ElementId, Node<'_>)]) -> Vec<Assumption> {
    let mut list = List::default();
    for &(element, xml) in parts {
        let due = OF_TRANSITIONS
            .iter()
            .filter(|(applies, _)| xml.name() == "transition" && applies(xml));
        due.for_each(|(_, message)| list.add(message, element));
        if has_unknown_label(xml) {
            list.add("a label that is not known is ignored", element);
        }
    }
    list.finish()
}

/// It is not read, not under another assumption, and not known to be only for the drawing.
fn has_unknown_label(part: Node<'_>) -> bool {
    let is_known = |name: &str| match (part.name(), name) {
        (_, "name" | "graphics" | "toolspecific" | "description" | "tagged") => true,
        ("place", _) => [MARKING, FINAL_MARKING, CAPACITY]
            .iter()
            .any(|it| it.is_named(name)),
        ("arc", _) => name == "arcpath" || WEIGHT.is_named(name) || ARC_TYPE.is_named(name),
        _ => TRANSITION_LABELS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name)),
    };
    part.children().any(|label| !is_known(label.name()))
}

const TRANSITION_LABELS: [&str; 13] = [
    "orientation",
    "rate",
    "timed",
    "infiniteServer",
    "delay",
    "priority",
    "guard",
    "condition",
    "readVariable",
    "writeVariable",
    "type",
    "splitType",
    "joinType",
];

fn has_timing(transition: Node<'_>) -> bool {
    const TIME_TRIGGER: &str = "202";
    let is_timed_in_woped = labels::of_tool(transition, "WoPeD").any(|tool| {
        let trigger = tool
            .child("trigger")
            .and_then(|trigger| trigger.attribute("type"));
        trigger == Some(TIME_TRIGGER) || differs(labels::text(tool, "time"), 0.0)
    });
    is_timed_in_woped
        || labels::text(transition, "timed") == Some("true")
        || differs(labels::text(transition, "rate"), 1.0)
        || transition.child("delay").is_some()
        || stochastic(transition, "distributionType").is_some()
}

fn has_priority(transition: Node<'_>) -> bool {
    differs(labels::text(transition, "priority"), 1.0)
        || differs(stochastic(transition, "priority"), 0.0)
}

fn has_guard(transition: Node<'_>) -> bool {
    let mut guards = ["guard", "condition"].into_iter();
    guards.any(|name| labels::text(transition, name).is_some_and(|guard| guard != "true"))
}

/// Those that have contents were inlined, and are no transitions any more.
fn is_subprocess(transition: Node<'_>) -> bool {
    labels::of_tool(transition, "WoPeD")
        .any(|tool| labels::text(tool, "subprocess") == Some("true"))
}

/// Editors write a default value on every transition, which says nothing.
fn differs(value: Option<&str>, default: f64) -> bool {
    value.is_some_and(|value| value.parse() != Ok(default))
}

fn stochastic<'a>(transition: Node<'a>, key: &str) -> Option<&'a str> {
    labels::of_tool(transition, "StochasticPetriNet")
        .flat_map(|tool| tool.children_named("property"))
        .find(|property| property.attribute("key") == Some(key))
        .map(Node::text)
}
