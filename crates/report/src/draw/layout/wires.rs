//! Joins the courses of a layered layout to their nodes, with room for each arrowhead.

use std::collections::BTreeMap;

use joinwise_model::{ArcKind, LinkStyle};

use super::layered::{Arrangement, Connection};
use crate::draw::geometry::{Outline, Point, point};
use crate::draw::glyph::Glyph;
use crate::draw::path::Path;
use crate::draw::scene::Node;

const PORT_GAP: f64 = 11.0;
/// Arrowheads that would lie closer than this are merged into one.
const LEAST_PORT_GAP: f64 = 7.0;

/// The nodes at the ends of a connection.
pub struct Ends<'a> {
    pub from: &'a Node,
    pub to: &'a Node,
    pub style: LinkStyle,
}

/// One end of a connection, on one side of a box.
struct Port {
    connection: usize,
    is_arrival: bool,
    /// The height from which the line comes.
    approach: f64,
}

pub fn paths(arrangement: &Arrangement, connections: &[Connection], ends: &[Ends]) -> Vec<Path> {
    let offsets = port_offsets(arrangement, connections, ends);
    let path = |index: usize| {
        let (course, ends) = (&arrangement.courses[index], &ends[index]);
        let Connection { from, to, drop, .. } = connections[index];
        let [source, target] = [from, to].map(|cell| arrangement.cells[cell]);
        let exit = source.side(!course.is_backward);
        let mut points = match drop.map(|drop| source.centre.y + drop) {
            Some(turn) => {
                let x = ends.from.frame.centre().x;
                vec![
                    point(x, ends.from.frame.bottom),
                    point(x, turn),
                    point(exit, turn),
                ]
            }
            None => stub(ends.from, offsets[index][0], exit).into(),
        };
        points.extend(&course.points);
        let entry = stub(ends.to, offsets[index][1], target.side(course.is_backward));
        points.extend(entry.iter().rev());
        Path::wavy(points)
    };
    (0..connections.len()).map(path).collect()
}

/// The level stretch from a node's outline to the side of its column.
fn stub(node: &Node, offset: f64, side: f64) -> [Point; 2] {
    let inside = node.frame.centre() + point(0.0, offset);
    let outside = point(side, inside.y);
    [
        node.glyph.outline().exit(node.frame, inside, outside),
        outside,
    ]
}

/// For each connection, how far below the middle of its nodes it leaves and arrives.
fn port_offsets(
    arrangement: &Arrangement,
    connections: &[Connection],
    ends: &[Ends],
) -> Vec<[f64; 2]> {
    let mut sides = BTreeMap::<(usize, bool), Vec<Port>>::new();
    for (connection, &Connection { from, to, drop, .. }) in connections.iter().enumerate() {
        let course = &arrangement.courses[connection];
        let mut add = |cell: usize, is_arrival: bool, next: Option<&Point>, far_end: f64| {
            let is_right = is_arrival == course.is_backward;
            sides.entry((cell, is_right)).or_default().push(Port {
                connection,
                is_arrival,
                approach: next.map_or(far_end, |next| next.y),
            });
        };
        let [start, end] = [from, to].map(|cell| arrangement.cells[cell].centre.y);
        if drop.is_none() {
            add(from, false, course.points.first(), end);
        }
        add(to, true, course.points.last(), start + drop.unwrap_or(0.0));
    }
    let mut offsets = vec![[0.0; 2]; connections.len()];
    for ports in sides.values_mut() {
        ports.sort_by(|a, b| a.approach.total_cmp(&b.approach));
        let first = &ends[ports[0].connection];
        let node = if ports[0].is_arrival {
            first.to
        } else {
            first.from
        };
        // Departures fan out from one point, except along a bar.
        let arrivals = ports.iter().filter(|port| port.is_arrival).count();
        let is_crowded = port_gap(node, arrivals as f64 - 1.0) < LEAST_PORT_GAP;
        let may_share = |port: &Port| match (port.is_arrival, ends[port.connection].style) {
            (true, LinkStyle::Arc { kind, .. }) if kind != ArcKind::Normal => false,
            (true, _) => is_crowded,
            // Its mark would seem to belong to them all.
            (false, LinkStyle::Default) => false,
            (false, LinkStyle::Conditional) => matches!(node.glyph, Glyph::Gateway(_)),
            (false, _) => node.glyph != Glyph::Bar,
        };
        let shares =
            |a: &Port, b: &Port| a.is_arrival == b.is_arrival && may_share(a) && may_share(b);
        let slots: Vec<&[Port]> = ports.chunk_by(shares).collect();
        let last = (slots.len() - 1) as f64;
        // A line that comes straight at the node stays straight, and the others make way.
        let is_level = |port: &Port| (port.approach - node.frame.centre().y).abs() < 0.5;
        let mut level = (0..slots.len()).filter(|&slot| slots[slot].iter().any(is_level));
        let middle = match (level.next(), level.next()) {
            (Some(only), None) => only as f64,
            _ => last / 2.0,
        };
        let gap = port_gap(node, 2.0 * middle.max(last - middle));
        for (slot, ports) in slots.into_iter().enumerate() {
            for port in ports {
                offsets[port.connection][usize::from(port.is_arrival)] =
                    (slot as f64 - middle) * gap;
            }
        }
    }
    offsets
}

fn port_gap(node: &Node, gaps: f64) -> f64 {
    let (widest, share_of_height) = match (node.glyph, node.glyph.outline()) {
        (Glyph::Bar, _) => (26.0, 0.8),
        (_, Outline::Box) => (PORT_GAP, 0.7),
        (_, Outline::Circle) => (PORT_GAP, 0.6),
        (_, Outline::Diamond) => (PORT_GAP + 5.0, 0.55),
    };
    widest.min(node.frame.height() * share_of_height / gaps.max(1.0))
}
