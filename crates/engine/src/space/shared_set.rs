//! A set of states that many threads change.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::StateSet;

const BITS: usize = usize::BITS as usize;

pub struct SharedSet {
    blocks: Vec<AtomicUsize>,
    len: usize,
}

impl SharedSet {
    pub fn of(set: &StateSet) -> Self {
        Self {
            blocks: set.as_slice().iter().map(|&block| block.into()).collect(),
            len: set.len(),
        }
    }

    #[inline(always)]
    pub fn contains(&self, state: usize) -> bool {
        self.blocks[state / BITS].load(Relaxed) >> (state % BITS) & 1 == 1
    }

    #[inline]
    pub fn insert(&self, state: usize) {
        self.blocks[state / BITS].fetch_or(1 << (state % BITS), Relaxed);
    }

    /// True for the one caller that removes the state.
    #[inline]
    pub fn remove(&self, state: usize) -> bool {
        let bit = 1 << (state % BITS);
        self.blocks[state / BITS].fetch_and(!bit, Relaxed) & bit != 0
    }

    pub fn to_set(&self) -> StateSet {
        let blocks = self.blocks.iter().map(|block| block.load(Relaxed));
        StateSet::with_capacity_and_blocks(self.len, blocks)
    }
}

pub fn complement(set: &StateSet) -> StateSet {
    let mut others = set.clone();
    others.toggle_range(..);
    others
}
