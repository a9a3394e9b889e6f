//! The classical verdict against its textbook equivalent, and `explain` against plain searches.

use std::sync::Arc;

use joinwise_engine::Exploration;
use joinwise_formats::ReadOptions;
use joinwise_formats::export::short_circuited;
use joinwise_model::{Model, Notions, ShortCircuit, Verdict};
use joinwise_net::Budget;
use joinwise_testkit::models::model;
use joinwise_testkit::naive::Truth;
use joinwise_testkit::{cases, families, nets};

use crate::{Strategy, check, explain};

fn workflow_nets(count: u64) -> impl Iterator<Item = (u64, Arc<Model>)> {
    let read = |seed| model("net.tpn", &families::to_tpn(&nets::workflow(seed).0));
    cases(count).map(move |seed| (seed, read(seed)))
}

/// On the parallel engine, which shares nothing with the other rungs. `None` is undecided.
fn circuit_of(model: &Model) -> ShortCircuit {
    let (circuit, budget) = (
        short_circuited(model).unwrap(),
        Budget::unlimited().capped(50_000),
    );
    let (live, bounded) =
        match joinwise_engine::explore(&circuit.net, &circuit.starts(), true, &budget) {
            Exploration::Finite(census) => (census.liveness.map(|it| it.live), Some(true)),
            Exploration::Unbounded { .. } => (None, Some(false)),
            Exploration::Stopped { .. } => (None, None),
        };
    ShortCircuit { live, bounded }
}

#[test]
fn a_net_is_sound_exactly_if_its_short_circuit_is_live_and_bounded() {
    let mut seen = [0; 3];
    for (seed, model) in workflow_nets(800) {
        let verdict = check(&model, Strategy::Ladder, &ReadOptions::default()).verdict;
        let ShortCircuit { live, bounded } = circuit_of(&model);
        let is_sound = bounded.unwrap() && live.unwrap();
        assert_eq!(
            verdict,
            if is_sound {
                Verdict::Sound
            } else {
                Verdict::Unsound
            },
            "{seed}"
        );
        seen[usize::from(bounded.unwrap()) + usize::from(is_sound)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 40), "{seen:?}");
}

#[test]
fn explain_tells_the_notions_and_the_short_circuit_as_plain_searches_do() {
    let mut kinds = std::collections::BTreeSet::new();
    for (seed, model) in workflow_nets(400) {
        let report = explain(&model, Strategy::Ladder, &ReadOptions::default());
        let explanation = report.explanation.unwrap();
        let (told, expected) = (explanation.short_circuit.unwrap(), circuit_of(&model));
        assert_eq!(told.bounded, expected.bounded, "{seed}");
        assert!(
            expected.live.is_none() || told.live == expected.live,
            "{seed}"
        );
        let Some(truth) = Truth::of(&model.net, model.goal.as_ref().unwrap(), 500) else {
            continue;
        };
        let edges = || truth.graph.edges.iter().flatten();
        let is_useful = |step| edges().any(|edge| edge.0 == step && truth.can_complete[edge.1]);
        let weak = truth.option_to_complete && truth.proper_completion;
        let all = [
            truth.is_sound(),
            weak,
            model.net.transitions().all(is_useful),
            truth.can_complete[0],
        ];
        let [classical, weak, relaxed, easy] = all.map(Some);
        assert_eq!(
            explanation.notions,
            Some(Notions {
                classical,
                weak,
                relaxed,
                easy
            }),
            "{seed}"
        );
        kinds.insert(all);
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn an_accepted_useless_transition_hides_no_other() {
    let mut net = Model::clone(&joinwise_testkit::models::net(&[
        "begin: i > a",
        "finish: a > o",
        "divert: a > b",
        "join: a b > o",
    ]));
    net.notion = joinwise_model::Notion::Relaxed;
    let named = |model: &Model, finding: &joinwise_model::Finding| {
        finding.anchor().map(|it| model.elements[it].id.clone())
    };
    let (net, options) = (Arc::new(net), ReadOptions::default());
    let accepts = |model: &Model, it: &_| named(model, it).as_deref() == Some("divert");
    let (report, _) = crate::check_accepting(&net, Strategy::Ladder, &options, &accepts);
    let anchors: Vec<_> = report
        .findings
        .iter()
        .filter_map(|it| named(&net, it))
        .collect();
    assert_eq!(anchors, ["divert", "join"]);
}
