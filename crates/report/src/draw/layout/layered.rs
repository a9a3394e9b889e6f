//! Arranges boxes in columns from left to right, with dagre.
//!
//! An edge crosses each column level, in a slot of its own, and changes height only between
//! columns. So it never runs through a box.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::columns::{Cell, Columns};
use super::ranking::{self, Treatment};
use crate::draw::geometry::{Point, Rect, Size, point, size};

const COLUMN_GAP: f64 = 52.0;
const TRACK_GAP: f64 = 8.0;

/// An edge between two different boxes.
pub struct Connection {
    pub from: usize,
    pub to: usize,
    pub label: Option<Size>,
}

pub struct Arrangement {
    pub cells: Vec<Cell>,
    pub courses: Vec<Course>,
}

pub struct Course {
    /// The points between the columns of its two ends.
    pub points: Vec<Point>,
    /// It leaves its source on the left, and meets its target on the right.
    pub is_backward: bool,
    pub label: Option<Rect>,
}

type Layout = Graph<NodeLabel, EdgeLabel>;

/// `most_helpers` bounds the effort: see [`ranking`].
pub fn arrange(boxes: &[Size], connections: &[Connection], most_helpers: usize) -> Arrangement {
    let ends: Vec<_> = connections.iter().map(|it| (it.from, it.to)).collect();
    let treatments = ranking::plan(boxes.len(), &ends, most_helpers);
    let layout = run_dagre(boxes, connections, &treatments);

    let frames: Vec<Rect> = (0..boxes.len())
        .map(|index| Rect::around(centre(&layout, index), boxes[index]))
        .collect();
    let mut courses: Vec<Course> = (0..connections.len())
        .map(|index| course(&layout, index, &connections[index], treatments[index]))
        .collect();
    let labels = courses.iter().filter_map(|course| course.label);
    let laid_out = courses
        .iter()
        .zip(&ends)
        .filter(|(course, _)| !course.points.is_empty());
    let lines = laid_out.map(|(course, &(from, to))| {
        [
            &[frames[from].centre()],
            &course.points[..],
            &[frames[to].centre()],
        ]
        .concat()
    });
    let columns = Columns::new(frames.iter().copied().chain(labels), lines);
    let cells: Vec<Cell> = frames
        .iter()
        .filter_map(|frame| columns.cell(frame.centre()))
        .collect();

    let heights = courses
        .iter()
        .flat_map(|course| &course.points)
        .map(|at| at.y);
    let mut floor = heights
        .chain(frames.iter().map(|it| it.bottom))
        .fold(0.0, f64::max)
        + TRACK_GAP;
    for (index, course) in courses.iter_mut().enumerate() {
        course.label = course.label.and_then(|label| {
            Some(Rect::around(
                columns.cell(label.centre())?.centre,
                label.size(),
            ))
        });
        course.points = if treatments[index] == Treatment::Withheld {
            floor += TRACK_GAP;
            let (from, to) = ends[index];
            underpass(cells[from], cells[to], floor, index)
        } else {
            crossings(&columns, course)
        };
    }
    Arrangement { cells, courses }
}

/// Where the course enters and leaves each column on its way.
fn crossings(columns: &Columns, course: &Course) -> Vec<Point> {
    let cells = course.points.iter().filter_map(|&at| columns.cell(at));
    let sides = cells.flat_map(|cell| {
        [course.is_backward, !course.is_backward]
            .map(|is_right| point(cell.side(is_right), cell.centre.y))
    });
    sides.collect()
}

fn run_dagre(boxes: &[Size], connections: &[Connection], treatments: &[Treatment]) -> Layout {
    let mut layout = Layout::with_options(GraphOptions {
        multigraph: true,
        ..GraphOptions::default()
    });
    for (index, &Size { width, height }) in boxes.iter().enumerate() {
        let node = NodeLabel {
            width,
            height,
            ..NodeLabel::default()
        };
        layout.set_node(index.to_string(), Some(node));
    }
    for (index, (connection, &treatment)) in connections.iter().zip(treatments).enumerate() {
        if treatment != Treatment::Withheld {
            // The label lies above its edge, and dagre centres it on the edge.
            let room = connection
                .label
                .map(|it| size(it.width + 40.0, 2.0 * it.height + 6.0));
            let edge = EdgeLabel {
                width: room.map_or(0.0, |room| room.width),
                height: room.map_or(0.0, |room| room.height),
                labelpos: LabelPos::Center,
                ..EdgeLabel::default()
            };
            let [from, to, name] = key(index, connection, treatment);
            layout.set_edge(from, to, Some(edge), Some(&name));
        }
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: 22.0,
        edgesep: 12.0,
        ranksep: COLUMN_GAP,
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut layout, Some(options));
    layout
}

fn key(
    index: usize,
    &Connection { from, to, .. }: &Connection,
    treatment: Treatment,
) -> [String; 3] {
    let numbers = match treatment {
        Treatment::Backward => [to, from, index],
        _ => [from, to, index],
    };
    numbers.map(|number| number.to_string())
}

fn centre(layout: &Layout, index: usize) -> Point {
    let node = layout.node(&index.to_string());
    node.and_then(|node| Some(point(node.x?, node.y?)))
        .unwrap_or_default()
}

/// With dagre's own points, less the two on the boxes.
fn course(layout: &Layout, index: usize, connection: &Connection, treatment: Treatment) -> Course {
    let [from, to, name] = key(index, connection, treatment);
    let edge = layout.edge(&from, &to, Some(&name));
    let all = edge.map_or(&[][..], |edge| &edge.points);
    let inner = all.iter().take(all.len().saturating_sub(1)).skip(1);
    let mut points: Vec<Point> = inner.map(|at| point(at.x, at.y)).collect();
    let is_backward = treatment == Treatment::Backward;
    if is_backward {
        points.reverse();
    }
    let label = edge.zip(connection.label).and_then(|(edge, size)| {
        Some(Rect::around(
            point(edge.x?, edge.y? - size.height / 2.0 - 3.0),
            size,
        ))
    });
    Course {
        points,
        is_backward,
        label,
    }
}

/// Down a gap between columns, along a track below everything, and up another gap.
fn underpass(from: Cell, to: Cell, track: f64, index: usize) -> Vec<Point> {
    let inset = 3.0 + 3.0 * (index % 5) as f64;
    let (down, up) = (from.right + inset, to.left - inset);
    let turns = [
        (down, from.centre.y),
        (down, track),
        (up, track),
        (up, to.centre.y),
    ];
    turns.map(|(x, y)| point(x, y)).into()
}
