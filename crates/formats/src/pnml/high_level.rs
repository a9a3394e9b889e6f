//! Refuses nets whose tokens or transitions mean more than a place/transition net's do.

use joinwise_model::{Invalid, Span, wording::quote};

use super::labels;
use super::pages::Contents;
use crate::xml::Node;

pub(super) fn refuse(net: Node<'_>, contents: &Contents<'_>) -> Result<(), Invalid> {
    let evidence = by_type(net)
        .or_else(|| by_labels(contents))
        .or_else(|| by_routing(contents))
        .or_else(|| by_colours(contents));
    let Some((span, reason)) = evidence else {
        return Ok(());
    };
    let message =
        format!("this is a coloured or high-level net, which cannot be checked: {reason}");
    Err(Invalid::syntax(span, message).with_help("unfold it to a place/transition net"))
}

fn by_type(net: Node<'_>) -> Option<(Span, String)> {
    let kind = net.attribute("type")?.trim().rsplit('/').next()?;
    let lower = kind.to_ascii_lowercase();
    let signs = ["highlevel", "symmetric", "hlpn", "colored", "coloured"];
    let is_high_level = signs.iter().any(|sign| lower.contains(sign));
    is_high_level.then(|| (net.start_tag(), format!("its type is {}", quote(kind))))
}

fn by_labels(contents: &Contents<'_>) -> Option<(Span, String)> {
    let items = [&contents.places, &contents.transitions, &contents.arcs];
    let mut labels = items
        .into_iter()
        .flatten()
        .flat_map(|item| item.node.children());
    let label = labels.find(|label| match label.name() {
        "hlinitialMarking" | "hlinscription" => true,
        "type" | "condition" => label.child("structure").is_some(),
        _ => false,
    })?;
    Some((label.start_tag(), format!("it has a <{}>", label.name())))
}

/// YAWL's split and join types, and Yasper's XOR transitions.
fn by_routing(contents: &Contents<'_>) -> Option<(Span, String)> {
    let is_one_of =
        |text: &str, names: &[&str]| names.iter().any(|name| text.eq_ignore_ascii_case(name));
    let children = contents
        .transitions
        .iter()
        .flat_map(|item| item.node.children());
    let label = children
        .filter(|child| is_one_of(child.name(), &["splitType", "joinType", "type"]))
        .filter_map(labels::content)
        .find(|label| is_one_of(label.text, &["OR", "XOR"]))?;
    let reason = format!("a transition has an {} split or join", label.text);
    Some((label.span, reason))
}

fn by_colours(contents: &Contents<'_>) -> Option<(Span, String)> {
    let markings = contents.places.iter().map(|item| (item, "initialMarking"));
    let weights = contents.arcs.iter().map(|item| (item, "inscription"));
    let mut uses = markings
        .chain(weights)
        .filter_map(|(item, name)| labels::label(item.node, name))
        .filter_map(|label| Some((label.colours()?, label.span)))
        .flat_map(|(colours, span)| colours.into_iter().map(move |(colour, _)| (colour, span)));
    let (first, _) = uses.next()?;
    let (second, span) = uses.find(|&(colour, _)| colour != first)?;
    let reason = format!(
        "it uses the token colours {} and {}",
        quote(first),
        quote(second)
    );
    Some((span, reason))
}
