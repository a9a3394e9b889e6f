//! Whole markings, numbered in the order in which they were added, and an index over them.

mod arrivals;
mod batch;
mod buffer;
mod shards;

use hashbrown::HashTable;
use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

use arrivals::Arrivals;
pub use batch::{Candidates, NewStates};
use buffer::Buffer;
pub use buffer::prefetch;
use shards::{Shards, ShardsView};

use crate::packed::{nth, same};
use crate::tuning::LARGE_SPACE;

/// State numbers have 32 bits, and one value marks a free slot.
const MOST_STATES: usize = u32::MAX as usize - 1;

#[derive(Debug)]
pub struct Store {
    words: usize,
    len: usize,
    markings: Buffer<u64>,
    arrivals: Arrivals,
    index: Index,
}

#[derive(Debug)]
enum Index {
    /// Fastest while everything is in the cache, and costs nothing up front.
    Small(HashTable<u32>),
    Large(Shards),
}

/// The index, borrowed for many look-ups.
#[derive(Clone, Copy)]
pub enum IndexView<'a> {
    Small(&'a HashTable<u32>),
    Large(ShardsView<'a>),
}

impl IndexView<'_> {
    /// Speeds up a later [`IndexView::find`].
    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        if let Self::Large(shards) = self {
            shards.prefetch(hash);
        }
    }

    /// The first state that `accepts`, among those whose hash looks like this one.
    #[inline(always)]
    pub fn find(self, hash: u64, accepts: impl Fn(u32) -> bool) -> Option<u32> {
        match self {
            Self::Small(table) => table.find(hash, |&state| accepts(state)).copied(),
            Self::Large(shards) => shards.find(hash, accepts),
        }
    }
}

/// The same on every run and machine, since the order of a large level follows from it.
#[inline(always)]
pub fn hash(marking: &[u64]) -> u64 {
    const ODD: [u64; 3] = [
        0x9e37_79b9_7f4a_7c15,
        0xd1b5_4a32_d192_ed03,
        0x8cb9_2ba7_2f3d_8dd7,
    ];
    let fold = |left: u64, right: u64| {
        let product = u128::from(left) * u128::from(right);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed = marking.chunks(2).fold(ODD[0], |hash, pair| {
        fold(hash ^ pair[0], ODD[1] ^ pair.get(1).unwrap_or(&0))
    });
    fold(mixed, ODD[2])
}

impl Store {
    pub fn new(words: usize, transitions: usize) -> Self {
        Self {
            words,
            len: 0,
            markings: Buffer::new(),
            arrivals: Arrivals::new(transitions),
            index: Index::Small(HashTable::with_capacity(28)),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_sharded(&self) -> bool {
        matches!(self.index, Index::Large(_))
    }

    /// All markings, one after the other.
    #[inline]
    pub fn markings(&self) -> &[u64] {
        &self.markings[..self.len * self.words]
    }

    #[inline]
    pub fn marking(&self, state: usize) -> &[u64] {
        nth(&self.markings, self.words, state)
    }

    /// The transition by which the state was first reached.
    #[inline]
    pub fn arrival(&self, state: usize) -> u32 {
        self.arrivals.get(state)
    }

    #[inline(always)]
    pub fn index(&self) -> IndexView<'_> {
        match &self.index {
            Index::Small(table) => IndexView::Small(table),
            Index::Large(shards) => IndexView::Large(shards.view()),
        }
    }

    #[inline(always)]
    pub fn find(&self, marking: &[u64], hash: u64) -> Option<u32> {
        let stored = &*self.markings;
        let is_same = |state| same(nth(stored, marking.len(), state as usize), marking);
        self.index().find(hash, is_same)
    }

    /// Adds the marking unless it is there. After a failure only [`Store::len`] is of use.
    #[inline]
    pub fn insert(&mut self, marking: &[u64], arrival: u32, budget: &Budget) -> Result<(), Limit> {
        let hash = hash(marking);
        if self.find(marking, hash).is_some() {
            return Ok(());
        }
        self.append(marking, hash, arrival, budget)
    }

    fn append(
        &mut self,
        marking: &[u64],
        marking_hash: u64,
        arrival: u32,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let (state, words) = (self.len, self.words);
        self.reserve(1, budget)?;
        self.markings[state * words..][..words].copy_from_slice(marking);
        self.arrivals.set(state, arrival);
        self.len += 1;
        match &mut self.index {
            Index::Small(_) if self.len >= LARGE_SPACE => self.reindex(budget),
            Index::Small(table) => {
                let rehash = |&state: &u32| hash(nth(&self.markings, words, state as usize));
                table.insert_unique(marking_hash, state as u32, rehash);
                Ok(())
            }
            Index::Large(shards) => {
                let earlier = (&self.markings[..state * words], words);
                shards.insert(marking_hash, state as u32, earlier, budget)
            }
        }
    }

    fn reserve(&mut self, more: usize, budget: &Budget) -> Result<(), Limit> {
        let len = self.len + more;
        if len > MOST_STATES {
            return Err(Limit::States);
        }
        self.markings.reserve(len * self.words, budget)?;
        self.arrivals.reserve(len, budget)
    }

    /// Rewrites every marking into a zeroed one of `words` words. States keep their numbers.
    pub fn repack(
        &mut self,
        words: usize,
        budget: &Budget,
        convert: impl Fn(&[u64], &mut [u64]) + Sync,
    ) -> Result<(), Limit> {
        self.index = Index::Small(HashTable::new());
        let mut markings = Buffer::new();
        markings.reserve(self.len * words, budget)?;
        let convert_all = |(old, new): (&[u64], &mut [u64])| {
            let pairs = old.chunks(self.words).zip(new.chunks_mut(words));
            pairs.for_each(|(old, new)| convert(old, new));
            budget.check()
        };
        if self.len <= LARGE_SPACE {
            convert_all((self.markings(), &mut markings))?;
        } else {
            let old = self.markings().par_chunks(LARGE_SPACE * self.words);
            (old.zip(markings.par_chunks_mut(LARGE_SPACE * words))).try_for_each(convert_all)?;
        }
        (self.markings, self.words) = (markings, words);
        self.reindex(budget)
    }

    fn reindex(&mut self, budget: &Budget) -> Result<(), Limit> {
        let hash_of = |&state: &u32| hash(self.marking(state as usize));
        let states = 0..self.len as u32;
        if self.len < LARGE_SPACE {
            let mut table = HashTable::with_capacity(self.len);
            for state in states {
                table.insert_unique(hash_of(&state), state, hash_of);
            }
            self.index = Index::Small(table);
            return Ok(());
        }
        self.index = Index::Large(Shards::of((self.markings(), self.words), budget)?);
        Ok(())
    }
}
