//! The index of a large store: open addressing in equal shards, whose slots can be prefetched.
//!
//! A slot has 32 bits. The lower ones hold a state's number plus one, and those that no number
//! needs yet hold a tag from its marking's hash, which spares most comparisons of markings.

use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

use super::buffer::{Buffer, prefetch};
use super::hash;
use crate::packed::nth;
use crate::tuning::{BATCH_TASKS, LARGE_SPACE, SHARDS, TASK_WORDS};

#[derive(Debug)]
pub struct Shards {
    slots: Buffer<u32>,
    pub shape: Shape,
    pub filled: Vec<usize>,
}

/// How a hash leads to a slot. Only [`shard_of`] needs the lower half of the hash.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// A power of two.
    shard_len: usize,
    number_bits: u32,
}

/// The markings that are in the index, and the number of words in each.
pub type Markings<'a> = (&'a [u64], usize);

#[inline(always)]
pub fn shard_of(hash: u64) -> usize {
    hash as usize % SHARDS
}

impl Shape {
    fn new(shard_len: usize) -> Self {
        Self {
            shard_len,
            number_bits: (SHARDS * shard_len).ilog2().min(u32::BITS),
        }
    }

    /// Past this, probes grow long.
    #[inline]
    fn holds(self, states: usize) -> bool {
        states * 6 <= self.shard_len * 5
    }

    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        (((hash >> 32) * self.shard_len as u64) >> 32) as usize
    }

    #[inline(always)]
    fn tag(self, hash: u64) -> u32 {
        (hash >> 32 << self.number_bits) as u32
    }

    #[inline(always)]
    fn number_mask(self) -> u32 {
        ((1_u64 << self.number_bits) - 1) as u32
    }

    #[inline(always)]
    pub fn slot(self, hash: u64, state: u32) -> u32 {
        self.tag(hash) | (state + 1)
    }

    /// Fetches the first slots that a probe reads, which may lie in two cache lines.
    #[inline(always)]
    pub fn prefetch(self, shard: &[u32], hash: u64) {
        let first = shard.as_ptr().wrapping_add(self.home(hash));
        prefetch(first);
        prefetch(first.wrapping_add(5));
    }

    /// The first state with this hash's tag that `accepts`, or else the free slot where it belongs.
    #[inline(always)]
    pub fn probe(
        self,
        shard: &[u32],
        hash: u64,
        accepts: impl Fn(u32) -> bool,
    ) -> Result<u32, usize> {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            if shard[at] == 0 {
                return Err(at);
            }
            let number = shard[at] ^ tag;
            if number <= self.number_mask() && accepts(number - 1) {
                return Ok(number - 1);
            }
            at = (at + 1) & (self.shard_len - 1);
        }
    }

    #[inline(always)]
    fn put(self, shard: &mut [u32], hash: u64, state: u32) {
        if let Err(free) = self.probe(shard, hash, |_| false) {
            shard[free] = self.slot(hash, state);
        }
    }
}

#[derive(Clone, Copy)]
pub struct ShardsView<'a> {
    slots: &'a [u32],
    shape: Shape,
}

impl<'a> ShardsView<'a> {
    #[inline(always)]
    fn shard(self, hash: u64) -> &'a [u32] {
        &self.slots[shard_of(hash) * self.shape.shard_len..][..self.shape.shard_len]
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        self.shape.prefetch(self.shard(hash), hash);
    }

    #[inline(always)]
    pub fn find(self, hash: u64, accepts: impl Fn(u32) -> bool) -> Option<u32> {
        self.shape.probe(self.shard(hash), hash, accepts).ok()
    }
}

impl Shards {
    pub fn of(markings: Markings, budget: &Budget) -> Result<Self, Limit> {
        let states = markings.0.len() / markings.1;
        let shard_len = ((states + states / 4).max(2 * LARGE_SPACE) / SHARDS).next_power_of_two();
        let mut shards = Self {
            slots: Buffer::new(),
            shape: Shape::new(shard_len),
            filled: vec![0; SHARDS],
        };
        while !shards.refill(markings, budget)? {
            shards.shape = Shape::new(2 * shards.shape.shard_len);
        }
        Ok(shards)
    }

    #[inline(always)]
    pub fn view(&self) -> ShardsView<'_> {
        ShardsView {
            slots: &self.slots,
            shape: self.shape,
        }
    }

    pub fn par_shards_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [u32]> {
        let len = self.shape.shard_len;
        self.slots[..SHARDS * len].par_chunks_mut(len)
    }

    /// Enters a state that is not yet in the index.
    pub fn insert(
        &mut self,
        hash: u64,
        state: u32,
        markings: Markings,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let shard = shard_of(hash);
        self.reserve(shard, 1, markings, budget)?;
        self.filled[shard] += 1;
        let len = self.shape.shard_len;
        (self.shape).put(&mut self.slots[shard * len..][..len], hash, state);
        Ok(())
    }

    /// Makes room for `more` states in `shard`. No shard is ever full, so every number fits its
    /// bits. After a failure the index is of no further use.
    #[inline]
    pub fn reserve(
        &mut self,
        shard: usize,
        more: usize,
        markings: Markings,
        budget: &Budget,
    ) -> Result<(), Limit> {
        while !self.shape.holds(self.filled[shard] + more) {
            self.shape = Shape::new(2 * self.shape.shard_len);
            self.refill(markings, budget)?;
        }
        Ok(())
    }

    /// Enters all markings anew, for the present shape, in the old room and on all threads. Tasks
    /// sort the states by shard, and one thread then takes each shard. False if one overflows.
    fn refill(&mut self, (markings, words): Markings, budget: &Budget) -> Result<bool, Limit> {
        let shape = self.shape;
        self.slots.grow(SHARDS * shape.shard_len, budget)?;
        self.par_shards_mut().try_for_each(|shard| {
            shard.fill(0);
            budget.check()
        })?;
        self.filled.fill(0);
        let mut tasks = vec![[const { Vec::new() }; SHARDS]; BATCH_TASKS / 4];
        let (states, share) = (
            markings.len() / words,
            TASK_WORDS.div_ceil(words.div_ceil(8)),
        );
        for first in (0..states).step_by(tasks.len() * share) {
            budget.check()?;
            tasks.par_iter_mut().enumerate().for_each(|(task, lists)| {
                lists.iter_mut().for_each(Vec::clear);
                for state in (first + task * share..states).take(share) {
                    let hash = hash(nth(markings, words, state));
                    lists[shard_of(hash)].push(hash >> 32 << 32 | state as u64);
                }
            });
            for (shard, filled) in self.filled.iter_mut().enumerate() {
                *filled += tasks.iter().map(|lists| lists[shard].len()).sum::<usize>();
            }
            if !self.filled.iter().all(|&filled| shape.holds(filled)) {
                return Ok(false);
            }
            self.par_shards_mut()
                .enumerate()
                .for_each(|(shard, slots)| {
                    for list in tasks.iter().map(|lists| &lists[shard]) {
                        list.iter().for_each(|&entry| shape.prefetch(slots, entry));
                        list.iter()
                            .for_each(|&entry| shape.put(slots, entry, entry as u32));
                    }
                });
        }
        Ok(true)
    }
}
