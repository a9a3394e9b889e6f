//! Positions for nodes that have none, so that an editor does not pile them on one spot.
//!
//! A node's column is its distance from the start, which takes linear time on any net.

use std::collections::VecDeque;

use joinwise_model::Point;
use joinwise_net::{Marking, Net, PlaceId, TransitionId};

const SPACING: f64 = 80.0;

pub(super) struct Layout {
    pub places: Vec<Option<Point>>,
    pub transitions: Vec<Option<Point>>,
    column_heights: Vec<u32>,
}

impl Layout {
    pub(super) fn of(net: &Net, start: &Marking) -> Self {
        let mut layout = Self {
            places: vec![None; net.place_count()],
            transitions: vec![None; net.transition_count()],
            column_heights: Vec::new(),
        };
        let marked = start.marked().map(|(place, _)| place);
        for seed in marked.chain(net.places()) {
            layout.spread(net, seed);
        }
        for step in net.transitions() {
            layout.put_transition(step, 1);
        }
        layout
    }

    fn spread(&mut self, net: &Net, seed: PlaceId) {
        let mut pending = VecDeque::from([(seed, 0)]);
        while let Some((place, column)) = pending.pop_front() {
            if self.places[place.index()].is_some() {
                continue;
            }
            self.places[place.index()] = Some(self.next_in(column));
            for &step in net.consumers(place) {
                if self.put_transition(step, column + 1) {
                    pending.extend(net[step].outputs.iter().map(|arc| (arc.0, column + 2)));
                }
            }
        }
    }

    /// Whether it had no position yet.
    fn put_transition(&mut self, step: TransitionId, column: usize) -> bool {
        let is_new = self.transitions[step.index()].is_none();
        if is_new {
            self.transitions[step.index()] = Some(self.next_in(column));
        }
        is_new
    }

    fn next_in(&mut self, column: usize) -> Point {
        if self.column_heights.len() <= column {
            self.column_heights.resize(column + 1, 0);
        }
        self.column_heights[column] += 1;
        Point {
            x: SPACING * (column + 1) as f64,
            y: SPACING * f64::from(self.column_heights[column]),
        }
    }
}
