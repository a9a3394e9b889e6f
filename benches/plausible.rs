//! `check` on small collaborations that anyone might draw, and whose state spaces are huge.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use joinwise_testkit::conversations;

use crate::harness::{Bench, Table, seconds, target};

pub fn check(bench: &Bench) -> Result<()> {
    let table = || Table::new(&["model", "verdict", "method", "time (1 s)"]);
    if let Some(folder) = bench.corpus("slow") {
        let (table, cases) = (table(), std::fs::read_to_string(folder.join("cases.tsv"))?);
        for row in cases.lines().skip(1) {
            let cells: Vec<_> = row.split('\t').collect();
            let verdict = cells.get(2).context("a row has no verdict")?;
            table.row(&measure(bench, cells[0], &folder.join(cells[0]), verdict)?);
        }
    }
    println!("Other sizes, and twins in which a merge is made a parallel join:\n");
    let table = table();
    for model in [4, 12, 40].into_iter().flat_map(conversations::all) {
        let file = bench.write(model.file, &model.text)?;
        let verdict = match model.is_sound {
            Some(true) => "sound",
            _ => "unsound",
        };
        table.row(&measure(bench, &model.name, &file, verdict)?);
    }
    Ok(())
}

fn measure(bench: &Bench, name: &str, file: &Path, expected: &str) -> Result<Vec<String>> {
    let job = bench.joinwise("check --format json --timeout 3").arg(file);
    let measured = job.best_of(2)?;
    let report = measured.report()?;
    let [verdict, method] =
        ["verdict", "method"].map(|key| report[key].as_str().unwrap_or("-").to_owned());
    ensure!(
        verdict == "unknown" || verdict == expected,
        "{name}: {verdict}"
    );
    let is_met = measured.wall <= Duration::from_secs(1);
    let time = target(seconds(measured.wall), is_met);
    Ok(vec![name.to_owned(), verdict, method, time])
}
