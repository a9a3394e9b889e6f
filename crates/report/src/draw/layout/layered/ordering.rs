//! Orders the slots of each column so that few edges cross.
//!
//! A depth-first search gives a first order, which has no crossing if the model is made of nested
//! blocks. Sweeps then sort each column by the mean position of its slots' neighbours. They get stuck
//! easily, so small drawings try several searches.

use fastrand::Rng;

use joinwise_net::effort::report::{IDLE_SWEEPS, MOST_ATTEMPTS, MOST_SWEEPS, SLOTS_ATTEMPTED};

use super::lattice::{LEFT, Lattice, RIGHT};

/// The slots of each column, from top to bottom.
pub fn columns(lattice: &Lattice) -> Vec<Vec<usize>> {
    let attempts = (SLOTS_ATTEMPTED / lattice.slots.len()).clamp(2, MOST_ATTEMPTS);
    let mut best = (usize::MAX, Vec::new());
    for attempt in 0..attempts {
        let side = [RIGHT, LEFT][attempt % 2];
        let rng = (attempt >= 2).then(|| Rng::with_seed(attempt as u64));
        let mut order = Order::depth_first(lattice, side, rng);
        let (mut fewest, mut idle) = (usize::MAX, 0);
        for sweep in 0..MOST_SWEEPS {
            let crossings = order.crossings();
            if crossings < best.0 {
                best = (crossings, order.columns.clone());
            }
            idle = if crossings < fewest { 0 } else { idle + 1 };
            fewest = fewest.min(crossings);
            match crossings {
                0 => return best.1,
                _ if idle == IDLE_SWEEPS => break,
                _ => order.sweep((side + sweep) % 2),
            }
        }
    }
    best.1
}

struct Order<'a> {
    lattice: &'a Lattice,
    columns: Vec<Vec<usize>>,
    /// Of each slot in its column.
    positions: Vec<usize>,
}

impl<'a> Order<'a> {
    /// Searches towards `side`, and takes branches in their own order unless `rng` is given.
    fn depth_first(lattice: &'a Lattice, side: usize, mut rng: Option<Rng>) -> Self {
        let slots = &lattice.slots;
        let mut order = Self {
            lattice,
            columns: vec![Vec::new(); lattice.column_count],
            positions: vec![usize::MAX; slots.len()],
        };
        let is_root = |&slot: &usize| slots[slot].ties[1 - side].is_empty();
        let mut open: Vec<usize> = (0..slots.len()).rev().filter(is_root).collect();
        let mut newest = 0;
        loop {
            if let Some(rng) = &mut rng {
                rng.shuffle(&mut open[newest..]);
            }
            let is_new = |&slot: &usize| order.positions[slot] == usize::MAX;
            let Some(slot) = std::iter::from_fn(|| open.pop()).find(is_new) else {
                return order;
            };
            let column = &mut order.columns[slots[slot].column];
            order.positions[slot] = column.len();
            column.push(slot);
            newest = open.len();
            open.extend(slots[slot].ties[side].iter().rev());
        }
    }

    fn neighbours(&self, slot: usize, side: usize) -> impl ExactSizeIterator<Item = usize> {
        let ties = self.lattice.slots[slot].ties[side].iter();
        ties.map(|&other| self.positions[other])
    }

    /// Fits each column to the one on its `side`.
    fn sweep(&mut self, side: usize) {
        let last = self.columns.len() - 1;
        for step in 0..=last {
            self.sort(if side == LEFT { step } else { last - step }, side);
        }
        (0..=last).for_each(|column| self.swap_pairs(column));
    }

    fn sort(&mut self, column: usize, side: usize) {
        // A slot with no neighbour there stays with the one above it.
        let mut mean = 0.0;
        let keyed = self.columns[column].iter().map(|&slot| {
            let neighbours = self.neighbours(slot, side);
            if let count @ 1.. = neighbours.len() {
                mean = neighbours.sum::<usize>() as f64 / count as f64;
            }
            (mean, slot)
        });
        let mut keyed: Vec<(f64, usize)> = keyed.collect();
        keyed.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (position, (_, slot)) in keyed.into_iter().enumerate() {
            self.put(column, position, slot);
        }
    }

    fn swap_pairs(&mut self, column: usize) {
        for position in 1..self.columns[column].len() {
            let [upper, lower] = [position - 1, position].map(|at| self.columns[column][at]);
            if self.gain_of_swapping(upper, lower) > 0 {
                self.put(column, position - 1, lower);
                self.put(column, position, upper);
            }
        }
    }

    fn gain_of_swapping(&self, upper: usize, lower: usize) -> isize {
        let mut gain = 0;
        for side in [LEFT, RIGHT] {
            for one in self.neighbours(upper, side) {
                for other in self.neighbours(lower, side) {
                    gain += one.cmp(&other) as isize;
                }
            }
        }
        gain
    }

    fn put(&mut self, column: usize, position: usize, slot: usize) {
        self.columns[column][position] = slot;
        self.positions[slot] = position;
    }

    fn crossings(&self) -> usize {
        let (mut crossings, mut ends) = (0, Vec::new());
        for column in &self.columns {
            ends.clear();
            for &slot in column {
                for end in self.neighbours(slot, RIGHT) {
                    crossings += ends.len() - ends.partition_point(|&other| other <= end);
                }
                for end in self.neighbours(slot, RIGHT) {
                    ends.insert(ends.partition_point(|&other| other <= end), end);
                }
            }
        }
        crossings
    }
}
