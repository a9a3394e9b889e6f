//! `check`, `explain` and the recheck of each repair give one verdict, in every language.

use std::sync::Arc;

use fastrand::Rng;
use joinwise_diagnose::{Strategy, check};
use joinwise_formats::{ReadOptions, pnml, read};
use joinwise_model::{Model, Verdict};
use joinwise_repair::explain;
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::charts::{self, Chart, Pattern};
use joinwise_testkit::{cases, edits, families, routes, sketches};

fn model(name: &str, text: &str) -> Arc<Model> {
    let mut models = read(name, text.as_bytes(), &ReadOptions::default());
    Arc::new(models.remove(0).expect("it is read"))
}

fn assert_one_verdict(name: &str, generate: impl Fn(&mut Rng) -> String) {
    let options = ReadOptions::default();
    let verdict = |model: &Arc<Model>| check(model, Strategy::Ladder, &options).verdict;
    let mut rechecked = 0;
    for seed in cases(12) {
        let text = generate(&mut Rng::with_seed(seed));
        let Ok(original) = read(name, text.as_bytes(), &options)
            .remove(0)
            .map(Arc::new)
        else {
            continue;
        };
        let report = explain(&original, Strategy::Ladder, &options);
        assert_eq!(report.verdict, verdict(&original), "seed {seed}\n{text}");
        assert_ne!(report.verdict, Verdict::Unknown, "seed {seed}\n{text}");
        for repair in report.explanation.iter().flat_map(|it| &it.repairs) {
            let repaired = model(name, &repair.repaired_text);
            let explained = explain(&repaired, Strategy::Ladder, &options).verdict;
            let case = format!("seed {seed}: {}\n{text}", repair.description);
            assert_eq!(
                [verdict(&repaired), explained],
                [Verdict::Sound; 2],
                "{case}"
            );
            rechecked += 1;
        }
    }
    assert!(rechecked > 0, "no repair of {name} was rechecked");
}

fn chart(rng: &mut Rng, patterns: &[Pattern]) -> Chart {
    Chart::nested(rng.u64(..), rng.usize(4..10), patterns, Nesting::Bushy).edited(rng)
}

fn net(rng: &mut Rng) -> String {
    let (net, _) = blocks::net(
        rng.u64(..),
        rng.usize(4..10),
        blocks::NESTED,
        Nesting::Bushy,
    );
    families::to_tpn(&edits::stray_input(&net, rng))
}

#[test]
fn on_nets() {
    assert_one_verdict("a.tpn", net);
    assert_one_verdict("a.pnml", |rng| {
        let written = pnml::write(&model("a.tpn", &net(rng)), &Default::default());
        written.expect("it is written").text
    });
}

#[test]
fn on_routes_with_detached_work_in_a_loop() {
    assert_one_verdict("a.xrl", |rng| routes::piling(rng).to_route());
}

#[test]
fn on_graphs() {
    assert_one_verdict("a.dot", |rng| chart(rng, charts::GRAPH).to_graph());
}

#[test]
fn on_processes() {
    assert_one_verdict("a.bpmn", |rng| chart(rng, charts::BPMN).to_bpmn());
}

#[test]
fn on_activities() {
    assert_one_verdict("a.uml", |rng| {
        let splits = [(); 2].map(|()| ["ForkNode", "DecisionNode"][rng.usize(..2)]);
        let joins = [(); 2].map(|()| ["JoinNode", "MergeNode"][rng.usize(..2)]);
        let nodes = format!(
            "InitialNode:s FlowFinalNode:e OpaqueAction:a OpaqueAction:b OpaqueAction:c {}:f {}:g {}:j {}:k",
            splits[0], splits[1], joins[0], joins[1]
        );
        sketches::activity(&nodes, "s>f>g>a>k>j>e g>b>k f>c>j")
    });
}
