//! A net and its goal in a form that rules can edit one arc at a time.
//!
//! Places keep their ids. Every edit costs a logarithm however many arcs a node has, keeps the
//! node's fingerprint up to date, and puts both ends of the arc back on the agenda.

use joinwise_net::{Completion, Goal, Marking, Net, PlaceId, Tokens, TransitionId};

use super::agenda::{Agenda, Job};
use super::arcs::{ArcKind, Arcs};
use super::recipe::{RecipeId, Recipes};
use crate::scramble;
use ArcKind::{Give, Inhibit, Read, Reset, Take};

pub struct Place {
    pub arcs: Arcs<TransitionId>,
    pub capacity: Option<Tokens>,
    pub is_safe: bool,
    /// Some start marks it.
    pub is_marked: bool,
    /// Some final marking marks it.
    pub may_rest: bool,
    pub is_removed: bool,
    /// Equal for places with the same starts and finals that every transition changes alike.
    pub fingerprint: u64,
}

pub struct Step {
    pub arcs: Arcs<PlaceId>,
    pub recipe: RecipeId,
    /// No arc has ever weighed more.
    pub heaviest: Tokens,
    pub is_removed: bool,
    /// Equal for transitions with the same arcs.
    pub fingerprint: u64,
}

pub struct Draft<'a> {
    /// Its starts and finals hold for the places that remain; the rest is out of date.
    pub goal: &'a Goal,
    pub places: Vec<Place>,
    pub steps: Vec<Step>,
    pub recipes: Recipes,
    pub agenda: Agenda,
}

impl<'a> Draft<'a> {
    pub fn new(net: &Net, goal: &'a Goal) -> Self {
        let mut draft = Self {
            goal,
            places: Vec::with_capacity(net.place_count()),
            steps: Vec::with_capacity(net.transition_count()),
            recipes: Recipes::new(net, goal),
            agenda: Agenda::default(),
        };
        for place in net.places() {
            let pinned = draft.pinned_counts(place);
            let fingerprint = pinned.fold(0, |sum, count| scramble(sum + u64::from(count)) >> 1);
            draft.places.push(Place {
                arcs: Arcs::default(),
                capacity: net.capacity(place),
                is_safe: goal.safe.contains(place.index()),
                is_marked: goal.starts.iter().any(|start| start[place] > 0),
                may_rest: goal.may_rest_in(place),
                is_removed: false,
                fingerprint,
            });
        }
        draft
    }

    /// Adds the next transition of the net, under the same id.
    pub fn import(&mut self, net: &Net, transition: TransitionId) {
        let step = self.add_step(Recipes::original(transition));
        let arcs = &net[transition];
        let weighted = [
            (Take, &arcs.inputs),
            (Give, &arcs.outputs),
            (Read, &arcs.reads),
            (Inhibit, &arcs.inhibitors),
        ];
        for (kind, list) in weighted {
            for &(place, weight) in list {
                self.set_arc(place, step, kind, weight);
            }
        }
        for &place in &arcs.resets {
            self.set_arc(place, step, Reset, 1);
        }
        for &(place, _) in &arcs.inputs {
            self.tidy(place, step);
        }
    }

