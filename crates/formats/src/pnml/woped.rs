//! Turns one of WoPeD's AND operators into an XOR operator, or back.
//!
//! An AND operator is stored as one transition. An XOR operator is one transition for each branch,
//! and each has its own copy of the arcs on the other side.

use joinwise_model::{Connector, ElementId};
use quick_xml::escape::escape;

use crate::edit::Side;
use crate::edit::markup::{Markup, has};
use crate::xml::Node;

pub(crate) fn operator(transition: Node<'_>) -> Option<Node<'_>> {
    let mut tools = transition
        .children_named("toolspecific")
        .filter(|&tool| has(tool, "tool", "WoPeD"));
    tools.find_map(|tool| tool.child("operator"))
}

/// WoPeD's number for an operator that only joins or only splits.
fn type_code(kind: Connector, side: Side) -> &'static str {
    match kind {
        Connector::And => side.pick("102", "101"),
        _ => side.pick("105", "104"),
    }
}

pub(crate) fn set_kind(
    markup: &mut Markup<'_>,
    element: ElementId,
    side: Side,
    kind: Connector,
) -> Option<()> {
    let first = markup.node(element)?;
    let marker = operator(first)?;
    let other_kind = if kind == Connector::And {
        Connector::Xor
    } else {
        Connector::And
    };
    if !has(marker, "type", type_code(other_kind, side)) {
        return None;
    }
    markup.set_attribute(marker, "type", type_code(kind, side));
    match kind {
        Connector::And => fuse(markup, first, marker.attribute("id")?.trim(), side),
        _ => divide(markup, first, marker, side),
    }
}

fn end_attribute(side: Side) -> &'static str {
    side.pick("target", "source")
}

fn arcs_at<'a>(transition: Node<'a>, side: Side) -> Option<Vec<Node<'a>>> {
    let id = transition.attribute("id")?.trim();
    let arcs = transition.parent()?.children_named("arc");
    Some(
        arcs.filter(|&arc| has(arc, end_attribute(side), id))
            .collect(),
    )
}

fn fuse(markup: &mut Markup<'_>, first: Node<'_>, name: &str, side: Side) -> Option<()> {
    let is_part = |node: &Node<'_>| operator(*node).is_some_and(|marker| has(marker, "id", name));
    for part in first
        .parent()?
        .children_named("transition")
        .filter(is_part)
        .skip(1)
    {
        markup.remove(part);
        for branch in arcs_at(part, side)? {
            markup.set_attribute(branch, end_attribute(side), first.attribute("id")?);
        }
        arcs_at(part, side.opposite())?
            .into_iter()
            .for_each(|copy| markup.remove(copy));
    }
    Some(())
}

fn divide(markup: &mut Markup<'_>, first: Node<'_>, marker: Node<'_>, side: Side) -> Option<()> {
    let stem = format!("{}_op_", marker.attribute("id")?.trim());
    for branch in arcs_at(first, side)?.into_iter().skip(1) {
        let id = markup.splices.new_id(&stem);
        markup.set_attribute(branch, end_attribute(side), &id);
        duplicate(
            markup,
            first,
            &[
                (first, "id", &id),
                (marker, "type", type_code(Connector::Xor, side)),
            ],
        )?;
        for arc in arcs_at(first, side.opposite())? {
            duplicate(markup, arc, &[(arc, end_attribute(side.opposite()), &id)])?;
        }
    }
    Some(())
}

/// Writes a copy after `node`, with new values for some attributes, given in document order.
fn duplicate(
    markup: &mut Markup<'_>,
    node: Node<'_>,
    values: &[(Node<'_>, &str, &str)],
) -> Option<()> {
    let whole = node.span();
    let mut copy = markup.splices.get(whole).to_owned();
    for &(owner, name, value) in values.iter().rev() {
        let old = owner
            .attributes()
            .iter()
            .find(|attribute| attribute.name == name)?
            .value_span;
        copy.replace_range(
            old.start - whole.start..old.end - whole.start,
            &escape(value),
        );
    }
    markup.splices.insert(
        whole.end,
        [markup.splices.gap_before(whole.start), &copy].concat(),
    );
    Some(())
}
