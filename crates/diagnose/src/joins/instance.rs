//! One choice at each split that is reached, kept as the edges that it makes active.

use fixedbitset::FixedBitSet;
use joinwise_model::{ElementId, Kind};

use super::graph::{EdgeId, Graph, NodeId};

#[derive(Clone, Debug)]
pub(super) struct Instance(pub FixedBitSet);

impl Instance {
    pub fn has(&self, edge: EdgeId) -> bool {
        self.0.contains(edge.index())
    }

    pub fn active<'a>(&'a self, edges: &'a [EdgeId]) -> impl Iterator<Item = EdgeId> + 'a {
        edges.iter().copied().filter(|&edge| self.has(edge))
    }

    pub fn inactive<'a>(&'a self, edges: &'a [EdgeId]) -> impl Iterator<Item = EdgeId> + 'a {
        edges.iter().copied().filter(|&edge| !self.has(edge))
    }

    pub fn arrivals(&self, graph: &Graph, node: NodeId) -> usize {
        self.active(&graph[node].incoming).count()
    }

    pub fn fault(&self, graph: &Graph, node: NodeId) -> Option<Kind> {
        let needed = graph[node].arrivals_needed()?;
        match self.arrivals(graph, node) {
            arrivals if arrivals == 0 || arrivals == needed => None,
            arrivals if arrivals < needed => Some(Kind::Deadlock),
            _ => Some(Kind::LackOfSynchronization),
        }
    }

    /// The active edges as the user's file has them.
    pub fn ends_of_edges(&self, graph: &Graph) -> Vec<(ElementId, ElementId)> {
        let active = graph.edges().filter(|&(id, _)| self.has(id));
        active
            .filter_map(|(_, edge)| graph[edge.from].element.zip(graph[edge.to].element))
            .collect()
    }
}
