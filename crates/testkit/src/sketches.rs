//! The text of a small model, from a sketch of a line or two.

/// A graph from `s` to `e`, with the given DOT statements.
pub fn graph(statements: &str) -> String {
    format!("digraph {{ s [kind=start]; e [kind=end]; {statements} }}")
}

/// A `.tpn` net with a token in `i`, and the places that its transitions name.
/// Each transition is written `name: inputs > outputs`.
pub fn net(transitions: &[&str]) -> String {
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
    format!("place i init 1;\n{places}{steps}")
}

/// A BPMN process. `nodes` are words `tag:id` or `tag:id:eventDefinition`, and `flows` are chains
/// such as `a>b>c`.
pub fn process(nodes: &str, flows: &str) -> String {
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
    format!(
        "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>\n\
         <process id='process'>\n{nodes}{flows}</process></definitions>"
    )
}

/// A UML activity, written as a [`process`] is, with words `Type:id`.
pub fn activity(nodes: &str, flows: &str) -> String {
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
    format!(
        "<uml:Model xmlns:xmi='http://www.omg.org/spec/XMI/20131001' \
         xmlns:uml='http://www.eclipse.org/uml2/5.0.0/UML' xmi:id='model'>\n\
         <packagedElement xmi:type='uml:Activity' xmi:id='activity'>\n\
         {nodes}{flows}</packagedElement></uml:Model>"
    )
}

fn links(chains: &str) -> impl Iterator<Item = (&str, &str)> {
    let chains = chains.split_whitespace();
    chains.flat_map(|chain| chain.split('>').zip(chain.split('>').skip(1)))
}
