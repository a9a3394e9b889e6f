//! One activity as a table of elements and a wiring of the nodes that carry its tokens.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use joinwise_model::{
    Connector, Element, ElementId, Elements, Finding, Invalid, Link, LinkStyle, Routing, Shape,
};
use joinwise_net::Budget;

use super::kinds::NodeKind;
use super::xmi::{self, Index};
use crate::control::{NodeId, Scope, ScopeId, Taken, Wiring};
use crate::limits;
use crate::xml::Node;

pub(super) const ACTIVITY: ElementId = ElementId::new(0);
pub(super) const OUTERMOST: ScopeId = 0;

/// What a node of the wiring does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A node of the user's. A structured one has a scope for its contents.
    Drawn(NodeKind, Option<ScopeId>),
    /// Hands a token to each node that starts with its scope.
    Opening,
    /// Where an exception comes out of the nodes that it is attached to.
    Exception,
    /// Lies on an interrupting edge, and empties the region with this index.
    Interruption(usize),
    /// An event that can interrupt the region with this index while a token is in it.
    Trigger(usize),
    /// Lies on a flow into the region with this index, and tells whether a new visit begins.
    Entry(usize),
    /// Tokens wait before it for a step of another node: at the optional pins of an action, or after
    /// the body of a handler.
    Rest,
}

/// An exception handler that can run.
pub(super) struct Catch {
    /// The protected node.
    pub host: NodeId,
    /// Leads to the handler's body.
    pub event: NodeId,
    /// Where the body's token rests, if the case then goes on by the edges of `host`.
    pub done: Option<NodeId>,
    /// The actions whose exception it catches.
    pub raisers: Vec<NodeId>,
}

pub(super) struct Diagram<'a> {
    pub elements: Elements,
    /// By element.
    pub xml: Vec<Node<'a>>,
    pub wiring: Wiring,
    /// By node.
    pub roles: Vec<Role>,
    /// The nodes that each interruptible region empties.
    pub regions: Vec<Vec<NodeId>>,
    /// The accept actions that nothing leads to, each with the region whose tokens enable it.
    pub awaited: BTreeMap<NodeId, usize>,
    /// For an action with optional pins, the node at which their edges end.
    pub optional_pins: HashMap<NodeId, NodeId>,
    pub catches: Vec<Catch>,
    /// The actions whose exception no handler catches.
    pub uncaught: Vec<NodeId>,
    pub warnings: Vec<Finding>,
    /// The bodies of exception handlers that are left out.
    pub idle_handlers: Vec<ElementId>,
    /// The structured nodes that only group their contents, by [`xmi::key`].
    pub groups: HashMap<usize, ElementId>,
    /// Tokens can move or vanish otherwise than along the edges inside one scope.
    pub has_jumps: bool,
    budget: &'a Budget,
}

impl<'a> Diagram<'a> {
    pub(super) fn new(
        activity: Node<'a>,
        index: &Index<'a>,
        budget: &'a Budget,
    ) -> Result<Self, Invalid> {
        let mut diagram = Self {
            elements: Elements::default(),
            xml: Vec::new(),
            wiring: Wiring::default(),
            roles: Vec::new(),
            regions: Vec::new(),
            awaited: BTreeMap::new(),
            optional_pins: HashMap::new(),
            catches: Vec::new(),
            uncaught: Vec::new(),
            warnings: Vec::new(),
            idle_handlers: Vec::new(),
            groups: HashMap::new(),
            has_jumps: false,
            budget,
        };
        diagram.element(activity, ("activity", Shape::Pool), None, index)?;
        diagram.scope(ACTIVITY, None);
        Ok(diagram)
    }

