//! New and moved links in a flow chart.

use joinwise_model::{ElementId, Model, Shape, Side};

use super::{Operations, alternately, diagonally, spare_ends};
use crate::operation::Operation;
use crate::subject::Subject;

/// Whether a link can lie on that side of the node.
fn takes_links(model: &Model, node: ElementId, side: Side) -> bool {
    match model.elements[node].shape {
        Shape::Task | Shape::Gateway(_) | Shape::Intermediate { .. } => true,
        Shape::Subprocess {
            is_event_triggered, ..
        } => !is_event_triggered,
        Shape::Start(_) | Shape::Boundary { .. } => side == Side::Split,
        Shape::End(_) => side == Side::Join,
        _ => false,
    }
}

pub(super) fn can_link(model: &Model, from: ElementId, to: ElementId) -> bool {
    let elements = &model.elements;
    let scope = |node: ElementId| {
        let mut around = std::iter::successors(elements[node].parent, |&up| elements[up].parent);
        around.find(|&up| elements[up].shape != Shape::Lane)
    };
    from != to
        && takes_links(model, from, Side::Split)
        && takes_links(model, to, Side::Join)
        && scope(from) == scope(to)
        && !model.connects(from, to)
}

fn is_loose(model: &Model, node: ElementId, side: Side) -> bool {
    model.links(node, side).is_empty() && takes_links(model, node, side)
}

fn is_gateway(model: &Model, node: ElementId) -> bool {
    matches!(model.elements[node].shape, Shape::Gateway(_))
}

fn added(model: &Model, (from, to): (ElementId, ElementId)) -> Option<Operation> {
    can_link(model, from, to).then_some(Operation::AddLink { from, to })
}

/// Links to the nodes that nothing leads to: from nodes that lead nowhere, and then from gateways.
pub(super) fn entries<'a>(subject: &'a Subject<'_>) -> Operations<'a> {
    let model = subject.model;
    let unreached = subject
        .nearest()
        .filter(|&it| is_loose(model, it, Side::Join));
    let dead_ends = subject
        .nearest()
        .filter(|&it| is_loose(model, it, Side::Split));
    let sources = dead_ends.chain(subject.nearest().filter(|&it| is_gateway(model, it)));
    let pairs = diagonally(sources.collect(), unreached.collect());
    Box::new(pairs.filter_map(|pair| added(model, pair)))
}

/// A modeller draws further links at connectors, loose ends and end events, and only then at tasks.
pub(super) fn rewirings<'a>(subject: &'a Subject<'_>) -> Operations<'a> {
    let model = subject.model;
    let on_a_side = |test: &dyn Fn(Side) -> bool| Side::BOTH.into_iter().any(test);
    let is_likely = |&node: &ElementId| {
        matches!(
            model.elements[node].shape,
            Shape::Gateway(_) | Shape::End(_)
        ) || on_a_side(&|side| model.links(node, side).len() > 1 || is_loose(model, node, side))
    };
    let nodes = subject
        .nearest()
        .filter(|&node| on_a_side(&|side| takes_links(model, node, side)));
    let (likely, others): (Vec<ElementId>, Vec<ElementId>) = nodes.partition(is_likely);
    let moved = |((link, side), node): ((ElementId, Side), ElementId)| {
        let other = model.end(link, side.opposite());
        let (from, to) = side.pick((other, node), (node, other));
        can_link(model, from, to).then_some(Operation::MoveLink { link, side, node })
    };
    let at = |nodes: Vec<ElementId>| {
        let pairs = diagonally(likely.clone(), nodes.clone());
        alternately(
            Box::new(diagonally(spare_ends(subject), nodes).filter_map(moved)),
            Box::new(pairs.filter_map(|pair| added(model, pair))),
        )
    };
    Box::new(at(likely.clone()).chain(at(others)))
}
