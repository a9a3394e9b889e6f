//! The reachable markings, numbered in breadth-first order. Edges are recomputed when asked for.

mod backward;
mod components;
mod edges;
mod fixpoints;
mod paths;
mod shared_set;
mod states;
mod staying;

use std::ops::Range;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use joinwise_net::{Budget, Limit, Marking, Net};

use backward::Backward;
pub use shared_set::complement;
pub use states::State;

use crate::packed::{Layout, NO_TRANSITION, Program, Rules};
use crate::store::Store;
use crate::tuning::PASS_STATES;

/// A set of states, indexed by their numbers.
pub type StateSet = FixedBitSet;

/// The markings of a net, numbered from 0 so that no state lies nearer to a start than one with a
/// smaller number. The numbering is the same on every run and thread count.
#[derive(Debug)]
pub struct StateSpace {
    pub(crate) rules: Rules,
    pub(crate) layout: Layout,
    pub(crate) forward: Program,
    pub(crate) store: Store,
    pub(crate) edges: u64,
    /// The states whose moves were looked for, and that have none, in order.
    pub(crate) stuck: Vec<u32>,
    pub(crate) safe: FixedBitSet,
    /// The bits that only an overfull marking has. Empty if the layout cannot express one.
    overfull: Vec<u64>,
    is_tabulated: bool,
    /// For each state of the first level, its index among the starts, which may repeat.
    start_indices: Vec<usize>,
    /// Where each level ends. The last is the one being expanded.
    level_ends: Vec<u32>,
    /// The first state whose moves the search has not yet made.
    next: usize,
    /// The successors of the states before this one are all stored. It trails `next` to the end of
    /// a level, because a move may be left to a later state of the same level.
    expanded: usize,
    backward: OnceLock<Backward>,
}

impl StateSpace {
    pub(crate) fn at_start(
        net: &Net,
        layout: Layout,
        starts: &[Marking],
        safe: &FixedBitSet,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let rules = Rules::of(net);
        let mut store = Store::new(layout.words(), net.transition_count());
        let mut start_indices = Vec::new();
        for (index, start) in starts.iter().enumerate() {
            store.insert(&layout.pack(start.marked()), NO_TRANSITION, budget)?;
            start_indices.resize(store.len(), index);
        }
        Ok(Self {
            forward: Program::new(&rules, &layout),
            overfull: overfull_mask(&layout, safe),
            level_ends: vec![store.len() as u32],
            safe: safe.clone(),
            rules,
            layout,
            store,
            start_indices,
            edges: 0,
            stuck: Vec::new(),
            is_tabulated: false,
            next: 0,
            expanded: 0,
            backward: OnceLock::new(),
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.store.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn packed(&self, state: usize) -> &[u64] {
        self.store.marking(state)
    }

    #[inline]
    pub(crate) fn is_overfull(&self, state: usize) -> bool {
        let words = || self.overfull.iter().zip(self.packed(state));
        !self.overfull.is_empty() && words().any(|(mask, word)| mask & word != 0)
    }

    /// Whether the search has gone on from the state, and stored all its successors.
    #[inline]
    pub(crate) fn is_expanded(&self, state: usize) -> bool {
        state < self.expanded && !self.is_overfull(state)
    }

    /// Every state has all its edges.
    fn is_whole(&self) -> bool {
        self.expanded == self.len() && self.overfull.is_empty()
    }

    /// The states of the current level that are still to be expanded.
    pub(crate) fn waiting(&self) -> Range<usize> {
        self.next..self.level_ends.last().map_or(0, |&end| end as usize)
    }

    /// Records that the moves of the states before `end` are made. True if that begins a new level.
    pub(crate) fn finish(&mut self, end: usize) -> bool {
        self.next = end;
        if !self.waiting().is_empty() {
            return false;
        }
        self.expanded = end;
        let is_new_level = end < self.len();
        if is_new_level {
            self.level_ends.push(self.len() as u32);
        }
        is_new_level
    }

    /// The number of steps from the nearest start.
    fn depth(&self, state: usize) -> usize {
        self.level_ends
            .partition_point(|&end| end as usize <= state)
    }

    pub(crate) fn tabulate_if_large(&mut self) {
        if !self.is_tabulated && self.store.is_sharded() {
            self.forward.tabulate(&self.rules, &self.layout);
            self.is_tabulated = true;
        }
    }

    pub(crate) fn repack(&mut self, layout: Layout, budget: &Budget) -> Result<(), Limit> {
        let convert = self.layout.conversion_to(&layout);
        self.store.repack(layout.words(), budget, convert)?;
        self.forward = Program::new(&self.rules, &layout);
        self.overfull = overfull_mask(&layout, &self.safe);
        self.is_tabulated = false;
        self.layout = layout;
        Ok(())
    }

    /// How many states make one task of a pass that follows their edges.
    pub(crate) fn task_states(&self) -> usize {
        (PASS_STATES / self.layout.words().div_ceil(8)).max(1)
    }
}

fn overfull_mask(layout: &Layout, safe: &FixedBitSet) -> Vec<u64> {
    let mut mask = layout.excess_mask(safe.ones(), 1);
    if mask.iter().all(|&word| word == 0) {
        mask.clear();
    }
    mask
}
