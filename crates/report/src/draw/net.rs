//! A model's net as a table of elements, so that it is drawn as any PNML net is.

use joinwise_model::{
    ArcKind, Element, ElementId, Elements, Form, Link, LinkStyle, Model, Notation, Shape, Span,
    StepRole,
};
use joinwise_net::{PlaceId, Tokens};

pub static NOTATION: Notation = Notation::plain("net", Form::Net);

/// The places come first, in the net's order.
pub fn elements(model: &Model) -> Elements {
    let mut elements = Elements::default();
    for place in &model.origins.places {
        elements.push(Element::new(
            &place.id,
            "place",
            Shape::Place,
            Span::default(),
        ));
    }
    for transition in model.net.transitions() {
        let origin = &model.origins[transition];
        let is_silent = origin.role == StepRole::Silent;
        let shape = Shape::Transition { is_silent };
        let node = elements.push(Element::new(
            &origin.id,
            "transition",
            shape,
            Span::default(),
        ));
        let arcs = &model.net[transition];
        for (kind, sources) in [
            (ArcKind::Normal, &arcs.inputs),
            (ArcKind::Read, &arcs.reads),
            (ArcKind::Inhibitor, &arcs.inhibitors),
        ] {
            for &(place, weight) in sources {
                elements.push(arc(element_of(place), node, kind, weight));
            }
        }
        for &place in &arcs.resets {
            elements.push(arc(element_of(place), node, ArcKind::Reset, 1));
        }
        for &(place, weight) in &arcs.outputs {
            elements.push(arc(node, element_of(place), ArcKind::Normal, weight));
        }
    }
    elements
}

pub fn element_of(place: PlaceId) -> ElementId {
    ElementId::new(place.index())
}

fn arc(from: ElementId, to: ElementId, kind: ArcKind, weight: Tokens) -> Element {
    let style = LinkStyle::Arc { kind, weight };
    let shape = Shape::Link(Link { from, to, style });
    Element {
        is_anonymous: true,
        ..Element::new("", "arc", shape, Span::default())
    }
}
