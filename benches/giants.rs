//! `check` on generated models whose state spaces no search could hold.

use std::time::Duration;

use anyhow::{Result, ensure};
use joinwise_testkit::giants::{self, Giant};

use crate::harness::{Bench, Table, ratio, seconds, target};

const SEED: u64 = 1;

pub fn check(bench: &Bench) -> Result<()> {
    let table = Table::new(&[
        "model",
        "verdict",
        "method",
        "time",
        "for 10 times the size",
    ]);
    let tenths = giants::nested_nets(SEED, 5_000);
    for (tenth, whole) in tenths.iter().zip(giants::nested_nets(SEED, 50_000)) {
        let (mut row, time) = measure(bench, &whole, 2)?;
        let (small_row, small_time) = measure(bench, tenth, 2)?;
        let factor = time.div_duration_f64(small_time);
        row.push(match small_row[1].as_str() {
            "unknown" => target("the small one is unknown".to_owned(), false),
            _ => target(ratio(factor), factor <= 15.0),
        });
        table.row(&row);
    }
    let groups = [
        (giants::unstructured_nets(SEED), 2),
        (giants::routes(), 2),
        (giants::boundary_fans(200), 1),
        (giants::nested_charts(SEED, 1_000), 2),
    ];
    for (group, allowed) in groups {
        for giant in group {
            table.row(&measure(bench, &giant, allowed)?.0);
        }
    }
    Ok(())
}

fn measure(bench: &Bench, giant: &Giant, allowed_seconds: u64) -> Result<(Vec<String>, Duration)> {
    let file = bench.write(giant.file, &giant.text)?;
    let measured = bench
        .joinwise("check --format json --timeout 10")
        .arg(file)
        .best_of(3)?;
    let report = measured.report()?;
    let [verdict, method] =
        ["verdict", "method"].map(|key| report[key].as_str().unwrap_or("-").to_owned());
    let expected = giant
        .is_sound
        .map(|is_sound| if is_sound { "sound" } else { "unsound" });
    ensure!(
        verdict == "unknown" || expected.is_none_or(|it| it == verdict),
        "{}: {verdict}",
        giant.name
    );
    let is_met = measured.wall <= Duration::from_secs(allowed_seconds);
    let time = target(seconds(measured.wall), is_met);
    Ok((
        vec![giant.name.clone(), verdict, method, time],
        measured.wall,
    ))
}
