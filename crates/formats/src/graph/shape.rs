//! From a draft to a graph with one start, one end, and every node on a path between them.

use hashbrown::HashMap;
use joinwise_model::{
    Connector, Element, ElementId, Elements, Finding, Invalid, Kind, Link, LinkStyle, Shape,
    Source, Span, Trigger, wording,
};
use joinwise_net::Budget;

use super::attributes::{self, Meaning, NodeKind};
use super::draft::{Draft, DraftEdge, DraftNode, Word};
use crate::control::{NodeId, Scope, Taken, Wiring, check_budget};
use crate::language::file_stem;

/// A node has the same index in `elements`, `wiring` and `meanings`.
pub(super) struct Graph {
    pub name: String,
    pub elements: Elements,
    pub wiring: Wiring,
    pub meanings: Vec<Meaning>,
}

impl Graph {
    pub fn of(draft: &Draft, source: &Source, budget: &Budget) -> Result<Self, Invalid> {
        let mut graph = Self {
            name: draft.name.clone().unwrap_or_else(|| file_stem(source)),
            elements: Elements::default(),
            wiring: Wiring::default(),
            meanings: Vec::new(),
        };
        let mut positions = HashMap::new();
        for node in &draft.nodes {
            check_budget(budget, node.span)?;
            if let Some(earlier) = positions.insert(&*node.id.text, graph.meanings.len()) {
                let message = format!("two nodes have the id {}", wording::quote(&node.id.text));
                let finding = Finding::error(Kind::Syntax, message).at(node.id.span, "");
                return Err(finding
                    .at(draft.nodes[earlier].id.span, "first used here")
                    .into());
            }
            graph.add_node(node)?;
        }
        let find = |word: &Word| {
            positions
                .get(&*word.text)
                .copied()
                .ok_or_else(|| no_such_node(draft, word))
        };
        for edge in &draft.edges {
            check_budget(budget, edge.span)?;
            graph.add_edge(edge, find(&edge.from)?, find(&edge.to)?);
        }
        let (start, end) = (
            graph.only(NodeKind::Start, draft.span)?,
            graph.only(NodeKind::End, draft.span)?,
        );
        graph.wiring.scopes.push(Scope {
            starts: vec![start],
            ..Scope::default()
        });
        graph.check_terminals(start, end)?;
        graph.check_paths(start, end)?;
        (0..graph.meanings.len()).try_for_each(|node| graph.check_connectors(node))?;
        Ok(graph)
    }

    fn add_node(&mut self, node: &DraftNode) -> Result<(), Invalid> {
        let meaning = attributes::meaning(node)?;
        let connector = meaning.routing.join;
        let (noun, shape) = match meaning.kind {
            NodeKind::Start => ("start", Shape::Start(Trigger::None)),
            NodeKind::End => ("end", Shape::End(Trigger::None)),
            NodeKind::Task => ("task", Shape::Task),
            NodeKind::Connector => (noun_of(connector), Shape::Gateway(connector)),
        };
        let element = self.elements.push(Element {
            label: node.attribute("label").map(|label| label.text.clone()),
            routing: Some(meaning.routing),
            ..Element::new(&node.id.text, noun, shape, node.span)
        });
        self.wiring.add_node(element, 0, meaning.routing);
        self.meanings.push(meaning);
        Ok(())
    }

    fn add_edge(&mut self, edge: &DraftEdge, from: NodeId, to: NodeId) {
        let link = Link {
            from: ElementId::new(from),
            to: ElementId::new(to),
            style: LinkStyle::Sequence,
        };
        let id = edge
            .id
            .clone()
            .unwrap_or_else(|| format!("{}->{}", edge.from.text, edge.to.text));
        let element = self.elements.push(Element {
            is_anonymous: edge.id.is_none(),
            label: edge.label.clone().filter(|label| !label.trim().is_empty()),
            ..Element::new(id, "edge", Shape::Link(link), edge.span)
        });
        self.wiring.add_flow(element, from, to, Taken::Optionally);
    }

    fn only(&self, kind: NodeKind, opening: Span) -> Result<NodeId, Invalid> {
        let name = if kind == NodeKind::Start {
            "start"
        } else {
            "end"
        };
        let mut nodes = (0..self.meanings.len()).filter(|&node| self.meanings[node].kind == kind);
        match (nodes.next(), nodes.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => {
                let message = format!(
                    "a graph has one {name}, but both {} and {} are one",
                    self.quote(first),
                    self.quote(second)
                );
                let help = format!("connect them to one {name} through a connector");
                Err(self
                    .fault(second, message)
                    .at(self.element(first).head, "")
                    .with_help(help)
                    .into())
            }
            (None, _) => {
                let finding =
                    Finding::error(Kind::NotWorkflowNet, format!("the graph has no {name}"));
                Err(finding
                    .at(opening, "")
                    .with_help(format!("give one node the kind '{name}'"))
                    .into())
            }
        }
    }

