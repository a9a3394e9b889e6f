//! What the tests share.

use std::sync::Arc;

use joinwise_formats::{ReadOptions, read};
use joinwise_model::Model;

#[track_caller]
pub(crate) fn model(name: &str, text: &str) -> Arc<Model> {
    match read(name, text.as_bytes(), &ReadOptions::default()).remove(0) {
        Ok(model) => Arc::new(model),
        Err(rejection) => panic!("{}\n{text}", rejection.finding.message),
    }
}

/// A graph from `s` to `e`, with the given DOT statements.
#[track_caller]
pub(crate) fn graph(statements: &str) -> Arc<Model> {
    let text = format!("digraph {{ s [kind=start]; e [kind=end]; {statements} }}");
    model("graph.dot", &text)
}

/// A `.tpn` net with a token in `i`, and the places that its transitions name.
/// Each transition is written `name: inputs > outputs`.
#[track_caller]
pub(crate) fn net(transitions: &[&str]) -> Arc<Model> {
    let (mut places, mut steps) = (vec!["i"], String::new());
    for transition in transitions {
        let (name, arcs) = transition.split_once(':').expect("it has a name");
        let (inputs, outputs) = arcs.split_once('>').expect("it has two sides");
        steps += &format!("trans {name} in {inputs} out {outputs};\n");
        for place in inputs.split_whitespace().chain(outputs.split_whitespace()) {
            places.extend((!places.contains(&place)).then_some(place));
        }
    }
    let declare = |place| format!("place {place};\n");
    let places: String = places[1..].iter().map(declare).collect();
    model("net.tpn", &format!("place i init 1;\n{places}{steps}"))
}

/// A BPMN process. `nodes` are words `tag:id` or `tag:id:eventDefinition`, and `flows` are chains
/// such as `a>b>c`.
#[track_caller]
pub(crate) fn process(nodes: &str, flows: &str) -> Arc<Model> {
    let node = |word: &str| match word.split(':').collect::<Vec<_>>()[..] {
        [tag, id] => format!("<{tag} id='{id}'/>\n"),
        [tag, id, event] => format!("<{tag} id='{id}'><{event}EventDefinition/></{tag}>\n"),
        _ => panic!("{word} is no node"),
    };
    let flow = |(from, to)| {
        format!("<sequenceFlow id='{from}_{to}' sourceRef='{from}' targetRef='{to}'/>\n")
    };
    let nodes: String = nodes.split_whitespace().map(node).collect();
    let flows: String = links(flows).map(flow).collect();
    let text = format!(
        "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>\n\
         <process id='process'>\n{nodes}{flows}</process></definitions>"
    );
    model("process.bpmn", &text)
}

/// A UML activity, written as a [`process`] is, with words `Type:id`.
#[track_caller]
pub(crate) fn activity(nodes: &str, flows: &str) -> Arc<Model> {
    let node = |word: &str| {
        let (kind, id) = word.split_once(':').expect("it has a type");
        format!("<node xmi:type='uml:{kind}' xmi:id='{id}' name='{id}'/>\n")
    };
    let flow = |(from, to)| {
        let ends = format!("source='{from}' target='{to}'");
        format!("<edge xmi:type='uml:ControlFlow' xmi:id='{from}_{to}' {ends}/>\n")
    };
    let nodes: String = nodes.split_whitespace().map(node).collect();
    let flows: String = links(flows).map(flow).collect();
    let text = format!(
        "<uml:Model xmlns:xmi='http://www.omg.org/spec/XMI/20131001' \
         xmlns:uml='http://www.eclipse.org/uml2/5.0.0/UML' xmi:id='model'>\n\
         <packagedElement xmi:type='uml:Activity' xmi:id='activity'>\n\
         {nodes}{flows}</packagedElement></uml:Model>"
    );
    model("activity.uml", &text)
}

fn links(chains: &str) -> impl Iterator<Item = (&str, &str)> {
    let chains = chains.split_whitespace();
    chains.flat_map(|chain| chain.split('>').zip(chain.split('>').skip(1)))
}
