//! The industrial nets, beside LoLA.
//!
//! LoLA decides a free-choice net by two queries on its short-circuited net: whether a place can hold
//! two tokens, and then whether it can deadlock. Only LoLA's own processes are timed.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use joinwise_formats::ReadOptions;
use joinwise_net::{Completion, PlaceId, Transition, WeightedPlace};

use crate::harness::{Bench, Table, ratio, seconds, target};

/// A query that takes longer counts with this time, and leaves its net unanswered.
const CUT_OFF: Duration = Duration::from_secs(1);

/// A process for each net on both sides, taking turns so that both meet the same machine.
pub fn against_lola(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("ibm") else {
        return Ok(());
    };
    let check = || bench.joinwise("check --format json");
    let batch = check().arg(folder).best_of(5)?;
    let reports = batch.reports()?;
    let times = reports.iter().filter_map(|it| it["seconds"].as_f64());
    let slowest = times.fold(0.0, f64::max);
    Table::new(&["nets", "in one `check`", "slowest net (10 ms)"]).row(&[
        reports.len().to_string(),
        seconds(batch.wall),
        target(seconds(Duration::from_secs_f64(slowest)), slowest <= 0.01),
    ]);
    let lola = bench.peer("lola");
    let (mut ours, mut theirs, mut unanswered) = (Vec::new(), Vec::new(), 0);
    for report in reports.iter().filter(|it| it["verdict"] != "invalid") {
        let file = report["file"].as_str().context("a report names no file")?;
        let alone = check().arg(file).run()?;
        ensure!(alone.report()?["verdict"] == report["verdict"], "{file}");
        ours.push(alone.wall);
        if let Some(lola) = &lola {
            let (is_sound, time) = ask_lola(bench, lola, file)?;
            let agrees = is_sound.is_none_or(|it| it == (report["verdict"] == "sound"));
            ensure!(agrees, "LoLA disagrees on {file}");
            unanswered += usize::from(is_sound.is_none());
            theirs.push(time);
        }
    }
    let table = Table::new(&["a process for each net", "joinwise", "LoLA", "faster (15×)"]);
    let total: fn(&mut [Duration]) -> Duration = |times| times.iter().sum();
    let median = |times: &mut [Duration]| *times.select_nth_unstable(times.len() / 2).1;
    for (name, figure) in [("total", total), ("median", median)] {
        let mut row = vec![name.to_owned(), seconds(figure(&mut ours))];
        if lola.is_some() {
            let factor = figure(&mut theirs).div_duration_f64(figure(&mut ours));
            let time = seconds(figure(&mut theirs));
            row.extend([time, target(ratio(factor), factor >= 15.0)]);
        }
        table.row(&row);
    }
    drop(table);
    if lola.is_some() {
        println!("LoLA left {unanswered} nets unanswered, within 1 s a query and 4 GiB.\n");
    }
    Ok(())
}

/// Whether the net is sound, unless LoLA runs out of time or memory; and the time taken.
fn ask_lola(bench: &Bench, lola: &Path, file: &str) -> Result<(Option<bool>, Duration)> {
    let (text, places) = short_circuited(file)?;
    bench.write("net.lola", text)?;
    let overfull: Vec<String> = (0..places).map(|place| format!("p{place} > 1")).collect();
    let mut time = Duration::ZERO;
    for formula in [
        format!("EF ({})", overfull.join(" OR ")),
        "EF DEADLOCK".to_owned(),
    ] {
        let job = bench
            .job(lola, "net.lola")
            .arg(format!("--formula={formula}"));
        let measured = job.address_space(4 << 30).timeout(CUT_OFF).run()?;
        time += measured.wall.min(CUT_OFF);
        if measured.stderr.contains("result: yes") {
            return Ok((Some(false), time));
        } else if !measured.stderr.contains("result: no") {
            return Ok((None, time));
        }
    }
    Ok((Some(true), time))
}

/// In LoLA's format, with the number of places.
fn short_circuited(file: &str) -> Result<(String, usize)> {
    let model =
        joinwise_formats::read(file, &std::fs::read(file)?, &ReadOptions::default()).remove(0);
    let model = model.ok().context("the net is invalid")?;
    let goal = model.goal.ok().context("the net is no workflow net")?;
    let Completion::Exactly(finals) = &goal.completion else {
        anyhow::bail!("{file} is not a classical net");
    };
    let restart = Transition {
        inputs: finals[0].marked().collect(),
        outputs: goal.starts[0].marked().collect(),
        ..Transition::default()
    };
    let name = |place: PlaceId| format!("p{}", place.index());
    let list = |arcs: &[WeightedPlace]| {
        let entries = arcs
            .iter()
            .map(|&(place, weight)| format!("{}: {weight}", name(place)));
        entries.collect::<Vec<_>>().join(", ")
    };
    let places: Vec<String> = model.net.places().map(name).collect();
    let mut text = format!(
        "PLACE {};\nMARKING {};\n",
        places.join(", "),
        list(&restart.outputs)
    );
    let steps = model.net.transitions().map(|step| &model.net[step]);
    for (index, arcs) in steps.chain([&restart]).enumerate() {
        let [inputs, outputs] = [&arcs.inputs, &arcs.outputs].map(|arcs| list(arcs));
        text += &format!("TRANSITION t{index} CONSUME {inputs}; PRODUCE {outputs};\n");
    }
    Ok((text, places.len()))
}
