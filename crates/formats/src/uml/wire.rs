//! Builds the diagram of an activity from its XML.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Connector, ElementId, Finding, Invalid, Kind, wording::quote};
use joinwise_net::Budget;

use super::activities::Activity;
use super::diagram::{ACTIVITY, Diagram, OUTERMOST, Role};
use super::ends::{self, Edge, End};
use super::exceptions;
use super::kinds::NodeKind;
use super::regions::{self, Regions};
use super::xmi::{self, Index};
use crate::control::{NodeId, ScopeId, Taken};
use crate::limits;
use crate::xml::Node;

pub(super) fn wire<'a>(
    activity: &Activity<'a>,
    index: &Index<'a>,
    budget: &'a Budget,
) -> Result<Diagram<'a>, Invalid> {
    limits::check_nodes(activity.nodes.len(), activity.root.start_tag())?;
    refuse_shared_ids(&activity.nodes)?;
    let mut diagram = Diagram::new(activity.root, index, budget)?;
    let edges = edges(activity, index, budget, &mut diagram.warnings)?;
    let handlers = exceptions::handlers(activity, index);
    let mut wirer = Wirer {
        diagram,
        index,
        nodes: HashMap::new(),
        edge_counts: HashMap::new(),
        connected: handlers
            .iter()
            .map(|handler| xmi::key(handler.protected))
            .collect(),
    };
    edges.iter().for_each(|edge| wirer.count(edge));
    for &xml in &activity.nodes {
        wirer.add_stored_node(xml)?;
    }
    let mut regions = Regions::of(activity);
    for edge in &edges {
        wirer.add_edge(edge, &mut regions)?;
    }
    let Wirer {
        mut diagram, nodes, ..
    } = wirer;
    let node = |xml| nodes.get(&(xmi::key(xml), Side::Whole)).copied();
    exceptions::wire(&mut diagram, &handlers, node, index);
    regions.fill(&mut diagram, index);
    add_starts(&mut diagram);
    regions::add_entries(&mut diagram);
    if diagram.has_jumps || !diagram.regions.is_empty() {
        let scopes = diagram.wiring.scopes.iter_mut();
        scopes.for_each(|scope| scope.has_side_entries = true);
    }
    Ok(diagram)
}

fn refuse_shared_ids(nodes: &[Node<'_>]) -> Result<(), Invalid> {
    let mut seen = HashMap::new();
    for &node in nodes {
        if let Some(id) = xmi::id(node)
            && let Some(other) = seen.insert(id, node.start_tag())
        {
            let clash = Invalid::syntax(
                node.start_tag(),
                format!("two nodes share the id {}", quote(id)),
            );
            return Err(clash.0.at(other, "this one has it too").into());
        }
    }
    Ok(())
}

fn edges<'a>(
    activity: &Activity<'a>,
    index: &Index<'a>,
    budget: &Budget,
    warnings: &mut Vec<Finding>,
) -> Result<Vec<Edge<'a>>, Invalid> {
    let mut edges = Vec::new();
    for (count, &xml) in activity.edges.iter().enumerate() {
        limits::check_budget(budget, count, xml.start_tag())?;
        match ends::edge(xml, index) {
            Ok(edge) => edges.extend(edge),
            Err(warning) => warnings.push(*warning),
        }
    }
    match activity.edges.first() {
        Some(first) if warnings.len() == activity.edges.len() => {
            let message = "no edge of this activity connects two nodes by their ids";
            Err(Invalid::syntax(first.start_tag(), message)
                .with_help("save the model with an xmi:id on every element"))
        }
        _ => Ok(edges),
    }
}

