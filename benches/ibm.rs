//! The industrial nets in one `check`, beside LoLA.
//!
//! LoLA decides a free-choice net by two queries on its short-circuited net: whether a place can hold
//! two tokens, and then whether it can deadlock. Only LoLA's own processes are timed, and only on
//! the nets that it answers.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use joinwise_formats::ReadOptions;
use joinwise_net::{Completion, PlaceId, Transition, WeightedPlace};

use crate::harness::{Bench, Table, ratio, seconds, target};

pub fn against_lola(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("ibm") else {
        return Ok(());
    };
    let ours = bench
        .joinwise("check --format json")
        .arg(folder)
        .best_of(5)?;
    let reports = ours.reports()?;
    let slowest = reports
        .iter()
        .filter_map(|it| it["seconds"].as_f64())
        .fold(0.0, f64::max);
    let slowest = target(seconds(Duration::from_secs_f64(slowest)), slowest <= 0.01);
    let mut row = vec![reports.len().to_string(), seconds(ours.wall), slowest];
    if let Some(lola) = bench.peer("lola") {
        let (mut total, mut unanswered) = (Duration::ZERO, 0);
        for report in reports.iter().filter(|it| it["verdict"] != "invalid") {
            let file = report["file"].as_str().context("a report names no file")?;
            let Some((is_sound, time)) = ask_lola(bench, &lola, file)? else {
                unanswered += 1;
                continue;
            };
            ensure!(
                is_sound == (report["verdict"] == "sound"),
                "LoLA disagrees on {file}"
            );
            total += time;
        }
        let factor = total.div_duration_f64(ours.wall);
        row.extend([
            seconds(total),
            unanswered.to_string(),
            target(ratio(factor), factor >= 50.0),
        ]);
    }
    let header = [
        "nets",
        "joinwise",
        "slowest net (10 ms)",
        "LoLA",
        "not answered by LoLA",
        "faster (50×)",
    ];
    Table::new(&header).row(&row);
    Ok(())
}

/// Whether the net is sound, and the time taken. `None` if LoLA runs out of time or memory.
fn ask_lola(bench: &Bench, lola: &Path, file: &str) -> Result<Option<(bool, Duration)>> {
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
        let measured = job
            .address_space(4 << 30)
            .timeout(Duration::from_secs(10))
            .run()?;
        time += measured.wall;
        if measured.stderr.contains("result: yes") {
            return Ok(Some((false, time)));
        } else if !measured.stderr.contains("result: no") {
            return Ok(None);
        }
    }
    Ok(Some((true, time)))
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
