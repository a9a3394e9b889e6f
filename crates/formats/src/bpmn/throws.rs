//! Where each error, escalation, cancellation and termination goes.

use joinwise_model::Trigger;

use super::diagram::Diagram;
use super::kinds::{self, Definition};
use crate::control::{NodeId, ScopeId};

pub(super) const DRASTIC_FIRST: [Trigger; 4] = [
    Trigger::Terminate,
    Trigger::Error,
    Trigger::Cancel,
    Trigger::Escalation,
];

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
                (Trigger::Error, None) => Some(Throw::Ends(self.process(scope))),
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
    pub fn thrown_by(&self, node: NodeId) -> Option<Definition<'a>> {
        kinds::is_throw(self.shape(node)).then_some(())?;
        let definitions = self.definitions(node);
        let of_kind = |kind| definitions.iter().find(|it| it.trigger == kind).copied();
        DRASTIC_FIRST.into_iter().find_map(of_kind)
    }

    fn nearest_catchers(&self, from: ScopeId, thrown: Definition<'_>) -> Option<Vec<NodeId>> {
        self.catchers_around(from).find_map(|events| {
            [names, is_catch_all_for].into_iter().find_map(|fits| {
                let catches = |&event: &NodeId| {
                    let mut definitions = self.definitions(event).iter();
                    definitions.any(|it| it.trigger == thrown.trigger && fits(it, &thrown))
                };
                let matches: Vec<NodeId> = events.iter().copied().filter(catches).collect();
                (!matches.is_empty()).then_some(matches)
            })
        })
    }

    /// The events that a throw in the scope passes, in groups, the nearest first.
    pub fn catchers_around(&self, from: ScopeId) -> impl Iterator<Item = Vec<NodeId>> {
        let mut skips_siblings = false;
        self.outwards(from).flat_map(move |scope| {
            let host = self.levels[scope].host;
            let leaves_handler = host.is_some_and(|host| self.is_event_subprocess(host));
            let skipped = std::mem::replace(&mut skips_siblings, leaves_handler);
            self.catchers_over(scope)
                .into_iter()
                .skip(usize::from(skipped))
        })
    }

    /// The starts of the scope's event subprocesses, and its boundary events.
    pub fn catchers_over(&self, scope: ScopeId) -> [Vec<NodeId>; 2] {
        let level = &self.levels[scope];
        let inner = level
            .event_subprocesses
            .iter()
            .filter_map(|&it| self.nodes[it].inner);
        let starts = inner.flat_map(|inner| &self.wiring.scopes[inner].starts);
        let attached = level
            .host
            .iter()
            .flat_map(|&host| &self.wiring.nodes[host].attached);
        [
            starts.copied().collect(),
            attached.map(|it| it.event).collect(),
        ]
    }
}

fn names(catcher: &Definition<'_>, thrown: &Definition<'_>) -> bool {
    catcher.reference == thrown.reference
        || (thrown.code().is_some() && catcher.code() == thrown.code())
}

fn is_catch_all_for(catcher: &Definition<'_>, thrown: &Definition<'_>) -> bool {
    catcher.reference.is_none() || (thrown.code().is_some() && catcher.is_known_to_lack_code())
}
