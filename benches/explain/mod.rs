//! `explain`: how many real models get a repair, and how long the largest take.

pub mod slips;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use joinwise_testkit::blocks::Nesting;
use joinwise_testkit::charts::{Chart, Pattern};
use serde_json::Value;

use crate::harness::{Bench, Table, seconds, target};

/// In a folder the models share the cores, so the slowest few are timed again alone.
const TIMED_ALONE: usize = 5;
const JOINS: usize = 500;

pub fn ibm(bench: &Bench) -> Result<()> {
    on_folder(bench, "ibm", Some(Duration::from_secs(1)))
}

pub fn bpmn(bench: &Bench) -> Result<()> {
    on_folder(bench, "bpmn", None)
}

fn edits_of_repair(report: &Value) -> Option<usize> {
    Some(report["repairs"][0]["edits"].as_array()?.len())
}

fn on_folder(bench: &Bench, name: &str, limit: Option<Duration>) -> Result<()> {
    let Some(folder) = bench.corpus(name) else {
        return Ok(());
    };
    let explain = || bench.joinwise("explain --format json");
    let all = explain().arg(folder).timeout(Duration::from_secs(600));
    let all = all.run()?;
    ensure!(all.code.is_some(), "no exit code\n{}", all.stderr);
    let mut reports = all.reports()?;
    let time = |report: &Value| report["seconds"].as_f64().unwrap_or(0.0);
    reports.sort_by(|one, other| time(other).total_cmp(&time(one)));
    let mut slowest = Duration::ZERO;
    for report in reports.iter().take(TIMED_ALONE) {
        let file = report["file"].as_str().context("a report has no file")?;
        slowest = slowest.max(explain().arg(file).best_of(2)?.wall);
    }
    let unsound = reports.iter().filter(|it| it["verdict"] == "unsound");
    let edits: Vec<usize> = unsound.clone().filter_map(edits_of_repair).collect();
    let unsound = unsound.count();
    let share = |count: usize| format!("{count} ({:.0}%)", 100.0 * count as f64 / unsound as f64);
    let within = |most| share(edits.iter().filter(|&&edits| edits <= most).count());
    let header = [
        "models",
        "unsound",
        "repaired",
        "by one edit",
        "by up to three",
        "all",
        "slowest",
    ];
    Table::new(&header).row(&[
        reports.len().to_string(),
        unsound.to_string(),
        share(edits.len()),
        within(1),
        within(3),
        seconds(all.wall),
        target(seconds(slowest), limit.is_none_or(|limit| slowest < limit)),
    ]);
    Ok(())
}

/// A process for each unsound BPMN model of the corpus, as an editor or a hook would start one.
pub fn speed(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("bpmn") else {
        return Ok(());
    };
    let reports = bench
        .joinwise("check --format json")
        .arg(folder)
        .run()?
        .reports()?;
    let mut times = Vec::new();
    for report in reports.iter().filter(|it| it["verdict"] == "unsound") {
        let file = report["file"].as_str().context("a report has no file")?;
        times.push(bench.joinwise("explain").arg(file).run()?.wall);
    }
    times.sort_unstable();
    let (Some(&median), Some(&slowest)) = (times.get(times.len() / 2), times.last()) else {
        anyhow::bail!("no model is unsound");
    };
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/order.bpmn");
    let example = bench.joinwise("explain").arg(example).best_of(5)?.wall;
    Table::new(&["unsound models", "median", "slowest", "examples/order.bpmn"]).row(&[
        times.len().to_string(),
        target(seconds(median), median < Duration::from_millis(10)),
        seconds(slowest),
        seconds(example),
    ]);
    Ok(())
}

/// Loop-free graphs with 500 joins or a few more: sound, and with connectors of the wrong kind.
pub fn joins(bench: &Bench) -> Result<()> {
    use Pattern::{Choice, Gather, Inclusive, Overlap, Parallel, Sequence};
    let nested = |patterns: &[Pattern], nesting| {
        let sizes = (JOINS..).step_by(50);
        let mut graphs = sizes.map(|size| Chart::nested(1, size, patterns, nesting).to_graph());
        let large = graphs.find(|graph| join_count(graph) >= JOINS);
        large.context("no size is large enough")
    };
    let plain = [Sequence, Choice, Parallel, Overlap];
    let inclusive = [Choice, Parallel, Overlap, Inclusive, Gather];
    let families = [
        ("nested", nested(&plain, Nesting::Bushy)?),
        ("deeply nested", nested(&plain, Nesting::Deep)?),
        ("with OR joins", nested(&inclusive, Nesting::Bushy)?),
        ("grid", Chart::grid(17).to_graph()),
    ];
    let header = [
        "graph",
        "joins",
        "changed",
        "faulty joins",
        "edits of repair",
        "time",
        "CPU time",
    ];
    let table = Table::new(&header);
    for (name, graph) in families {
        for changed in [0, 1, 5, 100] {
            let file = bench.write("graph.dot", with_kinds_changed(&graph, changed))?;
            let measured = bench.joinwise("explain --format json").arg(file).run()?;
            let report = measured.report()?;
            let faulty = report["graph"]["joins"].as_array();
            let faulty = faulty.with_context(|| format!("{name}: {}", report["undecided"]))?;
            let verdict = if faulty.is_empty() {
                "sound"
            } else {
                "unsound"
            };
            ensure!(
                report["verdict"] == verdict,
                "{name} is {}",
                report["verdict"]
            );
            table.row(&[
                name.to_owned(),
                join_count(&graph).to_string(),
                changed.to_string(),
                faulty.len().to_string(),
                edits_of_repair(&report).map_or("-".to_owned(), |edits| edits.to_string()),
                target(seconds(measured.wall), measured.wall.as_secs() < 5),
                seconds(measured.cpu),
            ]);
        }
    }
    Ok(())
}

/// `graph` is DOT with one statement a line.
fn join_count(graph: &str) -> usize {
    let mut arrivals = BTreeMap::<&str, usize>::new();
    for (_, to) in graph.lines().filter_map(|line| line.split_once(" -> ")) {
        *arrivals.entry(to).or_default() += 1;
    }
    arrivals.values().filter(|&&count| count > 1).count()
}

fn with_kinds_changed(graph: &str, count: usize) -> String {
    let mut lines: Vec<String> = graph.lines().map(str::to_owned).collect();
    let is_connector = |line: &&mut String| line.contains("=and") || line.contains("=xor");
    let mut connectors: Vec<_> = lines.iter_mut().filter(is_connector).collect();
    Rng::with_seed(1).shuffle(&mut connectors);
    for line in connectors.into_iter().take(count) {
        *line = match line.contains("=and") {
            true => line.replace("=and", "=xor"),
            false => line.replace("=xor", "=and"),
        };
    }
    lines.join("\n")
}
