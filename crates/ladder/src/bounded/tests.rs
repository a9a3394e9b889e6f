use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;
use joinwise_net::{Marking, NetBuilder, PlaceId, Transition, replay};
use joinwise_testkit::naive::Truth;
use joinwise_testkit::{cases, edits, families, nets};

use super::*;

fn answer(net: &Net, goal: &Goal, steps: u32) -> Answer {
    let answer = decide(net, goal, steps, &Budget::unlimited()).answer;
    if let Answer::Unsound(fault) = &answer {
        assert_eq!(replay::fault(net, goal, fault), Ok(()), "{fault:?}");
    }
    answer
}

/// The markings that exactly 0, 1, 2, ... firings lead to.
fn levels<'a>(net: &'a Net, goal: &Goal) -> impl Iterator<Item = HashSet<Marking>> + 'a {
    let starts = goal.starts.iter().cloned().collect();
    std::iter::successors(Some(starts), |level: &HashSet<Marking>| {
        let successors = level.iter().flat_map(|marking| {
            net.enabled(marking).map(|transition| {
                let mut next = marking.clone();
                net.fire(&mut next, transition).unwrap();
                next
            })
        });
        Some(successors.collect())
    })
}

/// Returns whether the search was decisive.
fn assert_agrees_with_the_full_search(net: &Net, goal: &Goal, steps: u32, case: &str) -> bool {
    let is_faulty = |marking: &Marking| {
        goal.overfull_place(marking).is_some()
            || goal.is_improper(net, marking)
            || net.enabled(marking).next().is_none() && !goal.is_final(marking)
    };
    let levels: Vec<_> = levels(net, goal).take(steps as usize + 2).collect();
    let (beyond, within) = levels.split_last().unwrap();
    let has_fault = within.iter().flatten().any(is_faulty);
    match answer(net, goal, steps) {
        Answer::Unknown(limit) => {
            assert_eq!(limit, Limit::Steps(steps), "{case}");
            assert!(!has_fault, "{case}: a fault is missed");
            assert!(!beyond.is_empty(), "{case}: the bound covers every run");
            return false;
        }
        Answer::Unsound(fault) if fault.run().is_some() => {}
        conclusive => {
            let truth = Truth::of(net, goal, 100_000).expect("every run is finite");
            truth.assert_agrees(net, goal, &conclusive, case);
            assert!(truth.is_safe && truth.option_to_complete, "{case}");
            assert!(truth.proper_completion, "{case}");
            if let Answer::Unsound(fault) = conclusive {
                assert_eq!(fault, Fault::Dead(truth.dead_groups), "{case}");
            }
        }
    }
    true
}

fn assert_agrees_on(count: u64, most_steps: u64, generate: impl Fn(u64) -> (Net, Goal)) {
    let is_decided = |&seed: &u64| {
        let (net, goal) = generate(seed);
        let steps = (seed % (most_steps + 1)) as u32;
        assert_agrees_with_the_full_search(&net, &goal, steps, &format!("seed {seed}"))
    };
    let (decided, open): (Vec<u64>, Vec<u64>) = cases(count).partition(is_decided);
    assert!(decided.len().min(open.len()) as u64 > count / 20);
}

#[test]
fn agrees_with_the_full_search_on_arbitrary_nets() {
    assert_agrees_on(1_500, 8, nets::arbitrary);
}

#[test]
fn agrees_with_the_full_search_on_nearly_sound_nets() {
    assert_agrees_on(300, 14, edits::near_sound);
}

#[test]
fn agrees_with_the_full_search_on_weights_and_capacities() {
    assert_agrees_on(1_000, 6, |seed| {
        let (net, mut goal) = nets::arbitrary(seed);
        let mut rng = Rng::with_seed(!seed);
        let mut builder = net.to_builder();
        for transition in net.transitions() {
            let arcs = &mut builder[transition];
            let weighted = [
                &mut arcs.inputs,
                &mut arcs.outputs,
                &mut arcs.reads,
                &mut arcs.inhibitors,
            ];
            for (_, weight) in weighted.into_iter().flatten() {
                *weight = rng.u32(1..6);
            }
        }
        for place in net.places() {
            builder.set_capacity(place, (rng.u32(..4) == 0).then(|| rng.u32(1..12)));
            goal.starts[0][place] = rng.u32(..10);
        }
        goal.safe.clear();
        goal.completion =
            joinwise_net::Completion::Exactly(vec![Marking::from(vec![6; net.place_count()])]);
        (builder.build(), goal)
    });
}

