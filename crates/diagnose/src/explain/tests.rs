//! Scenarios and the coverability tree against a plain listing of markings, and what comes first.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use joinwise_formats::{ReadOptions, tpn};
use joinwise_model::{ElementId, Kind, Model, Report, Severity, Verdict};
use joinwise_net::{Budget, Goal, Marking, Net, PlaceId, replay};
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::charts::{self, Chart};
use joinwise_testkit::models::{model, net};
use joinwise_testkit::naive::{Graph, Truth};
use joinwise_testkit::{cases, edits};

use super::{coverability, explain, scenarios};
use crate::Strategy;

fn explained(model: &Arc<Model>) -> Report {
    explain(model, Strategy::Ladder, &ReadOptions::default())
}

fn ids(model: &Model, elements: impl IntoIterator<Item = ElementId>) -> Vec<&str> {
    let id = |element| model.elements[element].id.as_str();
    elements.into_iter().map(id).collect()
}

fn changed_net(seed: u64) -> Net {
    let mut rng = Rng::with_seed(seed);
    let kinds = [blocks::NESTED, blocks::FREE_CHOICE][rng.usize(..2)];
    let (net, _) = blocks::net(seed, rng.usize(3..12), kinds, Nesting::Bushy);
    [edits::change_output, edits::stray_input][rng.usize(..2)](&net, &mut rng)
}

#[test]
fn each_step_that_makes_completion_impossible_ends_one_scenario() {
    let mut with_several = 0;
    for seed in cases(300) {
        let (chart, mut rng) = (
            Chart::nested(seed, 14, charts::AND_XOR, Nesting::Bushy),
            Rng::with_seed(seed),
        );
        let graph = model(
            "graph.dot",
            &chart.edited(&mut rng).edited(&mut rng).to_graph(),
        );
        let model = model(
            "net.tpn",
            &tpn::write(&graph, &Default::default()).unwrap().text,
        );
        let (net, Ok(goal)) = (&model.net, &model.goal) else {
            continue;
        };
        let Some(truth) = Truth::of(net, goal, 300) else {
            continue;
        };
        let can_complete = &truth.can_complete;
        let states = truth.graph.edges.iter().zip(can_complete);
        let steps = states.filter(|state| *state.1).flat_map(|state| state.0);
        let fatal = steps.filter(|step| !can_complete[step.1]);
        let mut expected: BTreeSet<_> = fatal.map(|step| Some(step.0)).collect();
        expected.extend((!can_complete[0]).then_some(None));
        let budget = Budget::unlimited();
        let survey = joinwise_engine::survey(net, goal, &budget);
        let mut last_steps = Vec::new();
        for finding in &scenarios::findings(&model, goal, &survey, &budget) {
            let (Some(length), Some(witness)) = (finding.scenario_length, &finding.witness) else {
                continue;
            };
            let steps = &witness.run.steps;
            for taken in 0..=steps.len() {
                let marking = replay::steps(net, &goal.starts[0], &steps[..taken]).unwrap();
                let is_hopeful = can_complete[truth.graph.index[&marking]];
                assert_eq!(is_hopeful, taken < length, "seed {seed}");
            }
            last_steps.push(steps[..length].last().copied());
        }
        last_steps.sort_unstable();
        assert_eq!(last_steps, Vec::from_iter(expected), "seed {seed}");
        with_several += usize::from(last_steps.len() > 1);
    }
    assert!(with_several > 10, "{with_several}");
}

/// The markings in which no place holds more than `most`, as far as they lead to each other.
fn markings_up_to(net: &Net, goal: &Goal, most: u32) -> Option<Vec<Marking>> {
    let mut builder = net.to_builder();
    (net.places()).for_each(|place| builder.set_capacity(place, Some(most)));
    Some(Graph::of(&builder.build(), goal, 2_000)?.markings)
}

#[test]
fn the_tree_finds_the_places_that_grow_and_the_transitions_that_fire() {
    const MANY: u32 = 12;
    let (mut unbounded, mut with_dead) = (0, 0);
    for seed in cases(600) {
        let net = changed_net(seed);
        let goal = Goal::workflow(&net, PlaceId::new(0), PlaceId::new(1));
        let Some(markings) = markings_up_to(&net, &goal, MANY) else {
            continue;
        };
        let found = coverability::of(&net, &goal.starts, &Budget::unlimited());
        let grows = |&place: &PlaceId| markings.iter().any(|marking| marking[place] >= MANY - 2);
        let fires = |step| markings.iter().any(|marking| net.is_enabled(marking, step));
        assert_eq!(
            (&found.unbounded, &found.fired, found.limit),
            (
                &net.places().filter(grows).collect(),
                &net.transitions().map(fires).collect(),
                None
            ),
            "seed {seed}"
        );
        unbounded += usize::from(!found.unbounded.is_empty());
        with_dead += usize::from(found.fired.contains(&false));
    }
    assert!(unbounded > 10 && with_dead > 10, "{unbounded} {with_dead}");
}

#[test]
fn the_place_where_parallel_branches_merge_comes_before_what_they_leave_behind() {
    let model = net(&[
        "fork: i > a b",
        "left: a > merge",
        "right: b > merge",
        "next: merge > late",
        "finish: late > o",
    ]);
    let report = explained(&model);
    let first = &report.findings[0];
    assert_eq!(first.kind, Kind::ImproperCompletion);
    assert_eq!(ids(&model, first.elements())[..2], ["merge", "fork"]);
    let (goal, run) = (
        model.goal.as_ref().unwrap(),
        &first.witness.as_ref().unwrap().run,
    );
    assert!(goal.is_improper(&model.net, &replay::run(&model.net, goal, run).unwrap()));
}

#[test]
fn an_unbounded_net_has_its_growing_places_and_dead_transitions_listed() {
    let model = net(&[
        "begin: i > a",
        "again: a > a pile",
        "leave: a > b",
        "drain: b pile > b",
        "finish: b > o",
        "never: a b > o",
    ]);
    let report = explained(&model);
    let dead = (report.findings.iter()).find(|finding| finding.kind == Kind::DeadTransition);
    assert_eq!(ids(&model, dead.unwrap().elements()), ["never"]);
    let structure = report.explanation.unwrap().structure.unwrap();
    assert_eq!(ids(&model, structure.unbounded_places), ["pile"]);
    assert!(ids(&model, structure.places_outside_invariants).contains(&"pile"));
}

#[test]
fn the_structure_of_a_sound_net_is_only_a_note() {
    let model = net(&["fork: i > a a", "work: a > b", "join: b b > o"]);
    let report = explained(&model);
    assert_eq!(report.verdict, Verdict::Sound);
    let kinds = report.findings.iter().map(|it| (it.kind, it.severity));
    assert_eq!(Vec::from_iter(kinds), [(Kind::Structure, Severity::Note)]);
    let explanation = report.explanation.unwrap();
    let structure = explanation.structure.unwrap();
    assert_eq!(structure.is_s_coverable, Some(false));
    assert_eq!(structure.places_outside_invariants, []);
}
