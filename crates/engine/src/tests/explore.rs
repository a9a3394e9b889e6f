use std::collections::HashSet;

use joinwise_net::{Budget, Census, Goal, Limit, Liveness, Net, replay};
use joinwise_testkit::{cases, naive::Graph};

use super::{NAIVE_STATES, nets, on_any_pool};
use crate::{Exploration, explore};

pub fn census(net: &Net, goal: &Goal, graph: &Graph) -> Census {
    let everywhere = |holds: Vec<bool>| holds.into_iter().all(|holds| holds);
    let fired: HashSet<_> = graph.edges.iter().flatten().map(|edge| edge.0).collect();
    let quasi_live = fired.len() == net.transition_count();
    let is_live = |step| everywhere(graph.can_reach(|marking| net.is_enabled(marking, step)));
    let counts = graph.markings.iter().flat_map(|marking| marking.counts());
    Census {
        states: graph.markings.len().into(),
        edges: graph.edges.iter().flatten().count().into(),
        max_tokens_place: counts.copied().max().unwrap_or(0),
        deadlock: graph.edges.iter().any(Vec::is_empty),
        liveness: Some(Liveness {
            live: quasi_live && net.transitions().all(is_live),
            quasi_live,
            reversible: everywhere(graph.can_reach(|marking| goal.starts.contains(marking))),
        }),
    }
}

#[test]
fn the_figures_are_those_of_the_naive_search() {
    let mut kinds = HashSet::new();
    for seed in cases(1500) {
        let (net, goal) = nets::unrestricted(seed);
        let Some(graph) = Graph::of(&net, &goal, NAIVE_STATES) else {
            continue;
        };
        let expected = census(&net, &goal, &graph);
        let found = on_any_pool(seed, || {
            explore(&net, &goal.starts, true, &Budget::unlimited())
        });
        assert_eq!(found, Exploration::Finite(expected.clone()), "seed {seed}");
        let liveness = expected.liveness.filter(|_| !expected.deadlock);
        kinds.extend(liveness.map(|it| (it.live, it.quasi_live, it.reversible)));
    }
    assert_eq!(kinds.len(), 5, "every possible mix occurs: {kinds:?}");
}

#[test]
fn a_cycle_that_gains_tokens_can_be_repeated_and_a_plain_net_always_ends() {
    let mut unbounded = 0;
    for seed in cases(1500) {
        let (net, goal) = nets::unrestricted(seed);
        let is_small = net.transition_count() < 10 && goal.starts[0].marked().all(|it| it.1 < 9);
        let must_end = is_small && net.is_plain();
        let budget = Budget::unlimited().capped(if must_end { 1_000_000 } else { 500 });
        match on_any_pool(seed, || explore(&net, &goal.starts, false, &budget)) {
            Exploration::Finite(_) => {}
            Exploration::Stopped { limit, .. } => {
                assert!(limit == Limit::States && !must_end, "seed {seed}: {limit}");
            }
            Exploration::Unbounded { run, cycle } => {
                let mut before = replay::run(&net, &goal, &run).unwrap();
                for _ in 0..20 {
                    let after = replay::steps(&net, &before, &cycle).unwrap();
                    assert!(after.strictly_covers(&before), "seed {seed}");
                    before = after;
                }
                unbounded += 1;
            }
        }
    }
    assert!(unbounded > 100, "{unbounded}");
}

#[test]
fn a_folded_net_has_the_same_graph() {
    let (mut shorter, budget) = (0, Budget::unlimited());
    for seed in cases(1500) {
        let (net, mut goal) = match seed % 2 {
            0 => joinwise_testkit::nets::threads(seed),
            _ => nets::compact(seed),
        };
        goal.safe.clear();
        let Some(graph) = Graph::of(&net, &goal, NAIVE_STATES) else {
            continue;
        };
        let folded = crate::fold::fold(&net, &goal.starts, &budget).unwrap();
        goal.starts = folded.starts;
        let twin = Graph::of(&folded.net, &goal, NAIVE_STATES).unwrap();
        assert_eq!(twin.edges, graph.edges, "seed {seed}");
        shorter += usize::from(folded.counters > 0);
    }
    assert!(shorter > 100, "{shorter}");
}
