//! The shapes of nodes, with their markers.

use std::fmt::{self, Display, Formatter};

use joinwise_model::{Connector, Element, ElementId, Routing, Shape, Subtype};

use super::{inscription, shape, symbols};
use crate::draw::geometry::{Outline, Point, Rect, point, size};
use crate::draw::glyph::{self, Event, Glyph, Ring};
use crate::draw::layout::BAND;
use crate::draw::scene::Node;
use crate::draw::view::View;

pub fn node(view: &View, node: &Node) -> impl Display {
    fmt::from_fn(move |out| {
        let element = node.element.map(|id| &view.elements[id]);
        let class = format!("shape {}", look(node.glyph, element));
        let frame = node.frame;
        match node.glyph {
            Glyph::Document | Glyph::Store | Glyph::Annotation => artifact(out, node.glyph, frame)?,
            glyph => shape(
                out,
                class.trim_end(),
                glyph.outline(),
                frame,
                corner_radius(glyph),
            )?,
        }
        match (node.glyph, element) {
            (Glyph::Event(event), _) => event_marks(out, event, frame)?,
            (Glyph::Gateway(Some(connector)), _) => connector_mark(out, connector, frame)?,
            (Glyph::FlowFinal, _) => symbols::CROSSED_OUT.paint(out, "", frame.centre(), 1.0)?,
            (Glyph::Pool, _) => band(out, frame)?,
            (Glyph::Task | Glyph::Collapsed | Glyph::Subprocess, Some(element)) => {
                activity_marks(out, element, node)?;
            }
            _ => {}
        }
        let Some(id) = node.element else {
            return Ok(());
        };
        if view.notation.tasks_have_connectors && node.glyph == Glyph::Task {
            task_connectors(out, view, id, frame)?;
        }
        if let Some(&routing) = view.operators.get(&id) {
            operator_marks(out, routing, frame)?;
        }
        cut_mark(out, view.cut_links(id), frame)
    })
}

pub fn corner_radius(glyph: Glyph) -> f64 {
    match glyph {
        Glyph::Pool | Glyph::BlackBox | Glyph::Lane | Glyph::Object => 0.0,
        Glyph::Transition | Glyph::SilentTransition | Glyph::Bar => 2.0,
        _ => 9.0,
    }
}

fn look(glyph: Glyph, element: Option<&Element>) -> &'static str {
    let is_event_subprocess = |element: &Element| {
        matches!(
            element.shape,
            Shape::Subprocess {
                is_event_triggered: true,
                ..
            }
        )
    };
    match glyph {
        Glyph::Subprocess if element.is_some_and(is_event_subprocess) => "open dotted",
        Glyph::Collapsed if element.is_some_and(is_event_subprocess) => "activity dotted",
        Glyph::Subprocess if element.is_some_and(glyph::is_call) => "open thick",
        Glyph::Subprocess => "open",
        _ if element.is_some_and(glyph::is_call) => "activity thick",
        Glyph::Task | Glyph::Collapsed | Glyph::Transition => "activity",
        Glyph::SilentTransition | Glyph::Bar | Glyph::Initial => "solid",
        Glyph::Event(Event {
            ring: Ring::Thick, ..
        }) => "thick",
        Glyph::Event(Event {
            ring: Ring::Dashed, ..
        }) => "dashed",
        Glyph::Pool | Glyph::Lane => "pool",
        Glyph::BlackBox | Glyph::Block => "block",
        Glyph::Series => "unseen",
        Glyph::Tag => "tag",
        Glyph::Gap => "tag dashed",
        _ => "",
    }
}

fn artifact(out: &mut Formatter<'_>, glyph: Glyph, frame: Rect) -> fmt::Result {
    let Rect {
        left,
        top,
        right,
        bottom,
    } = frame;
    let [top_left, top_right, bottom_right, bottom_left] =
        [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| point(x, y));
    let fold = 10f64.min(frame.width() / 3.0).min(frame.height() / 3.0);
    let (across, down) = (point(fold, 0.0), point(0.0, fold));
    match glyph {
        Glyph::Document => write!(
            out,
            r#"<path class="shape light" d="M{top_left}L{} {} {bottom_right} {bottom_left}zM{0}L{} {1}"/>"#,
            top_right - across,
            top_right + down,
            top_right - across + down,
        ),
        Glyph::Store => {
            let (rim, arc) = (
                down * 0.7,
                format!("A{} 0 0", point(frame.width() / 2.0, fold * 0.7)),
            );
            let (start, end) = (top_left + rim, top_right + rim);
            let (foot_right, foot_left) = (bottom_right - rim, bottom_left - rim);
            write!(
                out,
                r#"<path class="shape light" d="M{start}{arc} 1 {end}L{foot_right}{arc} 1 {foot_left}zM{end}{arc} 1 {start}"/>"#
            )
        }
        _ => write!(
            out,
            r#"<path class="rule" d="M{}L{top_left} {bottom_left} {}"/>"#,
            top_left + across,
            bottom_left + across,
        ),
    }
}