/// Starts what has no incoming edge and may start, and warns of the objects that never get a token.
fn add_starts(diagram: &mut Diagram<'_>) {
    let idle: HashSet<ElementId> = diagram.idle_handlers.iter().copied().collect();
    for id in 0..diagram.roles.len() {
        let (node, Role::Drawn(kind, _)) = (&diagram.wiring.nodes[id], diagram.roles[id]) else {
            continue;
        };
        let is_fed = !node.incoming.is_empty()
            || idle.contains(&node.element)
            || diagram.optional_pins.contains_key(&id)
            || diagram.awaited.contains_key(&id);
        if kind == NodeKind::Initial || (kind.can_start() && !is_fed) {
            diagram.implied_flow(diagram.opening(node.scope), id);
        } else if !is_fed && !node.outgoing.is_empty() {
            let message = format!(
                "this {} has no incoming edge, so the edges that leave it never carry a token",
                diagram.elements[node.element].noun
            );
            let warning = Finding::warning(Kind::Structure, message).on(node.element, "");
            diagram.warnings.push(warning);
        }
    }
}

/// One pin can give several nodes: for its outgoing edges, its incoming ones, and those inside.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Whole,
    Source,
    Target,
}

struct Wirer<'a, 'index> {
    diagram: Diagram<'a>,
    index: &'index Index<'a>,
    nodes: HashMap<(usize, Side), NodeId>,
    /// Of each pin.
    edge_counts: HashMap<(usize, Side), usize>,
    /// The nodes that have an edge or a handler of their own.
    connected: HashSet<usize>,
}

