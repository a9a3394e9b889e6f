//! Writes a difference of two markings as a whole-number combination of the exits' effects.
//!
//! Exits form no cycle, so the system is triangular. The highest cluster in which the markings
//! differ must differ by the same number in each of its places; that many firings of its exit move
//! the difference further down. It usually vanishes at the join that closes the block.

use std::collections::{BTreeMap, BTreeSet};

use joinwise_net::{Completion, PlaceId, TransitionId, WeightedPlace};

use super::Shape;

pub enum Balance {
    /// Both markings run out to the same end, the first with this many more threads ending.
    Even { extra_ends: i64 },
    /// One of the markings does not run out to a final marking.
    Uneven,
}

#[derive(Default)]
struct Difference {
    /// Only the places in which it is not zero.
    tokens: BTreeMap<PlaceId, i64>,
    /// The clusters still to be looked at, by height.
    open: BTreeSet<(usize, usize)>,
}

impl Difference {
    fn add(&mut self, shape: &Shape, tokens: &[WeightedPlace], times: i64) -> Option<()> {
        for &(place, weight) in tokens {
            let known = self.tokens.remove(&place).unwrap_or(0);
            let sum = times.checked_mul(weight.into())?.checked_add(known)?;
            if sum != 0 {
                self.tokens.insert(place, sum);
                let cluster = shape.clusters.of_place(place);
                self.open
                    .extend(cluster.map(|cluster| (shape.exits.height[cluster], cluster)));
            }
        }
        Some(())
    }
}

impl Shape<'_> {
    /// Compares markings that mark no trap. `None` if a number overflows.
    pub fn balance(&self, one: &[WeightedPlace], other: &[WeightedPlace]) -> Option<Balance> {
        let mut difference = Difference::default();
        difference.add(self, one, 1)?;
        difference.add(self, other, -1)?;
        let mut extra_ends: i64 = 0;
        while let Some((_, cluster)) = difference.open.pop_last() {
            let places = self.clusters.list[cluster].places.iter();
            let mut counts = places.map(|place| difference.tokens.remove(place).unwrap_or(0));
            let times = counts.next()?;
            if counts.any(|count| count != times) {
                return Some(Balance::Uneven);
            }
            if times != 0 {
                let exit = self.exits.of_cluster(cluster)?;
                difference.add(self, self.clusters.outputs(exit), times)?;
                extra_ends = extra_ends.checked_add(times * i64::from(self.ends_unseen(exit)))?;
            }
        }
        if matches!(self.goal.completion, Completion::Exactly(_)) && !difference.tokens.is_empty() {
            return Some(Balance::Uneven);
        }
        for (place, count) in difference.tokens {
            let is_safe = self.goal.safe.contains(place.index());
            extra_ends = extra_ends.checked_add(count * i64::from(is_safe))?;
        }
        Some(Balance::Even { extra_ends })
    }

    /// A thread ends as a token in a safe outlet, or else by a step that gives to no cluster and
    /// to no safe outlet.
    pub fn ends_unseen(&self, step: TransitionId) -> bool {
        self.clusters.outputs(step).iter().all(|&(place, _)| {
            self.clusters.of_place(place).is_none() && !self.goal.safe.contains(place.index())
        })
    }
}
