//! Numbers a model's flow graph in the order of its flow, or says why joins cannot be judged on it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use joinwise_model::{
    Connector, Element, ElementId, Form, Link, LinkStyle, Model, Routing, Shape, Side, Trigger,
};

use super::{Edge, EdgeId, Graph, Node, NodeId};
use crate::joins::Declined;

impl Graph {
    pub fn of(model: &Model) -> Result<Self, Declined> {
        if model.notation.form != Form::Chart {
            return Err(Declined::Language);
        }
        if let Some(split) = model.narrowed_split {
            let conditions = format!("the conditions at {}", model.describe(split));
            return Err(Declined::Element(conditions));
        }
        let mut nodes = nodes(model)?;
        let order = flow_order(model, &nodes)?;
        let mut graph = Self {
            nodes: vec![starter(Connector::And)],
            edges: Vec::new(),
        };
        let starts = starts(model, &nodes);
        let entries: Vec<_> = starts
            .iter()
            .map(|&(split, _)| graph.add_node(starter(split)))
            .collect();
        let mut node_of = vec![Self::ROOT; nodes.len()];
        for id in order {
            node_of[id.index()] = nodes[id.index()]
                .take()
                .map_or(Self::ROOT, |node| graph.add_node(node));
        }
        for (id, link) in model
            .elements
            .links()
            .filter(|(_, link)| link.carries_control())
        {
            graph.connect(
                node_of[link.from.index()],
                node_of[link.to.index()],
                Some(id),
                link.style,
            );
        }
        for (entry, (_, starts)) in entries.into_iter().zip(starts) {
            graph.connect(Self::ROOT, entry, None, LinkStyle::Sequence);
            for start in starts {
                graph.connect(entry, node_of[start.index()], None, LinkStyle::Sequence);
            }
        }
        graph.settle_connectors(model);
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

/// The node that each element is, if it is one.
fn nodes(model: &Model) -> Result<Vec<Option<Node>>, Declined> {
    let elements = &model.elements;
    let decline = |id| Declined::Element(model.describe(id));
    let mut nodes = vec![None; elements.len()];
    for (id, element) in elements.iter().filter(|(_, element)| is_node(element)) {
        let mut around = std::iter::successors(element.parent, |&up| elements[up].parent);
        let scope = around.find(|&up| elements[up].shape != Shape::Lane);
        if let Some(scope) = scope.filter(|&up| elements[up].shape != Shape::Pool) {
            return Err(decline(scope));
        }
        let routing = element.routing.filter(|_| !jumps(&element.shape));
        nodes[id.index()] = Some(Node {
            element: Some(id),
            process: scope,
            terminates: matches!(
                element.shape,
                Shape::End(Trigger::Terminate | Trigger::Error)
            ),
            ..unconnected(routing.ok_or_else(|| decline(id))?)
        });
    }
    let is_message = |&id: &ElementId| {
        elements[id]
            .link()
            .is_some_and(|link| link.style == LinkStyle::Message)
    };
    let mut holders = model.origins.places.iter().map(|place| place.element);
    let is_loose = |link: &Link| {
        Side::BOTH
            .iter()
            .any(|side| nodes[side.of(link).index()].is_none())
    };
    let loose = elements
        .links()
        .find(|(_, link)| link.carries_control() && is_loose(link));
    match holders.find(is_message).or(loose.map(|(id, _)| id)) {
        Some(link) => Err(decline(link)),
        None => Ok(nodes),
    }
}

/// A topological order that keeps to the file's order where that is free, as petgraph's does not.
fn flow_order(model: &Model, nodes: &[Option<Node>]) -> Result<Vec<ElementId>, Declined> {
    let ids = nodes.iter().flatten().filter_map(|node| node.element);
    let incoming = |(id, _)| model.links(id, Side::Join).len();
    let mut waits: Vec<usize> = model.elements.iter().map(incoming).collect();
    let mut ready: BinaryHeap<_> = ids
        .clone()
        .filter(|id| waits[id.index()] == 0)
        .map(Reverse)
        .collect();
    let mut order = Vec::new();
    while let Some(Reverse(node)) = ready.pop() {
        order.push(node);
        for to in model.neighbours(node, Side::Split) {
            waits[to.index()] -= 1;
            ready.extend((waits[to.index()] == 0).then_some(Reverse(to)));
        }
    }
    // Every node that still waits has a predecessor that does, so walking back meets a loop.
    let still_waits = |id: &ElementId| waits[id.index()] > 0;
    let before = |&id: &ElementId| model.neighbours(id, Side::Join).find(still_waits);
    let mut seen = vec![false; nodes.len()];
    let mut back = std::iter::successors({ ids }.find(still_waits), before);
    match back.find(|id| std::mem::replace(&mut seen[id.index()], true)) {
        Some(on_loop) => Err(Declined::Loop(model.describe(on_loop))),
        None => Ok(order),
    }
}

/// For each process, where it starts, and whether in one of those nodes or in all. Where start
/// events are alternatives, nothing else starts beside them.
fn starts(model: &Model, nodes: &[Option<Node>]) -> Vec<(Connector, Vec<ElementId>)> {
    let mut by_process: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
    let drawn = nodes
        .iter()
        .flatten()
        .filter_map(|node| Some((node.element?, node.process)));
    for (id, process) in drawn.filter(|&(id, _)| model.links(id, Side::Join).is_empty()) {
        match (
            model.notation.starts_are_alternatives,
            &model.elements[id].shape,
        ) {
            (true, Shape::Start(_)) => by_process.entry(process).or_default().0.push(id),
            (false, Shape::Gateway(_) | Shape::End(_)) => {}
            _ => by_process.entry(process).or_default().1.push(id),
        }
    }
    let choose = |(alternatives, together): (Vec<_>, _)| match alternatives.is_empty() {
        true => (Connector::And, together),
        false => (Connector::Xor, alternatives),
    };
    by_process.into_values().map(choose).collect()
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
