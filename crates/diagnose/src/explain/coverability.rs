//! Karp and Miller's coverability tree, which tells of an unbounded plain net which places grow and
//! which transitions ever fire.
//!
//! The tree can be huge, so it grows only while a place that may grow has not been seen to, or a
//! transition has not been seen to fire.

use hashbrown::HashSet;
use joinwise_net::effort::structure::{COVERABILITY_STEPS, SAMPLE_STEPS};
use joinwise_net::{Budget, Limit, Marking, Net, PlaceId, Tokens, TransitionId};

use crate::{Walk, structure};

/// Any number of tokens.
const OMEGA: Tokens = Tokens::MAX;

pub(super) struct Coverability {
    /// Each is proved to grow, even if a limit was reached.
    pub unbounded: Vec<PlaceId>,
    /// Exact unless a limit was reached.
    pub fired: Vec<bool>,
    pub limit: Option<Limit>,
}

pub(super) fn of(net: &Net, starts: &[Marking], budget: &Budget) -> Coverability {
    let mut tree = Tree {
        nodes: starts.iter().map(|start| (start.clone(), None)).collect(),
        fired: sample(net, starts),
        may_grow: structure::may_grow(net, budget),
    };
    let limit = tree.grow(net, budget).err();
    let grows = |&place: &PlaceId| {
        tree.nodes
            .iter()
            .any(|(marking, _)| marking[place] == OMEGA)
    };
    Coverability {
        unbounded: net.places().filter(grows).collect(),
        fired: tree.fired,
        limit,
    }
}

/// Which transitions fire in some random runs.
fn sample(net: &Net, starts: &[Marking]) -> Vec<bool> {
    let mut fired = vec![false; net.transition_count()];
    let length = 2 * fired.len() + 1;
    for (seed, start) in (0..).zip(starts.iter().cycle().take(SAMPLE_STEPS / length)) {
        let walk = Walk::new(net, start.clone(), seed).take(length);
        walk.for_each(|step| fired[step.index()] = true);
        if !fired.contains(&false) {
            break;
        }
    }
    fired
}

struct Tree {
    /// Each marking, with the index of its parent.
    nodes: Vec<(Marking, Option<usize>)>,
    fired: Vec<bool>,
    /// Neither proved bounded nor seen to grow.
    may_grow: Vec<PlaceId>,
}

impl Tree {
    fn grow(&mut self, net: &Net, budget: &Budget) -> Result<(), Limit> {
        let mut seen: HashSet<Marking> = self.nodes.iter().map(|node| node.0.clone()).collect();
        let mut pending: Vec<usize> = (0..self.nodes.len()).collect();
        let mut effort = COVERABILITY_STEPS;
        while (!self.may_grow.is_empty() || self.fired.contains(&false))
            && let Some(parent) = pending.pop()
        {
            budget.check()?;
            for step in net.enabled(&self.nodes[parent].0).collect::<Vec<_>>() {
                self.fired[step.index()] = true;
                let mut marking = successor(net, &self.nodes[parent].0, step)?;
                let depth = self.accelerate(&mut marking, parent);
                // Storing a marking costs as much as some dozens of comparisons.
                effort = effort
                    .checked_sub((depth + 32) * net.place_count())
                    .ok_or(Limit::States)?;
                if seen.insert(marking.clone()) {
                    self.may_grow.retain(|&place| marking[place] != OMEGA);
                    pending.push(self.nodes.len());
                    self.nodes.push((marking, Some(parent)));
                }
            }
        }
        Ok(())
    }

    /// Sets to omega what has grown since an ancestor that `marking` covers. Returns its depth.
    fn accelerate(&self, marking: &mut Marking, parent: usize) -> usize {
        let ancestors = std::iter::successors(Some(parent), |&node| self.nodes[node].1);
        let mut depth = 0;
        for earlier in ancestors.map(|node| &self.nodes[node].0) {
            depth += 1;
            if marking.covers(earlier) {
                let counts = marking.counts_mut().iter_mut().zip(earlier.counts());
                counts
                    .filter(|(now, before)| **now > **before)
                    .for_each(|(now, _)| *now = OMEGA);
            }
        }
        depth
    }
}

fn successor(net: &Net, before: &Marking, step: TransitionId) -> Result<Marking, Limit> {
    let mut after = before.clone();
    let is_finite = |arc: &&(PlaceId, Tokens)| before[arc.0] != OMEGA;
    for &(place, weight) in net[step].inputs.iter().filter(is_finite) {
        after[place] -= weight;
    }
    for &(place, weight) in net[step].outputs.iter().filter(is_finite) {
        after[place] = after[place]
            .checked_add(weight)
            .filter(|&sum| sum != OMEGA)
            .ok_or(Limit::Tokens)?;
    }
    Ok(after)
}