    pub(super) fn element(
        &mut self,
        xml: Node<'a>,
        (noun, shape): (&'static str, Shape),
        parent: Option<ElementId>,
        index: &Index<'a>,
    ) -> Result<ElementId, Invalid> {
        limits::check_budget(self.budget, self.elements.len(), xml.start_tag())?;
        limits::check_nodes(self.roles.len(), xml.start_tag())?;
        let made_up = || format!("{}_{}", xml.name(), self.elements.len());
        let id = xmi::id(xml).map_or_else(made_up, str::to_owned);
        let mut element = Element::new(id, noun, shape, xml.span());
        element.head = xml.start_tag();
        element.is_anonymous = xmi::id(xml).is_none();
        element.label = label(xml, index).map(str::to_owned);
        element.parent = parent;
        self.xml.push(xml);
        Ok(self.elements.push(element))
    }

    /// A link that `xml` stands for, between the elements of two nodes.
    pub(super) fn link(
        &mut self,
        xml: Node<'a>,
        ends: [NodeId; 2],
        index: &Index<'a>,
    ) -> Result<ElementId, Invalid> {
        let [from, to] = ends.map(|end| self.wiring.nodes[end].element);
        let noun = match xmi::uml_type(xml) {
            Some("ControlFlow") => "control flow",
            _ => "object flow",
        };
        let style = LinkStyle::Sequence;
        let parent = self.elements[from].parent;
        self.element(
            xml,
            (noun, Shape::Link(Link { from, to, style })),
            parent,
            index,
        )
    }

    /// A new scope, with the node that opens it.
    pub(super) fn scope(&mut self, owner: ElementId, parent: Option<ScopeId>) -> ScopeId {
        let scope = self.wiring.scopes.len();
        let opening = self.implied_node(owner, scope, Role::Opening);
        self.wiring.nodes[opening].is_triggered = true;
        self.wiring.scopes.push(Scope {
            parent,
            starts: vec![opening],
            ..Scope::default()
        });
        scope
    }

    pub(super) fn opening(&self, scope: ScopeId) -> NodeId {
        self.wiring.scopes[scope].starts[0]
    }

    pub(super) fn node(
        &mut self,
        element: ElementId,
        scope: ScopeId,
        role: Role,
        routing: Routing,
    ) -> NodeId {
        self.roles.push(role);
        self.wiring.add_node(element, scope, routing)
    }

    pub(super) fn implied_node(
        &mut self,
        element: ElementId,
        scope: ScopeId,
        role: Role,
    ) -> NodeId {
        let routing = Routing {
            join: Connector::Xor,
            split: Connector::And,
        };
        self.node(element, scope, role, routing)
    }

    /// An implied node with the element and the scope of `node`.
    pub(super) fn node_beside(&mut self, node: NodeId, role: Role) -> NodeId {
        let node = &self.wiring.nodes[node];
        self.implied_node(node.element, node.scope, role)
    }

    pub(super) fn xml_of(&self, node: NodeId) -> Node<'a> {
        self.xml[self.wiring.nodes[node].element.index()]
    }

    /// It is an action that ends by raising an exception.
    pub(super) fn raises(&self, node: NodeId) -> bool {
        self.roles[node] == Role::Drawn(NodeKind::Action, None)
            && xmi::uml_type(self.xml_of(node)) == Some("RaiseExceptionAction")
    }

    /// A flow that is not drawn. Its token is shown on its target.
    pub(super) fn implied_flow(&mut self, from: NodeId, to: NodeId) {
        let target = self.wiring.nodes[to].element;
        self.wiring.add_flow(target, from, to, Taken::Always);
    }

    /// Connectors no longer tell the whole story of this node.
    pub(super) fn withdraw_routing(&mut self, node: NodeId) {
        self.elements[self.wiring.nodes[node].element].routing = None;
    }
}

/// An edge is known by its guard, and a call often has no name but that of what it calls.
fn label<'a>(xml: Node<'a>, index: &Index<'a>) -> Option<&'a str> {
    let mut meant = ["behavior", "operation", "signal", "parameter"].into_iter();
    guard(xml)
        .or_else(|| xmi::name(xml))
        .or_else(|| meant.find_map(|property| xmi::name(index.follow(xml, property)?)))
}

/// Editors give every edge the guard `true`, which says nothing.
pub(super) fn guard(edge: Node<'_>) -> Option<&str> {
    xmi::specification(edge, "guard").filter(|&guard| guard != "true")
}
