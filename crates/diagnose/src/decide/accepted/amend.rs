//! A goal under which a case that runs into an accepted fault counts as complete.
//!
//! It is written as an ordinary net and goal, so that every rung can decide it. Each way into an
//! accepted fault gets an *exit*: a transition that empties the net and marks a new final place. The
//! net's own transitions keep their ids, so a run without an exit is a run of the net.

use std::collections::{BTreeMap, BTreeSet};

use joinwise_model::{ElementId, Model};
use joinwise_net::{
    Completion, Goal, Limit, Marking, Net, NetBuilder, PlaceId, Tokens, Transition, TransitionId,
};

use super::Subject;
use crate::findings::downstream;

#[derive(Default)]
pub(super) struct Amendments {
    /// The guards of the exits from accepted deadlocks and livelocks.
    ends: Vec<Transition>,
    /// A step that would put more tokens than this in the place is an exit instead.
    bounds: BTreeMap<PlaceId, Tokens>,
    /// A case with a token here is lost before it overfills a safe place, and gets no exit for that.
    hopeless: BTreeSet<PlaceId>,
    /// Where tokens may be left behind at the end.
    leftovers: BTreeSet<PlaceId>,
    /// What may still be enabled at the end.
    late_steps: BTreeSet<TransitionId>,
}

