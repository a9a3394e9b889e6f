//! Which places of an unbounded plain net grow, and which transitions ever fire.
//!
//! The coverability graph tells both. It can be huge, so it grows only while a place that may grow
//! has not been seen to, or a transition has not been seen to fire.

use joinwise_ladder::reach::{self, OMEGA};
use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::{COVERABILITY_STEPS, SAMPLE_STEPS};
use joinwise_net::{Budget, Limit, Marking, Net, PlaceId};

use crate::{Walk, structure};

pub(super) struct Coverability {
    /// Each is proved to grow, even if a limit was reached.
    pub unbounded: Vec<PlaceId>,
    /// Exact unless a limit was reached.
    pub fired: Vec<bool>,
    pub limit: Option<Limit>,
}

pub(super) fn of(net: &Net, starts: &[Marking], budget: &Budget) -> Coverability {
    let (mut fired, mut may_grow) = (sample(net, starts), structure::may_grow(net, budget));
    let (effort, mut seen) = (&mut Effort::new(COVERABILITY_STEPS as u64, budget), 0);
    let graph = reach::Coverability::of(net, starts, effort, |graph| {
        for &(_, step, node) in &graph.edges[std::mem::replace(&mut seen, graph.edges.len())..] {
            fired[step.index()] = true;
            may_grow.retain(|&place| graph.markings[node][place] != OMEGA);
        }
        !may_grow.is_empty() || fired.contains(&false)
    });
    let grows = |&place: &PlaceId| {
        graph
            .edges
            .iter()
            .any(|it| graph.markings[it.2][place] == OMEGA)
    };
    Coverability {
        unbounded: net.places().filter(grows).collect(),
        fired,
        limit: graph.limit,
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
