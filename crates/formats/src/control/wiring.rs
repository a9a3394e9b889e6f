//! The nodes and flows of a model, as far as they carry tokens.

use joinwise_conditions::Group;
use joinwise_model::{Connector, ElementId, Routing};

pub(crate) type NodeId = usize;
pub(crate) type FlowId = usize;
pub(crate) type ScopeId = usize;

#[derive(Debug, Default)]
pub(crate) struct Wiring {
    pub nodes: Vec<Node>,
    pub flows: Vec<Flow>,
    /// A scope comes after the one around it.
    pub scopes: Vec<Scope>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub element: ElementId,
    pub scope: ScopeId,
    pub routing: Routing,
    pub incoming: Vec<FlowId>,
    pub outgoing: Vec<FlowId>,
    /// Its boundary events.
    pub attached: Vec<Attachment>,
    /// Tokens also come to it other than by a flow: it is a start or a boundary event.
    pub is_triggered: bool,
    /// How a token passes depends on more than control flow: on a message, or on a counter.
    pub can_wait: bool,
    /// Which optional flows an inclusive split takes together. With no group, any.
    pub groups: Vec<Group>,
    /// Its split can find no flow to take, which no case recovers from.
    pub can_stick: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub event: NodeId,
    pub is_interrupting: bool,
}

#[derive(Debug)]
pub(crate) struct Flow {
    /// A link, or the target where the flow is implied and not drawn.
    pub element: ElementId,
    pub from: NodeId,
    pub to: NodeId,
    pub taken: Taken,
}

/// When an inclusive split takes a flow. Other splits take notice only of `Never`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Taken {
    Always,
    Optionally,
    /// Exactly when no optional flow is.
    ByDefault,
    /// Optionally, but with no other optional flow.
    Alone,
    Never,
}

/// A process, a subprocess or a whole graph. No flow crosses its border.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub parent: Option<ScopeId>,
    /// Each run begins with one token, at one of these.
    pub starts: Vec<NodeId>,
    /// Tokens can also appear elsewhere, as in an event subprocess.
    pub has_side_entries: bool,
}

impl Wiring {
    pub fn add_node(&mut self, element: ElementId, scope: ScopeId, routing: Routing) -> NodeId {
        self.nodes.push(Node {
            element,
            scope,
            routing,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            attached: Vec::new(),
            is_triggered: false,
            can_wait: false,
            groups: Vec::new(),
            can_stick: false,
        });
        self.nodes.len() - 1
    }

    pub fn add_flow(&mut self, element: ElementId, from: NodeId, to: NodeId, taken: Taken) {
        self.nodes[from].outgoing.push(self.flows.len());
        self.nodes[to].incoming.push(self.flows.len());
        self.flows.push(Flow {
            element,
            from,
            to,
            taken,
        });
    }

    /// The nodes that a token can go to next, boundary events included.
    pub fn successors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let node = &self.nodes[node];
        let targets = node.outgoing.iter().map(|&flow| self.flows[flow].to);
        targets.chain(node.attached.iter().map(|attachment| attachment.event))
    }

    /// The node's join in its simplest form: `Xor` if it has nothing to wait for.
    pub fn join(&self, node: NodeId) -> Connector {
        let node = &self.nodes[node];
        match simplest(node.routing.join, node.incoming.len()) {
            Connector::EventBased => Connector::Xor,
            other => other,
        }
    }

    /// The node's split in its simplest form: `Xor` if it has one flow or none.
    pub fn split(&self, node: NodeId) -> Connector {
        let node = &self.nodes[node];
        simplest(node.routing.split, node.outgoing.len())
    }

    /// Whether one token can leave the node as several.
    pub fn forks(&self, node: NodeId) -> bool {
        !matches!(self.split(node), Connector::Xor | Connector::EventBased)
    }
}

fn simplest(connector: Connector, flows: usize) -> Connector {
    match connector {
        _ if flows <= 1 => Connector::Xor,
        Connector::MOfN(1) => Connector::Xor,
        Connector::MOfN(m) if m as usize == flows => Connector::And,
        Connector::Complex => Connector::Or,
        other => other,
    }
}
