//! Holds the verdict against the interpreter, which keeps each round's paths apart by itself.

use fastrand::Rng;
use joinwise_formats::ReadOptions;
use joinwise_model::{Kind, Report, Verdict};
use joinwise_net::TransitionId;
use joinwise_testkit::models::model;
use joinwise_testkit::route_interpreter::Behaviour;
use joinwise_testkit::routes::{self, Step};

use crate::{Strategy, check};

fn checked(route: &Step, strategy: Strategy) -> Report {
    check(
        &model("a.xrl", &route.to_route()),
        strategy,
        &ReadOptions::default(),
    )
}

#[test]
fn every_route_with_detached_work_in_a_loop_gets_the_interpreters_verdict() {
    let mut seen = [0; 3];
    for seed in joinwise_testkit::cases(300) {
        let route = routes::piling(&mut Rng::with_seed(seed));
        let (report, text) = (checked(&route, Strategy::Ladder), route.to_route());
        let model = report.model.as_ref().unwrap();
        assert_ne!(report.verdict, Verdict::Unknown, "seed {seed}\n{text}");
        let within =
            |rounds| Behaviour::of(&route, Some(rounds), 400).filter(|_| model.settled.is_none());
        let first = report
            .findings
            .first()
            .filter(|_| report.verdict == Verdict::Unsound);
        let (case, agrees) = match first.map(|first| (first, &first.witness)) {
            // The last task may need more rounds than the interpreter can hold.
            None => {
                let mut direct = (2..8).map(within);
                let settles =
                    |it: &Option<Behaviour>| it.as_ref().is_none_or(|it| it.dead_tasks.is_empty());
                let last = direct.find(settles).expect(&text);
                (0, last.map(|it| it.can_always_complete))
            }
            Some((dead, None)) => {
                let task = model.elements[dead.elements().next().unwrap()].name();
                (
                    1,
                    within(2).map(|it| it.dead_tasks.contains(&task[1..].parse().unwrap())),
                )
            }
            Some((_, Some(witness))) => {
                let is_round = |step: &&TransitionId| model.origins[**step].id.contains("repeat");
                let rounds = witness.run.steps.iter().filter(is_round).count();
                (2, within(rounds as u32).map(|it| !it.can_always_complete))
            }
        };
        assert_ne!(agrees, Some(false), "seed {seed}\n{text}");
        seen[case] += usize::from(agrees.is_some());
    }
    assert!(seen.iter().all(|&count| count > 2), "{seen:?}");
}

fn wait(events: impl IntoIterator<Item = usize>, timeout: Option<Step>) -> Step {
    Step::Wait {
        needs_all: true,
        events: events.into_iter().collect(),
        timeouts: timeout.into_iter().map(Some).collect(),
    }
}

fn task(events: impl IntoIterator<Item = usize>) -> Step {
    Step::Task(events.into_iter().collect())
}

fn detaching(work: Step) -> Step {
    Step::WhileDo(Box::new(Step::ParallelNoSync(vec![work])))
}

/// `route` is unsound with `rounds` rounds, and not with fewer.
#[track_caller]
fn assert_deadlock_needs(rounds: u32, route: &Step) {
    let completes = |rounds| {
        Behaviour::of(route, Some(rounds), 100_000)
            .unwrap()
            .can_always_complete
    };
    assert!(completes(rounds - 1) && !completes(rounds));
    for strategy in [Strategy::Ladder, Strategy::FullSearch] {
        assert_eq!(checked(route, strategy).findings[0].kind, Kind::Deadlock);
    }
}

#[test]
fn a_task_or_a_deadlock_may_need_a_round_for_each_event() {
    for count in [3, 4] {
        let answers = detaching(Step::Choice(
            (0..count).map(|event| task([event])).collect(),
        ));
        let decides = Step::Sequence(vec![answers.clone(), wait(0..count, None), task([])]);
        let ended = Step::ParallelSync(vec![decides, Step::Terminate]);
        assert_eq!(checked(&ended, Strategy::Ladder).verdict, Verdict::Sound);
        let last = [
            wait(0..count, Some(Step::Terminate)),
            wait([count], None),
            task([count]),
        ];
        let hangs = Step::Sequence([answers].into_iter().chain(last).collect());
        assert_deadlock_needs(count as u32, &hangs);
    }
}

#[test]
fn a_deadlock_may_need_one_round_to_wait_and_another_to_stop() {
    let body = Step::Choice(vec![
        Step::ParallelNoSync(vec![wait([0], None)]),
        Step::Stop,
    ]);
    assert_deadlock_needs(
        2,
        &Step::Sequence(vec![Step::WhileDo(Box::new(body)), task([0])]),
    );
}

/// A late branch of one round must not count at the join of the next.
#[test]
fn the_branches_of_different_rounds_do_not_meet() {
    let late = Step::Sequence(vec![wait([0], None), task([])]);
    let first_of_two = Step::ParallelPartSync(1, vec![task([]), late]);
    let route = Step::Sequence(vec![Step::WhileDo(Box::new(first_of_two)), task([0])]);
    for strategy in [Strategy::Ladder, Strategy::FullSearch] {
        assert_eq!(checked(&route, strategy).verdict, Verdict::Sound);
    }
}
