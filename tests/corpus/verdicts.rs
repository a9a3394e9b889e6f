//! The verdicts on real models.

use std::path::Path;
use std::sync::Arc;

use joinwise::{Checker, Verdict};
use joinwise_diagnose::{Strategy, check};
use joinwise_formats::ReadOptions;
use joinwise_model::{Report, Severity};
use joinwise_net::Budget;
use joinwise_repair::explain;

use crate::{Test, expected};

pub const TESTS: &[Test] = &[
    ("verdicts::ibm", |corpus| {
        meet_every_row(&corpus.join("ibm"))
    }),
    ("verdicts::tpn", |corpus| {
        meet_every_row(&corpus.join("tpn"))
    }),
    ("verdicts::pnml_dialects", |corpus| {
        meet_every_row(&corpus.join("pnml-dialects"))
    }),
    ("verdicts::reported", |corpus| {
        meet_every_row(&corpus.join("reported"))
    }),
    ("verdicts::bpmn", |corpus| {
        meet_the_bpmn_rows(corpus, "verdict")
    }),
    ("verdicts::bpmn_per_process", |corpus| {
        meet_the_bpmn_rows(corpus, "per_process")
    }),
    (
        "verdicts::are_those_of_the_full_search",
        are_those_of_the_full_search,
    ),
    (
        "verdicts::name_the_expected_kind_of_fault",
        name_the_expected_kind_of_fault,
    ),
];

/// A file with several models has the verdict that `check` would exit with.
fn verdict_on(checker: &Checker, path: &Path) -> &'static str {
    let reports = checker.check(path);
    let worst_first = [
        (Verdict::Invalid, "invalid"),
        (Verdict::Unsound, "unsound"),
        (Verdict::Unknown, "unknown"),
        (Verdict::Sound, "sound"),
    ];
    let occurs = |(verdict, _): &(Verdict, &str)| reports.iter().any(|it| it.verdict() == *verdict);
    worst_first
        .into_iter()
        .find(occurs)
        .expect("there is a report")
        .1
}

fn meet_every_row(folder: &Path) {
    let mut missed = expected::rows(folder);
    missed.retain(|row| verdict_on(&Checker::new(), &row.path) != row.columns["verdict"]);
    let missed: Vec<_> = missed.into_iter().map(|row| row.path).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

/// Every firm row, and 99% of all.
fn meet_the_bpmn_rows(corpus: &Path, column: &str) {
    let checker = Checker::new().per_process(column == "per_process");
    let rows = expected::rows(&corpus.join("bpmn"));
    let mut missed = Vec::new();
    for row in &rows {
        let verdict = verdict_on(&checker, &row.path);
        if verdict != row.columns[column] {
            assert!(
                row.columns["firm"] == "0" && verdict != "unknown",
                "{}: {verdict}",
                row.path.display()
            );
            missed.push(&row.path);
        }
    }
    assert!(100 * missed.len() <= rows.len(), "{missed:#?}");
}

/// On every model for which the full search ends within a modest number of states.
fn are_those_of_the_full_search(corpus: &Path) {
    let options = ReadOptions {
        budget: Budget::unlimited().capped(20_000 * joinwise_testkit::cases(1).end),
        ..ReadOptions::default()
    };
    let folders = ["ibm", "tpn", "pnml-dialects", "bpmn", "reported"];
    let (mut compared, mut too_large) = (0, 0);
    for row in folders
        .iter()
        .flat_map(|folder| expected::rows(&corpus.join(folder)))
    {
        let bytes = std::fs::read(&row.path).expect("the file is readable");
        for model in joinwise_formats::read(&row.path.to_string_lossy(), &bytes, &options)
            .into_iter()
            .flatten()
        {
            let model = Arc::new(model);
            let [ladder, plain] = [Strategy::Ladder, Strategy::FullSearch]
                .map(|strategy| check(&model, strategy, &options).verdict);
            if plain.name() == "unknown" {
                too_large += 1;
            } else {
                assert_eq!(ladder, plain, "{}", row.path.display());
                compared += 1;
            }
        }
    }
    println!("{compared} verdicts agree; {too_large} state spaces are too large");
    assert!(compared > 10 * too_large, "{compared} against {too_large}");
}

/// A net can have several faults, and `check` stops at the first, so the expected one is `explain`'s to name.
fn name_the_expected_kind_of_fault(corpus: &Path) {
    let options = ReadOptions::default();
    let rows = expected::rows(&corpus.join("pnml-dialects"));
    for row in rows
        .iter()
        .filter(|row| row.columns["verdict"] == "unsound")
    {
        let file = row.path.to_string_lossy();
        let bytes = std::fs::read(&row.path).expect("the file is readable");
        let model = joinwise_formats::read(&file, &bytes, &options).remove(0);
        let model = Arc::new(model.expect("the net is valid"));
        let first = error_kinds(&check(&model, Strategy::Ladder, &options));
        let all = error_kinds(&explain(&model, Strategy::Ladder, &options));
        assert!(!first.is_empty(), "{file}");
        for kind in row.columns["why"].split(' ').chain(first) {
            assert!(all.contains(&kind), "{file}: {kind} is not in {all:?}");
        }
    }
}

fn error_kinds(report: &Report) -> Vec<&'static str> {
    let findings = report.findings.iter();
    let errors = findings.filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| finding.kind.name()).collect()
}
