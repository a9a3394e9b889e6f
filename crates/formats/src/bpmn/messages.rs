//! Who sends to whom, and which nodes depend on it.

use joinwise_model::{ElementId, LinkStyle, Trigger};

use super::diagram::Diagram;
use super::kinds::flag;
use super::table::Exchange::{Receive, Send};
use crate::control::NodeId;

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

    /// Whether it is a catch that needs all its triggers, and not just one.
    pub fn needs_every_trigger(&self, node: NodeId) -> bool {
        self.definitions(node).len() > 1 && flag(self.xml(node), "parallelMultiple") == Some(true)
    }

    /// Whether it can occur, or as an activity end, without a modelled message or a throw.
    pub fn is_spontaneous(&self, node: NodeId) -> bool {
        let facts = &self.nodes[node];
        if facts.starts_on_event {
            return self.wiring.successors(node).any(|it| self.is_available(it));
        } else if facts.is_opening {
            return true;
        }
        let needs_message = !facts.mailbox.incoming.is_empty() && !facts.mailbox.is_open;
        match self.definitions(node) {
            [] => !needs_message,
            _ if self.needs_every_trigger(node) && !facts.mailbox.incoming.is_empty() => false,
            definitions => definitions.iter().any(|it| match it.trigger {
                Trigger::Message => !needs_message,
                other => !facts.thrown_at.contains(&other),
            }),
        }
    }

    /// Whether an event-based gateway can move on to it at any time.
    pub fn is_available(&self, node: NodeId) -> bool {
        self.nodes[node].mailbox.incoming.is_empty() || self.is_spontaneous(node)
    }
}
