//! How closely `--timeout` and `--memory` hold, in each phase of each command.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::harness::{Bench, Measured, Table, seconds, target};
use crate::readers::shapes::{self, Shape};

const MOST_DELAY: Duration = Duration::from_millis(500);
const MOST_EXCESS: f64 = 0.2;
/// Several of each, so that they fall into different phases.
const TIMEOUTS: [f64; 3] = [0.1, 0.4, 1.0];
const MEBIBYTES: [u64; 3] = [64, 128, 256];

/// Work that outgrows the smallest limits, and the arguments that ask for it.
const WORK: [(&str, &str); 12] = [
    ("reading and reducing PNML", "check long.pnml"),
    ("reading and reducing XRL", "check long.xrl"),
    ("reading and reducing BPMN", "check long.bpmn"),
    ("exporting", "convert long.dot -o out.pnml"),
    ("drawing", "convert long.dot -o out.svg"),
    ("the full search", "check wide.tpn --no-reduce"),
    ("liveness", "explore live.tpn --liveness --no-reduce"),
    ("the SAT solver", "check long.dot --bounded 1000"),
    ("a formula", "query wide.tpn --no-reduce AG(EF(final))"),
    ("explaining", "explain long.dot"),
    (
        "a folder of searches",
        "check searches --no-reduce --threads 2",
    ),
    ("a folder of large files", "check large --threads 2"),
];

pub fn overshoot(bench: &Bench) -> Result<()> {
    for folder in ["searches", "large"] {
        std::fs::create_dir(bench.scratch().join(folder))?;
    }
    for (name, shape, tasks) in [
        ("long.pnml", Shape::Long, 150_000),
        ("long.xrl", Shape::Long, 150_000),
        ("long.bpmn", Shape::Long, 100_000),
        ("long.dot", Shape::Long, 40_000),
        ("wide.tpn", Shape::Wide, 60),
        ("live.tpn", Shape::Wide, 23),
        ("searches/a.tpn", Shape::Wide, 60),
        ("searches/b.tpn", Shape::Wide, 70),
        ("large/a.uml", Shape::Long, 60_000),
        ("large/b.json", Shape::Wide, 60_000),
    ] {
        let ending = name.rsplit('.').next().context("no ending")?;
        bench.write(
            name,
            shapes::file(ending, shape, tasks).context("no such shape")?,
        )?;
    }
    // No peak can be measured below what the harness holds itself.
    let floor = bench.joinwise("--version").run()?.peak;
    let sizes: Vec<u64> = MEBIBYTES
        .into_iter()
        .filter(|size| size << 20 > floor)
        .collect();
    ensure!(
        !sizes.is_empty(),
        "the harness holds too much memory; run this suite alone"
    );
    println!("The worst of --timeout {TIMEOUTS:?} and of --memory {sizes:?} MiB.\n");
    let table = Table::new(&["work", "past --timeout", "past --memory"]);
    for (work, arguments) in WORK {
        let run = |limit: String, is_smallest: bool| -> Result<Measured> {
            let run = bench.joinwise(&format!("{arguments} {limit}")).run()?;
            let is_right = run.code == Some(3) || (run.code == Some(0) && !is_smallest);
            ensure!(
                is_right,
                "{arguments} {limit}: {:?}\n{:.300}",
                run.code,
                run.stderr
            );
            Ok(run)
        };
        let (mut delay, mut excess) = (Duration::ZERO, 0f64);
        for timeout in TIMEOUTS {
            let wall = run(format!("--timeout {timeout}"), timeout == TIMEOUTS[0])?.wall;
            delay = delay.max(wall.saturating_sub(Duration::from_secs_f64(timeout)));
        }
        for &memory in &sizes {
            let peak = run(
                format!("--memory {memory}M --timeout 3"),
                memory == MEBIBYTES[0],
            )?
            .peak;
            excess = excess.max(peak as f64 / (memory << 20) as f64 - 1.0);
        }
        table.row(&[
            work.to_owned(),
            target(seconds(delay), delay <= MOST_DELAY),
            target(format!("{:.0}%", excess * 100.0), excess <= MOST_EXCESS),
        ]);
    }
    Ok(())
}
