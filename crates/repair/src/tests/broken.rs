//! Generated sound models, each broken by one random edit.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use joinwise_formats::edit::{Change, Editor, End, Side};
use joinwise_formats::{ReadOptions, pnml, read};
use joinwise_model::{Connector, ElementId, Model, Shape};
use joinwise_net::{Answer, Budget};
use joinwise_testkit::blocks::{self, Nesting};
use joinwise_testkit::charts::{self, Chart};
use joinwise_testkit::models::model;
use joinwise_testkit::{cases, families};
use rayon::prelude::*;

use super::repairs;

const SIZES: std::ops::Range<usize> = 8..30;

/// A change to an arc of a net, or to a connector of a flow chart.
fn random_change(model: &Model, rng: &mut Rng) -> Option<Change> {
    let elements = &model.elements;
    let (links, nodes): (Vec<ElementId>, Vec<ElementId>) =
        (elements.iter().map(|(id, _)| id)).partition(|&id| elements[id].link().is_some());
    let (link, node, side) = (
        rng.choice(links)?,
        *rng.choice(&nodes)?,
        rng.choice(Side::BOTH)?,
    );
    let end = |side: Side| Some(side.of(elements[link].link()?));
    let is_place = |node: ElementId| elements[node].shape == Shape::Place;
    let fits = is_place(node) == is_place(end(side)?) && node != end(side.opposite())?;
    let (new, kept) = (End::Old(node), End::Old(end(side.opposite())?));
    let (from, to) = side.pick((kept, new), (new, kept));
    match rng.u32(if model.notation.is_net() { 0..4 } else { 3..4 }) {
        0 => Some(Change::RemoveLink(link)),
        1 => fits.then_some(Change::AddLink { from, to }),
        2 => fits.then_some(Change::MoveLink {
            link,
            side,
            to: new,
        }),
        _ if model.notation.is_net() => Some(Change::SetWeight {
            link,
            weight: rng.u32(1..4),
        }),
        _ => {
            let is_gateway = |&node: &ElementId| matches!(elements[node].shape, Shape::Gateway(_));
            let gateways: Vec<_> = nodes.into_iter().filter(is_gateway).collect();
            Some(Change::SetConnector {
                node: rng.choice(gateways)?,
                side,
                kind: rng.choice([Connector::And, Connector::Xor, Connector::Or])?,
            })
        }
    }
}

fn broken(sound: &Model, rng: &mut Rng) -> Option<Arc<Model>> {
    let options = ReadOptions::default();
    let text = Editor::new(sound, &options.budget)?.apply(&[random_change(sound, rng)?])?;
    let mut models = read(&sound.source.name, text.as_bytes(), &options);
    let model = models.remove(0).ok()?;
    (model.notion == sound.notion).then(|| Arc::new(model))
}

fn tasks(model: &Model) -> BTreeSet<&str> {
    let elements = model.elements.iter().map(|(_, element)| element);
    let tasks = elements.filter(|it| matches!(it.shape, Shape::Task | Shape::Transition { .. }));
    tasks.map(|task| task.id.as_str()).collect()
}

/// Panics on a false repair. The full search is the judge, since the ladder gave the proof.
fn is_repaired(broken: &Arc<Model>) -> Option<bool> {
    let repairs = repairs(broken)?;
    for repair in &repairs {
        let repaired = model(&broken.source.name, &repair.repaired_text);
        let (goal, budget) = (repaired.goal.as_ref().unwrap(), Budget::unlimited());
        let answer = joinwise_engine::decide(&repaired.net, goal, &budget.capped(10_000)).answer;
        let case = format!("{}\n{}", repair.description, broken.source.text);
        assert!(!matches!(answer, Answer::Unsound(_)), "{case}");
        assert_eq!(tasks(&repaired), tasks(broken), "{case}");
    }
    Some(!repairs.is_empty())
}

fn assert_mostly_repaired(sound: fn(u64, usize) -> Arc<Model>) {
    let case = |seed| {
        let mut rng = Rng::with_seed(seed);
        let sound = sound(seed, rng.usize(SIZES));
        let is_repaired = (0..100).find_map(|_| is_repaired(&broken(&sound, &mut rng)?));
        Some((seed, is_repaired?))
    };
    let results: Vec<_> = cases(20).into_par_iter().filter_map(case).collect();
    let missed = results.iter().filter(|result| !result.1);
    let missed: Vec<u64> = missed.map(|result| result.0).collect();
    let (all, repaired) = (results.len(), results.len() - missed.len());
    println!("{repaired} of {all} are repaired; not those of the seeds {missed:?}");
    assert!(all >= 15 && repaired * 100 >= all * 95);
}

#[test]
fn graphs_are_repaired() {
    assert_mostly_repaired(|seed, size| {
        let chart = Chart::nested(seed, size, charts::GRAPH, Nesting::Bushy);
        model("graph.dot", &chart.to_graph())
    });
}

#[test]
fn processes_are_repaired() {
    assert_mostly_repaired(|seed, size| {
        let chart = Chart::nested(seed, size, charts::BPMN, Nesting::Bushy);
        model("process.bpmn", &chart.to_bpmn())
    });
}

#[test]
fn nets_are_repaired() {
    assert_mostly_repaired(|seed, size| {
        let kinds = [blocks::NESTED, blocks::POOLED, blocks::FREE_CHOICE][seed as usize % 3];
        let (net, _) = blocks::net(seed, size, kinds, Nesting::Bushy);
        let net = model("net.tpn", &families::to_tpn(&net));
        match seed % 2 {
            0 => net,
            _ => model(
                "net.pnml",
                &pnml::write(&net, &Default::default()).unwrap().text,
            ),
        }
    });
}
