//! An order in which the parts of a net stay in one piece.
//!
//! Every place begins as a cluster. The two clusters that are tied most closely, for their size and
//! for their ties to others, are joined end to end, until one is left. So a branch or a pool is
//! whole before it meets its neighbours. Interleaving them would multiply their nodes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use joinwise_net::{Budget, Limit};

use super::Ties;

pub(super) fn order(ties: &Ties, budget: &Budget) -> Result<Vec<usize>, Limit> {
    let places = 0..ties.sets_of.len();
    let mut clusters = Clusters {
        ties,
        members: places.clone().map(|place| vec![place]).collect(),
        joined: ties.sets.clone(),
        open: ties.sets_of.clone(),
    };
    // Closeness is worked out anew when a cluster comes to the top, since joins change it.
    let mut queue: BinaryHeap<_> = places.map(|place| (u64::MAX, Reverse(place))).collect();
    while let Some((_, Reverse(cluster))) = queue.pop() {
        budget.check()?;
        let Some((mut closeness, Reverse(other))) = clusters.closest(cluster) else {
            continue;
        };
        if queue.peek().is_none_or(|next| next.0 <= closeness) {
            clusters.join(cluster, other);
            closeness = u64::MAX;
        }
        queue.push((closeness, Reverse(cluster)));
    }
    Ok(clusters.members.concat())
}

/// A cluster goes by one of its places.
struct Clusters<'a> {
    ties: &'a Ties,
    /// By cluster, in order.
    members: Vec<Vec<usize>>,
    /// By set: the clusters that its places are in.
    joined: Vec<Vec<usize>>,
    /// By cluster: the sets that tie it to others.
    open: Vec<Vec<usize>>,
}

impl Clusters<'_> {
    /// The closeness is given by its bits, which order positive numbers.
    fn closest(&self, cluster: usize) -> Option<(u64, Reverse<usize>)> {
        let mut strengths = BTreeMap::new();
        for joined in self.open[cluster].iter().map(|&set| &self.joined[set]) {
            for &other in joined.iter().filter(|&&other| other != cluster) {
                *strengths.entry(other).or_insert(0.0) += 1.0 / (joined.len() - 1) as f64;
            }
        }
        let closeness = |(other, strength): (usize, f64)| {
            let ties = self.open[cluster].len() + self.open[other].len();
            let size = self.members[cluster].len() + self.members[other].len();
            ((strength / (ties * size) as f64).to_bits(), Reverse(other))
        };
        strengths.into_iter().map(closeness).max()
    }

    fn join(&mut self, upper: usize, lower: usize) {
        if self.lean(upper, lower) < 0.0 {
            self.members[upper].reverse();
        }
        if self.lean(lower, upper) > 0.0 {
            self.members[lower].reverse();
        }
        for place in std::mem::take(&mut self.members[lower]) {
            self.members[upper].push(place);
        }
        for set in std::mem::take(&mut self.open[lower]) {
            self.joined[set].retain(|&cluster| cluster != lower);
            if !self.joined[set].contains(&upper) {
                self.joined[set].push(upper);
                self.open[upper].push(set);
            }
        }
        self.open[upper].retain(|&set| self.joined[set].len() > 1);
    }

    /// Positive if the later end of `cluster` should face `other`: its ties to `other` lie there,
    /// and those to third clusters at the earlier end.
    fn lean(&self, cluster: usize, other: usize) -> f64 {
        let members = &self.members[cluster];
        let mut pulls = BTreeMap::new();
        for (position, &place) in members.iter().enumerate() {
            let sets = self.ties.sets_of[place].iter();
            for &set in sets.filter(|&&set| self.joined[set].len() > 1) {
                let (sum, count) = pulls.entry(set).or_insert((0.0, 0.0));
                *sum += position as f64 - (members.len() - 1) as f64 / 2.0;
                *count += 1.0;
            }
        }
        let pull = |(set, (sum, count)): (usize, (f64, f64))| {
            let strength = match &self.joined[set] {
                joined if !joined.contains(&other) => -0.5,
                joined if joined.len() == 2 => 1.0,
                joined => 0.5 / (joined.len() - 1) as f64,
            };
            strength * sum / count
        };
        pulls.into_iter().map(pull).sum()
    }
}
