//! Time and memory must grow in step with a file's size, up to the stated limits.

pub mod shapes;

use anyhow::{Context, Result, ensure};

use crate::harness::{Bench, Measured, Table, mebibytes, ratio, seconds, target};
use shapes::{ENDINGS, SHAPES, Shape};

/// The largest real model that we know, an XMI file, rounded up.
const LARGEST_REAL_BYTES: usize = 1_000_000;
/// For ten times the size. Caches make a linear reader a little slower on large files.
const MOST_GROWTH: f64 = 15.0;

pub fn growth(bench: &Bench) -> Result<()> {
    println!(
        "Reading and translating; for faults and warnings, the whole check and its JSON report.\n"
    );
    let header = [
        "reader",
        "shape",
        "1 MB",
        "10 MB",
        "growth",
        "memory at 10 MB",
        "growth",
    ];
    let table = Table::new(&header);
    for ending in ENDINGS {
        for shape in SHAPES {
            let Some(small) = read(bench, ending, shape, LARGEST_REAL_BYTES)? else {
                continue;
            };
            let large = read(bench, ending, shape, 10 * LARGEST_REAL_BYTES)?.context("no file")?;
            let grown = |factor: f64| target(ratio(factor), factor <= MOST_GROWTH);
            table.row(&[
                ending.to_owned(),
                format!("{shape:?}"),
                seconds(small.cpu),
                seconds(large.cpu),
                grown(large.cpu.div_duration_f64(small.cpu)),
                mebibytes(large.peak),
                grown(large.peak as f64 / small.peak as f64),
            ]);
        }
    }
    Ok(())
}

fn read(bench: &Bench, ending: &str, shape: Shape, bytes: usize) -> Result<Option<Measured>> {
    const TRIAL_TASKS: usize = 9_000;
    let Some(trial) = shapes::file(ending, shape, TRIAL_TASKS) else {
        return Ok(None);
    };
    let text = shapes::file(ending, shape, bytes * TRIAL_TASKS / trial.len());
    let name = format!("model.{ending}");
    bench.write(&name, text.context("no file")?)?;
    let (command, proof) = match shape {
        Shape::Faults => ("check --format json", "'review_claim_0'"),
        Shape::Warnings => ("check --format json", r#""severity":"warning""#),
        // Asking for a model that the file does not have ends the run once it is read.
        _ => ("convert --to pnml --model none", "no model of that name"),
    };
    let run = bench.joinwise(&format!("{command} {name}")).run()?;
    let output = format!("{}{}", run.stdout, run.stderr);
    ensure!(output.contains(proof), "{ending}, {shape:?}: {output:.300}");
    Ok(Some(run))
}

/// Each reader on a file just past the limit on nodes.
pub fn past_the_limit(bench: &Bench) -> Result<()> {
    let table = Table::new(&["reader", "file", "invalid after", "memory"]);
    for ending in ENDINGS {
        let (open, node, close) = match ending {
            "pnml" => ("<net>", "<place id='p#'/>", "</net>"),
            "tpn" => ("", "place p#;", ""),
            "xrl" => (
                "<route name='r'><sequence>",
                "<stop/>",
                "</sequence></route>",
            ),
            "json" => (
                r#"{"nodes": ["#,
                r#"{"id": #},"#,
                r#"{"id": "s", "kind": "start"}]}"#,
            ),
            "dot" => ("digraph {s [kind=start];", "t#;", "}"),
            "bpmn" => (
                "<definitions><process>",
                "<task id='t#'/>",
                "</process></definitions>",
            ),
            _ => ("<uml:Activity>", "<node xmi:id='t#'/>", "</uml:Activity>"),
        };
        let nodes = 0..joinwise_formats::limits::NODES + 2;
        let nodes: String = nodes.map(|at| node.replace('#', &at.to_string())).collect();
        let (name, bytes) = (format!("model.{ending}"), nodes.len());
        bench.write(&name, open.to_owned() + &{ nodes } + close)?;
        let run = bench
            .joinwise(&format!("check {name} --format json"))
            .run()?;
        let is_named = run.code == Some(2) && run.stdout.contains("2,000,000 nodes");
        ensure!(is_named, "{ending}: {:.300}", run.stdout);
        let size = mebibytes(bytes as u64);
        table.row(&[
            ending.to_owned(),
            size,
            seconds(run.wall),
            mebibytes(run.peak),
        ]);
    }
    Ok(())
}
