//! Edits of a graph, a BPMN model or a UML activity.

use joinwise_formats::edit::Side;
use joinwise_model::{Connector, ElementId, LinkStyle, Shape};

use super::{
    Neighbourhood, Operations, add_link, alternately, diagonally, messages, spare_ends, subsets,
};
use crate::operation::Operation;
use crate::subject::Subject;

pub(super) fn operations<'a>(
    subject: &'a Subject<'_>,
    neighbourhood: Neighbourhood,
) -> Operations<'a> {
    const NEAR_CONNECTORS: usize = 6;
    const NEAR_LINKS: usize = 40;
    let connectors = subject
        .nearest()
        .filter(|&node| is_connector(subject, node));
    match neighbourhood {
        Neighbourhood::Near => {
            let local = connectors
                .take(NEAR_CONNECTORS)
                .flat_map(|node| of_connector(subject, node));
            Box::new(
                local
                    .chain(tie_loose_ends(subject).take(NEAR_LINKS))
                    .chain(far(subject).take(NEAR_LINKS)),
            )
        }
        Neighbourhood::Anywhere => alternately(
            Box::new(connectors.flat_map(|node| of_connector(subject, node))),
            Box::new(messages::operations(subject)),
        ),
        Neighbourhood::Far => alternately(tie_loose_ends(subject), far(subject)),
    }
}

fn is_connector(subject: &Subject<'_>, node: ElementId) -> bool {
    Side::BOTH
        .into_iter()
        .any(|side| subject.model.links(node, side).len() > 1)
}

fn of_connector(subject: &Subject<'_>, node: ElementId) -> Vec<Operation> {
    let (element, notation) = (&subject.model.elements[node], subject.model.notation);
    let names_its_connectors = notation.tasks_have_connectors;
    let mut operations = Vec::new();
    for side in Side::BOTH {
        let links = subject.model.links(node, side);
        if links.len() < 2 {
            continue;
        }
        let is_gateway = matches!(element.shape, Shape::Gateway(_));
        let current = match element.shape {
            Shape::Gateway(kind) => Some(kind),
            _ => element.routing.map(|routing| {
                if side == Side::Join {
                    routing.join
                } else {
                    routing.split
                }
            }),
        };
        let mut groups = subsets(links, 2);
        if (is_gateway && subject.model.links(node, side.opposite()).len() > 1)
            || !(is_gateway || names_its_connectors)
        {
            groups.insert(0, links.to_vec());
        }
        for kind in notation
            .connectors(side)
            .filter(|&kind| Some(kind) != current)
        {
            if kind == Connector::EventBased
                && !subject
                    .model
                    .neighbours(node, side)
                    .all(|next| awaits(subject, next))
            {
                continue;
            }
            operations.extend(
                (is_gateway || names_its_connectors).then_some(Operation::ChangeKind {
                    node,
                    side,
                    kind,
                }),
            );
            let groups = groups
                .iter()
                .filter(|group| kind != Connector::Or || group.len() == links.len());
            operations.extend(groups.map(|links| Operation::InsertGateway {
                node,
                side,
                kind,
                links: links.clone(),
            }));
        }
        operations.extend(links.iter().map(|&link| Operation::RemoveLink(link)));
    }
    operations
}

/// It may follow an event-based gateway.
fn awaits(subject: &Subject<'_>, node: ElementId) -> bool {
    let receives = |(_, link): (ElementId, &joinwise_model::Link)| {
        link.to == node && link.style == LinkStyle::Message
    };
    match subject.model.elements[node].shape {
        Shape::Intermediate { is_throw, .. } => !is_throw,
        Shape::Task => subject.model.elements.links().any(receives),
        _ => false,
    }
}

/// Whether the language lets a link lie on that side of the node.
fn takes_links(subject: &Subject<'_>, node: ElementId, side: Side) -> bool {
    match subject.model.elements[node].shape {
        Shape::Task | Shape::Gateway(_) | Shape::Intermediate { .. } => true,
        Shape::Subprocess {
            is_event_triggered, ..
        } => !is_event_triggered,
        Shape::Start(_) | Shape::Boundary { .. } => side == Side::Split,
        Shape::End(_) => side == Side::Join,
        _ => false,
    }
}

