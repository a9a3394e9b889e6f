//! Adds many markings at once, on all threads and without a lock.
//!
//! Tasks sort their candidates by shard. One thread then takes a shard, and goes through its
//! candidates task by task, so neither the winner among duplicates nor the numbering depends on
//! timing. Newcomers get provisional numbers, which are shifted once every shard's count is known.

use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

use super::shards::{home, probe, shard_of, tagged};
use super::{Index, MOST_STATES, Store, hash, prefetch};
use crate::packed::{by_words, fixed, nth};
use crate::tuning::SHARDS;

/// How many probes ahead a slot is fetched.
const LOOKAHEAD: usize = 16;

/// One task's markings, by shard. Each follows a word with its tag and its arrival.
#[derive(Debug)]
pub struct Candidates([Vec<u64>; SHARDS]);

impl Default for Candidates {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl Candidates {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn push(&mut self, marking: &[u64], arrival: u32) {
        let hash = hash(marking);
        let records = &mut self.0[shard_of(hash)];
        records.push(tagged(hash, arrival));
        records.extend_from_slice(marking);
    }
}

/// The candidates of one shard that are new.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Newcomers {
    markings: Vec<u64>,
    arrivals: Vec<u32>,
    slots: Vec<u32>,
}

impl Store {
    /// Adds the candidates that are new to a [sharded](Store::is_sharded) store.
    pub fn insert_all(
        &mut self,
        tasks: &[&Candidates],
        newcomers: &mut Vec<Newcomers>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let (words, known) = (self.words, self.len);
        let Index::Large(shards) = &mut self.index else {
            unreachable!("only a sharded store is given batches");
        };
        for shard in 0..SHARDS {
            let records: usize = tasks.iter().map(|task| task.0[shard].len()).sum();
            let incoming = records / (words + 1);
            if known + incoming > MOST_STATES {
                return Err(Limit::States);
            }
            shards.reserve(shard, incoming, budget)?;
        }
        newcomers.resize_with(SHARDS, Newcomers::default);
        let stored = &self.markings[..known * words];
        let work = shards.par_shards_mut().zip(&mut *newcomers).enumerate();
        work.try_for_each(|(shard, (slots, newcomers))| {
            let runs = tasks.iter().map(|task| &task.0[shard][..]);
            by_words!(words, newcomers.admit(words, stored, slots, runs));
            budget.check()
        })?;
        for (filled, newcomers) in shards.filled.iter_mut().zip(&*newcomers) {
            *filled += newcomers.slots.len();
        }
        self.settle(newcomers, budget)
    }

    /// Gives the newcomers their final numbers, shard after shard.
    fn settle(&mut self, newcomers: &[Newcomers], budget: &Budget) -> Result<(), Limit> {
        self.reserve(newcomers.iter().map(|new| new.slots.len()).sum(), budget)?;
        let Index::Large(shards) = &mut self.index else {
            unreachable!("only a sharded store is given batches");
        };
        let mut markings = &mut self.markings[self.len * self.words..];
        let mut arrivals = &mut self.arrivals[self.len..];
        let mut added = 0;
        let mut homes = Vec::with_capacity(SHARDS);
        for new in newcomers {
            let (their_markings, their_arrivals);
            (their_markings, markings) = markings.split_at_mut(new.markings.len());
            (their_arrivals, arrivals) = arrivals.split_at_mut(new.arrivals.len());
            homes.push((new, added as u64, their_markings, their_arrivals));
            added += new.slots.len();
        }
        let work = shards.par_shards_mut().zip(homes);
        work.for_each(|(slots, (new, shift, markings, arrivals))| {
            markings.copy_from_slice(&new.markings);
            arrivals.copy_from_slice(&new.arrivals);
            for &at in &new.slots {
                slots[at as usize] += shift;
            }
        });
        self.len += added;
        Ok(())
    }
}

impl Newcomers {
    fn admit<'a, const W: usize>(
        &mut self,
        words: usize,
        stored: &[u64],
        slots: &mut [u64],
        runs: impl Iterator<Item = &'a [u64]> + Clone,
    ) {
        let words = fixed::<W>(words);
        let known = stored.len() / words;
        self.markings.clear();
        self.arrivals.clear();
        self.slots.clear();
        let records = runs.flat_map(|run| run.chunks_exact(words + 1));
        let mut ahead = records.clone().skip(LOOKAHEAD);
        records.for_each(|record| {
            if let Some(later) = ahead.next() {
                prefetch(&slots[home(slots, later[0])]);
            }
            let (head, marking) = (record[0], &record[1..][..words]);
            let is_same = |state: u32| match (state as usize).checked_sub(known) {
                None => nth(stored, words, state as usize) == marking,
                Some(newcomer) => nth(&self.markings, words, newcomer) == marking,
            };
            if let Err(free) = probe(slots, head, is_same) {
                self.markings.extend_from_slice(marking);
                self.arrivals.push(head as u32);
                self.slots.push(free as u32);
                slots[free] = tagged(head, (known + self.slots.len()) as u32);
            }
        });
    }
}
