//! The breadth-first search, one batch of a level at a time.
//!
//! How a level is cut into batches, and a batch into tasks, follows from counts alone. So states
//! get the same numbers on every run and thread count, and "the first" is a canonical choice.

mod build;
mod expand;
mod pump;
mod widen;

use std::ops::Range;

use fixedbitset::FixedBitSet;
use joinwise_net::{Budget, Limit, Marking, Net};

use expand::{Overflows, Workspace};
pub use pump::Pump;
use widen::Widths;

use crate::space::StateSpace;
use crate::tuning::STATES_PAST_INFINITY;

/// What is known of the states that one [`Search::advance`] has expanded.
#[derive(Debug, Default)]
pub struct Batch {
    pub states: Range<usize>,
    /// Those that enable nothing, in order.
    pub stuck: Vec<u32>,
}

pub struct Search<'a> {
    pub space: StateSpace,
    pub batch: Batch,
    /// Proof that the space is infinite.
    pub pump: Option<Pump>,
    /// Moves may be skipped that lead where another leads, until the caller goes on past an
    /// overfull marking: the other way may lie through it.
    pub skips_redundant_moves: bool,
    budget: &'a Budget,
    widths: Widths,
    workspace: Workspace,
    /// The number of states at which the search next looks for a pump.
    next_pump_search: usize,
    /// The number of states at which an infinite search gives up.
    give_up_at: usize,
}

impl<'a> Search<'a> {
    /// The layout can express `finals`, and the search does not go on from a marking with two tokens
    /// in a `safe` place.
    pub fn new(
        net: &Net,
        (starts, finals): (&[Marking], &[Marking]),
        safe: &FixedBitSet,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let widths = Widths::new(net, starts.iter().chain(finals));
        Ok(Self {
            space: StateSpace::at_start(net, widths.layout(), starts, safe, budget)?,
            batch: Batch::default(),
            pump: None,
            skips_redundant_moves: true,
            budget,
            widths,
            workspace: Workspace::new(net.transition_count()),
            next_pump_search: 32,
            give_up_at: usize::MAX,
        })
    }

    /// A search with no goal.
    pub fn unrestricted(net: &Net, starts: &[Marking], budget: &'a Budget) -> Result<Self, Limit> {
        Self::new(net, (starts, &[]), &FixedBitSet::new(), budget)
    }

    pub fn states(&self) -> u64 {
        self.space.len() as u64
    }

    /// Indexed by transition: it is enabled in an expanded state.
    pub fn fired(&self) -> &FixedBitSet {
        &self.workspace.fired
    }

    /// Expands the next batch; false if there is none. After [`Limit::Infinite`] the space is
    /// intact, and so it is after reaching the budget's cap on states.
    pub fn advance(&mut self) -> Result<bool, Limit> {
        self.budget.check_states(self.states())?;
        let waiting = self.space.waiting();
        if waiting.is_empty() {
            return Ok(false);
        }
        if let Some(pump) = self
            .pump
            .as_ref()
            .filter(|_| self.space.len() > self.give_up_at)
        {
            return Err(Limit::Infinite(pump.place));
        }
        while let Some(overflows) = self.expand(waiting.clone())? {
            self.widen(&overflows)?;
        }
        self.space.stuck.extend(&self.batch.stuck);
        if self.space.finish(self.batch.states.end) {
            self.seek_pump()?;
        }
        Ok(true)
    }

    fn widen(&mut self, overflows: &Overflows) -> Result<(), Limit> {
        let layout = self.widths.widen(&self.space, overflows)?;
        self.space.repack(layout, self.budget)
    }

    /// At the end of a level, looks for a pump if a field has widened or the space has doubled.
    fn seek_pump(&mut self) -> Result<(), Limit> {
        let widened = self.widths.take_widened();
        let is_due = self.space.len() >= self.next_pump_search;
        if is_due {
            self.next_pump_search = 2 * self.space.len();
        }
        // While every field has one bit, the space cannot be infinite without a widening.
        let is_worthwhile = !widened.is_empty() || (is_due && self.widths.has_counter());
        if self.pump.is_none() && is_worthwhile {
            self.pump = pump::find(&self.space, &widened, self.budget)?;
            if self.pump.is_some() {
                let wide = self.space.layout.words().div_ceil(32);
                self.give_up_at = self.space.len() + STATES_PAST_INFINITY / wide;
            }
        }
        Ok(())
    }
}
