//! What to do about a fault in a flow chart, by its real cause.
//!
//! A run shows where a case goes wrong, but the cause is often a slip that the chart gives away, or
//! a matter that only its author can settle. So this looks at the two elements that an error names
//! first: where it shows, and the split that brings it about.

use joinwise_model::{
    Connector, ElementId, Finding, Form, Kind, Model, Severity, Shape, Side, wording,
};

use super::{asks, decides, is_copy, is_left_over, mistyped_links};

pub(crate) fn improve(model: &Model, findings: &mut [Finding]) {
    let is_error =
        |it: &&mut Finding| it.severity == Severity::Error && model.notation.form == Form::Chart;
    for error in findings.iter_mut().filter(is_error) {
        let help = on_a_link(model, error).or_else(|| on_a_join(model, error));
        error.help = help.or(error.help.take());
    }
}

fn on_a_link(model: &Model, error: &Finding) -> Option<String> {
    let site = error
        .elements()
        .next()
        .filter(|_| error.kind != Kind::LackOfSynchronization)?;
    let mut pairs = mistyped_links(model).into_iter();
    let (event, partner) =
        pairs.find(|&(one, other)| model.leads(one, site) || model.leads(other, site))?;
    let [name, other] = [event, partner].map(|it| wording::quote(model.link_name(it)));
    Some(format!(
        "the link {name} has no partner; if {other} is meant, give both the same name"
    ))
}

fn on_a_join(model: &Model, error: &Finding) -> Option<String> {
    let mut named = error.elements();
    let (join, split) = (named.next()?, named.next());
    let words = |kind, side| model.notation.words_for(kind, side);
    let outgoing = split.map_or(&[][..], |split| model.links(split, Side::Split));
    let mut links = model.links(join, Side::Join).iter().chain(outgoing);
    if let Some(&copy) = links
        .find(|&&link| is_copy(model, link))
        .filter(|_| error.kind != Kind::DeadTransition)
    {
        return Some(format!(
            "{} is drawn twice; remove one copy",
            model.describe(copy)
        ));
    }
    let split = split.filter(|&it| {
        outgoing.len() > 1 || matches!(model.elements[it].shape, Shape::Boundary { .. })
    })?;
    let next = model.neighbours(split, Side::Split);
    let ways = next
        .filter(|&next| next == join || model.leads(next, join))
        .count();
    let (join_name, split_name) = (model.quote(join), model.quote(split));
    let waits_for_all =
        error.kind == Kind::Deadlock && model.connector(join, Side::Join) == Some(Connector::And);
    let collides = error.kind == Kind::LackOfSynchronization && split != join;
    let is_gateway = matches!(model.elements[split].shape, Shape::Gateway(_));
    Some(match model.connector(split, Side::Split)? {
        Connector::Or | Connector::Complex if ways > 1 && (waits_for_all || collides) => format!(
            "{split_name} takes one or more of its branches, so join them with {}",
            words(Connector::Or, Side::Join)
        ),
        Connector::And if collides && is_gateway && asks(model, split) => format!(
            "{split_name} is written as a decision, but starts all its branches; make it {}",
            words(Connector::Xor, Side::Split)
        ),
        Connector::And if collides => join_the_branches(model, split),
        Connector::And if outgoing.len() > 1 => return None,
        _ if waits_for_all && ways >= outgoing.len().min(2) => merge_the_branches(model, join),
        _ if waits_for_all => format!(
            "decide what becomes of the other branches of {join_name} when the case turns away at {split_name}: end them too, or lead every way to {join_name}"
        ),
        _ => return None,
    })
}

pub(crate) fn merge_the_branches(model: &Model, join: ElementId) -> String {
    format!(
        "{} needs all its branches; where only one of them runs, merge them with {} first",
        model.quote(join),
        model.notation.words_for(Connector::Xor, Side::Join)
    )
}

pub(crate) fn join_the_branches(model: &Model, split: ElementId) -> String {
    format!(
        "join the branches with {}, or let {} choose one of them",
        model.notation.words_for(Connector::And, Side::Join),
        model.quote(split)
    )
}

/// For a node that no flow leads to.
pub(crate) fn give_an_entry(model: &Model, node: ElementId) -> String {
    let name = model.quote(node);
    if is_left_over(model, node) {
        return format!(
            "{name} is left over, with no flow at all: remove it, or decide where it belongs"
        );
    }
    let next = |&node: &ElementId| model.neighbours(node, Side::Split).next();
    let mut onward = std::iter::successors(Some(node), next).take(model.elements.len());
    let merge = onward.find(|&it| model.links(it, Side::Join).len() > 1);
    let is_alternative =
        merge.is_none_or(|it| model.connector(it, Side::Join) != Some(Connector::And));
    match is_alternative && model.elements.iter().any(|(id, _)| decides(model, id)) {
        true => format!(
            "{name} needs a flow that leads to it, and a condition under which that is taken"
        ),
        false => format!("{name} needs a flow that leads to it"),
    }
}