/// The pool or subprocess that a sequence flow cannot leave.
fn scope(subject: &Subject<'_>, node: ElementId) -> Option<ElementId> {
    let elements = &subject.model.elements;
    std::iter::successors(elements[node].parent, |&up| elements[up].parent)
        .find(|&up| elements[up].shape != Shape::Lane)
}

fn can_link(subject: &Subject<'_>, from: ElementId, to: ElementId) -> bool {
    from != to
        && takes_links(subject, from, Side::Split)
        && takes_links(subject, to, Side::Join)
        && scope(subject, from) == scope(subject, to)
        && !subject.model.connects(from, to)
}

fn can_link_at(subject: &Subject<'_>, node: ElementId, side: Side, other: ElementId) -> bool {
    match side {
        Side::Join => can_link(subject, other, node),
        Side::Split => can_link(subject, node, other),
    }
}

fn moved(
    subject: &Subject<'_>,
    (link, side): (ElementId, Side),
    node: ElementId,
) -> Option<Operation> {
    let other = subject.model.end(link, side.opposite());
    can_link_at(subject, node, side, other).then_some(Operation::MoveLink { link, side, node })
}

fn is_loose(subject: &Subject<'_>, node: ElementId, side: Side) -> bool {
    subject.model.links(node, side).is_empty() && takes_links(subject, node, side)
}

/// Links for the nodes that nothing leads to, from nodes that lead nowhere if there are any.
fn tie_loose_ends<'a>(subject: &'a Subject<'_>) -> Operations<'a> {
    let unreached: Vec<ElementId> = subject
        .nearest()
        .filter(|&node| is_loose(subject, node, Side::Join))
        .collect();
    let mut sources: Vec<ElementId> = subject
        .nearest()
        .filter(|&node| takes_links(subject, node, Side::Split))
        .collect();
    sources.sort_by_key(|&node| {
        (
            !is_loose(subject, node, Side::Split),
            !is_gateway(subject, node),
        )
    });
    let added =
        diagonally(unreached.clone(), sources).filter(|&(to, from)| can_link(subject, from, to));
    let targets = spare_ends(subject)
        .into_iter()
        .filter(|&(_, side)| side == Side::Join)
        .collect();
    alternately(
        Box::new(added.map(|(to, from)| add_link(to, Side::Join, from))),
        Box::new(
            diagonally(unreached, targets).filter_map(|(node, end)| moved(subject, end, node)),
        ),
    )
}

fn is_gateway(subject: &Subject<'_>, node: ElementId) -> bool {
    matches!(subject.model.elements[node].shape, Shape::Gateway(_))
}

/// A modeller draws further links at gateways, loose ends and end events, and only then at tasks.
fn far<'a>(subject: &'a Subject<'_>) -> Operations<'a> {
    let is_likely = |&node: &ElementId| {
        is_gateway(subject, node)
            || is_connector(subject, node)
            || matches!(subject.model.elements[node].shape, Shape::End(_))
            || Side::BOTH
                .into_iter()
                .any(|side| is_loose(subject, node, side))
    };
    let nodes = subject.nearest().filter(|&node| {
        Side::BOTH
            .into_iter()
            .any(|side| takes_links(subject, node, side))
    });
    let (likely, others): (Vec<ElementId>, Vec<ElementId>) = nodes.partition(is_likely);
    let between = |nodes: Vec<ElementId>, pairs: Vec<(Vec<ElementId>, Vec<ElementId>)>| {
        let pairs = pairs
            .into_iter()
            .flat_map(|(from, to)| diagonally(from, to));
        let added = pairs
            .filter(|&(from, to)| can_link(subject, from, to))
            .map(|(from, to)| Operation::AddLink { from, to });
        let moved = diagonally(spare_ends(subject), nodes)
            .filter_map(|(end, node)| moved(subject, end, node));
        alternately(Box::new(moved), Box::new(added))
    };
    let first = between(likely.clone(), vec![(likely.clone(), likely.clone())]);
    Box::new(first.chain(between(
        others.clone(),
        vec![(others.clone(), likely.clone()), (likely, others)],
    )))
}
