//! A state graph as a table of elements, so that it is drawn as any chart is.

use joinwise_model::{
    Element, ElementId, Elements, Form, Link, LinkStyle, Notation, Shape, Span, StateGraph,
};

pub static NOTATION: Notation = Notation::plain("states", Form::Chart);

/// The states come first, in their order.
pub fn elements(graph: &StateGraph) -> Elements {
    let states = graph
        .states
        .iter()
        .map(|it| ("state", Shape::Task, &it.label));
    let edges = graph.edges.iter().map(|(from, to, steps)| {
        let (from, to, style) = (
            ElementId::new(*from),
            ElementId::new(*to),
            LinkStyle::Sequence,
        );
        ("edge", Shape::Link(Link { from, to, style }), steps)
    });
    let mut elements = Elements::default();
    for (noun, shape, label) in states.chain(edges) {
        let id = format!("{noun}{}", elements.len());
        elements.push(Element {
            label: Some(label.clone()),
            ..Element::new(id, noun, shape, Span::default())
        });
    }
    elements
}
