//! Which enabled transition a run fires next. Each kind of fault has an order that provokes it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use joinwise_net::TransitionId;

use crate::search::cursor::Cursor;

#[derive(Clone, Copy)]
pub(super) enum Policy<'a> {
    Uniform,
    /// All branches advance in step, so each holds what it took first when it asks for more.
    OldestFirst,
    /// One token races ahead, and ends the case or laps a loop while the others stand still.
    NewestFirst,
    /// The least often fired first, so that no loop holds the run, and then the lowest number in a
    /// table indexed by transition.
    Ranked(&'a [u32]),
    /// By such a table alone, so that a stray token is not led through all that has not yet fired.
    Straight(&'a [u32]),
}

pub(super) struct Schedule<'a> {
    policy: Policy<'a>,
    /// Priority, a random number to break ties, and the transition with the time it was offered.
    queue: BinaryHeap<Reverse<(u64, u32, TransitionId, u32)>>,
    last_offered: Vec<u32>,
    times_fired: Vec<u32>,
    clock: u32,
}

impl<'a> Schedule<'a> {
    pub fn new(policy: Policy<'a>, transition_count: usize) -> Self {
        Self {
            policy,
            queue: BinaryHeap::new(),
            last_offered: vec![0; transition_count],
            times_fired: vec![0; transition_count],
            clock: 0,
        }
    }

    /// Any order but the uniform one can circle in a loop for ever.
    pub fn become_uniform(&mut self) {
        self.policy = Policy::Uniform;
    }

    /// Call this with the transitions that have become enabled, or have fired and still are.
    pub fn offer(&mut self, transitions: &[TransitionId], rng: &mut Rng) {
        for &transition in transitions {
            let priority = match self.policy {
                Policy::Uniform => return,
                Policy::OldestFirst => self.clock.into(),
                Policy::NewestFirst => (!self.clock).into(),
                Policy::Straight(ranks) => ranks[transition.index()].into(),
                Policy::Ranked(ranks) => {
                    u64::from(self.times_fired[transition.index()]) << 32
                        | u64::from(ranks[transition.index()])
                }
            };
            self.last_offered[transition.index()] = self.clock;
            let entry = (priority, rng.u32(..), transition, self.clock);
            self.queue.push(Reverse(entry));
        }
    }

    pub fn pick(&mut self, cursor: &Cursor, rng: &mut Rng) -> Option<TransitionId> {
        self.clock += 1;
        if matches!(self.policy, Policy::Uniform) {
            let count = cursor.enabled().len() as u32;
            return (count > 0).then(|| cursor.enabled()[rng.u32(..count) as usize]);
        }
        while let Some(Reverse((_, _, transition, offered))) = self.queue.pop() {
            if cursor.is_enabled(transition) && self.last_offered[transition.index()] == offered {
                self.times_fired[transition.index()] += 1;
                return Some(transition);
            }
        }
        None
    }
}
