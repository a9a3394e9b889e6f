//! The exported net of every real model rechecks to that model's verdict.

use std::path::Path;
use std::sync::Arc;

use joinwise_diagnose::Strategy;
use joinwise_formats::{ReadOptions, pnml};
use joinwise_model::Model;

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
    let models = folders
        .iter()
        .flat_map(|folder| crate::models_in(&corpus.join(folder)));
    let (mut compared, mut differing) = (0, Vec::new());
    for model in models {
        let name = model.source.name.clone();
        compared += 1;
        differing.extend((!keeps_net_and_verdict(model)).then_some(name));
    }
    assert!(differing.is_empty(), "{differing:#?}");
    assert!(compared > 300, "only {compared} models were compared");
}

fn keeps_net_and_verdict(model: Model) -> bool {
    let options = &ReadOptions::default();
    let text = pnml::write(&model, &Default::default())
        .expect("PNML holds every net")
        .text;
    let copy = joinwise_formats::read("export.pnml", text.as_bytes(), options).swap_remove(0);
    let [model, copy] = [model, copy.expect("the export is valid")].map(Arc::new);
    let verdict = |model| joinwise_diagnose::check(model, Strategy::Ladder, options).verdict;
    model.net == copy.net && verdict(&model) == verdict(&copy)
}
