//! What a goal says of single packed markings.

use joinwise_net::{Budget, Completion, Goal, Limit, PlaceId};

use crate::packed::Layout;
use crate::search::Batch;
use crate::space::{State, StateSet, StateSpace};

/// What is wrong with one marking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Overfull,
    Improper,
    Deadlock,
}

pub struct PackedGoal<'a> {
    goal: &'a Goal,
    ending: Ending,
    /// Tells the layout that `ending` was packed for from any later one.
    bits: usize,
}

enum Ending {
    Exactly(Vec<Vec<u64>>),
    Resting {
        /// The bits of the places in which no token may stay.
        busy: Vec<u64>,
        must_be_dead: bool,
    },
}

impl<'a> PackedGoal<'a> {
    pub fn new(goal: &'a Goal, layout: &Layout) -> Self {
        let ending = match &goal.completion {
            Completion::Exactly(finals) => {
                Ending::Exactly(finals.iter().map(|end| layout.pack(end.marked())).collect())
            }
            Completion::Resting {
                places,
                must_be_dead,
            } => {
                let busy = (0..layout.fields().len()).filter(|&place| !places.contains(place));
                Ending::Resting {
                    busy: layout.excess_mask(busy, 0),
                    must_be_dead: *must_be_dead,
                }
            }
        };
        Self {
            goal,
            ending,
            bits: layout.field_bits(),
        }
    }

    /// The flawed states of the batch, in order.
    pub fn flaws(
        &mut self,
        space: &StateSpace,
        batch: &Batch,
        budget: &Budget,
    ) -> Result<Vec<(usize, Flaw)>, Limit> {
        if self.bits != space.layout.field_bits() {
            *self = Self::new(self.goal, &space.layout);
        }
        let is_flawed = |state: State| self.visible_flaw(space, state).is_some();
        let mut states = space.select(batch.states.clone(), budget, is_flawed)?;
        let stuck = batch.stuck.iter().map(|&state| state as usize);
        states.extend(stuck.filter(|&state| !self.is_final(space.packed(state))));
        states.sort_unstable();
        states.dedup();
        let flaw = |state| self.visible_flaw(space, space.state(state));
        let flaws = states.into_iter();
        Ok(flaws
            .map(|state| (state, flaw(state).unwrap_or(Flaw::Deadlock)))
            .collect())
    }

    #[inline]
    fn visible_flaw(&self, space: &StateSpace, state: State) -> Option<Flaw> {
        if space.is_overfull(state.number()) {
            return Some(Flaw::Overfull);
        }
        self.is_improper(space, state).then_some(Flaw::Improper)
    }

    #[inline]
    pub fn is_final(&self, marking: &[u64]) -> bool {
        match &self.ending {
            Ending::Exactly(finals) => finals.iter().any(|end| end.iter().eq(marking)),
            Ending::Resting { busy, .. } => busy.iter().zip(marking).all(|(a, b)| a & b == 0),
        }
    }

    #[inline]
    pub fn is_improper(&self, space: &StateSpace, state: State) -> bool {
        let marking = state.packed();
        match &self.ending {
            Ending::Exactly(finals) => {
                finals.iter().any(|end| space.layout.covers(marking, end))
                    && !self.is_final(marking)
            }
            Ending::Resting { must_be_dead, .. } => {
                *must_be_dead && self.is_final(marking) && !state.is_stuck()
            }
        }
    }

    /// The safe places that hold more than one token.
    pub fn overfull_places(&self, state: State) -> impl Iterator<Item = PlaceId> {
        let crowded = state.marked().filter(|&(_, count)| count > 1);
        let places = crowded.map(|(place, _)| place);
        places.filter(|place| self.goal.safe.contains(place.index()))
    }

    /// The states that can reach a final marking, or one past which the search has not looked.
    pub fn can_complete(&self, space: &StateSpace, budget: &Budget) -> Result<StateSet, Limit> {
        let is_way_out =
            |state: State| self.is_final(state.packed()) || !space.is_expanded(state.number());
        space.can_reach(&space.filter(budget, is_way_out)?, None, budget)
    }
}
