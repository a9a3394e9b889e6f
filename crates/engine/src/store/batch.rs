//! Adds many markings at once, on all threads and without a lock.
//!
//! Tasks sort their candidates by shard. One thread then takes a shard, and goes through its
//! candidates task by task, so neither the winner among duplicates nor the numbering depends on
//! timing. New states get provisional numbers, which are shifted once every shard's count is known.

use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

use super::shards::{Shape, shard_of};
use super::{Index, MOST_STATES, Store, arrivals, hash, prefetch};
use crate::packed::{by_words, fixed, nth, same};
use crate::tuning::SHARDS;

/// One task's markings, by shard. Each follows a word with the upper half of its hash, and its arrival.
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
        records.push(hash >> 32 << 32 | u64::from(arrival));
        records.extend_from_slice(marking);
    }
}

/// The candidates of one shard that are new.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct NewStates {
    markings: Vec<u64>,
    arrivals: Vec<u32>,
    slots: Vec<u32>,
    /// The candidates whose tag is in the index: each one's position in its run, and that state.
    tag_matches: Vec<(u32, u32)>,
}

impl Store {
    /// Adds the candidates that are new to a [sharded](Store::is_sharded) store.
    pub fn insert_all(
        &mut self,
        tasks: &[&Candidates],
        new_states: &mut Vec<NewStates>,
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
            shards.reserve(
                shard,
                incoming,
                (&self.markings[..known * words], words),
                budget,
            )?;
        }
        new_states.resize_with(SHARDS, NewStates::default);
        let (stored, shape) = (&self.markings[..known * words], shards.shape);
        let work = shards.par_shards_mut().zip(&mut *new_states).enumerate();
        work.try_for_each(|(shard, (slots, new_states))| {
            let runs = tasks.iter().map(|task| &task.0[shard][..]);
            by_words!(words, new_states.admit(words, stored, (shape, slots), runs));
            budget.check()
        })?;
        for (filled, new_states) in shards.filled.iter_mut().zip(&*new_states) {
            *filled += new_states.slots.len();
        }
        self.settle(new_states, budget)
    }

    /// Gives the new states their final numbers, shard after shard.
    fn settle(&mut self, new_states: &[NewStates], budget: &Budget) -> Result<(), Limit> {
        self.reserve(new_states.iter().map(|new| new.slots.len()).sum(), budget)?;
        let Index::Large(shards) = &mut self.index else {
            unreachable!("only a sharded store is given batches");
        };
        let mut markings = &mut self.markings[self.len * self.words..];
        let width = self.arrivals.width;
        let mut arrivals = &mut self.arrivals.bytes[self.len * width..];
        let mut added = 0;
        let mut homes = Vec::with_capacity(SHARDS);
        for new in new_states {
            let (their_markings, their_arrivals);
            (their_markings, markings) = markings.split_at_mut(new.markings.len());
            (their_arrivals, arrivals) = arrivals.split_at_mut(new.arrivals.len() * width);
            homes.push((new, added as u32, their_markings, their_arrivals));
            added += new.slots.len();
        }
        let work = shards.par_shards_mut().zip(homes);
        work.for_each(|(slots, (new, shift, markings, arrivals))| {
            markings.copy_from_slice(&new.markings);
            arrivals::write(&new.arrivals, arrivals);
            for &at in &new.slots {
                slots[at as usize] += shift;
            }
        });
        self.len += added;
        Ok(())
    }
}

impl NewStates {
    /// Works on three runs at once, so that no step waits for memory: it fetches the slots of the
    /// next, probes for this one, and compares the tag matches of the last.
    fn admit<'a, const W: usize>(
        &mut self,
        words: usize,
        stored: &[u64],
        (shape, slots): (Shape, &mut [u32]),
        runs: impl Iterator<Item = &'a [u64]>,
    ) {
        let words = fixed::<W>(words);
        let known = (stored.len() / words) as u32;
        self.markings.clear();
        self.arrivals.clear();
        self.slots.clear();
        let (mut last, mut this): (&[u64], &[u64]) = (&[], &[]);
        for next in runs.chain([&[][..]; 2]) {
            for record in next.chunks_exact(words + 1) {
                shape.prefetch(slots, record[0]);
            }
            for index in 0..self.tag_matches.len() {
                let (position, state) = self.tag_matches[index];
                let record = nth(last, words + 1, position as usize);
                let is_same = |state| same(self.marking(stored, words, state), &record[1..]);
                if !is_same(state)
                    && let Err(free) = shape.probe(slots, record[0], is_same)
                {
                    slots[free] = shape.slot(record[0], known + self.add(record, free));
                }
            }
            self.tag_matches.clear();
            for (position, record) in this.chunks_exact(words + 1).enumerate() {
                match shape.probe(slots, record[0], |_| true) {
                    Ok(state) => {
                        prefetch(stored.as_ptr().wrapping_add(state as usize * words));
                        self.tag_matches.push((position as u32, state));
                    }
                    Err(free) => {
                        slots[free] = shape.slot(record[0], known + self.add(record, free))
                    }
                }
            }
            (last, this) = (this, next);
        }
    }

    #[inline(always)]
    fn marking<'a>(&'a self, stored: &'a [u64], words: usize, state: u32) -> &'a [u64] {
        let first = state as usize * words;
        let (markings, first) = match first.checked_sub(stored.len()) {
            None => (stored, first),
            Some(first) => (&self.markings[..], first),
        };
        &markings[first..][..words]
    }

    /// Returns its position among the new states.
    #[inline(always)]
    fn add(&mut self, record: &[u64], slot: usize) -> u32 {
        self.markings.extend_from_slice(&record[1..]);
        self.arrivals.push(record[0] as u32);
        self.slots.push(slot as u32);
        self.slots.len() as u32 - 1
    }
}
