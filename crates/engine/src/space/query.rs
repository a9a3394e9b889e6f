//! Builds a state space for a caller's own questions, and reads its states.

use fixedbitset::FixedBitSet;
use joinwise_net::{
    Budget, Limit, Marking, Net, PlaceId, Run, Tokens, TransitionId, WeightedPlace,
};

use super::{StateSet, StateSpace};
use crate::packed::{Move, Moves};
use crate::search::Search;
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
    /// Every marking that is reachable from `starts`, or [`Limit::Infinite`] as soon as they are
    /// known to be infinitely many.
    pub fn build(net: &Net, starts: &[Marking], budget: &Budget) -> Result<Self, Limit> {
        let mut search = Search::unrestricted(net, starts, budget)?;
        while search.advance()? {
            if let Some(pump) = &search.pump {
                return Err(Limit::Infinite(pump.place));
            }
        }
        Ok(search.space)
    }

    /// The markings nearest to `starts`: all of them, or else at least `states`.
    pub fn prefix(
        net: &Net,
        starts: &[Marking],
        states: usize,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut search = Search::unrestricted(net, starts, budget)?;
        while search.space.len() < states {
            match search.advance() {
                Ok(true) => {}
                Ok(false) | Err(Limit::Infinite(_)) => break,
                Err(limit) => return Err(limit),
            }
        }
        Ok(search.space)
    }

    /// The states with the numbers below this have all their edges, and the others have none.
    pub fn expanded_count(&self) -> usize {
        self.expanded
    }

    /// A shortest run to a marking that `is_sought`, if there is one, and the number of states
    /// stored by then. In a space that is known to be infinite it gives up after a fixed number.
    pub fn search(
        net: &Net,
        starts: &[Marking],
        budget: &Budget,
        is_sought: impl Fn(State) -> bool + Sync,
    ) -> Result<(Option<Run>, u64), Limit> {
        let mut search = Search::unrestricted(net, starts, budget)?;
        let mut examined = 0;
        loop {
            let space = &search.space;
            let hits = space.select(examined..space.len(), budget, &is_sought)?;
            if let Some(&first) = hits.first() {
                return Ok((Some(space.run_to(first, budget)?), search.states()));
            }
            examined = space.len();
            if !search.advance()? {
                return Ok((None, search.states()));
            }
        }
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
