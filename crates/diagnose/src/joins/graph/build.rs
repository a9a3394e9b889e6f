//! Takes the graph from a model's elements, or says what keeps it from being one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use joinwise_model::{
    Connector, Element, ElementId, Form, LinkStyle, Model, Routing, Shape, Trigger,
};

use super::{Edge, EdgeId, Graph, Node, NodeId};
use crate::joins::Declined;

impl Graph {
    pub fn of(model: &Model) -> Result<Self, Declined> {
        if model.notation.form != Form::Chart {
            return Err(Declined::Language);
        }
        let mut graph = Self {
            nodes: vec![starter(Connector::And)],
            edges: Vec::new(),
        };
        let node_of = graph.add_nodes(model)?;
        graph.add_edges(model, &node_of)?;
        graph.add_starts(model);
        graph.settle_connectors(model);
        let graph = graph.sorted(model)?;
        graph.refuse_early_inclusive_joins(model)?;
        Ok(graph)
    }

    fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }

    fn connect(&mut self, from: NodeId, to: NodeId, link: Option<ElementId>, style: LinkStyle) {
        let id = EdgeId::new(self.edges.len());
        self.edges.push(Edge {
            link,
            from,
            to,
            style,
        });
        self.nodes[from.index()].outgoing.push(id);
        self.nodes[to.index()].incoming.push(id);
    }

    /// Returns the node of each element.
    fn add_nodes(&mut self, model: &Model) -> Result<Vec<Option<NodeId>>, Declined> {
        let mut node_of = vec![None; model.elements.len()];
        for (id, element) in model
            .elements
            .iter()
            .filter(|(_, element)| is_node(element))
        {
            let around = std::iter::successors(element.parent, |&up| model.elements[up].parent);
            let scope = { around }.find(|&up| model.elements[up].shape != Shape::Lane);
            if let Some(scope) = scope.filter(|&up| model.elements[up].shape != Shape::Pool) {
                return Err(Declined::Element(model.describe(scope)));
            }
            let routing = element
                .routing
                .filter(|_| !jumps(&element.shape))
                .ok_or_else(|| Declined::Element(model.describe(id)))?;
            node_of[id.index()] = Some(self.add_node(Node {
                element: Some(id),
                process: scope,
                terminates: matches!(
                    element.shape,
                    Shape::End(Trigger::Terminate | Trigger::Error)
                ),
                ..unconnected(routing)
            }));
        }
        Ok(node_of)
    }

    fn add_edges(&mut self, model: &Model, node_of: &[Option<NodeId>]) -> Result<(), Declined> {
        let is_message = |id: ElementId| {
            let link = model.elements[id].link();
            link.is_some_and(|link| link.style == LinkStyle::Message)
        };
        let mut holders = model.origins.places.iter().map(|place| place.element);
        if let Some(message) = holders.find(|&id| is_message(id)) {
            return Err(Declined::Element(model.describe(message)));
        }
        for (id, link) in model.elements.links() {
            if !link.carries_control() {
                continue;
            }
            match (node_of[link.from.index()], node_of[link.to.index()]) {
                (Some(from), Some(to)) => self.connect(from, to, Some(id), link.style),
                _ => return Err(Declined::Element(model.describe(id))),
            }
        }
        Ok(())
    }

    /// In BPMN the start events of a process are alternatives, and nothing else starts beside them.
    fn add_starts(&mut self, model: &Model) {
        let mut by_process: BTreeMap<_, (Vec<NodeId>, Vec<NodeId>)> = BTreeMap::new();
        for (id, node) in self.nodes().filter(|(_, node)| node.incoming.is_empty()) {
            let Some(element) = node.element else {
                continue;
            };
            let (alternatives, together) = by_process.entry(node.process).or_default();
            match (
                model.notation.starts_are_alternatives,
                &model.elements[element].shape,
            ) {
                (true, Shape::Start(_)) => alternatives.push(id),
                (false, Shape::Gateway(_) | Shape::End(_)) => {}
                _ => together.push(id),
            }
        }
        for (alternatives, together) in by_process.into_values() {
            let (split, starts) = match alternatives.is_empty() {
                true => (Connector::And, together),
                false => (Connector::Xor, alternatives),
            };
            if starts.is_empty() {
                continue;
            }
            let entry = self.add_node(starter(split));
            self.connect(Self::ROOT, entry, None, LinkStyle::Sequence);
            for start in starts {
                self.connect(entry, start, None, LinkStyle::Sequence);
            }
        }
    }

    fn settle_connectors(&mut self, model: &Model) {
        for node in &mut self.nodes {
            let shape = node.element.map(|element| &model.elements[element].shape);
            node.join = canonical(node.join, node.incoming.len());
            node.split = match canonical(node.split, node.outgoing.len()) {
                Connector::Discriminator => Connector::And,
                split => split,
            };
            node.absorbs = node.outgoing.is_empty()
                && node.join == Connector::Xor
                && !matches!(shape, Some(Shape::Task | Shape::Subprocess { .. }));
            if node.absorbs {
                node.join = Connector::Or;
            }
            let has = |style| {
                node.outgoing
                    .iter()
                    .any(|edge| self.edges[edge.index()].style == style)
            };
            if matches!(shape, Some(Shape::Gateway(_))) || !has(LinkStyle::Conditional) {
                for edge in &node.outgoing {
                    let style = &mut self.edges[edge.index()].style;
                    if *style == LinkStyle::Sequence {
                        *style = LinkStyle::Conditional;
                    }
                }
            }
        }
    }

    /// Renumbers the nodes in topological order, keeping to the file's order where that is free.
    fn sorted(mut self, model: &Model) -> Result<Self, Declined> {
        let mut waits: Vec<usize> = self.nodes.iter().map(|node| node.incoming.len()).collect();
        let sources = self.nodes().filter(|(_, node)| node.incoming.is_empty());
        let mut ready: BinaryHeap<_> = sources.map(|(id, _)| Reverse(id)).collect();
        let mut rank = vec![Self::ROOT; self.node_count()];
        let mut nodes = Vec::with_capacity(self.node_count());
        while let Some(Reverse(node)) = ready.pop() {
            rank[node.index()] = NodeId::new(nodes.len());
            nodes.push(self[node].clone());
            for to in self[node].outgoing.iter().map(|&edge| self[edge].to) {
                waits[to.index()] -= 1;
                ready.extend((waits[to.index()] == 0).then_some(Reverse(to)));
            }
        }
        if let Some(element) = self.node_on_loop(&waits) {
            return Err(Declined::Loop(model.describe(element)));
        }
        for edge in &mut self.edges {
            (edge.from, edge.to) = (rank[edge.from.index()], rank[edge.to.index()]);
        }
        Ok(Self { nodes, ..self })
    }

    /// Every node that still waits has a predecessor that does, so walking back meets a loop.
    fn node_on_loop(&self, waits: &[usize]) -> Option<ElementId> {
        let mut seen = vec![false; self.node_count()];
        let mut node = NodeId::new(waits.iter().position(|&count| count > 0)?);
        while !std::mem::replace(&mut seen[node.index()], true) {
            node = self
                .predecessors(node)
                .find(|from| waits[from.index()] > 0)?;
        }
        self[node].element
    }

    /// An inclusive join does not wait for a token that could also reach one of its marked edges.
    /// Behind a discriminator that has fired, such a token is no fault, and so the join can fire
    /// twice in an instance that looks correct.
    fn refuse_early_inclusive_joins(&self, model: &Model) -> Result<(), Declined> {
        let mut follows_discriminator = vec![false; self.node_count()];
        for (id, node) in self.nodes() {
            let follows = self.predecessors(id).any(|from| {
                follows_discriminator[from.index()] || self[from].join == Connector::Discriminator
            });
            follows_discriminator[id.index()] = follows;
            if let Some(element) = node.element
                && follows
                && node.is_join()
                && node.join == Connector::Or
            {
                let join = model.describe(element);
                return Err(Declined::Element(format!("{join} behind a discriminator")));
            }
        }
        Ok(())
    }
}

