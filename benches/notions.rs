//! The notions of soundness on each mined net, a process for each.

use std::time::Duration;

use anyhow::Result;

use crate::harness::{Bench, Table, seconds, target};

pub fn mined(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("mined") else {
        return Ok(());
    };
    let mut files: Vec<_> = std::fs::read_dir(folder)?
        .map(|it| it.map(|it| it.path()))
        .collect::<Result<_, _>>()?;
    files.retain(|path| path.extension().is_some_and(|ending| ending == "pnml"));
    let table = Table::new(&["notion", "nets", "unknown", "all", "slowest"]);
    for notion in ["classical", "weak", "relaxed", "easy", "generalised"] {
        let (mut times, mut unknown) = (Vec::new(), 0);
        for file in &files {
            let command = format!("check --format json --timeout 10 --notion {notion}");
            let measured = bench.joinwise(&command).arg(file).best_of(1)?;
            unknown += usize::from(measured.report()?["verdict"] == "unknown");
            times.push(measured.wall);
        }
        let slowest = times.iter().copied().max().unwrap_or_default();
        table.row(&[
            notion.to_owned(),
            files.len().to_string(),
            unknown.to_string(),
            seconds(times.iter().sum()),
            target(seconds(slowest), slowest <= Duration::from_secs(5)),
        ]);
    }
    Ok(())
}
