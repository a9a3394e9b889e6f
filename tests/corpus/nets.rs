//! Reading and exporting real nets. Their verdicts are tested elsewhere.

use std::path::Path;

use joinwise_formats::{ReadOptions, Reading};
use joinwise_model::{Finding, Kind};

use crate::{Test, expected};

pub const TESTS: &[Test] = &[
    (
        "nets::are_valid_or_invalid_for_the_expected_reason",
        are_valid_or_invalid_for_the_expected_reason,
    ),
    ("nets::misreads_of_pnml_and_dot", |corpus| {
        let is_wanted = |file: &str| file.ends_with(".pnml") || file.ends_with(".dot");
        crate::cases::meet(&corpus.join("misread"), is_wanted);
    }),
];

fn read(path: &Path) -> Reading {
    let bytes = std::fs::read(path).expect("the file is readable");
    joinwise_formats::read(&path.to_string_lossy(), &bytes, &ReadOptions::default())
}

fn rows(corpus: &Path) -> impl Iterator<Item = expected::Row> {
    let folders = ["ibm", "tpn", "pnml-dialects", "reported"].into_iter();
    let rows = folders.flat_map(|folder| expected::rows(&corpus.join(folder)));
    rows.filter(|row| !row.columns["file"].ends_with(".bpmn"))
}

/// In the words of `expected.tsv`.
fn reason(finding: &Finding) -> &'static str {
    match finding.kind {
        Kind::Syntax if finding.message.contains("high-level") => "high_level",
        kind => kind.name(),
    }
}

fn are_valid_or_invalid_for_the_expected_reason(corpus: &Path) {
    let mut wrong = Vec::new();
    for row in rows(corpus) {
        let reading = read(&row.path);
        let faults = reading.iter().filter_map(|model| match model {
            Ok(model) => model.goal.as_ref().err(),
            Err(rejection) => Some(&rejection.finding),
        });
        let reasons: Vec<&str> = faults.map(|finding| reason(finding)).collect();
        let is_right = match row.columns.get("why").map(String::as_str) {
            _ if row.columns["verdict"] != "invalid" => reasons.is_empty(),
            Some(why @ ("syntax" | "high_level" | "not_workflow_net")) => reasons.contains(&why),
            _ => !reasons.is_empty(),
        };
        if !is_right {
            wrong.push(format!("{}: {reasons:?}", row.path.display()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
