//! The work list: the nodes to look at again, cheapest first.
//!
//! The order is what keeps hubs from making the work quadratic. A node with a thousand arcs is
//! looked at only when nothing smaller is left to do, so once for a thousand changes around it;
//! and where rules pile arcs onto a neighbour, small piles are joined before large ones are moved.

use std::collections::VecDeque;

use joinwise_net::{PlaceId, TransitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Step(TransitionId),
    /// The rules that look only at the place's neighbours and copy no arcs.
    Place(PlaceId),
    /// The rules that search further, or copy arcs.
    Probe(PlaceId),
}

impl Job {
    fn slot(self) -> usize {
        match self {
            Self::Step(step) => 3 * step.index(),
            Self::Place(place) => 3 * place.index() + 1,
            Self::Probe(place) => 3 * place.index() + 2,
        }
    }
}

#[derive(Default)]
pub struct Agenda {
    /// One queue for each power of two of the cost.
    levels: Vec<VecDeque<Job>>,
    is_queued: Vec<bool>,
    /// How many changes the draft has seen.
    pub edits: u64,
}

/// Costs up to this are all alike.
const TRIFLE: usize = 7;

pub fn level(cost: usize) -> usize {
    (cost.max(TRIFLE).ilog2() - TRIFLE.ilog2()) as usize
}

impl Agenda {
    /// Does nothing if the job is waiting already.
    pub fn push(&mut self, job: Job, level: usize) {
        let slot = job.slot();
        if slot >= self.is_queued.len() {
            self.is_queued.resize(2 * slot + 1, false);
        }
        if std::mem::replace(&mut self.is_queued[slot], true) {
            return;
        }
        if level >= self.levels.len() {
            self.levels.resize_with(level + 1, VecDeque::new);
        }
        self.levels[level].push_back(job);
    }

    /// The next job, and the level at which it waited.
    pub fn pop(&mut self) -> Option<(Job, usize)> {
        let level = self.levels.iter().position(|jobs| !jobs.is_empty())?;
        let job = self.levels[level].pop_front()?;
        self.is_queued[job.slot()] = false;
        Some((job, level))
    }
}