fn unconnected(Routing { join, split }: Routing) -> Node {
    Node {
        element: None,
        join,
        split,
        incoming: Vec::new(),
        outgoing: Vec::new(),
        process: None,
        absorbs: false,
        terminates: false,
    }
}

fn starter(split: Connector) -> Node {
    unconnected(Routing {
        join: Connector::And,
        split,
    })
}

fn is_node(element: &Element) -> bool {
    match element.shape {
        Shape::Link(_) | Shape::Pool | Shape::Lane | Shape::Annotation => false,
        Shape::Data => element.routing.is_some(),
        _ => true,
    }
}

/// Tokens reach or leave it otherwise than along edges.
fn jumps(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::Boundary { .. }
            | Shape::Intermediate {
                trigger: Trigger::Link | Trigger::Error,
                ..
            }
            | Shape::Subprocess {
                is_event_triggered: true,
                ..
            }
    )
}

/// One name for each behaviour that a connector with this many edges can have.
fn canonical(connector: Connector, edges: usize) -> Connector {
    match connector {
        _ if edges < 2 => Connector::And,
        Connector::MOfN(m) if m as usize == edges => Connector::And,
        Connector::MOfN(1) | Connector::EventBased => Connector::Xor,
        Connector::Complex => Connector::Or,
        other => other,
    }
}
