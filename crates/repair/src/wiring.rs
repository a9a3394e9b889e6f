//! What the search asks of a model's flow graph.

use std::collections::VecDeque;

use joinwise_formats::edit::{Change, End, Side};
use joinwise_model::{ElementId, Link, Model, Shape};

/// Whether `changes` take the last link from a side of a node that stays. That would leave a
/// task that leads nowhere, which is sound in BPMN but repairs nothing.
pub(super) fn leaves_loose_end(model: &Model, changes: &[Change]) -> bool {
    let mut balance: Vec<(ElementId, Side, isize)> = Vec::new();
    let mut count = |end: End, side, by| balance.extend(end.old().map(|node| (node, side, by)));
    let is_control = |link: ElementId| {
        model.elements[link]
            .link()
            .is_some_and(Link::carries_control)
    };
    for change in changes {
        match *change {
            Change::AddLink { from, to } => {
                count(from, Side::Split, 1);
                count(to, Side::Join, 1);
            }
            Change::RemoveLink(link) if is_control(link) => {
                Side::BOTH
                    .into_iter()
                    .for_each(|side| count(End::Old(model.end(link, side)), side, -1));
            }
            Change::MoveLink { link, side, to } if is_control(link) => {
                count(End::Old(model.end(link, side)), side, -1);
                count(to, side, 1);
            }
            _ => {}
        }
    }
    balance.iter().any(|&(node, side, _)| {
        let same = balance
            .iter()
            .filter(|other| (other.0, other.1) == (node, side));
        model.links(node, side).len() as isize + same.map(|other| other.2).sum::<isize>() == 0
            && !changes.contains(&Change::RemovePlace(node))
    })
}

/// For each element, how many links, or levels of an XRL route, lie between it and `sites`.
pub(super) fn distances(model: &Model, sites: &[ElementId]) -> Vec<u32> {
    let elements = &model.elements;
    let mut adjacent = vec![Vec::new(); elements.len()];
    for (id, element) in elements.iter() {
        let others = match element.shape {
            Shape::Link(link) => [Some(link.from), Some(link.to)],
            Shape::Boundary { host, .. } => [Some(host), None],
            _ => [
                element
                    .parent
                    .filter(|&up| !matches!(elements[up].shape, Shape::Pool | Shape::Lane)),
                None,
            ],
        };
        for other in others.into_iter().flatten() {
            adjacent[id.index()].push(other);
            adjacent[other.index()].push(id);
        }
    }
    let mut distances = vec![UNCONNECTED; elements.len()];
    let mut open: VecDeque<_> = sites.iter().map(|&site| (site, 0)).collect();
    while let Some((element, distance)) = open.pop_front() {
        if distances[element.index()] == UNCONNECTED {
            distances[element.index()] = distance;
            open.extend(
                adjacent[element.index()]
                    .iter()
                    .map(|&next| (next, distance + 1)),
            );
        }
    }
    distances
}

/// Greater than any distance, and small enough to add up.
const UNCONNECTED: u32 = 1 << 28;
