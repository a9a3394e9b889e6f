//! The part of a BPMN model that carries tokens: its scopes, its nodes, and how each scope starts.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{ElementId, LinkStyle, Routing, Shape, Trigger};

use super::kinds::{self, Definition};
use super::messages::{Mailbox, Message};
use super::table::Table;
use super::throws::Throw;
use crate::control::{Attachment, NodeId, Scope, ScopeId, Taken, Wiring};
use crate::xml;

pub(super) struct Diagram<'a> {
    pub table: &'a Table<'a>,
    pub per_process: bool,
    pub wiring: Wiring,
    /// In step with the wiring's nodes.
    pub nodes: Vec<Node>,
    /// In step with the wiring's scopes.
    pub levels: Vec<Level>,
    pub messages: Vec<Message>,
    /// By element. The contents of an ad-hoc subprocess have no node.
    pub node_of: Vec<Option<NodeId>>,
}

#[derive(Default)]
pub(super) struct Node {
    /// The scope inside a subprocess.
    pub inner: Option<ScopeId>,
    /// It stands for the start event that its scope lacks, and has the scope's owner as its element.
    pub is_opening: bool,
    /// It starts its scope as soon as a node after it can occur: an opening, or a gateway that
    /// instantiates.
    pub starts_on_event: bool,
    /// It calls a process of this file that never completes, for all its calls.
    pub never_returns: bool,
    /// It is a compensation handler, or lies in one.
    pub is_compensation: bool,
    pub mailbox: Mailbox,
    pub throw: Option<Throw>,
    /// The kinds of throw that reach it.
    pub thrown_at: Vec<Trigger>,
    /// It is a catcher that [stands for a failing task](super::failures) in this scope.
    pub catches_failures_in: Option<ScopeId>,
}

/// A process or a subprocess.
pub(super) struct Level {
    pub owner: ElementId,
    /// The subprocess's own node, in the scope around.
    pub host: Option<NodeId>,
    /// Those that can start.
    pub event_subprocesses: Vec<NodeId>,
    pub members: Vec<NodeId>,
}

/// An event that acts on something while that runs.
#[derive(Clone, Copy)]
pub(super) enum Catcher {
    Boundary { host: NodeId },
    Start { subprocess: NodeId },
}

impl<'a> Diagram<'a> {
    pub fn of(table: &'a Table<'a>, per_process: bool) -> Self {
        let mut diagram = Self {
            table,
            per_process,
            wiring: Wiring::default(),
            nodes: Vec::new(),
            levels: Vec::new(),
            messages: Vec::new(),
            node_of: vec![None; table.elements.len()],
        };
        diagram.add_nodes();
        diagram.add_sequence_flows();
        diagram.add_link_jumps();
        diagram.mark_compensation();
        diagram.add_attachments();
        diagram.add_messages();
        (0..diagram.levels.len()).for_each(|scope| diagram.add_starts(scope));
        diagram.route_throws();
        diagram.mark_failure_catchers();
        diagram.mark_endless_calls();
        diagram.mark_waits();
        diagram
    }

    pub fn element(&self, node: NodeId) -> ElementId {
        self.wiring.nodes[node].element
    }

    pub fn scope(&self, node: NodeId) -> ScopeId {
        self.wiring.nodes[node].scope
    }

