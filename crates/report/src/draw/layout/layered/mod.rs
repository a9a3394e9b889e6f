//! Arranges boxes in columns from left to right, in the phases of Sugiyama, Tagawa and Toda: ranks,
//! the order within each column, then coordinates.
//!
//! An edge crosses each column level, in a slot of its own, and changes height only between
//! columns. So it never runs through a box. The work grows in step with the number of slots.

mod columns;
mod heights;
mod lattice;
mod ordering;
mod ranking;
mod strands;

use crate::draw::geometry::{Point, Rect, Size, point};
use columns::Cell;
use lattice::{LABEL_LIFT, Lattice, Thread};

const TRACK_GAP: f64 = 8.0;

/// What something takes up, measured from the line on which control passes through it.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub width: f64,
    pub above: f64,
    pub below: f64,
}

/// An edge between two different boxes.
pub struct Connection {
    pub from: usize,
    pub to: usize,
    pub label: Option<Size>,
    /// How far below its source's line it sets out, as from a boundary event.
    pub drop: Option<f64>,
}

pub struct Arrangement {
    /// One for each box.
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

/// There must be a box. Where the edges would take more than `most_slots`, the longest ones pass
/// below everything instead.
pub fn arrange(boxes: &[Room], connections: &[Connection], most_slots: usize) -> Arrangement {
    let lattice = Lattice::new(boxes, connections, most_slots);
    let heights = heights::of_slots(&lattice, &ordering::columns(&lattice));
    let mut cells = columns::cells(&lattice, &heights);
    let feet = (lattice.slots.iter().zip(&heights)).map(|(slot, y)| y + slot.room.below);
    let mut track = feet.fold(f64::MIN, f64::max) + TRACK_GAP;
    let mut courses = Vec::new();
    for (index, (connection, thread)) in connections.iter().zip(&lattice.threads).enumerate() {
        courses.push(match thread {
            Some(thread) => through_slots(thread, connection.label, &cells),
            None => {
                track += TRACK_GAP;
                underpass(cells[connection.from], cells[connection.to], track, index)
            }
        });
    }
    cells.truncate(boxes.len());
    Arrangement { cells, courses }
}

fn through_slots(thread: &Thread, label: Option<Size>, cells: &[Cell]) -> Course {
    let is_backward = thread.is_backward;
    let sides = thread.slots.iter().flat_map(|&slot| {
        let cell = cells[slot];
        [is_backward, !is_backward].map(|is_right| point(cell.side(is_right), cell.centre.y))
    });
    let label = thread.label.zip(label).map(|(slot, size)| {
        let lift = point(0.0, size.height / 2.0 + LABEL_LIFT);
        Rect::around(cells[slot].centre - lift, size)
    });
    Course {
        points: sides.collect(),
        is_backward,
        label,
    }
}

/// Down a gap between columns, along a track below everything, and up another gap.
fn underpass(from: Cell, to: Cell, track: f64, index: usize) -> Course {
    let inset = 3.0 + 3.0 * (index % 5) as f64;
    let (down, up) = (from.right + inset, to.left - inset);
    let turns = [
        (down, from.centre.y),
        (down, track),
        (up, track),
        (up, to.centre.y),
    ];
    Course {
        points: turns.map(|(x, y)| point(x, y)).into(),
        is_backward: false,
        label: None,
    }
}
