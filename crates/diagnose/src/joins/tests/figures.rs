//! The papers' own examples, and the wording of findings.

use std::sync::Arc;
use std::time::Duration;

use joinwise_model::{Kind, Model, Nesting, Severity};
use joinwise_net::{Budget, Limit};
use joinwise_testkit::models::graph;

use super::{diagnosis, summary};
use crate::joins::{Declined, diagnose};

fn pairs(model: &Model, strong: bool) -> Vec<String> {
    let pairs = summary(model)
        .pairs
        .into_iter()
        .filter(|pair| pair.is_strong == strong);
    let id = |element| &model.elements[element].id;
    pairs
        .map(|pair| format!("{}-{}", id(pair.split), id(pair.join)))
        .collect()
}

fn tender() -> Arc<Model> {
    graph(
        "2 [kind=and]; 3 [kind=xor]; 4 [kind=and]; 5 [kind=xor];
         s -> 2 -> 3 -> 4 -> 5 -> e; 2 -> 4; 3 -> 5",
    )
}

/// The basic overlap, with an AND wherever `ands` has a bit.
fn overlap(ands: u32) -> Arc<Model> {
    let kind = |node: u32| ["xor", "and"][(ands >> (node - 2) & 1) as usize];
    let kinds: String = (2..8)
        .map(|node| format!("{node} [kind={}];", kind(node)))
        .collect();
    graph(&format!(
        "{kinds} s -> 2 -> 3 -> 5 -> 7 -> e; 2 -> 4 -> 6 -> 7; 3 -> 6; 4 -> 5"
    ))
}

#[test]
fn the_tender_is_well_behaved_but_not_strongly() {
    let model = tender();
    assert_eq!(pairs(&model, true), ["2-4", "3-5"]);
    assert_eq!(pairs(&model, false), ["2-5"]);
    let summary = summary(&model);
    assert!(summary.well_behaved && summary.weakly_correct && !summary.strongly_correct);
    assert_eq!(summary.nesting, Nesting::NonNested);
    assert_eq!(summary.inactive_joins, [model.elements.find("4").unwrap()]);
    assert!(
        summary
            .pairs
            .iter()
            .all(|pair| pair.is_proper == pair.is_strong)
    );
}

#[test]
fn the_nearest_improper_pair_may_end_at_another_join() {
    let findings = diagnosis(&tender()).findings;
    assert_eq!(findings.len(), 1);
    assert!(
        findings[0]
            .message
            .ends_with("'4' waits for a token from '3', which never comes when '3' chooses '5'")
    );
    assert_eq!(
        findings[0].details,
        ["the AND split '2' does not match the XOR join '5', where its branches meet again"]
    );
}

#[test]
fn five_mixed_overlaps_are_well_behaved_and_one_strongly() {
    assert_eq!(pairs(&overlap(0), true), ["2-5", "2-6", "3-7", "4-7"]);
    assert_eq!(pairs(&overlap(0), false), ["2-7"]);
    let mixed: Vec<_> = (1..63).map(|ands| summary(&overlap(ands))).collect();
    assert!(
        mixed
            .iter()
            .all(|summary| summary.nesting == Nesting::Overlapping)
    );
    assert_eq!(
        mixed.iter().filter(|summary| summary.well_behaved).count(),
        5
    );
    assert_eq!(
        mixed
            .iter()
            .filter(|summary| summary.strongly_correct)
            .count(),
        1
    );
}

#[test]
fn a_join_that_only_suffers_goes_under_its_root_cause() {
    let model = graph(
        "fork [kind=and]; x [kind=xor]; inner [kind=and]; outer [kind=and];
         s -> fork -> x -> a -> inner -> outer -> e; x -> b -> inner; fork -> c -> outer",
    );
    let found = diagnosis(&model);
    let summary = found.graph.unwrap();
    let joins: Vec<_> = summary
        .joins
        .iter()
        .map(|join| (model.elements[join.join].name(), join.is_root_cause))
        .collect();
    assert_eq!(joins, [("inner", true), ("outer", false)]);
    assert_eq!(summary.nesting, Nesting::Nested);
    let [finding] = &found.findings[..] else {
        panic!("{:?}", found.findings)
    };
    assert_eq!(
        (finding.kind, finding.severity),
        (Kind::Deadlock, Severity::Error)
    );
    assert_eq!(finding.details[1], "'outer' fails only as a result");
}

#[test]
fn a_loop_is_declined_by_a_node_on_it() {
    let model = graph("m [kind=xor]; x [kind=xor]; s -> m -> a -> x -> after -> e; x -> m");
    let Err(Declined::Loop(node)) = diagnose(&model, &Budget::unlimited()) else {
        panic!("no loop")
    };
    assert!(
        ["'m'", "'a'", "'x'"]
            .iter()
            .any(|name| node.ends_with(name)),
        "{node}"
    );
}

#[test]
fn a_spent_budget_stops_the_diagnosis() {
    let budget = Budget::unlimited().with_timeout(Duration::ZERO, joinwise_testkit::clock);
    assert_eq!(
        diagnose(&tender(), &budget).unwrap_err(),
        Declined::Limit(Limit::Time)
    );
}
