//! Whether the first repair undoes a slip of the hand, and leaves the file as valid as it was.
//!
//! Each slip is made once in each sound model in which it can cause a fault.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use joinwise_diagnose::{Strategy, check};
use joinwise_formats::{ReadOptions, edit, read};
use joinwise_model::{Model, Verdict};
use joinwise_testkit::slips::Slip;

use crate::harness::{Bench, Table, target};

/// Nearly every model has a flow to draw twice, and bpmnlint takes its time over each.
const MOST_OF_A_SLIP: usize = 150;

/// The names of a broken file and of its repair, in the scratch folder.
type Pair = [String; 2];

pub fn undone(bench: &Bench) -> Result<()> {
    let folders = ["bpmn", "deployed"]
        .into_iter()
        .filter_map(|name| bench.corpus(name));
    let entries = folders
        .flat_map(|it| walkdir::WalkDir::new(it).sort_by_file_name())
        .flatten();
    let files = entries.filter(|it| it.path().extension().is_some_and(|it| it == "bpmn"));
    let models =
        files.filter_map(|it| with_verdict(&std::fs::read(it.path()).ok()?, Verdict::Sound));
    let (mut models, mut rng): (Vec<_>, _) = (models.collect(), Rng::with_seed(1));
    if models.is_empty() {
        return Ok(());
    }
    rng.shuffle(&mut models);
    let table = Table::new(&["slip", "models", "repaired", "undone"]);
    let (mut pairs, mut all, mut all_undone) = (Vec::new(), 0, 0);
    for slip in Slip::ALL {
        let (mut count, mut undone, earlier) = (0, 0, pairs.len());
        for meant in &models {
            let mut seeded = slip
                .seed(meant, &mut rng)
                .map(|text| edit::encode(&meant.source, &text));
            let is_unsound = |bytes: &Vec<u8>| {
                count < MOST_OF_A_SLIP && with_verdict(bytes, Verdict::Unsound).is_some()
            };
            let Some(broken) = seeded.find(is_unsound) else {
                continue;
            };
            count += 1;
            let pair = ["broken", "fixed"].map(|name| format!("{slip:?}-{count}-{name}.bpmn"));
            bench.write(&pair[0], broken)?;
            bench
                .joinwise(&format!("explain {} --fix -o {}", pair[0], pair[1]))
                .run()?;
            if let Ok(bytes) = std::fs::read(bench.scratch().join(&pair[1])) {
                let repaired =
                    with_verdict(&bytes, Verdict::Sound).context("a repair is not sound")?;
                undone += usize::from(slip.is_undone(meant, &repaired));
                pairs.push(pair);
            }
        }
        let counts = [count, pairs.len() - earlier, undone].map(|it| it.to_string());
        table.row(&[[format!("{slip:?}")].as_slice(), &counts].concat());
        (all, all_undone) = (all + count, all_undone + undone);
    }
    let share = format!(
        "{all_undone} ({:.1}%)",
        100.0 * all_undone as f64 / all as f64
    );
    let share = target(share, all_undone * 100 >= all * 95);
    table.row(&[
        "all".to_owned(),
        all.to_string(),
        pairs.len().to_string(),
        share,
    ]);
    println!();
    by_the_schema(bench, &pairs)?;
    by_bpmnlint(bench, &pairs)
}

fn with_verdict(bytes: &[u8], verdict: Verdict) -> Option<Arc<Model>> {
    let options = ReadOptions::default();
    let model = Arc::new(read("model.bpmn", bytes, &options).remove(0).ok()?);
    (check(&model, Strategy::Ladder, &options).verdict == verdict).then_some(model)
}

fn by_the_schema(bench: &Bench, pairs: &[Pair]) -> Result<()> {
    let Some((xmllint, schema)) = bench.peer("xmllint").zip(std::env::var_os("BPMN_XSD")) else {
        println!("The schema is checked by `xmllint`, where BPMN_XSD names BPMN20.xsd.\n");
        return Ok(());
    };
    let job = bench.job(xmllint, "--noout --nonet --schema").arg(schema);
    let said = pairs
        .iter()
        .flatten()
        .fold(job, |job, name| job.arg(name))
        .run()?
        .stderr;
    ensure!(
        said.contains(" validates"),
        "xmllint validated nothing\n{said}"
    );
    let errors = |name: &str| said.matches(&format!("\n{name}:")).count();
    let worse = pairs
        .iter()
        .filter(|[broken, fixed]| errors(fixed) > errors(broken));
    none_is_worse("the schema", worse.collect())
}

fn by_bpmnlint(bench: &Bench, pairs: &[Pair]) -> Result<()> {
    let Some(bpmnlint) = bench.peer("bpmnlint") else {
        return Ok(());
    };
    let rules = r#"{"extends": "bpmnlint:recommended", "rules": {"label-required": "off"}}"#;
    bench.write(".bpmnlintrc", rules)?;
    let job = pairs
        .iter()
        .flatten()
        .fold(bench.job(bpmnlint, ""), |job, name| job.arg(name));
    let said = job.address_space(u64::MAX).run()?.stdout;
    let mut errors = BTreeMap::<&str, BTreeSet<(&str, &str)>>::new();
    let mut file = "";
    for line in said.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            _ if line.ends_with(".bpmn") => {
                file = Path::new(line)
                    .file_name()
                    .and_then(|it| it.to_str())
                    .unwrap_or(line)
            }
            // Overlapping shapes are only a warning to bpmnlint.
            [id, "error", .., rule] | [id, "warning", "Element", "overlaps", .., rule] => {
                errors.entry(file).or_default().insert((id, rule));
            }
            _ => {}
        }
    }
    ensure!(
        !errors.is_empty(),
        "bpmnlint found no fault even in the broken files\n{said}"
    );
    let of = |name: &str| errors.get(name).cloned().unwrap_or_default();
    // In a file with no diagram, every element lacks a shape.
    let is_worse = |[broken, fixed]: &&Pair| {
        let is_undrawn = of(broken).iter().any(|it| it.1 == "no-bpmndi");
        (of(fixed).difference(&of(broken))).any(|it| !is_undrawn || it.1 != "no-bpmndi")
    };
    none_is_worse("bpmnlint", pairs.iter().filter(is_worse).collect())
}

fn none_is_worse(judge: &str, worse: Vec<&Pair>) -> Result<()> {
    ensure!(
        worse.is_empty(),
        "by {judge}, these have a new error: {worse:?}"
    );
    println!("By {judge}, no written file has a new error.\n");
    Ok(())
}
