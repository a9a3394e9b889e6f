//! The real BPMN models in one `check`, and file by file beside rust_bpmn_analyzer.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::harness::{Bench, Table, ratio, seconds, target};

const PROPERTIES: &str = "safeness,option-to-complete,no-dead-activities";

pub fn against_analyzer(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("bpmn") else {
        return Ok(());
    };
    let ours = bench
        .joinwise("check --format json")
        .arg(folder)
        .best_of(3)?;
    let reports = ours.reports()?;
    let is_answered = |report: &&serde_json::Value| {
        report["verdict"] == "sound" || report["verdict"] == "unsound"
    };
    let answered: Vec<_> = reports.iter().filter(is_answered).collect();
    let time = target(seconds(ours.wall), ours.wall < Duration::from_secs(2));
    Table::new(&["files", "sound or unsound", "one check"]).row(&[
        reports.len().to_string(),
        answered.len().to_string(),
        time,
    ]);

    let Some(analyzer) = bench.peer("rust_bpmn_analyzer_cli") else {
        return Ok(());
    };
    let mut pairs = Vec::new();
    for report in answered {
        let file = report["file"].as_str().context("a report names no file")?;
        let job = bench
            .job(&analyzer, &format!("-p {PROPERTIES} -f"))
            .arg(file);
        let theirs = job
            .address_space(4 << 30)
            .timeout(Duration::from_secs(5))
            .run()?;
        if theirs.code == Some(0) {
            pairs.push([bench.joinwise("check").arg(file).run()?.wall, theirs.wall]);
        }
    }
    let table = Table::new(&[
        &format!(
            "a process for each of the {} files that both answer",
            pairs.len()
        ),
        "joinwise",
        "rust_bpmn_analyzer",
        "ratio",
    ]);
    let sorted = [0, 1].map(|side| {
        let mut times: Vec<Duration> = pairs.iter().map(|pair| pair[side]).collect();
        times.sort_unstable();
        times
    });
    let median = sorted
        .each_ref()
        .map(|times| times.get(times.len() / 2).copied().unwrap_or_default());
    let total = sorted.each_ref().map(|times| times.iter().sum());
    for (name, [ours, theirs]) in [("median", median), ("total", total)] {
        table.row(&[
            name.to_owned(),
            seconds(ours),
            seconds(theirs),
            ratio(theirs.div_duration_f64(ours)),
        ]);
    }
    Ok(())
}
