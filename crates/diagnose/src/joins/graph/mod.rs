//! A loop-free model as nodes that join and split, in topological order.

mod build;

use std::ops::Index;

use fixedbitset::FixedBitSet;
use joinwise_model::{Connector, ElementId, LinkStyle};
use joinwise_net::index_type;

index_type!(
    /// A node's rank: every edge leads to a greater one.
    NodeId
);
index_type!(EdgeId);

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// `None` for the root, and for the choice between the start events of a process.
    pub element: Option<ElementId>,
    /// `And`, `Xor`, `Or`, `Discriminator`, or an `MOfN` that is none of those.
    pub join: Connector,
    /// `And`, `Xor`, `Or`, or an `MOfN` that is none of those.
    pub split: Connector,
    pub incoming: Vec<EdgeId>,
    pub outgoing: Vec<EdgeId>,
    /// The pool that it runs in.
    pub process: Option<ElementId>,
    /// It takes any number of tokens, as an end event does, and so is no join.
    pub absorbs: bool,
    /// It clears every token of its process.
    pub terminates: bool,
}

impl Node {
    pub fn is_join(&self) -> bool {
        self.incoming.len() > 1 && !self.absorbs
    }

    pub fn is_choice(&self) -> bool {
        self.split != Connector::And
    }

    /// The exact number of arrivals that it passes on, or `None` if any will do.
    pub fn arrivals_needed(&self) -> Option<usize> {
        exact_count(self.join, self.incoming.len().max(1))
    }

    /// The exact number of edges that it takes, or `None` if that varies.
    pub fn edges_taken(&self) -> Option<usize> {
        exact_count(self.split, self.outgoing.len())
    }
}

fn exact_count(connector: Connector, edges: usize) -> Option<usize> {
    match connector {
        Connector::And => Some(edges),
        Connector::Xor => Some(1),
        Connector::MOfN(m) => Some(m as usize),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    /// `None` for an edge that only says where a case starts.
    pub link: Option<ElementId>,
    pub from: NodeId,
    pub to: NodeId,
    /// At an inclusive split: a `Sequence` edge is always taken, a `Conditional` one may be, and a
    /// `Default` one is taken when no conditional one is.
    pub style: LinkStyle,
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Graph {
    /// Starts every case, and has an edge to wherever the model starts.
    pub const ROOT: NodeId = NodeId::new(0);

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> + Clone {
        (0..).map(NodeId::new).zip(&self.nodes)
    }

    pub fn edges(&self) -> impl Iterator<Item = (EdgeId, &Edge)> + Clone {
        (0..).map(EdgeId::new).zip(&self.edges)
    }

    pub fn predecessors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self[node].incoming.iter().map(|&edge| self[edge].from)
    }

    /// The nodes with a path to `node`, without itself.
    pub fn upstream(&self, node: NodeId) -> FixedBitSet {
        let mut seen = FixedBitSet::with_capacity(self.node_count());
        let mut open = vec![node];
        while let Some(next) = open.pop() {
            open.extend(
                self.predecessors(next)
                    .filter(|from| !seen.put(from.index())),
            );
        }
        seen
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}

impl Index<EdgeId> for Graph {
    type Output = Edge;

    fn index(&self, edge: EdgeId) -> &Edge {
        &self.edges[edge.index()]
    }
}
