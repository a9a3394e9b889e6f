mod calls;
mod failures;
mod input;
mod meaning;
mod references;
mod token_game;

use joinwise_model::Model;

use crate::fixtures::{model, truth};

fn file(body: &str) -> String {
    format!("<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>{body}</definitions>")
}

/// `flows` lists paths such as `s>a>e s>b`.
fn scope(nodes: &str, flows: &str) -> String {
    let mut text = nodes.to_owned();
    for path in flows.split_whitespace() {
        let stops: Vec<&str> = path.split('>').collect();
        for (from, to) in stops.iter().zip(&stops[1..]) {
            text +=
                &format!("<sequenceFlow id='{from}_{to}' sourceRef='{from}' targetRef='{to}'/>");
        }
    }
    text
}

fn process(nodes: &str, flows: &str) -> String {
    format!("<process>{}</process>", scope(nodes, flows))
}

#[track_caller]
fn read(body: &str) -> Model {
    model("a.bpmn", file(body))
}

/// "sound", "unsafe", "stuck", or the ids of the dead activities.
#[track_caller]
fn verdict(model: &Model) -> String {
    let (truth, goal) = (truth(model), model.goal.as_ref().unwrap());
    let id = |&group: &usize| {
        model.elements[model.origins[goal.must_fire[group][0]].element]
            .id
            .as_str()
    };
    match () {
        () if truth.is_sound() => "sound".to_owned(),
        () if !truth.is_safe => "unsafe".to_owned(),
        () if !truth.option_to_complete => "stuck".to_owned(),
        () => truth
            .dead_groups
            .iter()
            .map(id)
            .collect::<Vec<_>>()
            .join(" "),
    }
}

const BASE: &str = "<startEvent id='s'/><task id='a'/><endEvent id='e'/>";

fn assumed(body: &str, words: &str) -> Vec<String> {
    let model = read(body);
    let matching = model
        .assumptions
        .iter()
        .filter(|it| it.message.contains(words));
    let elements = matching.flat_map(|it| &it.elements);
    elements.map(|&it| model.elements[it].id.clone()).collect()
}
