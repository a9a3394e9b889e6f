//! The first repair of each model in `slips` is what its author meant, and the advice names the cause.

use std::path::Path;
use std::sync::Arc;

use joinwise_diagnose::{Strategy, check};
use joinwise_formats::{ReadOptions, read};
use joinwise_model::{Model, Repair, Shape};
use joinwise_testkit::slips::is_alike;

use crate::Test;

pub const TESTS: &[Test] = &[("slips::every_row", every_row)];

fn model(path: &Path) -> Option<Arc<Model>> {
    let mut models = read(
        "slip.bpmn",
        &std::fs::read(path).ok()?,
        &ReadOptions::default(),
    );
    Some(Arc::new(models.remove(0).expect("it is a model")))
}

fn every_row(corpus: &Path) {
    let (folder, options) = (corpus.join("slips"), ReadOptions::default());
    let rows = std::fs::read_to_string(folder.join("expected.tsv")).expect("the table is there");
    for name in rows
        .lines()
        .skip(1)
        .filter_map(|row| row.split_once(".bpmn"))
        .map(|it| it.0)
    {
        let broken = model(&folder.join(format!("{name}.bpmn"))).expect("the row has its file");
        let report = joinwise_repair::explain(&broken, Strategy::Ladder, &options);
        let repairs = &report
            .explanation
            .as_ref()
            .expect("it is explained")
            .repairs;
        let all: Vec<&str> = repairs.iter().map(|it| it.description.as_str()).collect();
        let advises = |words: &str| {
            for report in [&report, &check(&broken, Strategy::Ladder, &options)] {
                let help = report.findings[0].help.as_deref().unwrap_or_default();
                assert!(help.contains(words), "{name}: {help}");
            }
        };
        let meant = model(&folder.join(format!("{name}.meant.bpmn")));
        if let Some(meant) = &meant {
            assert!(is_alike(&repairs[0].model, meant), "{name}: {all:?}");
            assert_eq!(directions(&repairs[0].model), directions(meant), "{name}");
        }
        repairs.iter().for_each(assert_no_shape_is_covered);
        let without_repair = |advice| {
            assert!(all.is_empty(), "{name}: {all:?}");
            advises(advice);
        };
        match name {
            "answers_cross" => without_repair("one side must send first"),
            "branch_without_entry" => {
                without_repair("'Send by lorry' needs a flow that leads to it, and a condition")
            }
            "left_over_task" => without_repair("left over"),
            "inclusive_into_parallel_join" => advises("an inclusive gateway"),
            "loop_into_parallel_join" => assert_eq!(
                all[0],
                "add an exclusive gateway before 'Lay out the page', and let the sequence flow from 'Looks good?' to 'both' end there instead"
            ),
            "race_for_both" => assert_eq!(
                all,
                ["make the parallel gateway 'both' an exclusive gateway"]
            ),
            "race_misses_a_join" => {
                let race = |model: &Model| {
                    let gateway = model.elements.find("wait").expect("the race is kept");
                    let next = model.neighbours(gateway, joinwise_model::Side::Split);
                    let next: Vec<_> = next.map(|it| model.elements[it].id.clone()).collect();
                    (model.elements[gateway].shape.clone(), next)
                };
                repairs
                    .iter()
                    .for_each(|it| assert_eq!(race(&it.model), race(&broken)));
            }
            _ => assert!(meant.is_some(), "nothing is checked of {name}"),
        }
    }
}

fn directions(model: &Model) -> [usize; 3] {
    ["\"Converging\"", "\"Diverging\"", "\"Mixed\""].map(|it| model.source.text.matches(it).count())
}

fn assert_no_shape_is_covered(repair: &Repair) {
    let elements = &repair.model.elements;
    let added = repair.edits.iter().flat_map(|edit| &edit.added);
    for &new in added.filter(|&&it| elements[it].link().is_none()) {
        let spot = elements[new].geometry.bounds.expect("it is drawn");
        let others = elements
            .iter()
            .filter(|(id, it)| *id != new && it.shape != Shape::Pool);
        for other in others.filter_map(|(_, it)| it.geometry.bounds) {
            let is_apart = spot.x > other.x + other.width
                || other.x > spot.x + spot.width
                || spot.y > other.y + other.height
                || other.y > spot.y + spot.height;
            assert!(is_apart, "{}", repair.description);
        }
    }
}
