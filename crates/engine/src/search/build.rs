//! Builds a state space for a caller's own questions.

use joinwise_net::{Budget, Limit, Marking, Net, Run};

use super::Search;
use crate::space::{State, StateSpace};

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
}
