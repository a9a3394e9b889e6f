//! Which links meet at each node of a model.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use joinwise_formats::edit::{Change, End, Side};
use joinwise_model::{ElementId, Link, LinkStyle, Model, Shape};

pub(super) struct Wiring<'a> {
    pub model: &'a Model,
    /// For each element, the arcs or sequence flows that enter it and that leave it.
    links: Vec<[Vec<ElementId>; 2]>,
}

impl<'a> Wiring<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut links = vec![[Vec::new(), Vec::new()]; model.elements.len()];
        for (id, link) in model
            .elements
            .links()
            .filter(|(_, link)| carries_control(link))
        {
            links[link.to.index()][Side::Join as usize].push(id);
            links[link.from.index()][Side::Split as usize].push(id);
        }
        Self { model, links }
    }

    pub fn links(&self, node: ElementId, side: Side) -> &[ElementId] {
        &self.links[node.index()][side as usize]
    }

    /// The node that has `link` on that side. Anything but a link is its own end.
    pub fn end(&self, link: ElementId, side: Side) -> ElementId {
        self.model.elements[link]
            .link()
            .map_or(link, |link| side.of(link))
    }

    pub fn neighbours(&self, node: ElementId, side: Side) -> impl Iterator<Item = ElementId> + '_ {
        self.links(node, side)
            .iter()
            .map(move |&link| self.end(link, side.opposite()))
    }

    pub fn connects(&self, from: ElementId, to: ElementId) -> bool {
        self.neighbours(from, Side::Split).any(|other| other == to)
    }

    /// Whether a path of links leads from the one to the other.
    pub fn leads(&self, from: ElementId, to: ElementId) -> bool {
        let mut seen = FixedBitSet::with_capacity(self.links.len());
        let mut open = vec![from];
        while let Some(node) = open.pop().filter(|_| !seen.contains(to.index())) {
            let after = self.neighbours(node, Side::Split);
            open.extend(after.filter(|next| !seen.put(next.index())));
        }
        seen.contains(to.index())
    }

    /// Whether `changes` take the last link from a side of a node that stays. That would leave a
    /// task that leads nowhere, which is sound in BPMN but repairs nothing.
    pub fn leaves_loose_end(&self, changes: &[Change]) -> bool {
        let mut balance: Vec<(ElementId, Side, isize)> = Vec::new();
        let mut count = |end: End, side, by| balance.extend(end.old().map(|node| (node, side, by)));
        let is_control = |link: ElementId| {
            self.model.elements[link]
                .link()
                .is_some_and(carries_control)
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
                        .for_each(|side| count(End::Old(self.end(link, side)), side, -1));
                }
                Change::MoveLink { link, side, to } if is_control(link) => {
                    count(End::Old(self.end(link, side)), side, -1);
                    count(to, side, 1);
                }
                _ => {}
            }
        }
        balance.iter().any(|&(node, side, _)| {
            let same = balance
                .iter()
                .filter(|other| (other.0, other.1) == (node, side));
            self.links(node, side).len() as isize + same.map(|other| other.2).sum::<isize>() == 0
                && !changes.contains(&Change::RemovePlace(node))
        })
    }

    /// For each element, how many links, or levels of an XRL route, lie between it and `sites`.
    pub fn distances(&self, sites: &[ElementId]) -> Vec<u32> {
        let elements = &self.model.elements;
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
}

/// Greater than any distance, and small enough to add up.
const UNCONNECTED: u32 = 1 << 28;

fn carries_control(link: &Link) -> bool {
    !matches!(link.style, LinkStyle::Message | LinkStyle::Association)
}
