use fastrand::Rng;
use joinwise_net::{Answer, Budget, Goal, Net, NetBuilder, PlaceId, Transition, replay};
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::naive::Truth;
use joinwise_testkit::{cases, edits, families};

use crate::witness;

fn decide(net: &Net, goal: &Goal) -> Option<Answer> {
    let budget = Budget::unlimited();
    Some(match super::decide(net, goal, &budget).unwrap()? {
        Answer::Unsound(claim) => Answer::Unsound(
            witness::confirm(net, goal, claim, &budget)
                .unwrap()
                .unwrap(),
        ),
        other => other,
    })
}

/// Blocks with up to two changes, or clusters wired at random.
fn free_choice_net(seed: u64) -> (Net, Goal) {
    let mut rng = Rng::with_seed(seed);
    if rng.bool() {
        let (mut net, goal) =
            blocks::net(seed, rng.usize(2..24), blocks::FREE_CHOICE, Nesting::Bushy);
        for _ in 0..rng.u32(..3) {
            net = edits::change_output(&net, &mut rng);
        }
        return (net, goal);
    }
    let mut builder = NetBuilder::default();
    let places: Vec<PlaceId> = (0..rng.usize(3..9)).map(|_| builder.place()).collect();
    let (mut cluster, mut rest) = (&places[..1], &places[2..]);
    while !cluster.is_empty() {
        for _ in 0..rng.usize(1..3) {
            let outputs = (0..rng.usize(1..3)).map(|_| places[rng.usize(1..places.len())]);
            builder.transition(Transition::between(cluster.to_vec(), outputs));
        }
        (cluster, rest) = rest.split_at(rng.usize(1..3).min(rest.len()));
    }
    let net = builder.build();
    let goal = Goal::workflow(&net, places[0], places[1]);
    (net, goal)
}

/// Counts the unsound and the sound answers that were held against the truth.
fn check(net: &Net, goal: &Goal, answer: &Answer, seed: u64, tally: &mut [u64; 2]) {
    if let Some(truth) = Truth::of(net, goal, 500) {
        truth.assert_agrees(net, goal, answer, &format!("seed {seed}"));
        tally[usize::from(truth.is_sound())] += 1;
    }
}

#[test]
fn decides_every_free_choice_workflow_net() {
    let mut tally = [0; 2];
    for seed in cases(3_000) {
        let (net, goal) = free_choice_net(seed);
        let answer = decide(&net, &goal).unwrap_or_else(|| panic!("seed {seed} is passed on"));
        check(&net, &goal, &answer, seed, &mut tally);
    }
    assert!(tally.iter().all(|&count| count > 300), "{tally:?}");
}

#[test]
fn decides_every_graph_with_one_end() {
    let mut tally = [0; 2];
    for seed in cases(3_000) {
        let (net, goal) = edits::as_graph(&free_choice_net(seed).0, &mut Rng::with_seed(seed));
        let answer = decide(&net, &goal).unwrap_or_else(|| panic!("seed {seed} is passed on"));
        check(&net, &goal, &answer, seed, &mut tally);
    }
    assert!(tally.iter().all(|&count| count > 300), "{tally:?}");
}

#[test]
fn is_exact_or_passes_with_several_ends_and_any_goal() {
    let mut tally = [0; 2];
    for seed in cases(4_000) {
        let mut rng = Rng::with_seed(!seed);
        let (mut net, mut goal) = free_choice_net(seed);
        if rng.bool() {
            let mut builder = net.to_builder();
            for step in net.transitions().filter(|_| rng.u32(..5) == 0) {
                builder[step].outputs.pop();
            }
            (net, goal) = edits::as_graph(&builder.build(), &mut rng);
        }
        for _ in 0..rng.u32(..3) {
            edits::vary_goal(&net, &mut goal, &mut rng);
        }
        for (net, goal) in [(net, goal), edits::near_sound(seed)] {
            if let Some(answer) = decide(&net, &goal) {
                check(&net, &goal, &answer, seed, &mut tally);
            }
        }
    }
    assert!(tally.iter().all(|&count| count > 300), "{tally:?}");
}

#[test]
fn proves_threads_safe_that_end_apart() {
    let (net, _) = families::grid(6, false);
    let mut builder = net.to_builder();
    let side_track = builder.place();
    builder[net.consumers(PlaceId::new(0))[0]]
        .outputs
        .push((side_track, 1));
    builder.transition(Transition::between([side_track], []));
    let (net, goal) = edits::as_graph(&builder.build(), &mut Rng::with_seed(0));
    assert_eq!(decide(&net, &goal), Some(Answer::Sound));
}

#[test]
fn decides_a_large_grid_without_reductions() {
    let (net, goal) = families::grid(50, true);
    assert_eq!(decide(&net, &goal), Some(Answer::Sound));
    for seed in 0..5 {
        let net = edits::stray_output(&net, &mut Rng::with_seed(seed));
        let Some(Answer::Unsound(fault)) = decide(&net, &goal) else {
            panic!("seed {seed}: the extra token goes unnoticed");
        };
        assert_eq!(replay::fault(&net, &goal, &fault), Ok(()));
    }
}
