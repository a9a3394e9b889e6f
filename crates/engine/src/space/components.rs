//! The bottom components: the sets of states that reach each other and nothing else.
//!
//! This is Tarjan's search, cut short. The first component that it closes is a bottom one. Every
//! other state on its stack reaches that component and so lies in no bottom component, and the same
//! holds for the whole stack when an edge leads to a state that an earlier search has settled.

use joinwise_net::effort::engine::PIVOTS;
use joinwise_net::{Budget, Limit};

use super::edges::Scratch;
use super::{StateSet, StateSpace, complement};
use crate::tuning::LARGE_SPACE;

const UNSEEN: u32 = 0;
const SETTLED: u32 = u32::MAX;

/// A state on the path of the search.
struct Frame {
    /// The state's position on the stack, counted from 1.
    rank: u32,
    /// The least rank that it is known to reach.
    lowest: u32,
    /// How many of the pending successors belong to the frames below.
    pending_below: usize,
}

struct Descent<'a> {
    space: &'a StateSpace,
    budget: &'a Budget,
    ranks: Vec<u32>,
    stack: Vec<u32>,
    path: Vec<Frame>,
    pending: Vec<u32>,
    scratch: Scratch,
    steps: usize,
}

impl StateSpace {
    /// The states of all bottom components. A state that enables nothing is one by itself.
    ///
    /// Most of a large space can be settled on all threads first: what reaches a stuck state, and
    /// what reaches one of a few pivots. A pivot lies in a bottom component if all that it reaches
    /// reaches it.
    pub fn bottom_states(&self, budget: &Budget) -> Result<StateSet, Limit> {
        debug_assert!(self.is_whole());
        let reaching = |target| {
            let mut targets = StateSet::with_capacity(self.len());
            targets.insert(target);
            self.can_reach(&targets, None, budget)
        };
        if self.start_count() == 1 && reaching(0)?.is_full() {
            return Ok(self.all());
        }
        let mut bottom = self.stuck_states();
        let mut open = complement(&self.can_reach(&bottom, None, budget)?);
        for _ in 0..PIVOTS {
            let is_worthwhile = |_: &usize| open.count_ones(..) > LARGE_SPACE.max(self.len() / 8);
            let Some(pivot) = open.maximum().filter(is_worthwhile) else {
                break;
            };
            let reaching = reaching(pivot)?;
            let reached = self.reachable_from(pivot, budget)?;
            if reached.is_subset(&reaching) {
                bottom.union_with(&reached);
            }
            open.difference_with(&reaching);
        }
        self.search_components(&open, budget, |component| {
            bottom.extend(component.iter().map(|&state| state as usize));
            Ok(true)
        })?;
        Ok(bottom)
    }

    /// Whether `accept` holds of every bottom component. Stops at the first of which it does not.
    pub fn all_bottom_components(
        &self,
        budget: &Budget,
        accept: impl FnMut(&[u32]) -> Result<bool, Limit>,
    ) -> Result<bool, Limit> {
        self.search_components(&self.all(), budget, accept)
    }

    /// Offers the bottom components that lie within `open`, which no edge may leave.
    fn search_components(
        &self,
        open: &StateSet,
        budget: &Budget,
        mut accept: impl FnMut(&[u32]) -> Result<bool, Limit>,
    ) -> Result<bool, Limit> {
        budget.check_room_for(self.len() * size_of::<u32>())?;
        let mut descent = Descent {
            space: self,
            budget,
            ranks: vec![UNSEEN; self.len()],
            stack: Vec::new(),
            path: Vec::new(),
            pending: Vec::new(),
            scratch: Scratch::default(),
            steps: 0,
        };
        for root in open.ones().rev() {
            if descent.ranks[root] == UNSEEN {
                if let Some(first) = descent.descend(root as u32)?
                    && !accept(&descent.stack[first..])?
                {
                    return Ok(false);
                }
                descent.settle();
            }
        }
        Ok(true)
    }
}

impl Descent<'_> {
    /// Where on the stack a new bottom component begins, if the search from `root` closes one.
    fn descend(&mut self, root: u32) -> Result<Option<usize>, Limit> {
        let mut is_open = self.enter(root)?;
        while is_open && let Some(frame) = self.path.last_mut() {
            if self.pending.len() > frame.pending_below
                && let Some(next) = self.pending.pop()
            {
                match self.ranks[next as usize] {
                    UNSEEN => is_open = self.enter(next)?,
                    rank => frame.lowest = frame.lowest.min(rank),
                }
            } else if frame.lowest == frame.rank {
                return Ok(Some(frame.rank as usize - 1));
            } else {
                let lowest = frame.lowest;
                self.path.pop();
                if let Some(parent) = self.path.last_mut() {
                    parent.lowest = parent.lowest.min(lowest);
                }
            }
        }
        Ok(None)
    }

    /// Puts the state on the path. False if it has an edge to a settled state.
    fn enter(&mut self, state: u32) -> Result<bool, Limit> {
        self.steps += 1;
        if self.steps.is_multiple_of(64) {
            self.budget.check()?;
        }
        self.stack.push(state);
        let rank = self.stack.len() as u32;
        self.ranks[state as usize] = rank;
        let mut frame = Frame {
            rank,
            lowest: rank,
            pending_below: self.pending.len(),
        };
        let mut is_open = true;
        let visit = |_, target: usize| match self.ranks[target] {
            UNSEEN => self.pending.push(target as u32),
            SETTLED => is_open = false,
            rank => frame.lowest = frame.lowest.min(rank),
        };
        (self.space).edges_from([state as usize], &mut self.scratch, visit);
        self.path.push(frame);
        Ok(is_open)
    }

    fn settle(&mut self) {
        for state in self.stack.drain(..) {
            self.ranks[state as usize] = SETTLED;
        }
        self.path.clear();
        self.pending.clear();
    }
}
