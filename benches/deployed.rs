//! Deployed BPMN: the cost of its warnings beside release 0.1.0, and the memory of a large run.

use anyhow::{Result, ensure};

use crate::harness::{Bench, Table, mebibytes, ratio, seconds, target};

const FILES: usize = 20_000;

pub fn against_release(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("deployed") else {
        return Ok(());
    };
    let ours = bench
        .joinwise("check")
        .arg(&folder)
        .best_of(30)?
        .succeeded()?;
    let table = Table::new(&["one check of the folder", "time", "ratio"]);
    table.row(&["joinwise".to_owned(), seconds(ours.wall), String::new()]);
    if let Some(release) = bench.peer("joinwise-0.1.0") {
        let theirs = bench
            .job(release, "check")
            .arg(&folder)
            .best_of(30)?
            .succeeded()?;
        let factor = ours.wall.div_duration_f64(theirs.wall);
        table.row(&[
            "0.1.0".to_owned(),
            seconds(theirs.wall),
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