fn event_marks(out: &mut Formatter<'_>, event: Event, frame: Rect) -> fmt::Result {
    match event.ring {
        Ring::Double => shape(out, "ring", Outline::Circle, frame.grown(-3.0), 0.0)?,
        Ring::Dashed => shape(out, "ring dashed", Outline::Circle, frame.grown(-3.0), 0.0)?,
        Ring::Thin | Ring::Thick => {}
    }
    let class = if event.is_throw { "filled" } else { "" };
    let scale = frame.width().min(frame.height()) / 36.0;
    symbols::of_trigger(event.trigger)
        .map_or(Ok(()), |it| it.paint(out, class, frame.centre(), scale))
}

fn connector_mark(out: &mut Formatter<'_>, connector: Connector, frame: Rect) -> fmt::Result {
    let scale = frame.width().min(frame.height()) / 50.0;
    match (symbols::of_connector(connector), connector) {
        (Some(symbol), Connector::EventBased) => symbol.paint(out, "", frame.centre(), scale),
        (Some(symbol), _) => symbol.paint(out, "bold", frame.centre(), scale),
        (None, connector) => {
            let words = match connector {
                Connector::MOfN(number) => number.to_string(),
                _ => "1st".to_owned(),
            };
            let size = if words.len() > 2 { 15.0 } else { 21.0 };
            inscription(
                out,
                "number",
                frame.centre(),
                (size * scale).round(),
                &words,
            )
        }
    }
}

fn band(out: &mut Formatter<'_>, frame: Rect) -> fmt::Result {
    let strip = match frame.height() > frame.width() {
        true => size(frame.width(), BAND),
        false => size(BAND, frame.height()),
    };
    shape(
        out,
        "band",
        Outline::Box,
        Rect::at(frame.corner(), strip),
        0.0,
    )
}

fn activity_marks(out: &mut Formatter<'_>, element: &Element, node: &Node) -> fmt::Result {
    let frame = node.frame;
    if element.subtype == Some(Subtype::Transaction) {
        shape(out, "ring", Outline::Box, frame.grown(-3.0), 6.0)?;
    }
    if let Some((sign, is_solid)) = element.subtype.and_then(symbols::of_task) {
        let class = if is_solid { "faint filled" } else { "faint" };
        sign.paint(out, class, frame.corner() + point(12.0, 11.0), 0.68)?;
    }
    let is_collapsed =
        node.glyph == Glyph::Collapsed || (node.glyph == Glyph::Task && glyph::is_call(element));
    let markers = [
        element.repetition.map(symbols::of_repetition),
        is_collapsed.then_some(symbols::COLLAPSED),
        (element.subtype == Some(Subtype::AdHoc)).then_some(symbols::AD_HOC),
    ];
    let markers: Vec<_> = markers.into_iter().flatten().collect();
    let first = frame.centre().x - 8.0 * (markers.len() as f64 - 1.0);
    for (index, marker) in markers.into_iter().enumerate() {
        marker.paint(
            out,
            "",
            point(first + 16.0 * index as f64, frame.bottom - 9.0),
            0.9,
        )?;
    }
    Ok(())
}

/// A task of a graph that has several edges on a side shows how it joins or splits them.
fn task_connectors(
    out: &mut Formatter<'_>,
    view: &View,
    id: ElementId,
    frame: Rect,
) -> fmt::Result {
    let Some(routing) = view.elements[id].routing else {
        return Ok(());
    };
    let incoming = view.links_at(id).filter(|(_, link)| link.to == id).count();
    let outgoing = view.links_at(id).count() - incoming;
    for (count, connector, x) in [
        (incoming, routing.join, frame.left + 12.0),
        (outgoing, routing.split, frame.right - 12.0),
    ] {
        if count > 1 {
            small_gateway(out, connector, point(x, frame.bottom), 22.0)?;
        }
    }
    Ok(())
}

/// A WoPeD operator has a cross on each side where it takes only one of its arcs.
fn operator_marks(out: &mut Formatter<'_>, routing: Routing, frame: Rect) -> fmt::Result {
    for (connector, x) in [(routing.join, frame.left), (routing.split, frame.right)] {
        if connector == Connector::Xor {
            let inwards = 9f64.copysign(frame.centre().x - x);
            small_gateway(out, connector, point(x + inwards, frame.centre().y), 18.0)?;
        }
    }
    Ok(())
}

fn small_gateway(
    out: &mut Formatter<'_>,
    connector: Connector,
    centre: Point,
    width: f64,
) -> fmt::Result {
    let diamond = Rect::around(centre, size(width, width));
    shape(out, "shape light", Outline::Diamond, diamond, 0.0)?;
    connector_mark(out, connector, diamond)
}

/// Says how many of a node's edges are not drawn.
fn cut_mark(out: &mut Formatter<'_>, count: usize, frame: Rect) -> fmt::Result {
    if count == 0 {
        return Ok(());
    }
    let words = format!("+{count}");
    let centre = point(frame.centre().x, frame.top - 3.0);
    let capsule = Rect::around(centre, size(8.0 + 5.5 * words.len() as f64, 13.0));
    shape(out, "shape light dashed", Outline::Box, capsule, 6.5)?;
    inscription(out, "cut", centre, 9.0, &words)
}
