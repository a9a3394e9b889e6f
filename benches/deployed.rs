//! Deployed BPMN: the cost of its warnings beside release 0.1.0, and the memory of a large run.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::harness::{Bench, Table, mebibytes, ratio, seconds, target};

const RUNS: usize = 100;
const FILES: usize = 20_000;

pub fn against_release(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("deployed") else {
        return Ok(());
    };
    let release = bench.peer("joinwise-0.1.0");
    let jobs = std::iter::once(bench.joinwise("check"))
        .chain(release.map(|release| bench.job(release, "check")));
    let mut best: Vec<_> = jobs.map(|job| (job.arg(&folder), Duration::MAX)).collect();
    // They take turns, so that both meet the same machine.
    for _ in 0..RUNS {
        for (job, time) in &mut best {
            *time = job.run()?.succeeded()?.wall.min(*time);
        }
    }
    let ours = best[0].1;
    let table = Table::new(&["one check of the folder", "time", "ratio"]);
    table.row(&["joinwise".to_owned(), seconds(ours), String::new()]);
    if let Some(&(_, theirs)) = best.get(1) {
        let factor = ours.div_duration_f64(theirs);
        table.row(&[
            "0.1.0".to_owned(),
            seconds(theirs),
            target(ratio(factor), factor <= 1.3),
        ]);
    }
    Ok(())
}

/// Each file calls the next, and the last throws an error that none catches.
pub fn chain_of_calls(bench: &Bench) -> Result<()> {
    for number in 0..FILES {
        let last = match number + 1 {
            FILES => "<endEvent id='t30'><errorEventDefinition/></endEvent>".to_owned(),
            next => format!("<callActivity id='t30' calledElement='p{next}'/>"),
        };
        let step = |at| {
            format!(
                "<task id='t{at}'/><sequenceFlow sourceRef='t{at}' targetRef='t{}'/>",
                at + 1
            )
        };
        let steps: String = (0..30).map(step).collect();
        let text = format!(
            "<definitions><process id='p{number}' isExecutable='true'>{steps}{last}</process></definitions>"
        );
        bench.write(&format!("{number}.bpmn"), text)?;
    }
    let run = bench.joinwise("check . --format json").run()?.succeeded()?;
    let reports = run.reports()?;
    let warned = reports
        .iter()
        .filter(|it| it["findings"][0]["kind"] == "uncaught_error");
    ensure!(
        reports.len() == FILES && warned.count() == 1,
        "the error is not reported once"
    );
    Table::new(&["files", "time", "peak memory"]).row(&[
        FILES.to_string(),
        seconds(run.wall),
        mebibytes(run.peak),
    ]);
    Ok(())
}
