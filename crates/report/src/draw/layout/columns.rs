//! The columns of a layered layout, moved apart where the edges between them would be too steep.

use std::collections::BTreeMap;

use crate::draw::geometry::{Point, Rect, point};

/// Keeps the stretch under an arrowhead straight.
const MARGIN: f64 = 8.0;
/// An edge gets through this much height in the gap that dagre leaves.
const EASY_CLIMB: f64 = 100.0;
const WIDTH_PER_CLIMB: f64 = 0.2;
const MOST_WIDENING: f64 = 160.0;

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

#[derive(Clone, Copy, Default)]
struct Column {
    half_width: f64,
    /// The most that an edge rises or falls in the gap to its left.
    climb: f64,
    shift: f64,
}

/// Those that hold a box or a label, by the rounded centre that dagre gave them.
pub struct Columns(BTreeMap<i64, Column>);

impl Columns {
    pub fn new(
        frames: impl Iterator<Item = Rect>,
        lines: impl Iterator<Item = Vec<Point>>,
    ) -> Self {
        let mut columns = Self(BTreeMap::new());
        for frame in frames {
            let key = columns
                .key(frame.centre())
                .unwrap_or(frame.centre().x as i64);
            let column = columns.0.entry(key).or_default();
            column.half_width = column.half_width.max(frame.width() / 2.0 + MARGIN);
        }
        for line in lines {
            let stops: Vec<_> = line
                .iter()
                .filter_map(|&at| Some((columns.key(at)?, at.y)))
                .collect();
            for &[(one, y), (other, other_y)] in stops.array_windows() {
                let column = columns.0.entry(one.max(other)).or_default();
                column.climb = column.climb.max((y - other_y).abs());
            }
        }
        let mut shift = 0.0;
        for column in columns.0.values_mut() {
            shift += ((column.climb - EASY_CLIMB) * WIDTH_PER_CLIMB).clamp(0.0, MOST_WIDENING);
            column.shift = shift;
        }
        columns
    }

    /// Where one of dagre's points ends up, if it lies in a column.
    pub fn cell(&self, at: Point) -> Option<Cell> {
        let Column {
            half_width, shift, ..
        } = self.0[&self.key(at)?];
        let x = at.x + shift;
        Some(Cell {
            centre: point(x, at.y),
            left: x - half_width,
            right: x + half_width,
        })
    }

    fn key(&self, at: Point) -> Option<i64> {
        let x = at.x as i64;
        self.0.range(x - 1..=x + 1).next().map(|(&key, _)| key)
    }
}
