//! Edits of a net that the user drew.

use joinwise_formats::edit::Side;
use joinwise_model::{ArcKind, Connector, ElementId, LinkStyle, Subtype};
use joinwise_net::effort::repair::SIBLINGS;

use super::{Neighbourhood, Operations, alternately, balance, diagonally, spare_ends, subsets};
use crate::operation::Operation;
use crate::patch::NetNode;
use crate::subject::Subject;

pub(super) fn operations<'a>(
    subject: &'a Subject<'_>,
    neighbourhood: Neighbourhood,
) -> Operations<'a> {
    match neighbourhood {
        Neighbourhood::Near => {
            let local = subject.sites.iter().flat_map(|&site| around(subject, site));
            Box::new(local.chain(balance::operations(subject)))
        }
        Neighbourhood::Anywhere => {
            Box::new(subject.nearest().flat_map(|node| of_node(subject, node)))
        }
        Neighbourhood::Far => far(subject),
    }
}

fn is_place(subject: &Subject<'_>, node: ElementId) -> bool {
    matches!(subject.patcher.node(node), Some(NetNode::Place(_)))
}

fn around(subject: &Subject<'_>, site: ElementId) -> Vec<Operation> {
    let neighbours = Side::BOTH
        .into_iter()
        .flat_map(|side| subject.model.neighbours(site, side));
    let touches_site = |operation: &Operation| {
        matches!(operation, Operation::ChangeKind { .. }) || operation.elements().contains(&site)
    };
    let merges = neighbours
        .take(SIBLINGS)
        .flat_map(|node| of_node(subject, node))
        .filter(touches_site);
    of_node(subject, site).into_iter().chain(merges).collect()
}

fn of_node(subject: &Subject<'_>, node: ElementId) -> Vec<Operation> {
    match subject.patcher.node(node) {
        Some(NetNode::Place(_)) => of_place(subject, node),
        Some(_) => Side::BOTH
            .into_iter()
            .flat_map(|side| of_transition(subject, node, side))
            .collect(),
        None => Vec::new(),
    }
}

fn of_place(subject: &Subject<'_>, place: ElementId) -> Vec<Operation> {
    let mut operations = Vec::new();
    let weight_of = |link: &ElementId| match subject.model.elements[*link].link()?.style {
        LinkStyle::Arc {
            kind: ArcKind::Normal,
            weight,
        } => Some(weight),
        _ => None,
    };
    for side in Side::BOTH {
        let links = subject.model.links(place, side);
        let opposite = subject.model.links(place, side.opposite());
        for (&link, old) in links
            .iter()
            .filter_map(|link| Some((link, weight_of(link)?)))
        {
            let others = opposite.iter().take(SIBLINGS).filter_map(weight_of);
            let usual = [1, old - 1, old.saturating_add(1), old / 2];
            let weights = usual
                .into_iter()
                .chain(others)
                .filter(|&weight| weight != old && weight > 0);
            // In a net without weights, a weight is not what its author forgot.
            operations.extend(
                weights
                    .filter(|_| subject.has_weights)
                    .map(|weight| Operation::SetWeight { link, weight }),
            );
        }
        operations.extend(links.iter().map(|&link| Operation::RemoveLink(link)));
        if !opposite.is_empty() && is_inner(subject, place) {
            let groups = subsets(links, 1)
                .into_iter()
                .filter(|group| !group.contains(&links[0]));
            operations.extend(groups.map(|links| Operation::SplitPlace { place, side, links }));
        }
    }
    operations.extend(is_inner(subject, place).then_some(Operation::RemovePlace(place)));
    operations
}

/// No start and no final marking has a token in it.
fn is_inner(subject: &Subject<'_>, place: ElementId) -> bool {
    let goal = subject.simulator.goal;
    matches!(subject.patcher.node(place), Some(NetNode::Place(place))
        if !goal.may_rest_in(place) && goal.starts.iter().all(|start| start[place] == 0))
}

fn of_transition(subject: &Subject<'_>, node: ElementId, side: Side) -> Vec<Operation> {
    let places: Vec<ElementId> = subject
        .model
        .neighbours(node, side)
        .take(SIBLINGS)
        .collect();
    let mut operations = Vec::new();
    if places.iter().any(|&place| place != places[0])
        && subject.model.elements[node].subtype == Some(Subtype::Operator)
    {
        let is_choice = subject.patcher.node(node) == Some(NetNode::Operator);
        let kind = if is_choice {
            Connector::And
        } else {
            Connector::Xor
        };
        operations.push(Operation::ChangeKind { node, side, kind });
    }
    for (index, &kept) in places.iter().enumerate() {
        let later = places[index + 1..]
            .iter()
            .filter(|&&dropped| dropped != kept && is_inner(subject, dropped));
        operations.extend(later.map(|&dropped| Operation::MergePlaces { kept, dropped }));
    }
    operations
}

fn far<'a>(subject: &'a Subject<'_>) -> Operations<'a> {
    let nodes: Vec<ElementId> = subject
        .nearest()
        .filter(|&node| subject.patcher.node(node).is_some())
        .collect();
    let (places, transitions): (Vec<_>, Vec<_>) =
        nodes.iter().partition(|&&node| is_place(subject, node));
    let added = diagonally(places, transitions)
        .flat_map(|(place, transition)| [(place, transition), (transition, place)])
        .filter(|&(from, to)| !subject.model.connects(from, to))
        .map(|(from, to)| Operation::AddLink { from, to });
    let fits = |&((link, side), node): &((ElementId, Side), ElementId)| {
        let old = subject.model.end(link, side);
        old != node && is_place(subject, old) == is_place(subject, node)
    };
    let moved = diagonally(spare_ends(subject), nodes).filter(fits);
    alternately(
        Box::new(added),
        Box::new(moved.map(|((link, side), node)| Operation::MoveLink { link, side, node })),
    )
}
