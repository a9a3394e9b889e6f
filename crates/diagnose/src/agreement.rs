//! Holds the ladder against `--no-reduce` on generated files of every language.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use joinwise_formats::{ReadOptions, read};
use joinwise_model::{Report, Verdict};
use joinwise_net::{Budget, Method};
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::charts::{self, Chart, Pattern};
use joinwise_testkit::collaborations::Collaboration;
use joinwise_testkit::{cases, edits, families, giants, routes};

use crate::{Strategy, check};

fn checked(name: &str, text: &str, strategy: Strategy, states: u64) -> Option<Report> {
    let options = ReadOptions {
        budget: Budget::unlimited().capped(states),
        ..ReadOptions::default()
    };
    let model = read(name, text.as_bytes(), &options).remove(0).ok()?;
    Some(check(&Arc::new(model), strategy, &options))
}

fn assert_agreement(name: &str, generate: impl Fn(&mut Rng) -> String) {
    let mut seen = Vec::new();
    for seed in cases(300) {
        let text = generate(&mut Rng::with_seed(seed));
        let plain = checked(name, &text, Strategy::FullSearch, 5_000).map(|report| report.verdict);
        if let Some(verdict @ (Verdict::Sound | Verdict::Unsound)) = plain {
            let report = checked(name, &text, Strategy::Ladder, u64::MAX).unwrap();
            assert_eq!(
                report.verdict, verdict,
                "seed {seed}, by {:?}:\n{text}",
                report.method
            );
            seen.push((verdict.name(), report.method));
        }
    }
    let kinds: HashSet<_> = seen.iter().collect();
    println!("{name}: {} verdicts agree", seen.len());
    assert!(
        seen.len() >= 200 && kinds.len() >= 3,
        "{} cases: {kinds:?}",
        seen.len()
    );
}

fn chart(rng: &mut Rng, patterns: &[Pattern]) -> Chart {
    let chart = Chart::nested(rng.u64(..), rng.usize(4..24), patterns, Nesting::Bushy);
    (0..rng.u32(..3)).fold(chart, |chart, _| chart.edited(rng))
}

#[test]
fn on_nets() {
    assert_agreement("a.tpn", |rng| {
        let kinds = [blocks::NESTED, blocks::POOLED, blocks::FREE_CHOICE][rng.usize(..3)];
        let (net, _) = blocks::net(rng.u64(..), rng.usize(4..30), kinds, Nesting::Bushy);
        let edit = [edits::stray_input, edits::stray_output, edits::shuffled][rng.usize(..3)];
        families::to_tpn(&edit(&net, rng))
    });
}

#[test]
fn on_routes() {
    assert_agreement("a.xrl", |rng| {
        let size = rng.usize(3..12);
        routes::arbitrary(rng, size).to_route()
    });
}

#[test]
fn on_graphs() {
    assert_agreement("a.dot", |rng| chart(rng, charts::GRAPH).to_graph());
}

#[test]
fn on_processes() {
    assert_agreement("a.bpmn", |rng| chart(rng, charts::BPMN).to_bpmn());
}

#[test]
fn on_collaborations() {
    assert_agreement("a.bpmn", |rng| {
        Collaboration::arbitrary(rng.u64(..)).to_bpmn()
    });
}

#[test]
fn huge_state_spaces_are_decided_within_few_states() {
    let groups = [
        giants::nested_nets(0, 2_000),
        giants::unstructured_nets(0),
        giants::routes(),
        giants::boundary_fans(40),
        giants::nested_charts(0, 200),
    ];
    for giant in groups.into_iter().flatten() {
        let report = checked(giant.file, &giant.text, Strategy::Ladder, 50_000).unwrap();
        let is_right = match report.verdict {
            Verdict::Sound => giant.is_sound != Some(false),
            Verdict::Unsound => giant.is_sound != Some(true),
            _ => false,
        };
        assert!(is_right, "{}: {:?}", giant.name, report.findings);
    }
}

/// Their rules remove sequences, closed blocks and the overlap from loop-free graphs.
#[test]
fn the_reductions_subsume_those_of_sadiq_and_orlowska() {
    use Pattern::{Choice, Overlap, Parallel, Sequence};
    for seed in cases(30) {
        let chart = Chart::nested(
            seed,
            150,
            &[Sequence, Choice, Parallel, Overlap],
            Nesting::Bushy,
        );
        let report = checked("a.dot", &chart.to_graph(), Strategy::Ladder, 0).unwrap();
        assert_eq!(
            (report.verdict, report.method),
            (Verdict::Sound, Some(Method::Reduction)),
            "seed {seed}"
        );
    }
}

#[test]
fn instances_decide_a_large_graph_with_unstructured_inclusive_joins() {
    use Pattern::{Gather, Inclusive, Overlap, Parallel};
    let chart = Chart::nested(
        0,
        600,
        &[Gather, Inclusive, Overlap, Parallel],
        Nesting::Bushy,
    );
    let report = checked("a.dot", &chart.to_graph(), Strategy::Ladder, 50).unwrap();
    assert_eq!(
        (report.verdict, report.method),
        (Verdict::Sound, Some(Method::Instances))
    );
}
