//! `explore` against the figures that the Model Checking Contest has published.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use serde_json::value::RawValue;

use crate::Test;
use crate::expected::{self, Row};

pub const TESTS: &[Test] = &[
    ("mcc::published_figures", published_figures),
    ("mcc::past_any_search", past_any_search),
];

/// `JOINWISE_EFFORT=8` lists the states of the largest nets too.
const MOST_STATES: u64 = 15_000_000;

fn published_figures(corpus: &Path) {
    let most_states = joinwise_testkit::cases(MOST_STATES).end;
    let mut rows = expected::rows(&corpus.join("mcc"));
    meet(&rows, "--liveness");
    rows.retain(|row| (row.columns["states"].parse()).is_ok_and(|it: u64| it <= most_states));
    meet(&rows, "--liveness --no-reduce");
}

fn past_any_search(corpus: &Path) {
    meet(&expected::rows(&corpus.join("mcc-large")), "--memory 2G");
}

fn meet(rows: &[Row], options: &str) {
    assert!(!rows.is_empty());
    for row in rows {
        let output = Command::new(env!("CARGO_BIN_EXE_joinwise"))
            .args(format!("explore --format json --timeout 600 {options}").split(' '))
            .arg(&row.path)
            .output()
            .expect("the command starts");
        let report: HashMap<String, &RawValue> =
            serde_json::from_slice(&output.stdout).expect("the report is JSON");
        for (figure, published) in row.columns.iter().filter(|column| column.0 != "file") {
            let found = report.get(figure).map(|value| value.get());
            assert_eq!(found, Some(published.as_str()), "{figure}: {report:?}");
        }
    }
}
