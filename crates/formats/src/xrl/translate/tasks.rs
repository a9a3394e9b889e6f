//! Tasks, their events, the waits for those, and the two ways to end a path.

use fixedbitset::FixedBitSet;
use joinwise_model::{ElementId, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Transition};

use super::{Construct, Route, Translator, testing};

impl Translator<'_> {
    pub(super) fn declare_events(&mut self) {
        for event in &self.route.events {
            let place = self.place(event.first_declaration, "occurred", PlaceRole::Signalled);
            self.event_places.push(place);
            if event.has_occurred {
                self.initial_tokens.push((place, 1));
            }
        }
    }

    pub(super) fn task(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        let executing = self.place(id, "executing", PlaceRole::Running);
        let arcs = Transition::between([entry], [executing]);
        let begin = self.step(id, "begin", StepRole::Begins, arcs);
        self.task_begins.push(vec![begin]);

        let mut events = self.route.events_of(id);
        events.retain(|&event| !self.route.events[event].has_occurred);
        let end = Transition::between([executing], [exit]);
        let signals = events.iter().map(|&event| self.event_places[event]);
        let signalling = end.clone().giving(signals);
        if events.is_empty() || !self.outlook[id].is_repeated {
            self.step(id, "end", StepRole::Ends, signalling);
            return;
        }
        // Only the first end in a loop sets the events, which keeps their places bounded.
        let first = self.counter(id, "first", true);
        self.initial_tokens.push((first.place, 1));
        let has_ended = self.place(id, "has_ended", PlaceRole::Bookkeeping);
        self.first_ends.extend([first.place, has_ended]);
        let arcs = first.counted_down_by(signalling).giving([has_ended]);
        self.step(id, "end", StepRole::Ends, arcs);
        self.step(id, "end_again", StepRole::Ends, testing(end, &[has_ended]));
    }

    pub(super) fn wait(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        let events = self.route.events_of(id);
        let events_per_exit = match self.route.construct(id) {
            Construct::WaitAll => events.len().max(1),
            _ => 1,
        };
        let has_one_exit =
            events.len() == events_per_exit && self.route.timeouts(id).next().is_none();
        for awaited in events.chunks(events_per_exit) {
            let places: Vec<_> = awaited.iter().map(|&at| self.event_places[at]).collect();
            let arcs = testing(Transition::between([entry], [exit]), &places);
            let step = self.step(id, "proceed", StepRole::Routes, arcs);
            // In a sound route a wait takes its only exit, unless a terminate relieves it.
            if self.has_terminate || !has_one_exit {
                self.note_if_events_never_end(id, awaited, step);
            }
        }
        for timeout in self.route.timeouts(id) {
            let next = match self.route.children(timeout) {
                &[child] => self.connect(child, exit),
                _ => exit,
            };
            let arcs = Transition::between([entry], [next]);
            self.step(id, "timeout", StepRole::Chooses(vec![timeout]), arcs);
        }
    }

    pub(super) fn stop(&mut self, id: ElementId, entry: PlaceId) {
        let stopped = self.place(id, "reached", PlaceRole::Bookkeeping);
        let arcs = Transition::between([entry], [stopped]);
        self.step(id, "occur", StepRole::Occurs, arcs);
    }

    pub(super) fn terminate(&mut self, id: ElementId, entry: PlaceId) {
        if !self.outlook[id].has_company {
            return self.stop(id, entry);
        }
        let halt = match self.halt {
            Some(halt) => halt,
            None => self.place(Route::ROOT, "terminated", PlaceRole::Bookkeeping),
        };
        self.halt = Some(halt);
        let arcs = Transition::between([entry], [halt]);
        self.step(id, "occur", StepRole::Occurs, arcs);
    }

    /// After a `terminate`, every token outside the end places can be taken away.
    ///
    /// Nothing keeps the other paths from going on meanwhile, and the verdict is the same for it:
    /// they can always be drained, and whatever they do after the `terminate` they could have done
    /// before it. So no step has to poll a shared place, and independent steps stay independent.
    pub(super) fn drain(&mut self, non_traps: &FixedBitSet) {
        let Some(halt) = self.halt else {
            return;
        };
        for place in non_traps.ones().map(PlaceId::new) {
            let origin = &self.built.origins[place];
            let (name, element) = (format!("{}_drain", origin.id), origin.element);
            let arcs = testing(Transition::between([place], []), &[halt]);
            self.built.step(name, element, StepRole::Silent, arcs);
        }
    }
}
