//! Sketches and other texts, read into models.

use std::sync::Arc;

use joinwise_formats::{ReadOptions, read};
use joinwise_model::Model;

use crate::sketches;

#[track_caller]
pub fn model(name: &str, text: &str) -> Arc<Model> {
    match read(name, text.as_bytes(), &ReadOptions::default()).remove(0) {
        Ok(model) => Arc::new(model),
        Err(rejection) => panic!("{}\n{text}", rejection.finding.message),
    }
}

#[track_caller]
pub fn graph(statements: &str) -> Arc<Model> {
    model("graph.dot", &sketches::graph(statements))
}

#[track_caller]
pub fn net(transitions: &[&str]) -> Arc<Model> {
    model("net.tpn", &sketches::net(transitions))
}

#[track_caller]
pub fn process(nodes: &str, flows: &str) -> Arc<Model> {
    model("process.bpmn", &sketches::process(nodes, flows))
}

#[track_caller]
pub fn activity(nodes: &str, flows: &str) -> Arc<Model> {
    model("activity.uml", &sketches::activity(nodes, flows))
}
