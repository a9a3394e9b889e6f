//! A picture of the net, or of its states, for Graphviz.

use joinwise_model::{ArcKind, Fate, Model, StateGraph};
use joinwise_net::{PlaceId, Tokens, TransitionId};

use crate::export::names::{self, Ids};
use crate::export::{Export, ExportError, WriteOptions, arcs, initial_marking, put};

pub(crate) fn write(model: &Model, _: &WriteOptions) -> Result<Export, ExportError> {
    let ids = Ids::new(model, names::is_xml_id);
    let marking = initial_marking(model);
    let mut text = String::new();
    put!(text, "digraph {} {{\n  rankdir=LR;", quoted(&model.name));
    for place in model.net.places() {
        let look = place_look(model, place, marking[place]);
        put!(text, "  \"{}\" [{look}];", &ids[place]);
    }
    for step in model.net.transitions() {
        put!(
            text,
            "  \"{}\" [{}];",
            &ids[step],
            transition_look(model, step)
        );
    }
    for step in model.net.transitions() {
        for arc in arcs::of(&model.net[step]) {
            let (from, to) = arc.ends(&ids[arc.place], &ids[step]);
            put!(
                text,
                "  \"{from}\" -> \"{to}\"{};",
                arc_look(arc.kind, arc.weight)
            );
        }
    }
    put!(text, "}}");
    let notes = Vec::new();
    Ok(Export { text, notes })
}

pub fn state_graph(name: &str, graph: &StateGraph) -> String {
    let mut text = String::new();
    put!(text, "digraph {} {{\n  rankdir=LR;", quoted(name));
    put!(text, "  label={};", quoted(&graph.caption));
    put!(
        text,
        "  node [shape=box, style=\"rounded,filled\", fillcolor=white];"
    );
    for (number, state) in graph.states.iter().enumerate() {
        let look = match state.fate {
            None => "",
            Some(Fate::Final) => ", fillcolor=palegreen, peripheries=2",
            Some(Fate::Dead) => ", fillcolor=lightcoral, penwidth=2",
            Some(Fate::Doomed) => ", fillcolor=moccasin",
        };
        put!(text, "  s{number} [label={}{look}];", quoted(&state.label));
    }
    for (from, to, steps) in &graph.edges {
        put!(text, "  s{from} -> s{to} [label={}];", quoted(steps));
    }
    text + "}\n"
}

fn place_look(model: &Model, place: PlaceId, tokens: Tokens) -> String {
    let mut name =
        names::place_label(model, place).unwrap_or_else(|| model.origins[place].id.clone());
    if let Some(capacity) = model.net.capacity(place) {
        name = format!("{name} (at most {capacity})");
    }
    let tokens = match tokens {
        0 => String::new(),
        1 => "•".to_owned(),
        count => count.to_string(),
    };
    format!(
        "shape=circle, width=0.4, label=\"{tokens}\", xlabel={}",
        quoted(&name)
    )
}

fn transition_look(model: &Model, step: TransitionId) -> String {
    let name = names::transition_label(model, step);
    let name = quoted(name.as_ref().unwrap_or(&model.origins[step].id));
    match names::is_silent(model, step) {
        true => format!(
            "shape=box, width=0.15, style=filled, fillcolor=black, label=\"\", tooltip={name}"
        ),
        false => format!("shape=box, label={name}"),
    }
}

fn arc_look(kind: ArcKind, weight: Tokens) -> String {
    let head = match kind {
        ArcKind::Normal => None,
        ArcKind::Read => Some("dir=both"),
        ArcKind::Inhibitor => Some("arrowhead=odot"),
        ArcKind::Reset => Some("arrowhead=normalnormal, style=dashed"),
    };
    let weight = (weight > 1).then(|| format!("label=\"{weight}\""));
    let attributes: Vec<&str> = head.into_iter().chain(weight.as_deref()).collect();
    match attributes.is_empty() {
        true => String::new(),
        false => format!(" [{}]", attributes.join(", ")),
    }
}

/// Graphviz expands backslash escapes and HTML entities in a label.
fn quoted(label: &str) -> String {
    let mut quoted = String::from('"');
    for sign in label.chars() {
        match sign {
            '"' | '\\' => quoted.extend(['\\', sign]),
            '&' => quoted.push_str("&amp;"),
            '\n' => quoted.push_str("\\n"),
            '\r' => {}
            _ => quoted.push(names::printable(sign)),
        }
    }
    quoted + "\""
}
