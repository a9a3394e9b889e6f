//! Sets of markings as multi-valued decision diagrams that share their nodes.
//!
//! Each place has a level, from 0 at the top. A node has an edge for each count that its place can
//! hold, to the set of what the places below can then hold. No level is skipped and no node is
//! stored twice, so two sets are equal exactly when they are the same node, and the result of an
//! operation on nodes can be remembered. Nothing is ever forgotten: work that ran out of steps is
//! resumed by starting it again.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use joinwise_net::effort::Effort;
use joinwise_net::{Budget, Limit, Tokens};

use super::events::Link;

/// A set of markings of the places from some level down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    pub const EMPTY: Self = Self(0);
    /// Below the last level: the one marking of no places.
    pub const UNIT: Self = Self(1);
}

/// Those of a node are sorted by count, and none leads to the empty set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub count: Tokens,
    pub child: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Union,
    Intersection,
    Difference,
    Stuck,
    Enabling(Link),
    Disabling(Link),
    Forward(Link),
    Backward(Link),
}

/// An operation and its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64, u32);

impl Operation {
    #[inline]
    pub fn on(self, one: Node, other: Node) -> Key {
        let linked = |kind: u32, link: Link| 4 * (link.index() as u32 + 1) + kind;
        let code = match self {
            Self::Union => 0,
            Self::Intersection => 1,
            Self::Difference => 2,
            Self::Stuck => 3,
            Self::Enabling(link) => linked(0, link),
            Self::Disabling(link) => linked(1, link),
            Self::Forward(link) => linked(2, link),
            Self::Backward(link) => linked(3, link),
        };
        Key(u64::from(one.0) << 32 | u64::from(other.0), code)
    }
}

#[derive(Default)]
struct Level {
    nodes: HashTable<Node>,
    results: HashMap<Key, Node>,
    /// Operations only call those of lower levels, so each level builds one node at a time.
    draft: Vec<Edge>,
}

pub struct Forest<'a> {
    /// By node, where its edges begin; and last, where they end.
    bounds: Vec<u32>,
    edges: Vec<Edge>,
    levels: Vec<Level>,
    hasher: DefaultHashBuilder,
    pub effort: Effort<'a>,
}

impl<'a> Forest<'a> {
    pub fn new(levels: usize, budget: &'a Budget) -> Self {
        Self {
            bounds: vec![0; 3],
            edges: Vec::new(),
            levels: (0..levels).map(|_| Level::default()).collect(),
            hasher: DefaultHashBuilder::default(),
            effort: Effort::new(0, budget),
        }
    }

    /// Where the edges of `node` are. Unlike a slice, this lets the forest grow meanwhile.
    #[inline]
    pub fn positions(&self, node: Node) -> Range<usize> {
        positions(&self.bounds, node)
    }

    #[inline]
    pub fn edge(&self, position: usize) -> Edge {
        self.edges[position]
    }

    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        &self.edges[self.positions(node)]
    }

    #[inline]
    pub fn child(&self, node: Node, count: Tokens) -> Node {
        child_among(self.edges(node), count)
    }

    /// The result of an operation, which `build` gives the edges of unless it is remembered.
    #[inline]
    pub fn compute(
        &mut self,
        level: usize,
        key: Key,
        build: impl FnOnce(&mut Self, &mut Vec<Edge>) -> Result<(), Limit>,
    ) -> Result<Node, Limit> {
        self.effort.spend(1)?;
        if let Some(&known) = self.levels[level].results.get(&key) {
            return Ok(known);
        }
        let mut draft = std::mem::take(&mut self.levels[level].draft);
        draft.clear();
        build(self, &mut draft)?;
        self.remember(level, key, draft)
    }

    fn remember(&mut self, level: usize, key: Key, draft: Vec<Edge>) -> Result<Node, Limit> {
        let node = self.node(level, &draft)?;
        let Level { results, .. } = &mut self.levels[level];
        if results.len() == results.capacity() {
            make_room(self.effort.budget(), 2 * results.allocation_size())?;
        }
        results.insert(key, node);
        self.levels[level].draft = draft;
        Ok(node)
    }

    pub fn node(&mut self, level: usize, edges: &[Edge]) -> Result<Node, Limit> {
        if edges.is_empty() {
            return Ok(Node::EMPTY);
        }
        self.effort.spend(2 + edges.len() / 4)?;
        let (nodes, hash) = (&mut self.levels[level].nodes, self.hasher.hash_one(edges));
        let edges_of = |&node: &Node| &self.edges[positions(&self.bounds, node)];
        if let Some(&node) = nodes.find(hash, |node| edges_of(node) == edges) {
            return Ok(node);
        }
        if nodes.len() == nodes.capacity() {
            make_room(self.effort.budget(), 2 * nodes.allocation_size())?;
        }
        let node = Node(self.bounds.len() as u32 - 1);
        let end = u32::try_from(self.edges.len() + edges.len()).or(Err(Limit::Memory))?;
        nodes.insert_unique(hash, node, |node| self.hasher.hash_one(edges_of(node)));
        self.edges.try_reserve(edges.len()).or(Err(Limit::Memory))?;
        self.edges.extend_from_slice(edges);
        self.bounds.push(end);
        Ok(node)
    }
}

#[inline]
fn positions(bounds: &[u32], node: Node) -> Range<usize> {
    bounds[node.0 as usize] as usize..bounds[node.0 as usize + 1] as usize
}

#[inline]
pub fn child_among(edges: &[Edge], count: Tokens) -> Node {
    let found = edges.binary_search_by_key(&count, |edge| edge.count);
    found.map_or(Node::EMPTY, |at| edges[at].child)
}

/// Appends an edge, unless it would lead to the empty set.
#[inline]
pub fn push(edges: &mut Vec<Edge>, count: Tokens, child: Node) {
    if child != Node::EMPTY {
        edges.push(Edge { count, child });
    }
}

fn make_room(budget: &Budget, bytes: usize) -> Result<(), Limit> {
    match bytes {
        ..1_000_000 => Ok(()),
        _ => budget.check_room_for(bytes),
    }
}
