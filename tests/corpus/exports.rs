//! The exported net of every real model rechecks to that model's verdict.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use joinwise_diagnose::Strategy;
use joinwise_driver::{Analysis, Settings};
use joinwise_formats::{ReadOptions, pnml};
use joinwise_model::{Model, Report, Verdict};

use crate::Test;

pub const TESTS: &[Test] = &[
    ("exports::of_nets", |corpus| {
        recheck(corpus, &["ibm", "tpn", "pnml-dialects"]);
    }),
    ("exports::of_bpmn_and_uml", |corpus| {
        recheck(corpus, &["bpmn", "uml", "reported"]);
    }),
];

fn recheck(corpus: &Path, folders: &[&str]) {
    let inputs = folders
        .iter()
        .flat_map(|folder| joinwise_driver::discover(&corpus.join(folder)));
    let settings = Settings {
        read: ReadOptions::default(),
        timeout: Duration::MAX,
        memory_ceiling: joinwise_driver::memory::default_limit(),
        threads: None,
        progress: Arc::default(),
    };
    let analysis: Analysis = Arc::new(compare);
    let (mut agreed, mut differing) = (0, Vec::new());
    joinwise_driver::run(
        &inputs.collect::<Vec<_>>(),
        settings,
        &analysis,
        |reports| {
            for report in reports {
                match report.verdict {
                    Verdict::Sound => agreed += 1,
                    Verdict::Invalid => {}
                    Verdict::Unsound | Verdict::Unknown => differing.push(report.file),
                }
            }
        },
    );
    assert!(differing.is_empty(), "{differing:#?}");
    assert!(agreed > 300, "only {agreed} models were compared");
}

/// Sound stands for "the export has the model's net and verdict".
fn compare(model: Model, options: &ReadOptions) -> Report {
    let text = pnml::write(&model, &Default::default())
        .expect("PNML holds every net")
        .text;
    let copy = joinwise_formats::read("export.pnml", text.as_bytes(), options).swap_remove(0);
    let [model, copy] = [model, copy.expect("the export is valid")].map(Arc::new);
    let verdict = |model| joinwise_diagnose::check(model, Strategy::Ladder, options).verdict;
    let is_same = model.net == copy.net && verdict(&model) == verdict(&copy);
    Report::on(
        &model,
        if is_same {
            Verdict::Sound
        } else {
            Verdict::Unsound
        },
    )
}
