//! The order of the places, which decides whether a diagram has a thousand nodes or a billion.
//!
//! A level must remember all that the places above it mean for those below. Only a transition can
//! tie two places together, so few transitions should cross each level. The sum of those numbers is
//! the sum of the transitions' *spans*, and every step here lowers it. Any order gives the right
//! answer, so nothing rests on the floating point.

mod clusters;

use joinwise_net::effort::engine::{FORCE_ROUNDS, SIFTING_PASSES};
use joinwise_net::{Budget, Change, Limit, Net, PlaceId, Rule};

/// About what [`candidates`] takes, in the steps of a diagram.
pub fn cost(net: &Net) -> u64 {
    let arcs: usize = net.rules().iter().map(|rule| rule.guards.len() + 1).sum();
    (net.place_count() + FORCE_ROUNDS / 8) as u64 * arcs as u64 / 2
}

/// Orders from the top down, the most promising last.
pub fn candidates(net: &Net, budget: &Budget) -> Result<Vec<Vec<PlaceId>>, Limit> {
    let ties = Ties::of(net);
    let clustered = clusters::order(&ties, budget)?;
    let forced = ties.force(clustered.clone(), budget)?;
    let mut orders = [ties.sift(clustered, budget)?, ties.sift(forced, budget)?];
    orders.sort_by_cached_key(|order| std::cmp::Reverse(ties.total_span(order)));
    let places = |order: Vec<usize>| order.into_iter().map(PlaceId::new).collect();
    Ok(orders.into_iter().map(places).collect())
}

/// The sets of places that some transition ties together.
struct Ties {
    sets: Vec<Vec<usize>>,
    /// By place: the sets that it is in.
    sets_of: Vec<Vec<usize>>,
}

impl Ties {
    fn of(net: &Net) -> Self {
        // Emptying a place ties it to nothing, and a cancellation empties hundreds.
        let tied = |rule: &Rule| {
            let is_tied = |&place: &PlaceId| {
                rule.change_to(place) != Change::Set(0) || rule.guard_on(place).least > 0
            };
            let mut set: Vec<_> = rule.places().filter(is_tied).map(PlaceId::index).collect();
            set.sort_unstable();
            set
        };
        let mut sets: Vec<_> = net.rules().iter().map(tied).collect();
        sets.retain(|set| set.len() > 1);
        sets.sort_unstable();
        sets.dedup();
        let mut sets_of = vec![Vec::new(); net.place_count()];
        for (index, set) in sets.iter().enumerate() {
            set.iter().for_each(|&place| sets_of[place].push(index));
        }
        Self { sets, sets_of }
    }

    fn total_span(&self, order: &[usize]) -> usize {
        let positions = positions(order);
        let ends = |set: &Vec<usize>| ends(set.iter().map(|&place| positions[place]));
        let spans = self.sets.iter().map(ends);
        spans.map(|(first, last)| last - first).sum()
    }

    /// FORCE (Aloul, Markov and Sakallah): each place moves to the centre of its sets, again and
    /// again. That lays chains side by side which are tied all along, as clustering does not.
    /// Positions stay fractions until the end, and hubs and large sets pull weakly.
    fn force(&self, mut order: Vec<usize>, budget: &Budget) -> Result<Vec<usize>, Limit> {
        let mut at: Vec<f64> = positions(&order).into_iter().map(|it| it as f64).collect();
        let inverse = |count: usize| 1.0 / count.max(1) as f64;
        let place_weights: Vec<_> = self.sets_of.iter().map(|it| inverse(it.len())).collect();
        let set_weights: Vec<_> = (self.sets.iter().map(|it| inverse(it.len().pow(2)))).collect();
        for _ in 0..FORCE_ROUNDS {
            budget.check()?;
            let centre = |set: &Vec<usize>| weighted_mean(set, &at, &place_weights);
            let centres: Vec<_> = self.sets.iter().map(centre).collect();
            for (at, sets) in at.iter_mut().zip(&self.sets_of) {
                *at = weighted_mean(sets, &centres, &set_weights);
            }
            // All places drift towards one point, so the picture is enlarged around it.
            let middle = at.iter().sum::<f64>() / at.len() as f64;
            let distances = at.iter().map(|at| (at - middle).abs());
            let radius = distances.fold(f64::MIN_POSITIVE, f64::max);
            at.iter_mut().for_each(|at| *at = (*at - middle) / radius);
        }
        order.sort_by(|&one, &other| at[one].total_cmp(&at[other]));
        Ok(order)
    }

    /// Moves one place after the other to where the total span is least.
    fn sift(&self, mut order: Vec<usize>, budget: &Budget) -> Result<Vec<usize>, Limit> {
        for _ in 0..SIFTING_PASSES {
            let before = order.clone();
            for &place in &before {
                budget.check()?;
                let positions = positions(&order);
                order.remove(positions[place]);
                order.insert(self.best_position(place, &positions), place);
            }
            if order == before {
                break;
            }
        }
        Ok(order)
    }

    /// Of equally good positions, the nearest.
    fn best_position(&self, place: usize, positions: &[usize]) -> usize {
        let now = positions[place];
        // By position: how the sets that it would lengthen change in number, and how the slope of
        // its distance to its own sets changes.
        let mut changes = vec![(0_i64, 0_i64); positions.len() + 1];
        for set in &self.sets {
            let others = set.iter().filter(|&&other| other != place);
            let closed_up = |&other: &usize| positions[other] - usize::from(positions[other] > now);
            let (first, last) = ends(others.map(closed_up));
            if set.binary_search(&place).is_ok() {
                changes[1].1 -= 1;
                changes[first + 1].1 += 1;
                changes[last + 2].1 += 1;
            } else {
                changes[first + 1].0 += 1;
                changes[last + 1].0 -= 1;
            }
        }
        let (mut cost, mut slope) = (0, 0);
        let costs = (0..positions.len()).map(|at| {
            slope += changes[at].1;
            cost += changes[at].0 + slope;
            (cost, at.abs_diff(now), at)
        });
        costs.min().map_or(now, |(_, _, at)| at)
    }
}

/// By place, where it is in `order`.
fn positions(order: &[usize]) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    for (position, &place) in order.iter().enumerate() {
        positions[place] = position;
    }
    positions
}

fn ends(positions: impl Iterator<Item = usize>) -> (usize, usize) {
    positions.fold((usize::MAX, 0), |(first, last), at| {
        (first.min(at), last.max(at))
    })
}

fn weighted_mean(indices: &[usize], values: &[f64], weights: &[f64]) -> f64 {
    let (sum, weight) = indices.iter().fold((0.0, 0.0), |(sum, weight), &at| {
        (sum + values[at] * weights[at], weight + weights[at])
    });
    sum / f64::max(weight, f64::MIN_POSITIVE)
}
