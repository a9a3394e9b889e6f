//! The flow graph: which arcs, edges or sequence flows meet at each node of a model.

use fixedbitset::FixedBitSet;

use crate::{Connector, ElementId, Elements, Link, Model};

/// Where links meet a node: those that enter it, or those that leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Join,
    Split,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Join, Self::Split];

    pub fn opposite(self) -> Self {
        self.pick(Self::Split, Self::Join)
    }

    pub fn pick<T>(self, join: T, split: T) -> T {
        match self {
            Self::Join => join,
            Self::Split => split,
        }
    }

    /// The node that has `link` on this side.
    pub fn of(self, link: &Link) -> ElementId {
        self.pick(link.to, link.from)
    }
}

/// The links that carry control, grouped by node and side, in the order of the file.
#[derive(Clone, Debug)]
pub struct FlowGraph {
    links: Vec<ElementId>,
    /// Where each group begins in `links`, and where the last one ends.
    starts: Vec<u32>,
}

/// A link throw, and the catch at which the case goes on. Either may lack the other.
#[derive(Clone, Debug)]
pub struct Jump {
    pub name: String,
    pub throw: Option<ElementId>,
    pub catch: Option<ElementId>,
}

fn group(node: ElementId, side: Side) -> usize {
    2 * node.index() + side as usize
}

impl FlowGraph {
    pub fn of(elements: &Elements) -> Self {
        let memberships = (elements.links())
            .filter(|(_, link)| link.carries_control())
            .flat_map(|(id, link)| Side::BOTH.map(|side| (group(side.of(link), side), id)));
        let mut starts = vec![0; 2 * elements.len() + 1];
        for (group, _) in memberships.clone() {
            starts[group] += 1;
        }
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut links = vec![ElementId::new(0); total as usize];
        for (group, id) in memberships.rev() {
            starts[group] -= 1;
            links[starts[group] as usize] = id;
        }
        Self { links, starts }
    }

    pub fn links(&self, node: ElementId, side: Side) -> &[ElementId] {
        let group = group(node, side);
        &self.links[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

impl Model {
    /// The links that carry control into `node`, or out of it.
    pub fn links(&self, node: ElementId, side: Side) -> &[ElementId] {
        self.flow.links(node, side)
    }

    /// The node that has `link` on that side. Anything but a link is its own end.
    pub fn end(&self, link: ElementId, side: Side) -> ElementId {
        self.elements[link]
            .link()
            .map_or(link, |link| side.of(link))
    }

    pub fn neighbours(&self, node: ElementId, side: Side) -> impl Iterator<Item = ElementId> + '_ {
        let links = self.links(node, side).iter();
        links.map(move |&link| self.end(link, side.opposite()))
    }

    /// How `node` joins or splits, whether that is written or implied.
    pub fn connector(&self, node: ElementId, side: Side) -> Option<Connector> {
        let routing = self.elements[node].routing?;
        Some(side.pick(routing.join, routing.split))
    }

    /// The name by which a link event finds its partner.
    pub fn link_name(&self, event: ElementId) -> &str {
        let mut jumps = self.jumps.iter();
        let own = jumps.find(|jump| [jump.throw, jump.catch].contains(&Some(event)));
        own.map_or("", |jump| &jump.name)
    }

    pub fn connects(&self, from: ElementId, to: ElementId) -> bool {
        self.neighbours(from, Side::Split).any(|other| other == to)
    }

    /// Whether a path of links leads from the one to the other.
    pub fn leads(&self, from: ElementId, to: ElementId) -> bool {
        let mut seen = FixedBitSet::with_capacity(self.elements.len());
        let mut open = vec![from];
        while let Some(node) = open.pop().filter(|_| !seen.contains(to.index())) {
            let after = self.neighbours(node, Side::Split);
            open.extend(after.filter(|next| !seen.put(next.index())));
        }
        seen.contains(to.index())
    }
}
