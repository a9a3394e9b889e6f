//! `explore --liveness` against the figures that the Model Checking Contest has published.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{Test, expected};

pub const TESTS: &[Test] = &[("mcc::published_figures", published_figures)];

/// `JOINWISE_EFFORT=8` takes in the largest nets too.
const MOST_STATES: u64 = 15_000_000;

fn published_figures(corpus: &Path) {
    let most_states = joinwise_testkit::cases(MOST_STATES).end;
    let mut rows = expected::rows(&corpus.join("mcc"));
    rows.retain(|row| (row.columns["states"].parse()).is_ok_and(|it: u64| it <= most_states));
    assert!(!rows.is_empty());
    for row in rows {
        let output = Command::new(env!("CARGO_BIN_EXE_joinwise"))
            .args("explore --liveness --format json --timeout 600".split(' '))
            .arg(&row.path)
            .output()
            .expect("the command starts");
        let report: Value = serde_json::from_slice(&output.stdout).expect("the report is JSON");
        for (figure, published) in row.columns.iter().filter(|column| column.0 != "file") {
            assert_eq!(&report[figure].to_string(), published, "{figure}: {report}");
        }
    }
}