    pub fn live_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let all = (0..self.places.len()).map(PlaceId::new);
        all.filter(|&place| !self[place].is_removed)
    }

    pub fn live_steps(&self) -> impl Iterator<Item = TransitionId> + '_ {
        let all = (0..self.steps.len()).map(TransitionId::new);
        all.filter(|&step| !self[step].is_removed)
    }

    /// The exact final markings, if the goal has any.
    pub fn finals(&self) -> &'a [Marking] {
        match &self.goal.completion {
            Completion::Exactly(finals) => finals,
            Completion::Resting { .. } => &[],
        }
    }

    pub fn has_exact_finals(&self) -> bool {
        matches!(self.goal.completion, Completion::Exactly(_))
    }

    /// The tokens of `place` in each start, then in each exact final marking.
    pub fn pinned_counts(&self, place: PlaceId) -> impl Iterator<Item = Tokens> + use<'a> {
        let markings = self.goal.starts.iter().chain(self.finals());
        markings.map(move |marking| marking[place])
    }

    /// How many tokens `step` needs to find in `place`.
    pub fn need(&self, place: PlaceId, step: TransitionId) -> Tokens {
        let arcs = &self[step].arcs;
        arcs[Take].weight(place).max(arcs[Read].weight(place))
    }

    /// A weight of 0 removes the arc.
    pub fn set_arc(&mut self, place: PlaceId, step: TransitionId, kind: ArcKind, weight: Tokens) {
        let old = self[step].arcs[kind].set(place, weight);
        if old == weight {
            return;
        }
        self[place].arcs[kind].set(step, weight);
        self[step].heaviest = self[step].heaviest.max(weight);
        let change = |end: usize| arc_print(end, kind, old) ^ arc_print(end, kind, weight);
        self[step].fingerprint ^= change(place.index());
        if matches!(kind, Take | Give | Reset) {
            self[place].fingerprint ^= change(step.index());
        }
        self.agenda.edits += 1;
        self.agenda.push(Job::Place(place), 0);
        self.agenda.push(Job::Step(step), 0);
        if let (Take, Some((rival, _))) = (kind, self[place].arcs[Take].only()) {
            self.agenda.push(Job::Step(rival), 0);
        }
    }

    pub fn remove_place(&mut self, place: PlaceId) {
        for (kind, step, _) in self[place].arcs.to_vec() {
            self.set_arc(place, step, kind, 0);
        }
        self[place].is_removed = true;
        self.agenda.edits += 1;
    }

    pub fn remove_step(&mut self, step: TransitionId) {
        for (kind, place, _) in self[step].arcs.to_vec() {
            self.set_arc(place, step, kind, 0);
        }
        self[step].is_removed = true;
        self.agenda.edits += 1;
    }

    pub fn copy_step(&mut self, original: TransitionId) -> TransitionId {
        let copy = self.add_step(self[original].recipe);
        for (kind, place, weight) in self[original].arcs.to_vec() {
            self.set_arc(place, copy, kind, weight);
        }
        copy
    }

    /// Adds to `step` the arcs of one `kind` that `other` has, `times` over.
    pub fn add_arcs(&mut self, step: TransitionId, other: TransitionId, kind: ArcKind, times: u32) {
        for (place, weight) in self[other].arcs[kind].to_vec() {
            let sum = self[step].arcs[kind].weight(place) + weight * times;
            self.set_arc(place, step, kind, sum);
            self.tidy(place, step);
        }
    }

    /// Writes "takes and gives back" as a read arc, and drops a read that an input implies.
    pub fn tidy(&mut self, place: PlaceId, step: TransitionId) {
        let arcs = &self[step].arcs;
        let taken = arcs[Take].weight(place);
        if taken == 0 {
            return;
        }
        let is_returned = taken == arcs[Give].weight(place)
            && !arcs[Reset].contains(place)
            && self[place].capacity.is_none();
        if is_returned {
            self.set_arc(place, step, Read, self.need(place, step));
            self.set_arc(place, step, Take, 0);
            self.set_arc(place, step, Give, 0);
        } else if arcs[Read].weight(place) <= taken {
            self.set_arc(place, step, Read, 0);
        }
    }

    fn add_step(&mut self, recipe: RecipeId) -> TransitionId {
        self.steps.push(Step {
            arcs: Arcs::default(),
            recipe,
            heaviest: 0,
            is_removed: false,
            fingerprint: 0,
        });
        TransitionId::new(self.steps.len() - 1)
    }
}

fn arc_print(end: usize, kind: ArcKind, weight: Tokens) -> u64 {
    match weight {
        0 => 0,
        _ => scramble(((end as u64) << 32 | u64::from(weight)) ^ (kind as u64) << 29),
    }
}

macro_rules! index_by {
    ($id:ty, $node:ty, $table:ident) => {
        impl std::ops::Index<$id> for Draft<'_> {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$table[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for Draft<'_> {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$table[id.index()]
            }
        }
    };
}

index_by!(PlaceId, Place, places);
index_by!(TransitionId, Step, steps);
