mod diagrams;
mod figures;
mod listing;
mod properties;

use joinwise_formats::{ReadOptions, read};
use joinwise_model::{GraphDiagnosis, Model};
use joinwise_net::Budget;

use super::{Diagnosis, diagnose};

fn model(name: &str, text: &str) -> Model {
    let mut models = read(name, text.as_bytes(), &ReadOptions::default());
    models
        .remove(0)
        .unwrap_or_else(|rejection| panic!("{}\n{text}", rejection.finding.message))
}

/// A graph from `s` to `e`, with the given DOT statements.
fn graph(statements: &str) -> Model {
    model(
        "graph.dot",
        &format!("digraph {{ s [kind=start]; e [kind=end]; {statements} }}"),
    )
}

fn diagnosis(model: &Model) -> Diagnosis {
    diagnose(model, &Budget::unlimited()).unwrap()
}

fn summary(model: &Model) -> GraphDiagnosis {
    diagnosis(model).graph.unwrap()
}
