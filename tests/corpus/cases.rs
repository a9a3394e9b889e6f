//! Runs each row of a folder's `cases.tsv`: `check` with its options must give its verdict, have
//! the findings under `has`, and none of those under `lacks`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::Test;
use crate::expected::{self, Row};

pub const TESTS: &[Test] = &[
    ("cases::engine", |corpus| {
        meet(&corpus.join("engine"), |_| true)
    }),
    ("cases::misread_bpmn", |corpus| {
        meet(&corpus.join("misread"), |file| file.ends_with(".bpmn"))
    }),
    ("cases::open", |corpus| meet(&corpus.join("open"), |_| true)),
    ("cases::slow", |corpus| meet(&corpus.join("slow"), |_| true)),
];

/// The rows whose `file` is one that `is_wanted` takes.
pub fn meet(folder: &Path, is_wanted: impl Fn(&str) -> bool) {
    let mut rows = expected::table(folder, "cases.tsv");
    rows.retain(|row| is_wanted(&row.columns["file"]));
    assert!(!rows.is_empty(), "no row is wanted");
    let misses: Vec<_> = rows.iter().filter_map(miss).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

fn miss(row: &Row) -> Option<String> {
    let words = |column: &str| row.columns[column].split(' ').filter(|&word| word != "-");
    let output = Command::new(env!("CARGO_BIN_EXE_joinwise"))
        .args(["check", "--format", "json"])
        .args(words("options"))
        .arg(&row.path)
        .output()
        .expect("the command starts");
    let reports = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let reports: Vec<Value> = reports.map(|it| it.expect("each line is JSON")).collect();
    let verdict = ["invalid", "unsound", "unknown", "sound"]
        .into_iter()
        .find(|&verdict| reports.iter().any(|report| report["verdict"] == verdict));
    let found: Vec<String> = reports.iter().flat_map(findings).collect();
    let is_found = |finding: &str| found.iter().any(|it| it == finding);
    let holds = verdict == Some(&row.columns["verdict"])
        && words("has").all(is_found)
        && !words("lacks").any(is_found);
    (!holds).then(|| format!("{:?}: got {verdict:?} with {found:?}", row.columns))
}

/// Each as `kind`, and as `kind@element` for each of its elements.
fn findings(report: &Value) -> Vec<String> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut names = Vec::new();
    for finding in [list(&report["findings"]), list(&report["assumptions"])].concat() {
        let kind = finding["kind"].as_str().unwrap_or("assumption");
        names.push(kind.to_owned());
        for element in list(&finding["elements"]) {
            names.extend(element["id"].as_str().map(|id| format!("{kind}@{id}")));
        }
    }
    names
}
