//! How a marking stands to a goal, kept up to date at a cost per change that does not depend on the
//! size of the net.

use joinwise_net::{Completion, Goal, PlaceId, Tokens};

pub struct Standing<'a> {
    goal: &'a Goal,
    /// For each listed final marking, in how many places there are fewer tokens, and more.
    distances: Vec<(usize, usize)>,
    /// How many marked places are not resting places.
    busy: usize,
    /// How many safe places hold more than one token.
    overfull: usize,
}

impl<'a> Standing<'a> {
    /// Of the empty marking.
    pub fn new(goal: &'a Goal) -> Self {
        let distances = goal.finals().iter().map(|end| (end.marked().count(), 0));
        Self {
            goal,
            distances: distances.collect(),
            busy: 0,
            overfull: 0,
        }
    }

    #[inline]
    pub fn update(&mut self, place: PlaceId, before: Tokens, after: Tokens) {
        let recount = |total: &mut usize, was: bool, is: bool| {
            *total = *total + usize::from(is) - usize::from(was);
        };
        match &self.goal.completion {
            Completion::Exactly(finals) => {
                for (end, (fewer, more)) in finals.iter().zip(&mut self.distances) {
                    recount(fewer, before < end[place], after < end[place]);
                    recount(more, before > end[place], after > end[place]);
                }
            }
            Completion::Resting { places, .. } if places.contains(place.index()) => {}
            Completion::Resting { .. } => recount(&mut self.busy, before > 0, after > 0),
        }
        if self.goal.safe.contains(place.index()) {
            recount(&mut self.overfull, before > 1, after > 1);
        }
    }

    pub fn is_final(&self) -> bool {
        match self.goal.completion {
            Completion::Exactly(_) => self.distances.contains(&(0, 0)),
            Completion::Resting { .. } => self.busy == 0,
        }
    }

    pub fn is_overfull(&self) -> bool {
        self.overfull > 0
    }

    /// [`Goal::is_improper`], given a way to tell whether some transition is enabled.
    pub fn is_improper(&self, can_move: impl FnOnce() -> bool) -> bool {
        match self.is_final() {
            true => self.goal.must_end_dead() && can_move(),
            false => self.distances.iter().any(|&(fewer, _)| fewer == 0),
        }
    }
}
