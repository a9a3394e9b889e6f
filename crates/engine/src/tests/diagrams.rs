use std::collections::HashSet;
use std::mem::discriminant;

use joinwise_net::effort::engine::DIAGRAM_PLACES;
use joinwise_net::{Answer, Budget, Fault, Goal, NetBuilder, Transition, replay};
use joinwise_testkit::naive::{Graph, Truth};
use joinwise_testkit::{cases, families};

use super::{NAIVE_STATES, explore::census, nets};
use crate::Diagrams;

#[test]
fn verdicts_and_witnesses_are_those_of_the_naive_search() {
    let (mut kinds, mut sound, budget) = (HashSet::new(), 0, Budget::unlimited());
    for seed in cases(4000) {
        let (net, goal) = match seed % 3 {
            0 => joinwise_testkit::nets::threads(seed),
            _ => nets::compact(seed),
        };
        let Some(truth) = Truth::of(&net, &goal, NAIVE_STATES) else {
            continue;
        };
        let answer = Diagrams::for_goal(&net, &goal, &budget).decide(&goal, u64::MAX);
        let answer = answer.unwrap().unwrap_or_else(|| panic!("seed {seed}"));
        truth.assert_agrees(&net, &goal, &answer, &format!("seed {seed}"));
        if let Answer::Unsound(Fault::Dead(groups)) = &answer {
            assert!(truth.is_safe && truth.option_to_complete && truth.proper_completion);
            assert_eq!(*groups, truth.dead_groups, "seed {seed}");
        }
        match answer {
            Answer::Unsound(fault) => _ = kinds.insert(discriminant(&fault)),
            _ => sound += 1,
        }
    }
    assert!(kinds.len() == 5 && sound > 100, "{kinds:?}, {sound}");
}

#[test]
fn the_figures_are_those_of_the_naive_search() {
    let budget = Budget::unlimited();
    for seed in cases(3000) {
        let (net, mut goal) = nets::compact(seed);
        goal.safe.clear();
        if let Some(graph) = Graph::of(&net, &goal, NAIVE_STATES) {
            let found = Diagrams::new(&net, &goal.starts, &budget).census(true, u64::MAX);
            assert_eq!(found, Ok(Some(census(&net, &goal, &graph))), "seed {seed}");
        }
    }
}

#[test]
fn work_that_is_resumed_finds_the_one_deadlock_of_a_huge_space() {
    let (net, goal) = families::ring_of_optional_locks(40);
    let budget = Budget::unlimited();
    let mut diagrams = Diagrams::for_goal(&net, &goal, &budget);
    let mut calls = (0..10_000).map(|call| (call, diagrams.decide(&goal, 1_000).unwrap()));
    let Some((2.., Some(Answer::Unsound(fault)))) = calls.find(|call| call.1.is_some()) else {
        panic!("no fault, or no need to resume");
    };
    assert!(matches!(fault, Fault::Deadlock(_)), "{fault:?}");
    assert_eq!(replay::fault(&net, &goal, &fault), Ok(()));
}

#[test]
fn an_infinite_space_is_given_up_at_the_cap_on_states() {
    let mut builder = NetBuilder::default();
    let [source, pile, heap, sink] = [(); 4].map(|()| builder.place());
    builder.transition(Transition::between([source], [source, pile, heap]));
    let net = builder.build();
    let (goal, budget) = (Goal::workflow(&net, source, sink), Budget::unlimited());
    let budget = budget.capped(1_000);
    let mut diagrams = Diagrams::for_goal(&net, &goal, &budget);
    assert_eq!(diagrams.decide(&goal, u64::MAX), Ok(None));
    assert!(diagrams.has_given_up());
}

/// A browser gives no more.
#[test]
fn the_deepest_diagram_fits_a_stack_of_one_mebibyte() {
    let mut builder = NetBuilder::default();
    let places: Vec<_> = (0..DIAGRAM_PLACES).map(|_| builder.place()).collect();
    for pair in places[1..].windows(2) {
        builder.transition(Transition::between([pair[0]], [pair[1]]));
    }
    let net = builder.build();
    let (goal, budget) = (
        Goal::workflow(&net, places[1], places[0]),
        Budget::unlimited(),
    );
    let work = move || {
        let answer = Diagrams::for_goal(&net, &goal, &budget).decide(&goal, u64::MAX);
        let census = Diagrams::new(&net, &goal.starts, &budget).census(true, u64::MAX);
        (answer.unwrap().unwrap(), census.unwrap().unwrap())
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    let (answer, census) = thread.spawn(work).unwrap().join().unwrap();
    assert!(matches!(answer, Answer::Unsound(Fault::Deadlock(_))));
    assert_eq!(census.states, (DIAGRAM_PLACES - 1).into());
}