impl Amendments {
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
            && self.bounds.is_empty()
            && self.leftovers.is_empty()
            && self.late_steps.is_empty()
    }

    /// The exit is for this marking alone, but for resting tokens that no step can come to test.
    pub fn end_at(&mut self, Subject { net, goal, .. }: Subject, marking: &Marking) {
        let mut matters: Vec<bool> = net.places().map(|place| !goal.may_rest_in(place)).collect();
        let is_near = |&step: &TransitionId| {
            let mut guards = net.rule(step).guards.iter();
            guards.all(|guard| goal.may_rest_in(guard.place) || guard.admits(marking[guard.place]))
        };
        for step in net.transitions().filter(is_near) {
            (net.rule(step).guards.iter()).for_each(|guard| matters[guard.place.index()] = true);
        }
        let counts = net
            .places()
            .filter(|place| matters[place.index()])
            .map(|place| {
                let most = self.bounds.get(&place).copied();
                (place, marking[place].min(most.unwrap_or(Tokens::MAX)))
            });
        self.ends.push(Transition {
            reads: counts.clone().collect(),
            inhibitors: counts
                .map(|(place, count)| (place, count.saturating_add(1)))
                .collect(),
            ..Transition::default()
        });
    }

    /// Two tokens in `place` can catch up with each other anywhere behind it.
    pub fn cut_overflow(&mut self, Subject { net, goal, .. }: Subject, place: PlaceId) {
        if self.bounds.is_empty() {
            self.hopeless = BTreeSet::from_iter(joinwise_ladder::hopeless_places(net, goal));
        }
        let behind = from_on(net, place).into_iter();
        let safe = behind.filter(|it| goal.safe.contains(it.index()));
        self.bounds.extend(safe.map(|it| (it, 1)));
    }

    /// Gives a case that is lost as in `marking` its exits back. False if it had them.
    pub fn release(&mut self, net: &Net, marking: &Marking) -> bool {
        let before = self.hopeless.len();
        for (place, _) in marking.marked() {
            if self.hopeless.contains(&place) {
                let behind = from_on(net, place);
                self.hopeless.retain(|it| !behind.contains(it));
            }
        }
        self.hopeless.len() < before
    }

    /// The place may hold `reached` tokens, and one more than any step or end can use at once.
    /// There is no such amendment if a step that is always at hand does more than add one token to it.
    pub fn cut_growth(
        &mut self,
        Subject { net, goal, .. }: Subject,
        place: PlaceId,
        reached: Tokens,
    ) -> Result<(), Limit> {
        let mut free = net
            .producers(place)
            .iter()
            .filter(|&&it| net[it].needs_nothing());
        if free.any(|&step| net[step].outputs != [(place, 1)]) {
            return Err(Limit::Infinite(place));
        }
        let users = net.consumers(place).iter().chain(net.readers(place));
        let needs = users.flat_map(|&step| net[step].needs());
        let taken = needs.filter(|arc| arc.0 == place).map(|arc| arc.1);
        let pinned = goal.starts.iter().chain(goal.finals());
        let used = taken.chain(pinned.map(|marking| marking[place])).max();
        self.bounds
            .insert(place, reached.max(used.unwrap_or(0).saturating_add(1)));
        Ok(())
    }

    pub fn allow_leftovers(&mut self, model: &Model, elements: &[ElementId]) {
        let (net, origins) = (&model.net, &model.origins);
        self.leftovers = net
            .places()
            .filter(|&it| elements.contains(&origins[it].element))
            .collect();
        self.late_steps = net
            .transitions()
            .filter(|&it| elements.contains(&origins[it].element))
            .collect();
    }

    /// Of the groups that must fire, only the `open` ones remain.
    pub fn apply(&self, subject: Subject, open: &[usize]) -> (Net, Goal) {
        let Subject { net, goal, .. } = subject;
        let mut amended = Goal {
            must_fire: open
                .iter()
                .map(|&group| goal.must_fire[group].clone())
                .collect(),
            ..goal.clone()
        };
        if self.is_empty() {
            return (net.clone(), amended);
        }
        let mut builder = net.to_builder();
        let done = builder.place();
        let count = builder.place_count();
        let exit = |guards: Transition| guards.resetting(net.places()).giving([done]);
        for step in net.transitions().filter(|&step| net[step].needs_nothing()) {
            builder[step].inhibitors.push((done, 1));
        }
        for guards in &self.ends {
            builder.transition(exit(guards.clone().inhibited_by([done])));
        }
        let mut stand_ins = vec![Vec::new(); net.transition_count()];
        for (step, guards) in self.overflows(net, &mut builder) {
            let guards = guards.inhibited_by(self.hopeless.iter().copied());
            stand_ins[step.index()].push(builder.transition(exit(guards)));
        }
        for group in &mut amended.must_fire {
            let exits: Vec<_> = group
                .iter()
                .flat_map(|step| &stand_ins[step.index()])
                .copied()
                .collect();
            group.extend(exits);
        }
        amended.safe.grow(count);
        for start in &mut amended.starts {
            *start = Marking::with(count, start.marked());
        }
        amended.completion = self.completion(subject, &mut builder, done);
        if goal.finals().is_empty() {
            amended.safe.insert(done.index());
        }
        (builder.build(), amended)
    }

    /// Holds each bounded place to its bound, and gives the guards under which a step would pass it.
    /// A step that is always at hand is only held back: its exit would excuse every marking.
    fn overflows(&self, net: &Net, builder: &mut NetBuilder) -> Vec<(TransitionId, Transition)> {
        let mut overflows = Vec::new();
        let is_new =
            |&(&place, &most): &(&PlaceId, &Tokens)| net.capacity(place).is_none_or(|it| it > most);
        for (&place, &most) in self.bounds.iter().filter(is_new) {
            builder.set_capacity(place, Some(most));
            for &step in net
                .producers(place)
                .iter()
                .filter(|&&it| !net[it].needs_nothing())
            {
                let arcs = Transition {
                    outputs: Vec::new(),
                    ..builder[step].clone()
                };
                let (taken, given) = (arcs.takes(place), net[step].gives(place));
                let kept = if arcs.resets.contains(&place) {
                    0
                } else {
                    most.saturating_sub(taken)
                };
                if kept.saturating_add(given) > most {
                    let too_many = (most + 1).saturating_sub(given).saturating_add(taken);
                    let reads = [&arcs.reads[..], &[(place, too_many)]].concat();
                    overflows.push((step, Transition { reads, ..arcs }));
                }
            }
        }
        overflows
    }

    /// An improper end must show as a fault unless all that is wrong with it is accepted.
    fn completion(
        &self,
        Subject { net, goal, .. }: Subject,
        builder: &mut NetBuilder,
        done: PlaceId,
    ) -> Completion {
        match &goal.completion {
            // The last step clears what may be left over, and any other token makes `done` improper.
            Completion::Exactly(finals) => {
                for end in finals {
                    let arcs = Transition {
                        inputs: end.marked().collect(),
                        ..Transition::default()
                    };
                    builder.transition(
                        arcs.resetting(self.leftovers.iter().copied())
                            .inhibited_by([done])
                            .giving([done]),
                    );
                }
                Completion::Exactly(vec![Marking::with(builder.place_count(), [(done, 1)])])
            }
            // A step that must not be enabled at the end overfills `done` if it is.
            Completion::Resting {
                places,
                must_be_dead,
            } => {
                let rests = |place: PlaceId| places.contains(place.index());
                let is_late = |&step: &TransitionId| {
                    *must_be_dead
                        && !self.late_steps.contains(&step)
                        && net[step].needs().all(|arc| rests(arc.0))
                };
                for step in net.transitions().filter(is_late) {
                    let guards = Transition {
                        outputs: Vec::new(),
                        ..builder[step].clone()
                    };
                    builder.transition(
                        guards
                            .inhibited_by(net.places().filter(|&it| !rests(it)))
                            .giving([done, done]),
                    );
                }
                let mut places = places.clone();
                places.grow_and_insert(done.index());
                Completion::Resting {
                    places,
                    must_be_dead: false,
                }
            }
        }
    }
}

/// `place`, and those that its tokens can come to.
fn from_on(net: &Net, place: PlaceId) -> BTreeSet<PlaceId> {
    let behind = downstream(net, net.consumers(place).iter().copied(), |_| true);
    let steps = behind.ones().map(TransitionId::new);
    let outputs = steps.flat_map(|step| &net[step].outputs);
    outputs.map(|arc| arc.0).chain([place]).collect()
}
