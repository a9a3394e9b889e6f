//! Edits of a graph, a BPMN model or a UML activity.

use joinwise_formats::edit::Side;
use joinwise_model::{Connector, ElementId, LinkStyle, Shape};

use super::{Reach, Steps, add_link, alternately, diagonally, messages, spare_ends, subsets};
use crate::scene::Scene;
use crate::step::Step;

pub(super) fn steps<'a>(scene: &'a Scene<'_>, reach: Reach) -> Steps<'a> {
    const NEAR_CONNECTORS: usize = 6;
    const NEAR_LINKS: usize = 40;
    let connectors = scene.nearest().filter(|&node| is_connector(scene, node));
    match reach {
        Reach::Near => {
            let local = connectors
                .take(NEAR_CONNECTORS)
                .flat_map(|node| of_connector(scene, node));
            Box::new(
                local
                    .chain(tie_loose_ends(scene).take(NEAR_LINKS))
                    .chain(far(scene).take(NEAR_LINKS)),
            )
        }
        Reach::Anywhere => alternately(
            Box::new(connectors.flat_map(|node| of_connector(scene, node))),
            Box::new(messages::steps(scene)),
        ),
        Reach::Far => alternately(tie_loose_ends(scene), far(scene)),
    }
}

fn is_connector(scene: &Scene<'_>, node: ElementId) -> bool {
    Side::BOTH
        .into_iter()
        .any(|side| scene.model.links(node, side).len() > 1)
}

fn of_connector(scene: &Scene<'_>, node: ElementId) -> Vec<Step> {
    let (element, notation) = (&scene.model.elements[node], scene.model.notation);
    let names_its_connectors = notation.tasks_have_connectors;
    let mut steps = Vec::new();
    for side in Side::BOTH {
        let links = scene.model.links(node, side);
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
        if (is_gateway && scene.model.links(node, side.opposite()).len() > 1)
            || !(is_gateway || names_its_connectors)
        {
            groups.insert(0, links.to_vec());
        }
        for kind in notation
            .connectors(side)
            .filter(|&kind| Some(kind) != current)
        {
            if kind == Connector::EventBased
                && !scene
                    .model
                    .neighbours(node, side)
                    .all(|next| awaits(scene, next))
            {
                continue;
            }
            steps.extend(
                (is_gateway || names_its_connectors).then_some(Step::ChangeKind {
                    node,
                    side,
                    kind,
                }),
            );
            let groups = groups
                .iter()
                .filter(|group| kind != Connector::Or || group.len() == links.len());
            steps.extend(groups.map(|links| Step::InsertGateway {
                node,
                side,
                kind,
                links: links.clone(),
            }));
        }
        steps.extend(links.iter().map(|&link| Step::RemoveLink(link)));
    }
    steps
}

/// It may follow an event-based gateway.
fn awaits(scene: &Scene<'_>, node: ElementId) -> bool {
    let receives = |(_, link): (ElementId, &joinwise_model::Link)| {
        link.to == node && link.style == LinkStyle::Message
    };
    match scene.model.elements[node].shape {
        Shape::Intermediate { is_throw, .. } => !is_throw,
        Shape::Task => scene.model.elements.links().any(receives),
        _ => false,
    }
}

/// Whether the language lets a link lie on that side of the node.
fn takes_links(scene: &Scene<'_>, node: ElementId, side: Side) -> bool {
    match scene.model.elements[node].shape {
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
fn scope(scene: &Scene<'_>, node: ElementId) -> Option<ElementId> {
    let elements = &scene.model.elements;
    std::iter::successors(elements[node].parent, |&up| elements[up].parent)
        .find(|&up| elements[up].shape != Shape::Lane)
}

fn can_link(scene: &Scene<'_>, from: ElementId, to: ElementId) -> bool {
    from != to
        && takes_links(scene, from, Side::Split)
        && takes_links(scene, to, Side::Join)
        && scope(scene, from) == scope(scene, to)
        && !scene.model.connects(from, to)
}

fn can_link_at(scene: &Scene<'_>, node: ElementId, side: Side, other: ElementId) -> bool {
    match side {
        Side::Join => can_link(scene, other, node),
        Side::Split => can_link(scene, node, other),
    }
}

fn moved(scene: &Scene<'_>, (link, side): (ElementId, Side), node: ElementId) -> Option<Step> {
    let other = scene.model.end(link, side.opposite());
    can_link_at(scene, node, side, other).then_some(Step::MoveLink { link, side, node })
}

fn is_loose(scene: &Scene<'_>, node: ElementId, side: Side) -> bool {
    scene.model.links(node, side).is_empty() && takes_links(scene, node, side)
}

/// Links for the nodes that nothing leads to, from nodes that lead nowhere if there are any.
fn tie_loose_ends<'a>(scene: &'a Scene<'_>) -> Steps<'a> {
    let unreached: Vec<ElementId> = scene
        .nearest()
        .filter(|&node| is_loose(scene, node, Side::Join))
        .collect();
    let mut sources: Vec<ElementId> = scene
        .nearest()
        .filter(|&node| takes_links(scene, node, Side::Split))
        .collect();
    sources.sort_by_key(|&node| {
        (
            !is_loose(scene, node, Side::Split),
            !is_gateway(scene, node),
        )
    });
    let added =
        diagonally(unreached.clone(), sources).filter(|&(to, from)| can_link(scene, from, to));
    let targets = spare_ends(scene)
        .into_iter()
        .filter(|&(_, side)| side == Side::Join)
        .collect();
    alternately(
        Box::new(added.map(|(to, from)| add_link(to, Side::Join, from))),
        Box::new(diagonally(unreached, targets).filter_map(|(node, end)| moved(scene, end, node))),
    )
}

fn is_gateway(scene: &Scene<'_>, node: ElementId) -> bool {
    matches!(scene.model.elements[node].shape, Shape::Gateway(_))
}

/// A modeller draws further links at gateways, loose ends and end events, and only then at tasks.
fn far<'a>(scene: &'a Scene<'_>) -> Steps<'a> {
    let is_likely = |&node: &ElementId| {
        is_gateway(scene, node)
            || is_connector(scene, node)
            || matches!(scene.model.elements[node].shape, Shape::End(_))
            || Side::BOTH
                .into_iter()
                .any(|side| is_loose(scene, node, side))
    };
    let nodes = scene.nearest().filter(|&node| {
        Side::BOTH
            .into_iter()
            .any(|side| takes_links(scene, node, side))
    });
    let (likely, others): (Vec<ElementId>, Vec<ElementId>) = nodes.partition(is_likely);
    let between = |nodes: Vec<ElementId>, pairs: Vec<(Vec<ElementId>, Vec<ElementId>)>| {
        let pairs = pairs
            .into_iter()
            .flat_map(|(from, to)| diagonally(from, to));
        let added = pairs
            .filter(|&(from, to)| can_link(scene, from, to))
            .map(|(from, to)| Step::AddLink { from, to });
        let moved =
            diagonally(spare_ends(scene), nodes).filter_map(|(end, node)| moved(scene, end, node));
        alternately(Box::new(moved), Box::new(added))
    };
    let first = between(likely.clone(), vec![(likely.clone(), likely.clone())]);
    Box::new(first.chain(between(
        others.clone(),
        vec![(others.clone(), likely.clone()), (likely, others)],
    )))
}
