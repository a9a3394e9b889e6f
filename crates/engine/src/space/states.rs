//! Reads the states of a space.

use fixedbitset::FixedBitSet;
use joinwise_net::{Budget, Limit, Marking, PlaceId, Tokens, TransitionId, WeightedPlace};

use super::{StateSet, StateSpace};
use crate::packed::{Move, Moves};
use crate::tasks;
use crate::tuning::PASS_STATES;

/// One marking of a [`StateSpace`].
#[derive(Clone, Copy)]
pub struct State<'a> {
    space: &'a StateSpace,
    number: usize,
    packed: &'a [u64],
}

impl<'a> State<'a> {
    pub fn number(self) -> usize {
        self.number
    }

    #[inline]
    pub fn tokens(self, place: PlaceId) -> Tokens {
        self.space.layout.field(place).read(self.packed)
    }

    /// The places that hold a token, in order, with their counts.
    pub fn marked(self) -> impl Iterator<Item = WeightedPlace> + 'a {
        self.space.layout.marked(self.packed)
    }

    pub fn marking(self) -> Marking {
        self.space.layout.unpack(self.packed)
    }

    #[inline]
    pub fn enables(self, transition: TransitionId) -> bool {
        let clauses = self.space.rules.of_transition(transition.index());
        self.space.satisfies(clauses, self.packed)
    }

    /// Nothing is enabled.
    pub fn is_stuck(self) -> bool {
        !(self.space.forward).enables_any(&self.space.layout, self.packed)
    }

    pub(crate) fn packed(self) -> &'a [u64] {
        self.packed
    }
}

impl StateSpace {
    /// The states with the numbers below this have all their edges, and the others have none.
    pub fn expanded_count(&self) -> usize {
        self.expanded
    }

    /// The expanded states that enable nothing.
    pub fn stuck_states(&self) -> StateSet {
        let mut set = StateSet::with_capacity(self.len());
        let stuck = self.stuck.iter().map(|&state| state as usize);
        set.extend(stuck.filter(|&state| state < self.expanded));
        set
    }

    /// The distinct starts are the states with the numbers below this.
    pub fn start_count(&self) -> usize {
        self.start_indices.len()
    }

    #[inline]
    pub fn state(&self, number: usize) -> State<'_> {
        State {
            space: self,
            number,
            packed: self.packed(number),
        }
    }

    /// The states of which `holds` is true, found on all threads.
    pub fn filter(
        &self,
        budget: &Budget,
        holds: impl Fn(State) -> bool + Sync,
    ) -> Result<StateSet, Limit> {
        let bits = usize::BITS as usize;
        let block = |index: usize| {
            let states = index * bits..self.len().min((index + 1) * bits);
            let bit = |state| usize::from(holds(self.state(state))) << (state % bits);
            states.map(bit).sum::<usize>()
        };
        let task = |blocks: std::ops::Range<usize>| blocks.map(block).collect::<Vec<_>>();
        let piece = self.task_states().div_ceil(8);
        let blocks = tasks::map(0..self.len().div_ceil(bits), piece, budget, task)?;
        let blocks = blocks.into_iter().flatten();
        Ok(StateSet::with_capacity_and_blocks(self.len(), blocks))
    }

    /// Those of `states` of which `holds` is true, in order.
    pub(crate) fn select(
        &self,
        states: std::ops::Range<usize>,
        budget: &Budget,
        holds: impl Fn(State) -> bool + Sync,
    ) -> Result<Vec<usize>, Limit> {
        let task = |share: std::ops::Range<usize>| -> Vec<usize> {
            share.filter(|&state| holds(self.state(state))).collect()
        };
        if states.len() <= 4 * PASS_STATES {
            return Ok(task(states));
        }
        Ok(tasks::map(states, 4 * PASS_STATES, budget, task)?.concat())
    }

    /// The transitions that are enabled in at least one of `states`.
    pub(crate) fn enabled_in(&self, states: &[u32], budget: &Budget) -> Result<FixedBitSet, Limit> {
        let mut enabled = FixedBitSet::with_capacity(self.rules.transition_count());
        let mut moves = Moves::default();
        for share in states.chunks(self.task_states()) {
            budget.check()?;
            let sources = share.iter().map(|&state| Move::at(state as usize));
            self.list_moves(&self.forward, sources, &mut moves);
            moves.add_enabled_to(&mut enabled);
            if enabled.is_full() {
                break;
            }
        }
        Ok(enabled)
    }
}
