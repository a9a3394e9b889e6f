//! How each process and subprocess starts.

use joinwise_model::{Connector, Routing};

use super::diagram::Diagram;
use super::kinds::{attribute, flag};
use crate::control::{NodeId, ScopeId, Taken};

impl Diagram<'_> {
    pub(super) fn add_starts(&mut self, scope: ScopeId) {
        let mut starts = Vec::new();
        let mut receive_tasks = Vec::new();
        for node in self.levels[scope].members.clone() {
            match self.xml(node).name() {
                "startEvent" => starts.push(node),
                "receiveTask" if self.instantiates(node) => receive_tasks.push(node),
                "eventBasedGateway"
                    if self.instantiates(node) && !self.wiring.nodes[node].outgoing.is_empty() =>
                {
                    self.nodes[node].starts_on_event = true;
                    if self.is_marked_parallel(node) {
                        self.wiring.nodes[node].routing.split = Connector::And;
                    }
                    starts.push(node);
                }
                _ => {}
            }
        }
        if !receive_tasks.is_empty() {
            starts.push(self.add_opening(scope, Connector::EventBased, &receive_tasks));
        }
        if starts.is_empty() {
            starts.push(self.add_implicit_start(scope));
        }
        for &start in &starts {
            self.wiring.nodes[start].is_triggered = true;
        }
        self.wiring.scopes[scope].starts = starts;
    }

    pub fn is_marked_parallel(&self, gateway: NodeId) -> bool {
        let kind = attribute(self.xml(gateway), "eventGatewayType");
        kind.is_some_and(|it| it.eq_ignore_ascii_case("parallel"))
    }

    /// Whether the scope is a process that starts once by itself.
    pub fn is_due(&self, scope: ScopeId) -> bool {
        let mut starts = self.wiring.scopes[scope].starts.iter();
        self.levels[scope].host.is_none() && starts.any(|&start| self.is_spontaneous(start))
    }

    /// The messages that start the scope, if it is a process.
    pub fn starting_messages(&self, scope: ScopeId) -> Vec<usize> {
        let mut receivers = Vec::new();
        for &start in &self.wiring.scopes[scope].starts {
            match self.nodes[start].starts_on_event {
                _ if self.levels[scope].host.is_some() => {}
                true => receivers.extend(self.wiring.successors(start)),
                false => receivers.push(start),
            }
        }
        let mailboxes = receivers.iter().map(|&node| &self.nodes[node].mailbox);
        mailboxes
            .flat_map(|it| it.incoming.iter().copied())
            .collect()
    }

    fn instantiates(&self, node: NodeId) -> bool {
        let host = self.levels[self.scope(node)].host;
        flag(self.xml(node), "instantiate") == Some(true)
            && self.wiring.nodes[node].incoming.is_empty()
            && !self.nodes[node].is_compensation
            && !host.is_some_and(|host| self.is_event_subprocess(host))
    }

    /// The nodes with no incoming flow start together, or, if all wait for a message, by turns.
    fn add_implicit_start(&mut self, scope: ScopeId) -> NodeId {
        let is_first = |&node: &NodeId| {
            self.wiring.nodes[node].incoming.is_empty()
                && self.xml(node).name() != "boundaryEvent"
                && !self.is_link_catch(node)
                && !self.is_event_subprocess(node)
                && !self.nodes[node].is_compensation
        };
        let level = &self.levels[scope];
        let firsts: Vec<NodeId> = level.members.iter().copied().filter(is_first).collect();
        let all_wait = level.host.is_none()
            && !firsts.is_empty()
            && firsts.iter().all(|&node| !self.is_spontaneous(node));
        let split = if all_wait {
            Connector::EventBased
        } else {
            Connector::And
        };
        self.add_opening(scope, split, &firsts)
    }

    fn add_opening(&mut self, scope: ScopeId, split: Connector, firsts: &[NodeId]) -> NodeId {
        let (owner, host) = (self.levels[scope].owner, self.levels[scope].host);
        let join = Connector::Xor;
        let opening = self.add_node(owner, scope, Routing { join, split });
        self.nodes[opening].is_opening = true;
        self.nodes[opening].starts_on_event = split == Connector::EventBased;
        self.nodes[opening].is_compensation =
            host.is_some_and(|host| self.nodes[host].is_compensation);
        for &first in firsts {
            (self.wiring).add_flow(self.element(first), opening, first, Taken::Always);
        }
        opening
    }
}
