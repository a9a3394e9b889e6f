//! Keeps a BPMN file's diagram in step with its flows. What is not drawn stays undrawn.

use joinwise_model::{Bounds, Connector, Point, Side};

use super::canvas::{Canvas, centre, holds, ports};
use super::unprefixed;
use crate::bpmn::geometry::{bounds, point};
use crate::edit::markup::{Markup, Tag};
use crate::xml::Node;

/// A flow that is new, or has a new end.
pub(super) struct Wire {
    pub id: String,
    /// The ids of its target and its source, as [`Side`] numbers them.
    pub ends: [String; 2],
    pub moved: Option<Side>,
}

pub(super) struct NewShape<'a> {
    pub id: &'a str,
    pub kind: Connector,
    pub beside: &'a str,
}

fn drawn_id(node: Node<'_>) -> Option<&str> {
    node.attribute("bpmnElement").map(unprefixed)
}

/// The shapes or edges that draw an element, in every diagram.
fn drawings<'a>(markup: &Markup<'a>, id: &str) -> Vec<Node<'a>> {
    let diagrams = markup.document.root().children_named("BPMNDiagram");
    let parts = diagrams.flat_map(Node::children).flat_map(Node::children);
    parts.filter(|&part| drawn_id(part) == Some(id)).collect()
}

pub(super) fn remove(markup: &mut Markup<'_>, id: &str) {
    for drawing in drawings(markup, id) {
        markup.remove(drawing);
    }
}

/// `None` if the diagram cannot show the change: there is no room, or a flow would leave its sheet.
pub(super) fn draw(
    markup: &mut Markup<'_>,
    gateway: Option<NewShape<'_>>,
    wires: &[Wire],
) -> Option<()> {
    let ends = wires.iter().flat_map(|wire| &wire.ends).map(String::as_str);
    let nodes = gateway.iter().map(|it| it.beside).chain(ends);
    let shapes: Vec<_> = nodes
        .map(|id| drawings(markup, id))
        .filter(|it| !it.is_empty())
        .collect();
    let Some(first) = shapes.first() else {
        return Some(());
    };
    let plane_of = |shape: &Node<'_>| shape.parent().map(Node::span);
    let is_shared = |shape: &&Node<'_>| {
        (shapes.iter()).all(|others| {
            others
                .iter()
                .any(|other| plane_of(other) == plane_of(shape))
        })
    };
    let anchor = *first.iter().find(is_shared)?;
    let mut sheet = Sheet::of(anchor.parent()?, wires);
    if let Some(gateway) = &gateway {
        sheet.add_gateway(markup, gateway, anchor)?;
    }
    for wire in wires {
        sheet.add_wire(markup, wire);
    }
    Some(())
}

struct Sheet<'a> {
    plane: Node<'a>,
    wires: &'a [Wire],
    canvas: Canvas,
    gateway: Option<(&'a str, Bounds)>,
}

impl<'a> Sheet<'a> {
    fn of(plane: Node<'a>, wires: &'a [Wire]) -> Self {
        let mut canvas = Canvas::default();
        for part in plane.children() {
            canvas.shapes.extend(bounds(part));
            canvas
                .labels
                .extend(part.child("BPMNLabel").and_then(bounds));
            if wires.iter().all(|wire| drawn_id(part) != Some(&wire.id)) {
                canvas.add_line(&path(part));
            }
        }
        let mut sheet = Self {
            plane,
            wires,
            canvas,
            gateway: None,
        };
        let ends = wires.iter().flat_map(|wire| &wire.ends);
        let ends: Vec<_> = ends.filter_map(|id| sheet.bounds(id)).collect();
        let is_frame = |shape: &mut Bounds| {
            !ends.contains(shape) && ends.iter().any(|&end| holds(*shape, end))
        };
        sheet.canvas.frames = sheet.canvas.shapes.extract_if(.., is_frame).collect();
        sheet
    }

    fn drawing(&self, id: &str) -> Option<Node<'a>> {
        self.plane
            .children()
            .find(|&part| drawn_id(part) == Some(id))
    }

    fn bounds(&self, id: &str) -> Option<Bounds> {
        match self.gateway {
            Some((new, spot)) if new == id => Some(spot),
            _ => bounds(self.drawing(id)?),
        }
    }

    fn add_gateway(
        &mut self,
        markup: &mut Markup<'_>,
        gateway: &NewShape<'a>,
        anchor: Node<'_>,
    ) -> Option<()> {
        let Some((beside, sample)) = bounds(anchor).zip(anchor.child("Bounds")) else {
            return Some(());
        };
        let ends = self.wires.iter().flat_map(|wire| &wire.ends);
        let far_ends: Vec<_> = ends
            .filter_map(|id| self.bounds(id))
            .filter(|&it| it != beside)
            .map(centre)
            .collect();
        self.canvas.frames.retain(|&frame| holds(frame, beside));
        let spot = self.canvas.room(beside, &far_ends)?;
        let place = (Tag::like(sample, "Bounds")
            .with("x", spot.x)
            .with("y", spot.y))
        .with("width", spot.width)
        .with("height", spot.height);
        let mut shape = drawing_of(gateway.id, anchor, "BPMNShape");
        if gateway.kind == Connector::Xor {
            shape = shape.with("isMarkerVisible", true);
        }
        markup.insert_after(anchor, &shape.with_children([place]));
        self.canvas.shapes.push(spot);
        self.gateway = Some((gateway.id, spot));
        Some(())
    }

    /// A moved flow keeps as much of its path as still leads the right way.
    fn add_wire(&mut self, markup: &mut Markup<'_>, wire: &Wire) -> Option<()> {
        let side = wire.moved.unwrap_or(Side::Join);
        let (fixed, moved) = (
            &wire.ends[side.opposite() as usize],
            &wire.ends[side as usize],
        );
        let edge = self.drawing(&wire.id);
        let mut old = edge.map(path).unwrap_or_default();
        if side == Side::Split {
            old.reverse();
        }
        let kept = (2..old.len())
            .rev()
            .take(2)
            .map(|count| (old[..count].to_vec(), Point::default()));
        let fresh = self.bounds(fixed).into_iter().flat_map(ports);
        let beginnings: Vec<_> = kept
            .chain(fresh.map(|(port, outward)| (vec![port], outward)))
            .collect();
        let mut new = self.canvas.route(&beginnings, self.bounds(moved)?);
        if side == Side::Split {
            new.reverse();
        }
        self.canvas.add_line(&new);
        let mut samples = edge.into_iter().chain(self.plane.children());
        let sample = samples
            .find_map(|it| it.child("waypoint"))
            .filter(|_| new.len() > 1)?;
        let waypoints = new.iter().map(|it| {
            Tag::like(sample, "waypoint")
                .with("x", it.x)
                .with("y", it.y)
        });
        if let Some(edge) = edge {
            markup.remove_attribute(edge, side.pick("targetElement", "sourceElement"));
            waypoints
                .for_each(|it| markup.insert_child(edge, |child| child.name() == "extension", it));
            edge.children_named("waypoint")
                .for_each(|it| markup.remove(it));
        } else if wire.moved.is_none() {
            let edge = drawing_of(&wire.id, sample.parent()?, "BPMNEdge");
            markup.insert_child(self.plane, |_| true, edge.with_children(waypoints));
        }
        Some(())
    }
}

fn path(edge: Node<'_>) -> Vec<Point> {
    edge.children_named("waypoint").filter_map(point).collect()
}

fn drawing_of(id: &str, sample: Node<'_>, name: &str) -> Tag {
    (Tag::like(sample, name).with("id", format!("{id}_di"))).with("bpmnElement", id)
}
