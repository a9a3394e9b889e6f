//! One seeded random run, as cheap evidence of what a net can do.

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use joinwise_ladder::Dice;
use joinwise_net::{Marking, Net, TransitionId};

/// Yields the steps that it fires, until nothing is enabled.
pub struct Walk<'a> {
    net: &'a Net,
    pub marking: Marking,
    /// Holds every enabled transition, and some that no longer are.
    candidates: Vec<TransitionId>,
    is_candidate: FixedBitSet,
    rng: Rng,
    /// The last step, if the next is to follow its tokens where it can.
    followed: Option<TransitionId>,
    is_focused: bool,
}

impl<'a> Walk<'a> {
    pub fn new(net: &'a Net, marking: Marking, seed: u64) -> Self {
        let candidates: Vec<_> = net.enabled(&marking).collect();
        let mut is_candidate = FixedBitSet::with_capacity(net.transition_count());
        is_candidate.extend(candidates.iter().map(|step| step.index()));
        Self {
            net,
            marking,
            candidates,
            is_candidate,
            rng: Rng::with_seed(seed),
            followed: None,
            is_focused: false,
        }
    }

    /// Stays with one branch for as long as it can, so that it comes round a loop while the other
    /// branches stand still.
    pub fn focused(mut self) -> Self {
        self.is_focused = true;
        self
    }

    fn follower(&mut self) -> Option<TransitionId> {
        let outputs = self.net[self.followed?].outputs.iter();
        let takers = outputs.flat_map(|&(place, _)| self.net.consumers(place));
        let enabled = takers.filter(|&&step| self.net.is_enabled(&self.marking, step));
        self.rng
            .one_of(Vec::from_iter(enabled.copied()).into_iter())
    }
}

impl Iterator for Walk<'_> {
    type Item = TransitionId;

    fn next(&mut self) -> Option<TransitionId> {
        let net = self.net;
        let follower = self.follower();
        let step = loop {
            if let Some(step) = follower {
                break step;
            }
            let index = self.rng.one_of(0..self.candidates.len())?;
            if net.is_enabled(&self.marking, self.candidates[index]) {
                break self.candidates[index];
            }
            self.is_candidate
                .remove(self.candidates.swap_remove(index).index());
        };
        net.fire(&mut self.marking, step).ok()?;
        self.followed = self.is_focused.then_some(step);
        let is_new = |next: &TransitionId| !self.is_candidate.put(next.index());
        (self.candidates).extend(net.may_enable(&net[step]).filter(is_new));
        Some(step)
    }
}
