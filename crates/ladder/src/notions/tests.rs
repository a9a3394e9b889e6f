//! Each notion against its definition, on a plain search.

use joinwise_net::effort::structure::MOST_CASES;
use joinwise_net::{Answer, Budget, Goal, Marking, Net, NetBuilder, Transition, replay};
use joinwise_testkit::naive::{Graph, Truth};
use joinwise_testkit::{cases, edits, nets};

use super::*;

const SHORTCUTS: Shortcuts = Shortcuts::Within(1 << 21);

fn classical_nets(count: u64) -> impl Iterator<Item = (u64, Net, Goal)> {
    cases(count).filter_map(|seed| {
        let (net, goal) = match seed % 3 {
            0 => nets::arbitrary(seed),
            1 => nets::workflow(seed),
            _ => edits::near_sound(seed),
        };
        (!goal.finals().is_empty() && goal.safe.is_clear()).then_some((seed, net, goal))
    })
}

#[test]
fn easy_and_relaxed_soundness_agree_with_their_definitions() {
    // With no room for states, the other methods must answer on finite nets too.
    let budgets = [
        Budget::unlimited().capped(0),
        Budget::unlimited().capped(5_000),
    ];
    let (mut infinite, mut decided, mut relaxed_only) = (0, 0, 0);
    for (seed, net, goal) in classical_nets(1_000) {
        let graph = Graph::prefix(&net, &goal, 300);
        let hopeful = graph.can_reach(|marking| goal.is_final(marking));
        let edges = graph.edges.iter().flatten().filter(|edge| hopeful[edge.1]);
        let useful: Vec<_> = edges.map(|edge| edge.0).collect();
        let completes = |run| goal.is_final(&replay::run(&net, &goal, run).unwrap());
        let budget = &budgets[seed as usize % 2];
        let easy = completion(&net, &goal, SHORTCUTS, budget);
        let relaxed = usefulness(&net, &goal, SHORTCUTS, budget);
        infinite += usize::from(!graph.is_whole());
        let (Ok(easy), Ok(relaxed)) = (&easy, &relaxed) else {
            assert!(!graph.is_whole(), "{seed}");
            continue;
        };
        decided += usize::from(!graph.is_whole());
        assert!(
            easy.run.iter().chain(&relaxed.runs).all(completes),
            "{seed}"
        );
        assert_eq!(easy.is_possible, easy.run.is_some(), "{seed}");
        assert!(easy.is_possible || !hopeful.contains(&true), "{seed}");
        for step in net.transitions() {
            let is_shown = relaxed.runs.iter().any(|run| run.steps.contains(&step));
            match relaxed.useless.contains(&step) {
                true => assert!(!useful.contains(&step) && !is_shown, "{seed}"),
                false if relaxed.undecided.contains(&step) => assert!(!graph.is_whole(), "{seed}"),
                false => assert!(
                    is_shown
                        || useful.contains(&step)
                        || relaxed.runs.is_empty() && !graph.is_whole(),
                    "{seed}"
                ),
            }
        }
        relaxed_only += usize::from(relaxed.useless.is_empty() && hopeful.contains(&false));
    }
    assert!(
        infinite > 100 && 100 * decided >= 85 * infinite,
        "{decided} of {infinite}"
    );
    assert!(relaxed_only > 20, "{relaxed_only}");
}

#[test]
fn generalised_soundness_agrees_with_each_small_number_of_cases() {
    let budget = Budget::unlimited().capped(2_000);
    let (mut sound_once, mut proved, mut refuted, mut by_shares) = (0, 0, 0, 0);
    let workflows = cases(1_200).map(|seed| (seed, nets::workflow(seed)));
    let workflows = workflows.map(|(seed, (net, goal))| (seed, net, goal));
    for (seed, net, goal) in classical_nets(600).chain(workflows) {
        let goal = goal.weakened();
        let truth = |cases| Truth::of(&net, &goal.for_cases(cases)?, 400);
        if !truth(1).is_some_and(|truth| truth.is_sound()) {
            continue;
        }
        sound_once += 1;
        let (decision, cases) = generalised(&net, &goal, SHORTCUTS, &budget);
        match &decision.answer {
            Answer::Sound => {
                assert!((2..6).map_while(truth).all(|it| it.is_sound()), "{seed}");
                proved += 1;
                by_shares += usize::from(decision.method == Method::Shares);
            }
            Answer::Unsound(fault) => {
                let crowd = goal.for_cases(cases).unwrap();
                assert_eq!(replay::fault(&net, &crowd, fault), Ok(()), "{seed}");
                assert!(
                    (2..cases).map_while(truth).all(|it| it.is_sound()),
                    "{seed}"
                );
                truth(cases)
                    .inspect(|it| it.assert_agrees(&net, &crowd, &decision.answer, "crowd"));
                refuted += 1;
            }
            Answer::Unknown(_) => {}
        }
    }
    let counts = format!("{proved} + {refuted} of {sound_once}, {by_shares} proved by shares");
    println!("{counts}");
    assert!(100 * (proved + refuted) >= 90 * sound_once, "{counts}");
    assert!(refuted > 10 && by_shares > 10, "{counts}");
}

#[test]
fn shares_find_a_fault_that_needs_more_cases_than_are_tried() {
    let cases = MOST_CASES + 9;
    let mut builder = NetBuilder::default();
    let [source, waiting, sink] = [(); 3].map(|()| builder.place());
    builder.transition(Transition::between([source], [waiting]));
    builder.transition(Transition::between([waiting], [sink]));
    builder.transition(Transition::between(vec![waiting; cases as usize], [sink]));
    let net = builder.build();
    let goal = Goal::workflow(&net, source, sink).weakened();
    let (decision, needed) = generalised(&net, &goal, SHORTCUTS, &Budget::unlimited());
    let Answer::Unsound(fault) = decision.answer else {
        panic!("{decision:?}");
    };
    let end = replay::run(&net, &goal.for_cases(needed).unwrap(), fault.run().unwrap());
    assert_eq!((needed, end), (cases, Ok(Marking::with(3, [(sink, 1)]))));
}
