//! Plays a free-choice net: one token along a chosen path, and all others by their exits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinwise_net::{Fault, Limit, TransitionId};

use super::Shape;
use crate::witness::Walk;

/// How often a cluster's exit may fire beyond once for each step of the path. Forks that feed
/// merges double their tokens, and can put the nearest deadlock exponentially far away.
const PATIENCE: usize = 64;

pub struct Pilot<'a> {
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

enum Halt {
    Arrived,
    /// The marking is overfull or improper, or no exit is enabled.
    Stopped,
    Tired,
}

impl<'a> Pilot<'a> {
    pub fn new(shape: &'a Shape<'a>, start: usize) -> Self {
        let count = shape.clusters.list.len();
        let mut pilot = Self {
            shape,
            walk: Walk::new(shape.net, shape.goal, start, shape.budget),
            waiting: BinaryHeap::new(),
            is_waiting: vec![false; count],
            firings: vec![0; count],
            most_firings: PATIENCE,
            takes_turns: shape.goal.safe.is_clear(),
        };
        (0..count).for_each(|cluster| pilot.wake(cluster));
        pilot
    }

    /// Fires `path`, whose steps each give to the next one's cluster, and then exits until none is
    /// enabled. Returns the fault that it meets, if any.
    pub fn play(mut self, path: &[TransitionId]) -> Result<Option<Fault>, Limit> {
        self.most_firings += path.len();
        let mut halt = Halt::Arrived;
        for &step in path {
            halt = self.run_until(Some(step))?;
            if !matches!(halt, Halt::Arrived) {
                break;
            }
            self.fire(step)?;
        }
        if matches!(halt, Halt::Arrived) && !self.is_trapped() {
            halt = self.run_until(None)?;
        }
        Ok(self.walk.fault().or_else(|| match halt {
            _ if self.is_trapped() => Some(Fault::Livelock(self.walk.run)),
            Halt::Stopped if !self.walk.is_final() => Some(Fault::Deadlock(self.walk.run)),
            _ => None,
        }))
    }

    fn run_until(&mut self, wanted: Option<TransitionId>) -> Result<Halt, Limit> {
        let net = self.shape.net;
        while !self.walk.is_faulty() {
            if wanted.is_some_and(|step| net.is_enabled(&self.walk.marking, step)) {
                return Ok(Halt::Arrived);
            }
            let Some((_, _, cluster)) = self.waiting.pop() else {
                break;
            };
            self.is_waiting[cluster] = false;
            let exit = self.shape.exits.of_cluster(cluster);
            if let Some(exit) = exit.filter(|&exit| net.is_enabled(&self.walk.marking, exit)) {
                if self.firings[cluster] > self.most_firings {
                    return Ok(Halt::Tired);
                }
                self.fire(exit)?;
            }
        }
        Ok(Halt::Stopped)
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
