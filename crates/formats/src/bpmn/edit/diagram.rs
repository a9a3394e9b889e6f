//! Keeps a BPMN file's diagram in step with its flows. What is not drawn stays undrawn.

use joinwise_model::{Bounds, Connector, Point};

use super::unprefixed;
use crate::edit::Side;
use crate::edit::markup::{Markup, Tag};
use crate::xml::Node;

const GATEWAY_SIZE: f64 = 36.0;
/// Between a new gateway and its neighbour. With the size, it fits the usual gap between two nodes.
const GATEWAY_GAP: f64 = 12.0;

/// The shape or edge that draws an element.
pub(super) fn drawing<'a>(markup: &Markup<'a>, id: &str) -> Option<Node<'a>> {
    let draws = |node: &Node<'_>| {
        node.attribute("bpmnElement")
            .is_some_and(|drawn| unprefixed(drawn) == id)
    };
    let mut parts = markup
        .document
        .root()
        .descendants()
        .filter(|node| matches!(node.name(), "BPMNShape" | "BPMNEdge"));
    parts.find(draws)
}

fn number(node: Node<'_>, name: &str) -> Option<f64> {
    node.attribute(name)?.trim().parse().ok()
}

pub(super) fn bounds(shape: Node<'_>) -> Option<Bounds> {
    let bounds = shape.child("Bounds")?;
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| number(bounds, name));
    Some(Bounds {
        x: x?,
        y: y?,
        width: width?,
        height: height?,
    })
}

pub(super) fn remove(markup: &mut Markup<'_>, id: &str) {
    if let Some(drawing) = drawing(markup, id) {
        markup.remove(drawing);
    }
}

pub(super) fn add_gateway(
    markup: &mut Markup<'_>,
    id: &str,
    kind: Connector,
    beside: &str,
    side: Side,
) -> Option<Bounds> {
    let neighbour = drawing(markup, beside)?;
    let next_to = bounds(neighbour)?;
    let x = side
        .pick(
            next_to.x - GATEWAY_GAP - GATEWAY_SIZE,
            next_to.x + next_to.width + GATEWAY_GAP,
        )
        .round();
    let y = (centre(next_to).y - GATEWAY_SIZE / 2.0).round();
    let place = Tag::like(neighbour.child("Bounds")?, "Bounds")
        .with("x", x)
        .with("y", y);
    let mut shape = Tag::like(neighbour, "BPMNShape")
        .with("id", format!("{id}_di"))
        .with("bpmnElement", id);
    if kind == Connector::Xor {
        shape = shape.with("isMarkerVisible", true);
    }
    markup.insert_after(
        neighbour,
        &shape.with_children([place
            .with("width", GATEWAY_SIZE)
            .with("height", GATEWAY_SIZE)]),
    );
    Some(Bounds {
        x,
        y,
        width: GATEWAY_SIZE,
        height: GATEWAY_SIZE,
    })
}

/// A straight line, in the plane that draws the node `near`.
pub(super) fn add_flow(
    markup: &mut Markup<'_>,
    id: &str,
    near: &str,
    (from, to): (Bounds, Bounds),
) -> Option<()> {
    let plane = drawing(markup, near)?.parent()?;
    let model = markup
        .document
        .root()
        .descendants()
        .find(|node| node.name() == "waypoint")?;
    let waypoint = |Point { x, y }| Tag::like(model, "waypoint").with("x", x).with("y", y);
    let path = [port(from, centre(to)), port(to, centre(from))].map(waypoint);
    let edge = Tag::like(model.parent()?, "BPMNEdge")
        .with("id", format!("{id}_di"))
        .with("bpmnElement", id);
    markup.insert_child(plane, |_| true, edge.with_children(path));
    Some(())
}

/// Moves the first or the last waypoint to the border of `node`.
pub(super) fn move_end(markup: &mut Markup<'_>, id: &str, side: Side, node: Bounds) -> Option<()> {
    let edge = drawing(markup, id)?;
    markup.remove_attribute(edge, side.pick("targetElement", "sourceElement"));
    let mut path: Vec<Node<'_>> = edge.children_named("waypoint").collect();
    if side == Side::Join {
        path.reverse();
    }
    let [end, bend, ..] = path[..] else {
        return None;
    };
    let Point { x, y } = port(
        node,
        Point {
            x: number(bend, "x")?,
            y: number(bend, "y")?,
        },
    );
    markup.set_attribute(end, "x", &x.to_string());
    markup.set_attribute(end, "y", &y.to_string());
    Some(())
}

fn centre(bounds: Bounds) -> Point {
    Point {
        x: bounds.x + bounds.width / 2.0,
        y: bounds.y + bounds.height / 2.0,
    }
}

/// The middle of the side that faces `towards`.
fn port(bounds: Bounds, towards: Point) -> Point {
    let Point { x, y } = centre(bounds);
    let (right, down) = (towards.x - x, towards.y - y);
    let (x, y) = match right.abs() >= down.abs() {
        true => (x + (bounds.width / 2.0).copysign(right), y),
        false => (x, y + (bounds.height / 2.0).copysign(down)),
    };
    Point {
        x: x.round(),
        y: y.round(),
    }
}
