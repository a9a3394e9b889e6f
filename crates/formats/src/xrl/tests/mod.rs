mod input;
mod properties;
mod samples;

use joinwise_model::{Finding, Model};
use joinwise_net::Goal;
use joinwise_testkit::naive::Truth;

use crate::ReadOptions;

fn read_with(text: &str, options: &ReadOptions) -> Result<Model, Box<Finding>> {
    let mut reading = crate::read("route.xrl", text.as_bytes(), options);
    reading.remove(0).map_err(|rejection| rejection.finding)
}

fn model(text: &str) -> Model {
    read_with(text, &ReadOptions::default()).unwrap()
}

fn goal(model: &Model) -> &Goal {
    model.goal.as_ref().unwrap()
}

/// `None` if the net is too large for the plain search.
fn truth(model: &Model) -> Option<Truth> {
    Truth::of(&model.net, goal(model), 3_000)
}

fn repository_file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
