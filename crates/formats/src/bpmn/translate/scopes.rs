//! How a process or subprocess starts and completes.

use joinwise_model::{PlaceRole, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::{Translator, combined};
use crate::control::{NodeId, ScopeId};

pub(super) struct ScopePlaces {
    /// The subprocess has begun, or the process is due, and no start event has occurred yet.
    pub starting: PlaceId,
    /// The one token of a thread has ended. Only where something waits for that.
    pub done: Option<PlaceId>,
    /// A process runs. Only where its completion has an effect.
    active: Option<PlaceId>,
    /// A message may start the process.
    idle: Option<PlaceId>,
}

impl Translator<'_> {
    pub(super) fn scope_places(&mut self, scope: ScopeId) -> ScopePlaces {
        let (diagram, encoder) = (self.diagram, &mut self.encoder);
        let level = &diagram.levels[scope];
        let (owner, hidden) = (level.owner, PlaceRole::Bookkeeping);
        let site = match diagram.wiring.scopes[scope].starts[..] {
            [only] => diagram.element(only),
            _ => owner,
        };
        let restarts = !diagram.starting_messages(scope).is_empty();
        let is_tracked = level.host.is_none() && (restarts || !level.event_subprocesses.is_empty());
        let ends_itself = encoder.is_thread(scope) && (is_tracked || level.host.is_some());
        let idle_at_first = u32::from(!diagram.is_due(scope));
        ScopePlaces {
            starting: encoder.token(scope, site, "starting", PlaceRole::Ready),
            done: ends_itself.then(|| encoder.token(scope, owner, "done", hidden)),
            active: is_tracked.then(|| encoder.place(owner, "active", hidden)),
            idle: restarts.then(|| encoder.resting(owner, "idle", hidden, idle_at_first)),
        }
    }

    /// The marked places of each start: all due processes together, or each alone.
    pub(super) fn starts(&self) -> Vec<Vec<PlaceId>> {
        let due = (0..self.scopes.len()).filter(|&scope| self.diagram.is_due(scope));
        let places = due.map(|scope| self.scopes[scope].starting);
        match self.diagram.per_process {
            true => places.map(|place| vec![place]).collect(),
            false => vec![places.collect()],
        }
    }

    /// The flags that let each event subprocess of the scope start once.
    pub(super) fn side_doors(&self, scope: ScopeId) -> Vec<PlaceId> {
        let subprocesses = self.diagram.levels[scope].event_subprocesses.iter();
        subprocesses
            .filter_map(|&node| self.places[node].armed)
            .collect()
    }

    /// The ways in which a start event of a process, or of an ordinary subprocess, occurs.
    pub(super) fn start_entries(&self, start: NodeId) -> Vec<Transition> {
        let scope = self.diagram.scope(start);
        let ScopePlaces {
            starting,
            active,
            idle,
            ..
        } = self.scopes[scope];
        let take = |place| Transition::between([place], []);
        if self.diagram.levels[scope].host.is_some() {
            return combined(&[take(starting)], &self.fulfilments(start));
        }
        let due = self.diagram.is_due(scope).then_some(starting);
        let resting: Vec<Transition> = due.into_iter().chain(idle).map(take).collect();
        let mut entries = match self.is_event_based(start) {
            true => resting,
            false => combined(&resting, &self.receipts(start)),
        };
        // A process that consists of event subprocesses alone never holds a token, so it never runs.
        let is_hollow = self.diagram.nodes[start].is_opening
            && self.diagram.wiring.nodes[start].outgoing.is_empty();
        let side_doors = if is_hollow {
            Vec::new()
        } else {
            self.side_doors(scope)
        };
        entries.extend(self.diagram.is_spontaneous(start).then(|| take(starting)));
        combined(
            &entries,
            &[Transition::between([], side_doors).giving(active)],
        )
    }

    /// The arcs of a step that completes the scope. The step must be passed to [`Self::completes`].
    pub(super) fn completion(&self, scope: ScopeId) -> Transition {
        Transition::between(self.scopes[scope].done, []).resetting(self.side_doors(scope))
    }

    pub(super) fn completes(&mut self, step: TransitionId, scope: ScopeId) {
        if self.scopes[scope].done.is_none() {
            self.encoder.await_scope(step, scope);
        }
    }

    /// Keeps an event subprocess from beginning after the last token of its process has gone. Without
    /// messages nobody could tell that from its beginning just before.
    pub(super) fn confine_to_run(&mut self, begin: TransitionId, scope: ScopeId) {
        if self.diagram.levels[scope].host.is_none() && !self.diagram.messages.is_empty() {
            self.encoder.require_token(begin, scope);
        }
    }

    pub(super) fn add_process_completion(&mut self, scope: ScopeId) {
        if let ScopePlaces {
            active: Some(active),
            idle,
            ..
        } = self.scopes[scope]
        {
            let arcs = self.completion(scope).taking([active]).giving(idle);
            let process = self.diagram.levels[scope].owner;
            let step = self
                .encoder
                .step(process, "complete", StepRole::Silent, arcs);
            self.completes(step, scope);
        }
    }
}
