//! The verdicts on real nets, through the public library.

use std::path::Path;

use joinwise::{Checker, Severity, Verdict};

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
    (
        "verdicts::name_the_expected_kind_of_fault",
        name_the_expected_kind_of_fault,
    ),
];

fn meet_every_row(folder: &Path) {
    let checker = Checker::new();
    let is_missed = |row: &expected::Row| {
        let verdict = match row.columns["verdict"].as_str() {
            "sound" => Verdict::Sound,
            "unsound" => Verdict::Unsound,
            _ => Verdict::Invalid,
        };
        let reports = checker.check(&row.path);
        reports.is_empty() || reports.iter().any(|report| report.verdict() != verdict)
    };
    let missed: Vec<_> = expected::rows(folder)
        .into_iter()
        .filter(is_missed)
        .map(|row| row.path)
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

fn name_the_expected_kind_of_fault(corpus: &Path) {
    let rows = expected::rows(&corpus.join("pnml-dialects"));
    for row in rows
        .iter()
        .filter(|row| row.columns["verdict"] == "unsound")
    {
        let report = &joinwise::check(&row.path)[0];
        let errors = report
            .findings()
            .iter()
            .filter(|finding| finding.severity == Severity::Error);
        let kinds: Vec<_> = errors.map(|finding| finding.kind).collect();
        assert_eq!(
            kinds.join(" "),
            row.columns["why"],
            "{}",
            row.path.display()
        );
    }
}
