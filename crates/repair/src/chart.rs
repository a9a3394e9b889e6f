//! The structure of a flow chart: which split each join answers, and which links close its loops.
//!
//! A node dominates another if every path from a start to the other passes it. The branches that
//! meet at a join parted at the nearest node that dominates them all, which is the join's partner.
//! A link to a node that dominates its source is the way back of a loop.

use joinwise_model::{Connector, ElementId, Form, Model, Shape, Side};
use petgraph::Direction::Incoming;
use petgraph::algo::dominators::{Dominators, simple_fast};
use petgraph::algo::has_path_connecting;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeFiltered;

pub(super) struct Chart<'a> {
    pub model: &'a Model,
    /// A node for each element, and a last one before all starts. An edge says if it is a way back.
    graph: DiGraph<(), bool>,
    dominators: Dominators<NodeIndex>,
}

fn index(element: ElementId) -> NodeIndex {
    NodeIndex::new(element.index())
}

impl<'a> Chart<'a> {
    pub fn of(model: &'a Model) -> Option<Self> {
        if model.notation.form != Form::Chart {
            return None;
        }
        let mut graph = DiGraph::new();
        (0..model.elements.len()).for_each(|_| _ = graph.add_node(()));
        let root = graph.add_node(());
        let edges = (model.elements.iter()).filter_map(|(id, element)| match element.shape {
            Shape::Link(link) if link.carries_control() => Some((link.from, link.to)),
            Shape::Boundary { host, .. } => Some((host, id)),
            _ => None,
        });
        let edges = edges.chain(model.jumps.iter().filter_map(|it| it.throw.zip(it.catch)));
        graph.extend_with_edges(edges.map(|(from, to)| (index(from), index(to))));
        let starts: Vec<_> = graph.externals(Incoming).filter(|&it| it != root).collect();
        graph.extend_with_edges(starts.into_iter().map(|start| (root, start)));
        let dominators = simple_fast(&graph, root);
        for edge in graph.edge_indices() {
            let (from, to) = graph.edge_endpoints(edge)?;
            graph[edge] = (dominators.dominators(from).into_iter().flatten()).any(|it| it == to);
        }
        Some(Self {
            model,
            graph,
            dominators,
        })
    }

    /// The node itself, and then upstream.
    fn dominators(&self, node: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        let all = self
            .dominators
            .dominators(index(node))
            .into_iter()
            .flatten();
        let elements = all.filter(|&it| it != self.dominators.root());
        elements.map(|it| ElementId::new(it.index()))
    }

    /// Whether every path to `link` passes `node`.
    fn lies_behind(&self, link: ElementId, node: ElementId) -> bool {
        (self.dominators(self.model.end(link, Side::Split))).any(|it| it == node)
    }

    pub fn is_way_back(&self, link: ElementId) -> bool {
        self.lies_behind(link, self.model.end(link, Side::Join))
    }

    /// Where the branches that end in `links` part, unless they come from different starts.
    pub fn partner(&self, links: &[ElementId]) -> Option<ElementId> {
        let mut upstream = self.dominators(self.model.end(*links.first()?, Side::Split));
        upstream.find(|&node| links.iter().all(|&link| self.lies_behind(link, node)))
    }

    pub fn has_inclusive_partner(&self, links: &[ElementId]) -> bool {
        let kind = |split| self.model.connector(split, Side::Split);
        matches!(
            self.partner(links).and_then(kind),
            Some(Connector::Or | Connector::Complex)
        )
    }

    /// The sets of two or more of the links into `join` that one split upstream has to itself.
    pub fn branches_into(&self, join: ElementId) -> Vec<Vec<ElementId>> {
        let links = self.model.links(join, Side::Join);
        let upstream = |&link: &ElementId| {
            let nodes = self.dominators(self.model.end(link, Side::Split));
            nodes.map(move |node| (node, link))
        };
        let mut behind: Vec<_> = links.iter().flat_map(upstream).collect();
        behind.sort_unstable();
        let groups = behind.chunk_by(|one, other| one.0 == other.0);
        let groups = groups.filter(|group| (2..links.len()).contains(&group.len()));
        let mut groups: Vec<Vec<_>> = groups
            .map(|it| it.iter().map(|it| it.1).collect())
            .collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    /// Whether a path leads from the one to the other, with no way back on it.
    pub fn precedes(&self, from: ElementId, to: ElementId) -> bool {
        let forward = EdgeFiltered::from_fn(&self.graph, |edge| !*edge.weight());
        has_path_connecting(&forward, index(from), index(to), None)
    }

    /// Whether a link between these would make a loop, and not just lie on one that is there.
    pub fn would_close_loop(&self, from: ElementId, to: ElementId) -> bool {
        let leads = |from, to| has_path_connecting(&self.graph, index(from), index(to), None);
        leads(to, from) && (self.precedes(to, from) || !leads(from, to))
    }
}