    fn check_terminals(&self, start: NodeId, end: NodeId) -> Result<(), Invalid> {
        for (node, wanted, rule) in [
            (start, (0, 1), "one outgoing edge and no incoming one"),
            (end, (1, 0), "one incoming edge and no outgoing one"),
        ] {
            let edges = &self.wiring.nodes[node];
            let (incoming, outgoing) = (edges.incoming.len(), edges.outgoing.len());
            if (incoming, outgoing) != wanted {
                let (noun, name) = (self.element(node).noun, self.quote(node));
                let message = format!(
                    "the {noun} {name} must have {rule}, but has {incoming} incoming and {outgoing} outgoing"
                );
                let fault = self.fault(node, message);
                return Err(match incoming + outgoing {
                    0 | 1 => fault.into(),
                    _ => fault
                        .with_help(
                            "let its edges meet at a connector, which says how they split or join",
                        )
                        .into(),
                });
            }
        }
        Ok(())
    }

    fn check_paths(&self, start: NodeId, end: NodeId) -> Result<(), Invalid> {
        let (nodes, flows) = (&self.wiring.nodes, &self.wiring.flows);
        let forward = self.unreached(start, |node| self.wiring.successors(node));
        let backward = self.unreached(end, |node| {
            nodes[node].incoming.iter().map(|&flow| flows[flow].from)
        });
        let (mut stray, is_forward) = if forward.is_empty() {
            (backward, false)
        } else {
            (forward, true)
        };
        // The node at which the path breaks off comes first.
        stray.sort_by_key(|&node| {
            if is_forward {
                nodes[node].incoming.len()
            } else {
                nodes[node].outgoing.len()
            }
        });
        let Some(&first) = stray.first() else {
            return Ok(());
        };
        let names = wording::list(stray.iter().map(|&node| self.quote(node)), "or");
        let message = if is_forward {
            format!("no path leads from the start to {names}")
        } else {
            format!("no path leads from {names} to the end")
        };
        let fault = self.fault(first, message);
        let id = &self.element(first).id;
        let others = (0..nodes.len())
            .filter(|&node| node != first)
            .map(|node| &*self.element(node).id);
        Err(match others
            .into_iter()
            .find(|other| attributes::is_slip_for(id, &other.to_lowercase()))
        {
            Some(other) => fault.with_help(format!(
                "are {} and {} meant to be one node?",
                wording::quote(id),
                wording::quote(other)
            )),
            None => fault,
        }
        .into())
    }

    fn unreached<I: Iterator<Item = NodeId>>(
        &self,
        from: NodeId,
        next: impl Fn(NodeId) -> I,
    ) -> Vec<NodeId> {
        let mut is_reached = vec![false; self.meanings.len()];
        let mut pending = vec![from];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_reached[node], true) {
                pending.extend(next(node));
            }
        }
        (0..is_reached.len())
            .filter(|&node| !is_reached[node])
            .collect()
    }

    fn check_connectors(&self, node: NodeId) -> Result<(), Invalid> {
        let (edges, head) = (&self.wiring.nodes[node], self.element(node).head);
        if self.wiring.split(node) == Connector::Discriminator {
            let message = format!(
                "{} has several outgoing edges, but a discriminator only joins",
                self.quote(node)
            );
            return Err(Invalid::syntax(head, message).with_help("split at a connector after it"));
        }
        let sides = [
            (edges.routing.join, edges.incoming.len(), "incoming edge"),
            (edges.routing.split, edges.outgoing.len(), "outgoing edge"),
        ];
        let counting = sides
            .iter()
            .filter(|side| matches!(side.0, Connector::MOfN(_)));
        let is_idle = counting.clone().all(|side| side.1 == 1);
        for &(connector, count, noun) in counting {
            if let Connector::MOfN(m) = connector
                && m as usize > count
                && (count > 1 || is_idle)
            {
                let edges = wording::count(count as u64, noun);
                return Err(Invalid::syntax(
                    head,
                    format!("{} has m = {m}, but only {edges}", self.quote(node)),
                ));
            }
        }
        Ok(())
    }

    fn element(&self, node: NodeId) -> &Element {
        &self.elements[ElementId::new(node)]
    }

    fn quote(&self, node: NodeId) -> String {
        wording::quote(self.element(node).name())
    }

    fn fault(&self, node: NodeId, message: String) -> Finding {
        Finding::error(Kind::NotWorkflowNet, message).at(self.element(node).head, "")
    }
}

fn noun_of(connector: Connector) -> &'static str {
    match connector {
        Connector::And => "AND connector",
        Connector::Xor => "XOR connector",
        Connector::Discriminator => "discriminator",
        Connector::MOfN(_) => "m-of-n connector",
        _ => "OR connector",
    }
}

fn no_such_node(draft: &Draft, word: &Word) -> Invalid {
    let invalid = Invalid::syntax(
        word.span,
        format!("no node has the id {}", wording::quote(&word.text)),
    );
    let nearest = wording::nearest(&word.text, draft.nodes.iter().map(|node| &*node.id.text));
    invalid.with_help(format!(
        "did you mean {}?",
        wording::list(nearest.into_iter().map(wording::quote), "or")
    ))
}
