use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use joinwise_net::{Answer, Budget, Limit, Marking, NetBuilder, Progress, Tokens, Transition};
use joinwise_testkit::families;

use crate::{Exploration, decide, explore};

#[test]
fn each_limit_ends_a_huge_search_and_is_named() {
    let (net, goal) = families::grid(30, false);
    let interrupted = Arc::new(Progress::default());
    interrupted.interrupted.store(true, Relaxed);
    let budget = Budget::unlimited;
    for (budget, limit) in [
        (budget().capped(1000), Limit::States),
        (
            budget().with_timeout(Duration::from_millis(20), joinwise_testkit::clock),
            Limit::Time,
        ),
        (
            budget().with_memory_ceiling(joinwise_net::Ceiling::at(1), || 2),
            Limit::Memory,
        ),
        (budget().with_progress(interrupted), Limit::Interrupted),
    ] {
        assert_eq!(decide(&net, &goal, &budget).answer, Answer::Unknown(limit));
    }
}

#[test]
fn a_count_fills_thirty_two_bits_and_never_wraps() {
    let with_rounds = |rounds| {
        let mut builder = NetBuilder::default();
        let (fuel, pile) = (builder.place(), builder.place());
        let mut arcs = Transition::between([fuel], []);
        arcs.outputs.push((pile, Tokens::MAX / 5));
        builder.transition(arcs);
        let start = Marking::with(2, [(fuel, rounds)]);
        match explore(&builder.build(), &[start], false, &Budget::unlimited()) {
            Exploration::Finite(census) => Ok(census.max_tokens_place),
            Exploration::Stopped { limit, .. } => Err(limit),
            unbounded => panic!("{unbounded:?}"),
        }
    };
    assert_eq!(with_rounds(5), Ok(Tokens::MAX));
    assert_eq!(with_rounds(6), Err(Limit::Tokens));
}
