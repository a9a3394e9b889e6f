use std::collections::BTreeMap;

use joinwise_net::{Answer, Budget, Fault, Goal, Net, Run, TransitionId};
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::naive::Truth;
use joinwise_testkit::{cases, edits, families, nets};

use super::{Reduced, Rule, reduce, reduce_with};
use crate::witness;

const MAX_STATES: usize = 600;

const RULES: [Rule; 12] = [
    Rule::ConstantPlace,
    Rule::DeferredChoice,
    Rule::ImplicitPlace,
    Rule::ImplicitRead,
    Rule::NeverEnabled,
    Rule::ParallelPlaces,
    Rule::ParallelTransitions,
    Rule::PostAgglomeration,
    Rule::PreAgglomeration,
    Rule::ReversiblePlace,
    Rule::SelfLoop,
    Rule::UnobservedPlace,
];

/// The net after at most `most` changes by the `allowed` rules, and the rules that made them.
fn partly_reduced(net: &Net, goal: &Goal, allowed: &[Rule], most: usize) -> (Reduced, Vec<Rule>) {
    let mut applied = Vec::new();
    let reduced = reduce_with(net, goal, &Budget::unlimited(), &mut |rule, apply| {
        let has_changed = applied.len() < most && allowed.contains(&rule) && apply();
        applied.extend(has_changed.then_some(rule));
        has_changed
    });
    (reduced.unwrap(), applied)
}

/// A run to each marking of the graph.
fn runs(truth: &Truth, goal: &Goal) -> Vec<Run> {
    let mut runs = vec![None; truth.graph.markings.len()];
    for (start, marking) in goal.starts.iter().enumerate() {
        runs[truth.graph.index[marking]] = Some(Run {
            start,
            steps: Vec::new(),
        });
    }
    for (state, edges) in truth.graph.edges.iter().enumerate() {
        for &(step, next) in edges {
            let mut run = runs[state].clone().unwrap();
            run.steps.push(step);
            runs[next].get_or_insert(run);
        }
    }
    runs.into_iter().flatten().collect()
}

/// The first and the last few faulty markings of the graph.
fn faults(truth: &Truth, net: &Net, goal: &Goal) -> Vec<Fault> {
    let fault = |(state, run): (usize, Run)| {
        let marking = &truth.graph.markings[state];
        match goal.overfull_place(marking) {
            Some(place) => Some(Fault::Unsafe { run, place }),
            None if goal.is_improper(net, marking) => Some(Fault::Improper(run)),
            None => (!truth.can_complete[state]).then_some(Fault::Livelock(run)),
        }
    };
    let mut faults: Vec<Fault> = runs(truth, goal)
        .into_iter()
        .enumerate()
        .filter_map(fault)
        .collect();
    faults.drain(faults.len().min(2)..faults.len().saturating_sub(2).max(faults.len().min(2)));
    faults
}

/// Holds the reduced net to the three promises of the rules.
fn assert_exact(net: &Net, goal: &Goal, truth: &Truth, reduced: &Reduced, case: &str) {
    // Past an overfull marking the two graphs are cut off in different places.
    let Some(small) = Truth::of(&reduced.net, &reduced.goal, 4 * MAX_STATES) else {
        return assert!(!truth.is_safe, "{case}: the state space has grown");
    };
    let faults = faults(&small, &reduced.net, &reduced.goal);
    let is_faultless = truth.is_safe && truth.option_to_complete && truth.proper_completion;
    assert_eq!(faults.is_empty(), is_faultless, "{case}: {faults:?}");
    if is_faultless {
        assert_eq!(
            reduced.dead_groups(&small.dead_groups),
            truth.dead_groups,
            "{case}"
        );
    }
    assert!(
        reduced
            .starved
            .iter()
            .all(|group| truth.dead_groups.contains(group)),
        "{case}"
    );
    for fault in faults {
        let claim = reduced.lift(&fault).unwrap();
        let lifted = witness::confirm(net, goal, claim, &Budget::unlimited()).unwrap();
        let lifted = lifted.unwrap_or_else(|| panic!("{case}: {fault:?} does not lift"));
        truth.assert_agrees(net, goal, &Answer::Unsound(lifted), case);
    }
}

/// Some transitions get a twin that undoes them.
fn with_ways_back(net: &Net, rng: &mut fastrand::Rng) -> Net {
    let mut builder = net.to_builder();
    for step in net.transitions().filter(|_| rng.u32(..3) == 0) {
        builder.transition(joinwise_net::Transition {
            inputs: net[step].outputs.clone(),
            outputs: net[step].inputs.clone(),
            ..Default::default()
        });
    }
    builder.build()
}

