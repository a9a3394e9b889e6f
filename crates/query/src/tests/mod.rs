mod answers;
mod ctl;
mod observers;
mod rules;
mod syntax;

use std::sync::Arc;

use fastrand::Rng;
use joinwise_formats::ReadOptions;
use joinwise_model::{
    Element, Elements, Form, FormulaAnswer, Model, Notation, Notion, Origins, PlaceOrigin,
    PlaceRole, Report, Shape, Source, Span, StepOrigin, StepRole,
};
use joinwise_net::{Budget, Goal, Net};

use crate::{Options, Query, answer, parse_formula};

fn model(name: &str, text: &str) -> Model {
    let mut reading = joinwise_formats::read(name, text.as_bytes(), &ReadOptions::default());
    reading.remove(0).unwrap()
}

fn sample(path: &str) -> Model {
    let file = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
    model(path, &std::fs::read_to_string(file).unwrap())
}

fn query(formula: &str) -> Query {
    parse_formula(&Arc::new(Source::new("formula", formula))).unwrap()
}

fn report(model: &Model, formula: &str, options: Options) -> Report {
    answer(
        model.clone(),
        &[query(formula)],
        options,
        &Budget::unlimited(),
    )
}

fn ask_with(model: &Model, formula: &str, options: Options) -> FormulaAnswer {
    let mut report = report(model, formula, options);
    report
        .formulas
        .pop()
        .unwrap_or_else(|| panic!("{formula}: {:?}", report.findings))
}

fn ask(model: &Model, formula: &str) -> FormulaAnswer {
    ask_with(model, formula, Options::default())
}

/// The ids in the run and in the cycle.
fn run_of<'a>(model: &'a Model, answer: &FormulaAnswer) -> (Vec<&'a str>, Vec<&'a str>) {
    let witness = answer.witness.as_ref().unwrap();
    (
        model.trace_ids(&witness.run.steps),
        model.trace_ids(&witness.cycle),
    )
}

/// A net with the places `p0`, `p1`, … and the transitions `t0`, `t1`, ….
fn arbitrary_net(rng: &mut Rng) -> Model {
    net_model(joinwise_testkit::nets::arbitrary(rng.u64(..)))
}

fn net_model((net, mut goal): (Net, Goal)) -> Model {
    goal.starts.dedup();
    let (mut elements, mut origins) = (Elements::default(), Origins::default());
    let mut add = |id: &str, shape| elements.push(Element::new(id, "node", shape, Span::default()));
    for id in (0..net.place_count()).map(|index| format!("p{index}")) {
        let (element, role) = (add(&id, Shape::Place), PlaceRole::Holds);
        origins.places.push(PlaceOrigin { id, element, role });
    }
    for id in (0..net.transition_count()).map(|index| format!("t{index}")) {
        let (element, role) = (
            add(&id, Shape::Transition { is_silent: false }),
            StepRole::Occurs,
        );
        origins.steps.push(StepOrigin { id, element, role });
    }
    let (kind, source) = (
        (
            const { &Notation::plain("pnml", Form::Net) },
            Notion::Classical,
        ),
        Arc::new(Source::new("net", "")),
    );
    Model::new(
        String::new(),
        kind,
        &source,
        elements,
        (net, origins),
        Ok(goal),
    )
}
