//! The index of a large store: open addressing in equal shards, whose slots can be prefetched.
//!
//! A slot holds the upper half of a marking's hash, its tag, and its state number plus one. The tag
//! also gives the slot's home, so a shard doubles in one sweep without reading a marking.

use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

use super::buffer::{Buffer, prefetch};
use crate::tuning::{LARGE_SPACE, SHARDS};

const TAG: u64 = !0 << 32;

#[derive(Debug)]
pub struct Shards {
    slots: Buffer<u64>,
    /// A power of two.
    shard_len: usize,
    pub filled: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct ShardsView<'a> {
    slots: &'a [u64],
    shard_len: usize,
}

impl<'a> ShardsView<'a> {
    #[inline(always)]
    pub fn shard(self, hash: u64) -> &'a [u64] {
        &self.slots[shard_of(hash) * self.shard_len..][..self.shard_len]
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch_home(self.shard(hash), hash);
    }
}

#[inline(always)]
pub fn shard_of(hash: u64) -> usize {
    hash as usize % SHARDS
}

/// A word with the tag of `hash`, and `number` in the lower half.
#[inline(always)]
pub fn tagged(hash: u64, number: u32) -> u64 {
    hash & TAG | u64::from(number)
}

#[inline(always)]
fn home(shard: &[u64], hash: u64) -> usize {
    (((hash >> 32) * shard.len() as u64) >> 32) as usize
}

/// Fetches the first slots that a probe reads, which may lie in two cache lines.
#[inline(always)]
pub fn prefetch_home(shard: &[u64], hash: u64) {
    let first = shard.as_ptr().wrapping_add(home(shard, hash));
    prefetch(first);
    prefetch(first.wrapping_add(4));
}

/// The state with this hash that `is_same` accepts, or else the free slot where it belongs.
#[inline(always)]
pub fn probe(shard: &[u64], hash: u64, is_same: impl Fn(u32) -> bool) -> Result<u32, usize> {
    let mut at = home(shard, hash);
    loop {
        let slot = shard[at];
        if slot == 0 {
            return Err(at);
        }
        if (slot ^ hash) & TAG == 0 && is_same(slot as u32 - 1) {
            return Ok(slot as u32 - 1);
        }
        at = (at + 1) & (shard.len() - 1);
    }
}

impl Shards {
    pub fn for_states(states: usize, budget: &Budget) -> Result<Self, Limit> {
        let shard_len = ((states + states / 4).max(2 * LARGE_SPACE) / SHARDS).next_power_of_two();
        let mut slots = Buffer::new();
        slots.grow(SHARDS * shard_len, budget)?;
        Ok(Self {
            slots,
            shard_len,
            filled: vec![0; SHARDS],
        })
    }

    #[inline(always)]
    pub fn view(&self) -> ShardsView<'_> {
        ShardsView {
            slots: &self.slots,
            shard_len: self.shard_len,
        }
    }

    pub fn par_shards_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [u64]> {
        self.slots[..SHARDS * self.shard_len].par_chunks_mut(self.shard_len)
    }

    /// Enters a state that is not yet in the index.
    pub fn insert(&mut self, hash: u64, state: u32, budget: &Budget) -> Result<(), Limit> {
        let shard = shard_of(hash);
        self.reserve(shard, 1, budget)?;
        self.filled[shard] += 1;
        let slots = &mut self.slots[shard * self.shard_len..][..self.shard_len];
        put(slots, tagged(hash, state + 1));
        Ok(())
    }

    /// Makes room for `more` states in `shard`. After a failure the index is of no further use.
    #[inline]
    pub fn reserve(&mut self, shard: usize, more: usize, budget: &Budget) -> Result<(), Limit> {
        while (self.filled[shard] + more) * 6 > self.shard_len * 5 {
            self.double(budget)?;
        }
        Ok(())
    }

    /// Doubles in place: the upper half of the shards moves into the new room, the upper half of
    /// the rest into the room which that frees, and so on.
    fn double(&mut self, budget: &Budget) -> Result<(), Limit> {
        let len = self.shard_len;
        self.slots.grow(2 * SHARDS * len, budget)?;
        let mut unmoved = SHARDS;
        while unmoved > 1 {
            let (old, new) = self.slots[..2 * unmoved * len].split_at_mut(unmoved * len);
            unmoved /= 2;
            let moves = old[unmoved * len..].par_chunks_mut(len);
            moves
                .zip(new.par_chunks_mut(2 * len))
                .try_for_each(|(old, new)| budget.check().map(|()| drain_into(old, new)))?;
        }
        let mut first = self.slots[..len].to_vec();
        self.slots[..len].fill(0);
        drain_into(&mut first, &mut self.slots[..2 * len]);
        self.shard_len *= 2;
        Ok(())
    }
}

#[inline(always)]
fn put(shard: &mut [u64], slot: u64) {
    if let Err(free) = probe(shard, slot, |_| false) {
        shard[free] = slot;
    }
}

fn drain_into(old: &mut [u64], new: &mut [u64]) {
    for slot in old {
        if *slot != 0 {
            put(new, std::mem::take(slot));
        }
    }
}