    pub fn shape(&self, node: NodeId) -> &'a Shape {
        &self.table.elements[self.element(node)].shape
    }

    pub fn is_activity(&self, node: NodeId) -> bool {
        kinds::is_activity(self.shape(node)) && !self.nodes[node].is_opening
    }

    pub fn is_event_subprocess(&self, node: NodeId) -> bool {
        let is_event_triggered = matches!(
            self.shape(node),
            Shape::Subprocess {
                is_event_triggered: true,
                ..
            }
        );
        is_event_triggered && self.is_activity(node)
    }

    pub fn is_start(&self, node: NodeId) -> bool {
        let facts = &self.nodes[node];
        facts.is_opening || facts.starts_on_event || matches!(self.shape(node), Shape::Start(_))
    }

    pub fn definitions(&self, node: NodeId) -> &'a [Definition<'a>] {
        &self.table.definitions[self.element(node).index()]
    }

    pub fn xml(&self, node: NodeId) -> xml::Node<'a> {
        self.table.xml[self.element(node).index()]
    }

    /// The scope and those around it, up to its process.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.wiring.scopes[inner].parent)
    }

    /// Whether the scope's process is one that an engine runs.
    pub fn is_executable(&self, scope: ScopeId) -> bool {
        kinds::is_executable(self.table.xml[self.levels[self.process(scope)].owner.index()])
    }

    /// The process that the scope is, or lies in.
    pub fn process(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).last().unwrap_or(scope)
    }

    /// `None` also for a compensation event, which never occurs.
    pub fn catcher(&self, event: NodeId) -> Option<Catcher> {
        if self.nodes[event].is_compensation {
            return None;
        }
        if let Shape::Boundary { host, .. } = self.shape(event) {
            let host = self.node_of[host.index()]?;
            return Some(Catcher::Boundary { host });
        }
        let subprocess = self.levels[self.scope(event)].host?;
        (self.is_start(event) && self.is_event_subprocess(subprocess))
            .then_some(Catcher::Start { subprocess })
    }

    pub fn is_interrupting(&self, catcher: NodeId) -> bool {
        match *self.shape(catcher) {
            Shape::Boundary {
                is_interrupting, ..
            } => is_interrupting,
            Shape::Start(_) => (self.table).interrupts(self.element(catcher), "isInterrupting"),
            _ => false,
        }
    }

    pub(super) fn add_node(
        &mut self,
        element: ElementId,
        scope: ScopeId,
        routing: Routing,
    ) -> NodeId {
        self.nodes.push(Node::default());
        self.levels[scope].members.push(self.wiring.nodes.len());
        self.wiring.add_node(element, scope, routing)
    }

    fn add_scope(&mut self, owner: ElementId, host: Option<NodeId>) -> ScopeId {
        let scope = self.levels.len();
        self.wiring.scopes.push(Scope {
            parent: host.map(|host| self.scope(host)),
            ..Scope::default()
        });
        self.levels.push(Level {
            owner,
            host,
            event_subprocesses: Vec::new(),
            members: Vec::new(),
        });
        if let Some(host) = host {
            self.nodes[host].inner = Some(scope);
        }
        scope
    }

    /// A scope comes into being with its first node, so an empty subprocess is a plain task.
    fn add_nodes(&mut self) {
        let table = self.table;
        let mut scopes: HashMap<ElementId, ScopeId> = HashMap::new();
        // A boundary event may be written before the subprocess that holds its host.
        let (late, early): (Vec<_>, Vec<_>) = table
            .flow_nodes()
            .partition(|(_, element)| matches!(element.shape, Shape::Boundary { .. }));
        for (id, element) in early.into_iter().chain(late) {
            let (Some(owner), Some(routing)) = (element.parent, element.routing) else {
                continue;
            };
            let host = self.node_of[owner.index()];
            let is_modelled = table.elements[owner].shape == Shape::Pool
                || (host.is_some() && table.xml[owner.index()].name() != "adHocSubProcess");
            if is_modelled {
                let scope = *scopes
                    .entry(owner)
                    .or_insert_with(|| self.add_scope(owner, host));
                let node = self.add_node(id, scope, routing);
                self.node_of[id.index()] = Some(node);
                if self.is_event_subprocess(node) {
                    scopes.insert(id, self.add_scope(id, Some(node)));
                }
            }
        }
    }

    fn add_sequence_flows(&mut self) {
        let links = || self.table.elements.links();
        let conditional = links().filter(|(_, link)| link.style == LinkStyle::Conditional);
        let has_condition: HashSet<ElementId> = conditional.map(|(_, link)| link.from).collect();
        for (id, link) in self.table.elements.links() {
            let ends = [link.from, link.to].map(|end| self.node_of[end.index()]);
            let [Some(from), Some(to)] = ends else {
                continue;
            };
            let is_gateway = matches!(self.shape(from), Shape::Gateway(_));
            let taken = match link.style {
                LinkStyle::Default => Taken::ByDefault,
                LinkStyle::Sequence if has_condition.contains(&link.from) && !is_gateway => {
                    Taken::Always
                }
                LinkStyle::Sequence | LinkStyle::Conditional => Taken::Optionally,
                _ => continue,
            };
            self.wiring.add_flow(id, from, to, taken);
        }
    }

    fn add_attachments(&mut self) {
        for node in 0..self.nodes.len() {
            if let Some(Catcher::Boundary { host }) = self.catcher(node) {
                let is_interrupting = self.is_interrupting(node);
                self.wiring.nodes[node].is_triggered = true;
                self.wiring.nodes[host].attached.push(Attachment {
                    event: node,
                    is_interrupting,
                });
            } else if self.is_event_subprocess(node) && !self.nodes[node].is_compensation {
                let scope = self.scope(node);
                self.wiring.nodes[node].is_triggered = true;
                self.wiring.scopes[scope].has_side_entries = true;
                self.levels[scope].event_subprocesses.push(node);
            }
        }
    }

    /// A node can wait if it needs a message, and so can each subprocess around it.
    fn mark_waits(&mut self) {
        for message in &self.messages {
            let mut next = Some(message.to);
            while let Some(node) = next.filter(|&node| !self.wiring.nodes[node].can_wait) {
                self.wiring.nodes[node].can_wait = true;
                next = self.levels[self.wiring.nodes[node].scope].host;
            }
        }
    }
}
