//! Where the file's diagrams draw each element. One that is drawn twice keeps its first place.

use joinwise_model::{Bounds, Geometry, Point, Shape};

use super::kinds::{attribute, flag};
use super::table::Table;
use crate::xml::Node;

pub(super) fn add(root: Node<'_>, table: &mut Table<'_>) {
    let planes = root.children_named("BPMNDiagram").flat_map(Node::children);
    for (sheet, plane) in (0..).zip(planes.filter(|it| it.name() == "BPMNPlane")) {
        for drawn in plane.children() {
            let Some(element) = table.target(drawn, "bpmnElement") else {
                continue;
            };
            let element = &mut table.elements[element];
            if element.geometry != Geometry::default() {
                continue;
            }
            element.geometry = Geometry {
                bounds: bounds(drawn),
                label: drawn.child("BPMNLabel").and_then(bounds),
                waypoints: drawn.children_named("waypoint").filter_map(point).collect(),
                sheet,
            };
            if let Shape::Subprocess { is_expanded, .. } = &mut element.shape {
                *is_expanded = flag(drawn, "isExpanded").unwrap_or(*is_expanded);
            }
        }
    }
}

fn number(node: Node<'_>, name: &str) -> Option<f64> {
    let number: f64 = attribute(node, name)?.parse().ok()?;
    number.is_finite().then_some(number)
}

pub(super) fn point(node: Node<'_>) -> Option<Point> {
    Some(Point {
        x: number(node, "x")?,
        y: number(node, "y")?,
    })
}

pub(super) fn bounds(owner: Node<'_>) -> Option<Bounds> {
    let bounds = owner.child("Bounds")?;
    let Point { x, y } = point(bounds)?;
    Some(Bounds {
        x,
        y,
        width: number(bounds, "width")?,
        height: number(bounds, "height")?,
    })
}
