//! The catchers that stand for a task that fails.
//!
//! An error, escalation or cancel catcher that no throw reaches can only be meant for what goes
//! wrong inside a task. So it fires only while one runs in its host, and frees no case that is stuck
//! at a join.

use joinwise_model::Trigger;

use super::diagram::{Catcher, Diagram};
use super::throws::Throw;
use crate::control::{NodeId, ScopeId};

impl Diagram<'_> {
    /// An activity whose inside is not modelled, and that can run.
    pub fn is_task(&self, node: NodeId) -> bool {
        let facts = &self.nodes[node];
        self.is_activity(node) && facts.inner.is_none() && !facts.is_compensation
    }

    /// Whether the event is a catcher that needs no modelled message or throw only because a task
    /// may fail.
    pub fn stands_for_failure(&self, event: NodeId) -> bool {
        let facts = &self.nodes[event];
        let is_unprompted = |trigger: &Trigger| match trigger {
            Trigger::Message => facts.mailbox.incoming.is_empty() || facts.mailbox.is_open,
            other => !facts.thrown_at.contains(other),
        };
        let is_failure = |it| matches!(it, Trigger::Error | Trigger::Escalation | Trigger::Cancel);
        let triggers = self.definitions(event).iter().map(|it| it.trigger);
        self.catcher(event).is_some()
            && self.is_spontaneous(event)
            && !self.definitions(event).is_empty()
            && triggers.filter(is_unprompted).all(is_failure)
    }

    /// A catcher on a task, or over a scope that has none, can fire whenever its host runs.
    pub(super) fn mark_failure_catchers(&mut self) {
        // An inner scope comes after the one around it.
        let mut has_task = vec![false; self.levels.len()];
        for (scope, level) in self.levels.iter().enumerate().rev() {
            let counts = |&node: &NodeId| match self.nodes[node].inner {
                Some(inner) => has_task[inner] && !self.is_event_subprocess(node),
                None => self.is_task(node),
            };
            has_task[scope] = level.members.iter().any(counts);
        }
        for event in 0..self.nodes.len() {
            self.nodes[event].catches_failures_in = (self.scope_under(event))
                .filter(|&scope| has_task[scope] && self.stands_for_failure(event));
        }
    }

    /// By scope: nothing inside it sends or receives a modelled message, or throws and goes on. So
    /// each of its runs can go the same ways, and from outside only its end can be seen.
    pub fn silent_scopes(&self) -> Vec<bool> {
        let mut is_silent = vec![true; self.levels.len()];
        for (node, facts) in self.nodes.iter().enumerate() {
            let goes_on = matches!(&facts.throw, Some(Throw::Caught(events)) if !events.iter().all(|&it| self.is_interrupting(it)));
            if goes_on || !facts.mailbox.incoming.is_empty() || !facts.mailbox.outgoing.is_empty() {
                self.outwards(self.scope(node))
                    .for_each(|it| is_silent[it] = false);
            }
        }
        is_silent
    }

    /// The scope that the event watches over, if it is a catcher.
    pub fn scope_under(&self, event: NodeId) -> Option<ScopeId> {
        match self.catcher(event)? {
            Catcher::Boundary { host } => self.nodes[host].inner,
            Catcher::Start { subprocess } => Some(self.scope(subprocess)),
        }
    }
}
