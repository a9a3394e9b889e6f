//! Gives each column its place: as wide as its slots, and farther on where edges must climb to it.

use super::lattice::{LEFT, Lattice};
use crate::draw::geometry::{Point, point};

/// Keeps the stretch under an arrowhead straight.
const MARGIN: f64 = 10.0;
const LEVEL_GAP: f64 = 20.0;
const CLIMBING_GAP: f64 = 30.0;
const WIDTH_PER_CLIMB: f64 = 0.18;
const WIDEST_GAP: f64 = 200.0;

/// A point in the middle of a column, and the sides of that column.
#[derive(Clone, Copy)]
pub struct Cell {
    pub centre: Point,
    pub left: f64,
    pub right: f64,
}

impl Cell {
    pub fn side(self, is_right: bool) -> f64 {
        if is_right { self.right } else { self.left }
    }
}

/// One for each slot.
pub fn cells(lattice: &Lattice, heights: &[f64]) -> Vec<Cell> {
    let mut widths = vec![0.0; lattice.column_count];
    let mut gaps = vec![LEVEL_GAP; lattice.column_count];
    for (index, slot) in lattice.slots.iter().enumerate() {
        widths[slot.column] = f64::max(widths[slot.column], slot.room.width + 2.0 * MARGIN);
        let departure =
            |from: usize| heights[from] + lattice.slots[from].drop_to(index).unwrap_or(0.0);
        let climbs = slot.ties[LEFT]
            .iter()
            .map(|&from| (departure(from) - heights[index]).abs());
        for climb in climbs.filter(|&climb| climb > 1.0) {
            let gap = (CLIMBING_GAP + WIDTH_PER_CLIMB * climb).min(WIDEST_GAP);
            gaps[slot.column] = gaps[slot.column].max(gap);
        }
    }
    let sides = gaps.iter().zip(widths).scan(0.0, |right, (gap, width)| {
        let left: f64 = *right + gap;
        *right = left + width;
        Some((left, *right))
    });
    let sides: Vec<(f64, f64)> = sides.collect();
    let cells = lattice.slots.iter().zip(heights).map(|(slot, &height)| {
        let (left, right) = sides[slot.column];
        Cell {
            centre: point(left.midpoint(right), height),
            left,
            right,
        }
    });
    cells.collect()
}
