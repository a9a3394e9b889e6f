//! Who sends to whom, and which nodes depend on it.

use joinwise_model::{Connector, ElementId, LinkStyle, Trigger};

use super::diagram::Diagram;
use super::table::Exchange::{Receive, Send};
use crate::control::{NodeId, ScopeId};

/// A message flow between two modelled nodes.
pub(super) struct Message {
    pub flow: ElementId,
    pub from: NodeId,
    pub to: NodeId,
}

/// The lists are indexes into the diagram's messages.
#[derive(Default)]
pub(super) struct Mailbox {
    pub incoming: Vec<usize>,
    pub outgoing: Vec<usize>,
    /// A message flow also comes from something that is not modelled.
    pub is_open: bool,
}

impl Diagram<'_> {
    pub(super) fn add_messages(&mut self) {
        let table = self.table;
        let party = |diagram: &Self, end: ElementId, exchange| {
            diagram.node_of[end.index()].filter(|_| table.can(end, exchange))
        };
        let mut open = table.fed_from_nowhere.clone();
        let flows = table.elements.links();
        for (flow, link) in flows.filter(|(_, link)| link.style == LinkStyle::Message) {
            match (party(self, link.from, Send), party(self, link.to, Receive)) {
                (Some(from), Some(to)) if !self.per_process => {
                    self.nodes[from].mailbox.outgoing.push(self.messages.len());
                    self.nodes[to].mailbox.incoming.push(self.messages.len());
                    self.messages.push(Message { flow, from, to });
                }
                _ => open.push(link.to),
            }
        }
        for receiver in open {
            if let Some(node) = party(self, receiver, Receive) {
                self.nodes[node].mailbox.is_open = true;
            }
        }
    }

    /// Whether it can occur, or as an activity end, without a modelled message or a throw.
    pub fn is_spontaneous(&self, node: NodeId) -> bool {
        let facts = &self.nodes[node];
        if facts.is_opening {
            return self.wiring.nodes[node].routing.split != Connector::EventBased;
        }
        let needs_message = !facts.mailbox.incoming.is_empty() && !facts.mailbox.is_open;
        match &self.table.definitions[self.element(node).index()][..] {
            [] => !needs_message,
            definitions => definitions.iter().any(|it| match it.trigger {
                Trigger::Message => !needs_message,
                other => !facts.thrown_at.contains(&other),
            }),
        }
    }

    /// Whether the scope is a process that starts once by itself.
    pub fn is_due(&self, scope: ScopeId) -> bool {
        let mut starts = self.wiring.scopes[scope].starts.iter();
        self.levels[scope].host.is_none() && starts.any(|&start| self.is_spontaneous(start))
    }

    /// The messages that start the scope, if it is a process.
    pub fn starting_messages(&self, scope: ScopeId) -> Vec<usize> {
        let mut receivers = self.wiring.scopes[scope].starts.clone();
        if self.levels[scope].host.is_some() {
            receivers.clear();
        } else if self.nodes[receivers[0]].is_opening && !self.is_due(scope) {
            receivers = self.wiring.successors(receivers[0]).collect();
        }
        let mailboxes = receivers.iter().map(|&node| &self.nodes[node].mailbox);
        mailboxes
            .flat_map(|it| it.incoming.iter().copied())
            .collect()
    }
}
