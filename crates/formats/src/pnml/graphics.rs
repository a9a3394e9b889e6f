//! Stored positions. One that cannot be read is left out: it changes no verdict.

use joinwise_model::{Bounds, Point};

use super::labels;
use crate::xml::Node;

/// The standard puts a node's position at its centre.
pub(super) fn bounds(node: Node<'_>) -> Option<Bounds> {
    let graphics = node.child("graphics")?;
    let centre = point(graphics.child("position")?)?;
    let size = graphics.child("dimension").and_then(point);
    let Point {
        x: width,
        y: height,
    } = size.unwrap_or_default();
    Some(Bounds {
        x: centre.x - width / 2.0,
        y: centre.y - height / 2.0,
        width,
        height,
    })
}

/// WoPeD and PIPE store a node's corner instead. Their nodes have one size, so moving the bends by
/// half of it gives the same picture, and leaves every node's position as the file has it.
pub(super) fn bend_offset(net: Node<'_>) -> f64 {
    if labels::of_tool(net, "WoPeD").next().is_some() {
        20.0
    } else if net.attribute("type") == Some("P/T net") {
        12.0
    } else {
        0.0
    }
}

pub(super) fn bends(arc: Node<'_>, offset: f64) -> Vec<Point> {
    // PIPE's path includes both ends.
    let mut path: Vec<Node<'_>> = arc.children_named("arcpath").skip(1).collect();
    path.pop();
    let graphics = arc.children_named("graphics");
    let positions = graphics.flat_map(|graphics| graphics.children_named("position"));
    let points = positions.chain(path).filter_map(point);
    points
        .map(|Point { x, y }| Point {
            x: x - offset,
            y: y - offset,
        })
        .collect()
}

fn point(node: Node<'_>) -> Option<Point> {
    let coordinate = |name| {
        let value: f64 = node.attribute(name)?.trim().parse().ok()?;
        (value.abs() < 1e9).then_some(value)
    };
    Some(Point {
        x: coordinate("x")?,
        y: coordinate("y")?,
    })
}