/// Stopping early, and leaving rules out, puts each rule last on nets that the others would have
/// changed first.
#[test]
fn every_rule_keeps_the_verdict_and_lifts_every_fault() {
    let mut changed_last: BTreeMap<(Rule, bool), u64> = BTreeMap::new();
    for seed in cases(5_000) {
        let (net, goal) = match seed % 4 {
            0 => nets::threads(seed),
            _ => edits::near_sound(seed),
        };
        let mut rng = fastrand::Rng::with_seed(!seed);
        let net = match seed % 5 {
            0 => with_ways_back(&net, &mut rng),
            _ => net,
        };
        let Some(truth) = Truth::of(&net, &goal, MAX_STATES) else {
            continue;
        };
        let some: Vec<Rule> = RULES.into_iter().filter(|_| rng.u32(..3) > 0).collect();
        let one = [RULES[rng.usize(..RULES.len())]];
        let trials = [
            (&RULES[..], usize::MAX),
            (&some, rng.usize(1..30)),
            (&one, usize::MAX),
        ];
        for (allowed, most) in trials {
            let (reduced, applied) = partly_reduced(&net, &goal, allowed, most);
            if let Some(&last) = applied.last() {
                assert_exact(
                    &net,
                    &goal,
                    &truth,
                    &reduced,
                    &format!("seed {seed}, {applied:?}"),
                );
                *changed_last.entry((last, truth.is_sound())).or_default() += 1;
            }
        }
    }
    for key in RULES
        .into_iter()
        .flat_map(|rule| [(rule, true), (rule, false)])
    {
        assert!(
            changed_last.get(&key) >= Some(&3),
            "{key:?} is hardly tested: {changed_last:?}"
        );
    }
}

#[track_caller]
fn assert_vanishes((net, goal): (Net, Goal), case: &str) {
    let reduced = reduce(&net, &goal, &Budget::unlimited()).unwrap();
    let left: Vec<_> = reduced
        .net
        .transitions()
        .take(30)
        .map(|step| &reduced.net[step])
        .collect();
    assert!(left.len() <= 1, "{case}: {left:#?}");
}

#[test]
fn nested_blocks_vanish() {
    for seed in cases(40) {
        let nesting = [Nesting::Bushy, Nesting::Deep][seed as usize % 2];
        assert_vanishes(
            blocks::net(seed, 500, blocks::NESTED, nesting),
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn nested_blocks_with_safe_places_and_scopes_vanish() {
    use blocks::Block::{Choice, Link, Loop, Mutex, Overlap, Parallel, Scope, Sequence};
    let kinds = [
        Sequence, Choice, Parallel, Loop, Mutex, Link, Overlap, Scope,
    ];
    for seed in cases(40) {
        let (net, _) = blocks::net(seed, 300, &kinds, Nesting::Bushy);
        let as_graph = edits::as_graph(&net, &mut fastrand::Rng::with_seed(seed));
        assert_vanishes(as_graph, &format!("seed {seed}"));
    }
}

#[test]
fn a_grid_vanishes() {
    assert_vanishes(families::grid(20, false), "once");
    assert_vanishes(families::grid(20, true), "in a loop");
}

#[test]
fn locks_in_one_order_vanish() {
    for seed in cases(12) {
        let each = 2 + seed as usize % 3;
        assert_vanishes(
            families::ordered_locks(seed, 100, each),
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn a_ring_of_locks_vanishes_if_each_branch_may_give_its_first_lock_back() {
    let mut builder = joinwise_net::NetBuilder::default();
    let [source, sink] = [(); 2].map(|()| builder.place());
    let branches: Vec<_> = (0..100)
        .map(|_| [(); 5].map(|()| builder.place()))
        .collect();
    let mut step = |inputs: Vec<_>, outputs: Vec<_>| {
        builder.transition(joinwise_net::Transition::between(inputs, outputs));
    };
    for (&[own, ready, half, busy, done], &[next, ..]) in
        branches.iter().zip(branches.iter().cycle().skip(1))
    {
        step(vec![ready, own], vec![half]);
        step(vec![half], vec![ready, own]);
        step(vec![half, next], vec![busy]);
        step(vec![busy], vec![done, own, next]);
    }
    let locks_and = |at: usize| branches.iter().flat_map(|it| [it[0], it[at]]).collect();
    step(vec![source], locks_and(1));
    step(locks_and(4), vec![sink]);
    let net = builder.build();
    let goal = Goal::workflow(&net, source, sink);
    assert_vanishes((net, goal), "a polite ring");
}

#[test]
fn a_run_too_long_to_store_is_not_lifted() {
    let mut builder = joinwise_net::NetBuilder::default();
    let places: Vec<_> = (0..3).map(|_| builder.place()).collect();
    for (index, weight) in [(0, 1 << 30), (1, 1)] {
        builder.transition(joinwise_net::Transition {
            inputs: vec![(places[index], 1)],
            outputs: vec![(places[index + 1], weight)],
            ..Default::default()
        });
    }
    let net = builder.build();
    let goal = Goal::workflow(&net, places[0], places[2]);
    let reduced = reduce(&net, &goal, &Budget::unlimited()).unwrap();
    let steps = vec![TransitionId::new(0)];
    assert_eq!(reduced.net.transition_count(), 1);
    assert_eq!(
        reduced.lift(&Fault::Improper(Run { start: 0, steps })),
        None
    );
}
