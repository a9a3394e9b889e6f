//! The properties of UML's activities that could change the flow of tokens, and are not heeded.

use super::xmi::{self, Index};
use crate::xml::Node;

type Applies = for<'a> fn(Node<'a>, &Index<'a>) -> bool;

/// They are asked of an activity, its nodes, their pins and its edges alike.
const IGNORED: &[(Applies, &str)] = &[
    (
        |xml, _| is_true(xml, "mustIsolate"),
        "isolation is ignored: other actions can run meanwhile",
    ),
    (
        |xml, _| is_true(xml, "isLocallyReentrant"),
        "an action may not run twice at once, even if it is marked as reentrant",
    ),
    (
        |xml, index| {
            xmi::lower_bound(parameter(xml, index))
                .parse::<u64>()
                .is_ok_and(|bound| bound > 1)
        },
        "a lower bound above 1 is ignored: one token stands for all the values",
    ),
    (
        |xml, index| xmi::lower_bound(parameter(xml, index)) == "0" && !is_input_pin(xml),
        "an optional output or parameter always has a token",
    ),
    (
        |xml, _| {
            ["selection", "transformation", "inState"]
                .into_iter()
                .any(|it| refers(xml, it))
        },
        "selections, transformations and states of objects are not evaluated: every token passes",
    ),
    (
        |xml, _| is_true(xml, "isMulticast") || is_true(xml, "isMultireceive"),
        "a multicast edge carries one token, which stands for all",
    ),
    (
        |xml, index| {
            let called = index
                .follow(xml, "behavior")
                .or_else(|| index.follow(xml, "operation"));
            let declared = called
                .into_iter()
                .flat_map(|it| it.children_named("ownedParameter"));
            declared.chain([parameter(xml, index)]).any(|it| {
                is_true(it, "isStream") || is_true(it, "isException") || refers(it, "parameterSet")
            })
        },
        "streaming parameters, exception parameters and parameter sets count as plain parameters",
    ),
    (
        |xml, _| xml.child("generalization").is_some() || refers(xml, "redefinedBehavior"),
        "nodes and edges that an activity inherits are not checked with it",
    ),
];

pub(super) fn of<'a>(xml: Node<'a>, index: &Index<'a>) -> impl Iterator<Item = &'static str> {
    let due = IGNORED
        .iter()
        .filter(move |(applies, _)| applies(xml, index));
    due.map(|&(_, message)| message)
}

/// It must be a pin.
pub(super) fn is_input_pin(pin: Node<'_>) -> bool {
    match xmi::uml_type(pin) {
        Some(uml_type) => uml_type == "InputPin",
        None => ![
            "result",
            "output",
            "outputValue",
            "structuredNodeOutput",
            "returnInformation",
        ]
        .contains(&pin.name()),
    }
}

/// What a parameter node stands for, or else the element itself.
fn parameter<'a>(xml: Node<'a>, index: &Index<'a>) -> Node<'a> {
    index.follow(xml, "parameter").unwrap_or(xml)
}

fn is_true(xml: Node<'_>, property: &str) -> bool {
    xmi::specification(xml, property) == Some("true")
}

fn refers(xml: Node<'_>, property: &'static str) -> bool {
    xmi::references(xml, property).next().is_some()
}