/// A fork into `width` tasks and a join. Past the join, `ending` leads to the last place.
fn fork_and_join(width: usize, ending: impl Fn(PlaceId, PlaceId) -> Transition) -> (Net, Goal) {
    let mut builder = NetBuilder::default();
    let [source, joined, sink] = [(); 3].map(|()| builder.place());
    let branches: Vec<_> = (0..width)
        .map(|_| [builder.place(), builder.place()])
        .collect();
    builder.transition(Transition::between(
        [source],
        branches.iter().map(|ends| ends[0]),
    ));
    for &[before, after] in &branches {
        builder.transition(Transition::between([before], [after]));
    }
    builder.transition(Transition::between(
        branches.iter().map(|ends| ends[1]),
        [joined],
    ));
    builder.transition(ending(joined, sink));
    let net = builder.build();
    let goal = Goal::workflow(&net, source, sink);
    (net, goal)
}

#[test]
fn independent_transitions_share_a_step() {
    let (net, goal) = fork_and_join(200, |joined, sink| Transition::between([joined], [sink]));
    assert_eq!(answer(&net, &goal, 3), Answer::Unknown(Limit::Steps(3)));
    assert_eq!(answer(&net, &goal, 4), Answer::Sound);

    let (net, goal) = fork_and_join(200, |joined, sink| Transition::between([joined], [sink; 2]));
    assert_eq!(answer(&net, &goal, 3), Answer::Unknown(Limit::Steps(3)));
    assert!(matches!(
        answer(&net, &goal, 4),
        Answer::Unsound(Fault::Improper(_))
    ));
}

#[test]
fn a_livelock_is_never_called_sound() {
    let (net, goal) = fork_and_join(2, |joined, _| Transition::between([joined], [joined]));
    assert_eq!(answer(&net, &goal, 20), Answer::Unknown(Limit::Steps(20)));
}

#[test]
fn finds_the_deadlock_in_a_ring_of_a_hundred_locks() {
    let (net, goal) = families::ring_of_locks(100);
    assert!(matches!(
        answer(&net, &goal, 5),
        Answer::Unsound(Fault::Deadlock(_))
    ));
}

/// A pump that adds `gain` tokens to a pile until the pile has `limit`, and can do nothing else.
fn pump(gain: u32, limit: Option<u32>) -> (Net, Goal) {
    let mut builder = NetBuilder::default();
    let [source, pile, sink] = [(); 3].map(|()| builder.place());
    let mut arcs = Transition::between([source], [source]);
    arcs.outputs.push((pile, gain));
    arcs.inhibitors.extend(limit.map(|limit| (pile, limit)));
    builder.transition(arcs);
    let net = builder.build();
    let goal = Goal::workflow(&net, source, sink);
    (net, goal)
}

#[test]
fn counts_tokens_exactly() {
    let (net, goal) = pump(33_333_333, Some(999_999_991));
    assert_eq!(answer(&net, &goal, 30), Answer::Unknown(Limit::Steps(30)));
    let Answer::Unsound(Fault::Deadlock(run)) = answer(&net, &goal, 31) else {
        panic!("the pump stops");
    };
    assert_eq!(run.steps.len(), 31);
}

#[test]
fn counts_never_wrap() {
    let (net, goal) = pump(1_000_000_000, None);
    assert_eq!(answer(&net, &goal, 4), Answer::Unknown(Limit::Steps(4)));
    assert_eq!(answer(&net, &goal, 5), Answer::Unknown(Limit::Tokens));
}

#[test]
fn an_endless_search_meets_the_timeout() {
    let (net, goal) = pump(1, None);
    let budget =
        Budget::unlimited().with_timeout(Duration::from_millis(50), joinwise_testkit::clock);
    let decision = decide(&net, &goal, u32::MAX, &budget);
    assert_eq!(decision.answer, Answer::Unknown(Limit::Time));
}
