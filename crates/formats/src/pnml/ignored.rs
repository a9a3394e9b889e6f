//! What a net says about its transitions that the check does not heed.

use joinwise_model::{Assumption, Origins};
use joinwise_net::TransitionId;

use super::labels;
use crate::xml::Node;

type Applies = fn(Node<'_>) -> bool;

const IGNORED: [(Applies, &str); 4] = [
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

pub(super) fn assumptions(
    origins: &Origins,
    transitions: &[(TransitionId, Node<'_>)],
) -> Vec<Assumption> {
    let assumption = |(applies, message): (Applies, &str)| {
        let affected = transitions.iter().filter(|(_, node)| applies(*node));
        let mut elements: Vec<_> = affected.map(|&(step, _)| origins[step].element).collect();
        elements.sort_unstable();
        elements.dedup();
        (!elements.is_empty()).then(|| Assumption {
            message: message.to_owned(),
            elements,
        })
    };
    IGNORED.into_iter().filter_map(assumption).collect()
}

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