impl<'a> Wirer<'a, '_> {
    fn count(&mut self, edge: &Edge<'a>) {
        for (end, side) in [(edge.source, Side::Source), (edge.target, Side::Target)] {
            let node = match end {
                End::Node(node, _) | End::Parameter { owner: node, .. } => node,
                End::Pin { pin, action, .. } => {
                    *self.edge_counts.entry((xmi::key(pin), side)).or_default() += 1;
                    action
                }
            };
            self.connected.insert(xmi::key(node));
        }
    }

    fn add_stored_node(&mut self, xml: Node<'a>) -> Result<(), Invalid> {
        if ends::opaque_around(xml, self.index).is_some() {
            return Ok(());
        }
        let kind = NodeKind::of(xml, self.index).unwrap_or(NodeKind::Action);
        if kind == NodeKind::Structured && !self.connected.contains(&xmi::key(xml)) {
            let (_, parent) = self.surroundings(xml)?;
            let group = self
                .diagram
                .element(xml, kind.look(), Some(parent), self.index)?;
            self.diagram.groups.insert(xmi::key(xml), group);
            return Ok(());
        }
        self.node(xml, kind).map(drop)
    }

    fn node(&mut self, xml: Node<'a>, kind: NodeKind) -> Result<NodeId, Invalid> {
        if let Some(&known) = self.nodes.get(&(xmi::key(xml), Side::Whole)) {
            return Ok(known);
        }
        let surroundings = self.surroundings(xml)?;
        self.new_node(xml, Side::Whole, kind, surroundings)
    }

    fn new_node(
        &mut self,
        xml: Node<'a>,
        side: Side,
        kind: NodeKind,
        (scope, parent): (ScopeId, ElementId),
    ) -> Result<NodeId, Invalid> {
        let diagram = &mut self.diagram;
        let element = diagram.element(xml, kind.look(), Some(parent), self.index)?;
        let mut routing = kind.routing();
        // The value that a decision looks at comes with the token that it decides on.
        if xmi::references(xml, "decisionInputFlow").next().is_some() {
            routing.join = Connector::And;
        }
        let inner = (kind == NodeKind::Structured).then(|| diagram.scope(element, Some(scope)));
        diagram.elements[element].routing = Some(routing).filter(|_| inner.is_none());
        let node = diagram.node(element, scope, Role::Drawn(kind, inner), routing);
        self.nodes.insert((xmi::key(xml), side), node);
        Ok(node)
    }

    /// The scope that the node lies in, and the element that it is drawn in.
    fn surroundings(&mut self, xml: Node<'a>) -> Result<(ScopeId, ElementId), Invalid> {
        let mut group = None;
        for outer in xml.ancestors().skip(1) {
            group = group.or(self.diagram.groups.get(&xmi::key(outer)).copied());
            if self.connected.contains(&xmi::key(outer))
                && NodeKind::of(outer, self.index) == Some(NodeKind::Structured)
            {
                let (scope, owner) = self.inside(outer)?;
                return Ok((scope, group.unwrap_or(owner)));
            }
        }
        Ok((OUTERMOST, group.unwrap_or(ACTIVITY)))
    }

    fn inside(&mut self, structured: Node<'a>) -> Result<(ScopeId, ElementId), Invalid> {
        let node = self.node(structured, NodeKind::Structured)?;
        let scope = match self.diagram.roles[node] {
            Role::Drawn(_, Some(inner)) => inner,
            _ => self.diagram.wiring.nodes[node].scope,
        };
        Ok((scope, self.diagram.wiring.nodes[node].element))
    }

    fn end(&mut self, end: End<'a>, side: Side) -> Result<NodeId, Invalid> {
        match end {
            End::Node(xml, kind) => self.node(xml, kind),
            End::Parameter { pin, owner } => match self.nodes.get(&(xmi::key(pin), Side::Whole)) {
                Some(&known) => Ok(known),
                None => {
                    let inside = self.inside(owner)?;
                    self.new_node(pin, Side::Whole, NodeKind::Parameter, inside)
                }
            },
            End::Pin { pin, action, kind } => {
                let action = self.node(action, kind)?;
                match self.edge_counts[&(xmi::key(pin), side)] {
                    _ if side == Side::Target && xmi::lower_bound(pin) == "0" => {
                        Ok(self.optional_pins(action))
                    }
                    1 => Ok(action),
                    _ => self.shared_pin(pin, side, action),
                }
            }
        }
    }

    fn optional_pins(&mut self, action: NodeId) -> NodeId {
        let diagram = &mut self.diagram;
        if let Some(&known) = diagram.optional_pins.get(&action) {
            return known;
        }
        let pins = diagram.node_beside(action, Role::Rest);
        diagram.optional_pins.insert(action, pins);
        diagram.withdraw_routing(action);
        diagram.has_jumps = true;
        pins
    }

    /// A pin with several edges merges or chooses, where its action would join or fork.
    fn shared_pin(&mut self, pin: Node<'a>, side: Side, action: NodeId) -> Result<NodeId, Invalid> {
        if let Some(&known) = self.nodes.get(&(xmi::key(pin), side)) {
            return Ok(known);
        }
        let surroundings = self.surroundings(self.diagram.xml_of(action))?;
        let node = self.new_node(pin, side, NodeKind::Pin, surroundings)?;
        let [from, to] = if side == Side::Source {
            [action, node]
        } else {
            [node, action]
        };
        let link = self.diagram.link(pin, [from, to], self.index)?;
        let element = &mut self.diagram.elements[link];
        element.id.push_str(".flow");
        (element.is_anonymous, element.label) = (true, None);
        self.diagram.wiring.add_flow(link, from, to, Taken::Always);
        Ok(node)
    }

    fn add_edge(&mut self, edge: &Edge<'a>, regions: &mut Regions<'a>) -> Result<(), Invalid> {
        let from = self.end(edge.source, Side::Source)?;
        let mut to = self.end(edge.target, Side::Target)?;
        let diagram = &mut self.diagram;
        let link = diagram.link(edge.xml, [from, to], self.index)?;
        let [scope, target_scope] = [from, to].map(|end| diagram.wiring.nodes[end].scope);
        diagram.has_jumps |= scope != target_scope;
        if let Some(region) = regions.interrupted_by(edge.xml, self.index) {
            let interruption = diagram.implied_node(link, scope, Role::Interruption(region));
            diagram.implied_flow(interruption, to);
            diagram.withdraw_routing(from);
            to = interruption;
        }
        diagram.wiring.add_flow(link, from, to, Taken::Always);
        Ok(())
    }
}
