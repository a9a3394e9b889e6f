//! How a process or subprocess starts and completes.

use joinwise_model::{Invalid, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::{Translator, combined, guarded};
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
        let (by_duty, from_rest) = self.run_openings(start);
        let mut entries = combined(by_duty.as_slice(), &self.fulfilments(start));
        entries.extend(combined(from_rest.as_slice(), &self.receipts(start)));
        entries
    }

    /// The start only tests for a message, and leaves it to the node that it puts a token before.
    pub(super) fn add_start_on_event(&mut self, start: NodeId) -> Result<(), Invalid> {
        let (wiring, exits) = (&self.diagram.wiring, self.encoder.exits(start)?);
        let (by_duty, from_rest) = self.run_openings(start);
        for (entry, exits) in [
            (
                by_duty,
                guarded(&exits, wiring, |it| self.availabilities(it)),
            ),
            (from_rest, guarded(&exits, wiring, |it| self.arrivals(it))),
        ] {
            let steps = (self.encoder).pass(start, &StepRole::Routes, Vec::from_iter(entry), exits);
            self.openings[self.diagram.scope(start)].extend(steps);
        }
        Ok(())
    }

    /// The arcs that begin a run of the start's scope: where that has to start, and where it is a
    /// process at rest, which only a message starts.
    fn run_openings(&self, start: NodeId) -> (Option<Transition>, Option<Transition>) {
        let (diagram, scope) = (self.diagram, self.diagram.scope(start));
        let places = &self.scopes[scope];
        if diagram.levels[scope].host.is_some() {
            return (Some(Transition::between([places.starting], [])), None);
        }
        // A process that consists of event subprocesses alone never holds a token, so it never runs.
        let is_hollow =
            diagram.nodes[start].is_opening && diagram.wiring.nodes[start].outgoing.is_empty();
        let side_doors = if is_hollow {
            Vec::new()
        } else {
            self.side_doors(scope)
        };
        let opening = Transition::between([], side_doors).giving(places.active);
        let from = |place| opening.clone().taking([place]);
        let due = diagram.is_due(scope).then_some(places.starting);
        (due.map(from), places.idle.map(from))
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
