//! Where each error, escalation, cancellation and termination goes.

use joinwise_model::Trigger;

use super::diagram::Diagram;
use super::kinds::{self, Definition};
use crate::control::{NodeId, ScopeId};

pub(super) enum Throw {
    /// Removes every token of this scope.
    Ends(ScopeId),
    /// Goes to any one of these events.
    Caught(Vec<NodeId>),
}

impl<'a> Diagram<'a> {
    pub(super) fn route_throws(&mut self) {
        for node in 0..self.nodes.len() {
            let Some(thrown) = self.thrown_by(node) else {
                continue;
            };
            let scope = self.scope(node);
            self.nodes[node].throw = match (thrown.trigger, self.nearest_catchers(scope, thrown)) {
                (Trigger::Terminate, _) => Some(Throw::Ends(scope)),
                (Trigger::Error, None) => self.outwards(scope).last().map(Throw::Ends),
                (_, None) => None,
                (trigger, Some(catchers)) => {
                    for &catcher in &catchers {
                        self.nodes[catcher].thrown_at.push(trigger);
                    }
                    Some(Throw::Caught(catchers))
                }
            };
        }
    }

    /// Of several definitions, the most drastic.
    fn thrown_by(&self, node: NodeId) -> Option<Definition<'a>> {
        use Trigger::{Cancel, Error, Escalation, Terminate};
        kinds::is_throw(self.shape(node)).then_some(())?;
        let definitions = &self.table.definitions[self.element(node).index()];
        let of_kind = |kind| definitions.iter().find(|it| it.trigger == kind).copied();
        [Terminate, Error, Cancel, Escalation]
            .into_iter()
            .find_map(of_kind)
    }

    fn nearest_catchers(&self, from: ScopeId, thrown: Definition<'_>) -> Option<Vec<NodeId>> {
        let mut skips_siblings = false;
        self.outwards(from).find_map(|scope| {
            let level = &self.levels[scope];
            let subprocesses = level.event_subprocesses.iter().filter(|_| !skips_siblings);
            let inner = subprocesses.filter_map(|&subprocess| self.nodes[subprocess].inner);
            let starts: Vec<NodeId> = inner
                .flat_map(|inner| self.wiring.scopes[inner].starts.clone())
                .collect();
            let attached = level
                .host
                .iter()
                .flat_map(|&host| &self.wiring.nodes[host].attached);
            let boundaries = attached.map(|attachment| attachment.event).collect();
            skips_siblings = level
                .host
                .is_some_and(|host| self.is_event_subprocess(host));
            [starts, boundaries]
                .iter()
                .find_map(|events| self.best_matches(events, thrown))
        })
    }

    fn best_matches(&self, events: &[NodeId], thrown: Definition<'_>) -> Option<Vec<NodeId>> {
        [thrown.reference, None].into_iter().find_map(|reference| {
            let catches = |&event: &NodeId| {
                let mut definitions = self.table.definitions[self.element(event).index()].iter();
                definitions.any(|it| it.trigger == thrown.trigger && it.reference == reference)
            };
            let matches: Vec<NodeId> = events.iter().copied().filter(catches).collect();
            (!matches.is_empty()).then_some(matches)
        })
    }
}
