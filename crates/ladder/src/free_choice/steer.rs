//! Plays a free-choice net: one token along a chosen path, and all others by their exits.
//!
//! Choices are free, so a token on the path can wait for the other inputs of its cluster, and nothing
//! else can take it. Whatever the run meets is a real fault, since it fires only what is enabled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinwise_net::effort::ladder::EXIT_FIRINGS;
use joinwise_net::{Fault, Limit, TransitionId};

use super::Shape;
use crate::witness::Walk;

pub struct SteeredRun<'a> {
    shape: &'a Shape<'a>,
    walk: Walk<'a>,
    /// Clusters that may be enabled, the highest first, so that tokens that can meet do. Where
    /// that is no fault, clusters take turns, so that one token reaches the end before many do.
    waiting: BinaryHeap<(Reverse<usize>, usize, usize)>,
    is_waiting: Vec<bool>,
    firings: Vec<usize>,
    most_firings: usize,
    takes_turns: bool,
}

enum Ending {
    Arrived,
    /// The marking is overfull or improper, or no exit is enabled.
    Stopped,
    OutOfEffort,
}

impl<'a> SteeredRun<'a> {
    pub fn new(shape: &'a Shape<'a>, start: usize) -> Self {
        let count = shape.clusters.list.len();
        let mut steered = Self {
            shape,
            walk: Walk::new(shape.net, shape.goal, start, shape.budget),
            waiting: BinaryHeap::new(),
            is_waiting: vec![false; count],
            firings: vec![0; count],
            most_firings: EXIT_FIRINGS,
            takes_turns: shape.goal.safe.is_clear(),
        };
        (0..count).for_each(|cluster| steered.wake(cluster));
        steered
    }

    /// Fires `path`, whose steps each give to the next one's cluster, and then exits until none is
    /// enabled. Returns the fault that it meets, if any.
    pub fn play(mut self, path: &[TransitionId]) -> Result<Option<Fault>, Limit> {
        self.most_firings += path.len();
        let mut ending = Ending::Arrived;
        for &step in path {
            ending = self.run_until(Some(step))?;
            if !matches!(ending, Ending::Arrived) {
                break;
            }
            self.fire(step)?;
        }
        if matches!(ending, Ending::Arrived) && !self.is_trapped() {
            ending = self.run_until(None)?;
        }
        Ok(self.walk.fault().or_else(|| match ending {
            _ if self.is_trapped() => Some(Fault::Livelock(self.walk.run)),
            Ending::Stopped if !self.walk.is_final() => Some(Fault::Deadlock(self.walk.run)),
            _ => None,
        }))
    }

    fn run_until(&mut self, wanted: Option<TransitionId>) -> Result<Ending, Limit> {
        let net = self.shape.net;
        while !self.walk.is_faulty() {
            if wanted.is_some_and(|step| net.is_enabled(&self.walk.marking, step)) {
                return Ok(Ending::Arrived);
            }
            let Some((_, _, cluster)) = self.waiting.pop() else {
                break;
            };
            self.is_waiting[cluster] = false;
            let exit = self.shape.exits.of_cluster(cluster);
            if let Some(exit) = exit.filter(|&exit| net.is_enabled(&self.walk.marking, exit)) {
                if self.firings[cluster] > self.most_firings {
                    return Ok(Ending::OutOfEffort);
                }
                self.fire(exit)?;
            }
        }
        Ok(Ending::Stopped)
    }

    fn fire(&mut self, step: TransitionId) -> Result<(), Limit> {
        let clusters = &self.shape.clusters;
        self.firings[clusters.of_step(step)] += 1;
        self.wake(clusters.of_step(step));
        for &(place, _) in clusters.outputs(step) {
            if let Some(cluster) = clusters.of_place(place) {
                self.wake(cluster);
            }
        }
        self.walk.fire(step)
    }

    fn wake(&mut self, cluster: usize) {
        if !std::mem::replace(&mut self.is_waiting[cluster], true) {
            let height = self.shape.exits.height[cluster];
            let turn = self.firings[cluster] * usize::from(self.takes_turns);
            self.waiting.push((Reverse(turn), height, cluster));
        }
    }

    fn is_trapped(&self) -> bool {
        self.walk
            .marking
            .marked()
            .any(|(place, _)| self.shape.exits.is_trap(place))
    }
}
