use joinwise_net::effort::Effort;
use joinwise_net::{Answer, Budget, Fault, Goal, Limit, Method, Net};
use joinwise_testkit::naive::Truth;
use joinwise_testkit::{cases, edits, families, nets};

use super::problem::Problem;
use super::runs::Runs;
use super::stubborn::Stubborn;
use crate::witness;

const MAX_STATES: usize = 2_000;

/// Small nets of every kind, with the truth about each.
fn known_nets(count: u64) -> impl Iterator<Item = (String, Net, Goal, Truth)> {
    cases(count).filter_map(|seed| {
        let (net, goal) = match seed % 2 {
            0 => edits::near_sound(seed / 2),
            _ => nets::threads(seed / 2),
        };
        let truth = Truth::of(&net, &goal, MAX_STATES)?;
        Some((format!("seed {seed}"), net, goal, truth))
    })
}

#[track_caller]
fn assert_true_fault(net: &Net, goal: &Goal, truth: &Truth, fault: Fault, case: &str) {
    let confirmed = witness::confirm(net, goal, fault.clone(), &Budget::unlimited()).unwrap();
    let confirmed = confirmed.unwrap_or_else(|| panic!("{case}: {fault:?} does not replay"));
    truth.assert_agrees(net, goal, &Answer::Unsound(confirmed), case);
}

#[test]
fn stubborn_sets_agree_with_a_plain_search() {
    let budget = Budget::unlimited();
    let (mut smaller_and_sound, mut unsound, mut passed) = (0, 0, 0);
    for (case, net, goal, truth) in known_nets(12_000) {
        let problem = Problem::new(&net, &goal);
        let mut search = Stubborn::new(&problem);
        let outcome = loop {
            match search.resume(&mut Effort::new(500, &budget)) {
                Err(Limit::States) => {}
                outcome => break outcome.unwrap(),
            }
        };
        match outcome {
            Ok(Answer::Unsound(fault)) => {
                if let Fault::Dead(groups) = &fault {
                    assert!(
                        truth.is_safe && truth.option_to_complete && truth.proper_completion,
                        "{case}"
                    );
                    assert_eq!(*groups, truth.dead_groups, "{case}");
                }
                assert_true_fault(&net, &goal, &truth, fault, &case);
                unsound += 1;
            }
            Ok(answer) => {
                truth.assert_agrees(&net, &goal, &answer, &case);
                smaller_and_sound += u32::from(search.states() < truth.graph.markings.len() as u64);
            }
            Err(_) => passed += 1,
        }
    }
    let counts = [smaller_and_sound, unsound, passed];
    assert!(
        smaller_and_sound > 500 && unsound > 10 * passed,
        "{counts:?}"
    );
}

#[test]
fn runs_and_hints_find_only_true_faults() {
    let budget = Budget::unlimited();
    let mut found = [0, 0];
    for (case, net, goal, truth) in known_nets(1_500) {
        let problem = Problem::new(&net, &goal);
        let mut runs = Runs::new(&problem);
        let by_chance = runs.refute(&mut Effort::new(5_000, &budget)).ok();
        let by_hint = super::guided::refute(&problem, &mut runs, &mut Effort::new(50_000, &budget));
        for (count, fault) in found.iter_mut().zip([by_chance, by_hint.ok().flatten()]) {
            if let Some(fault) = fault {
                assert_true_fault(&net, &goal, &truth, fault, &case);
                *count += 1;
            }
        }
    }
    assert!(found.iter().all(|&count| count > 100), "{found:?}");
}

#[test]
fn the_whole_ladder_agrees_with_a_plain_search() {
    for (case, net, goal, truth) in known_nets(4_000) {
        let decision = crate::decide(&net, &goal, &Budget::unlimited());
        truth.assert_agrees(&net, &goal, &decision.answer, &case);
    }
}

#[test]
fn a_ring_of_locks_deadlocks_even_if_each_branch_may_stay_out_of_it() {
    let budget = Budget::unlimited().capped(50_000);
    let (net, goal) = families::ring_of_locks(100);
    let decision = crate::decide(&net, &goal, &budget);
    assert!(
        matches!(decision.answer, Answer::Unsound(Fault::Deadlock(_))),
        "{decision:?}"
    );

    let (net, goal) = families::ring_of_optional_locks(100);
    let problem = Problem::new(&net, &goal);
    let mut runs = Runs::new(&problem);
    assert_eq!(
        runs.refute(&mut Effort::new(1 << 20, &budget)),
        Err(Limit::States)
    );
    let hinted = super::guided::refute(&problem, &mut runs, &mut Effort::new(1 << 24, &budget));
    assert!(matches!(hinted, Ok(Some(Fault::Deadlock(_)))), "{hinted:?}");
}

#[test]
fn independent_loops_are_searched_one_after_the_other() {
    let (net, goal) = families::parallel_loops(60);
    let decision = super::decide(&net, &goal, &Budget::unlimited().capped(5_000));
    assert_eq!(
        (decision.answer, decision.method),
        (Answer::Sound, Method::StubbornSets)
    );
}
