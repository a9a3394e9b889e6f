//! Boxes and edges as slots in columns, tied only to slots in the columns beside them.

use super::{Connection, Room, ranking};

/// The sides of a slot.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;
/// Between a label and the edge below it.
pub const LABEL_LIFT: f64 = 3.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Box,
    /// An edge passes from left to right.
    Onward,
    /// An edge that closes a cycle passes from right to left.
    Return,
}

pub struct Slot {
    pub column: usize,
    pub room: Room,
    pub used_by: Use,
    /// On each side, without repeats.
    pub ties: [Vec<usize>; 2],
    /// The slots to the right that it feeds from below its own line, and how far below.
    pub drops: Vec<(usize, f64)>,
}

/// The slots that an edge passes, from its source to its target.
pub struct Thread {
    pub slots: Vec<usize>,
    pub is_backward: bool,
    /// The one that has room for the label.
    pub label: Option<usize>,
}

pub struct Lattice {
    /// The boxes come first.
    pub slots: Vec<Slot>,
    pub column_count: usize,
    /// `None` for the longest edges, if all of them would take more than the slots allowed.
    pub threads: Vec<Option<Thread>>,
}

impl Slot {
    fn new(column: usize, room: Room, used_by: Use) -> Self {
        Self {
            column,
            room,
            used_by,
            ties: Default::default(),
            drops: Vec::new(),
        }
    }

    pub fn drop_to(&self, other: usize) -> Option<f64> {
        let found = self.drops.iter().find(|drop| drop.0 == other);
        found.map(|drop| drop.1)
    }
}

impl Lattice {
    pub fn new(boxes: &[Room], connections: &[Connection], most_slots: usize) -> Self {
        let columns = columns(boxes.len(), connections);
        let slots = (boxes.iter().zip(&columns)).map(|(&room, &at)| Slot::new(at, room, Use::Box));
        let mut lattice = Self {
            slots: slots.collect(),
            column_count: columns.iter().max().map_or(0, |last| last + 1),
            threads: connections.iter().map(|_| None).collect(),
        };
        let passed = |it: &Connection| columns[it.from].abs_diff(columns[it.to]) - 1;
        let mut shortest_first: Vec<usize> = (0..connections.len()).collect();
        shortest_first.sort_by_key(|&index| passed(&connections[index]));
        let mut total = 0;
        let mut kept: Vec<usize> = (shortest_first.into_iter())
            .take_while(|&index| {
                total += passed(&connections[index]);
                total <= most_slots
            })
            .collect();
        // Branches lie in the order of the file, unless another has fewer crossings.
        kept.sort_unstable();
        for index in kept {
            lattice.threads[index] = Some(lattice.thread(&connections[index]));
        }
        lattice
    }

    fn thread(&mut self, connection: &Connection) -> Thread {
        let &Connection {
            from,
            to,
            label,
            drop,
        } = connection;
        let [start, end] = [from, to].map(|slot| self.slots[slot].column);
        let is_backward = end < start;
        let first = self.slots.len();
        for step in 1..start.abs_diff(end) {
            let room = label.filter(|_| step == 1).map(|label| Room {
                width: label.width,
                above: label.height + LABEL_LIFT,
                below: 0.0,
            });
            let (column, used_by) = match is_backward {
                true => (start - step, Use::Return),
                false => (start + step, Use::Onward),
            };
            let room = room.unwrap_or_default();
            self.slots.push(Slot::new(column, room, used_by));
        }
        let slots: Vec<usize> = (first..self.slots.len()).collect();
        for &[one, next] in [&[from], &slots[..], &[to]].concat().array_windows() {
            let [left, right] = if is_backward {
                [next, one]
            } else {
                [one, next]
            };
            if !self.slots[left].ties[RIGHT].contains(&right) {
                self.slots[left].ties[RIGHT].push(right);
                self.slots[right].ties[LEFT].push(left);
            }
        }
        if let Some(drop) = drop.filter(|_| !is_backward) {
            self.slots[from]
                .drops
                .push((*slots.first().unwrap_or(&to), drop));
        }
        Thread {
            slots,
            is_backward,
            label: label.map(|_| first),
        }
    }
}

/// A column for each rank, and one more between two ranks where a labelled edge sets out.
fn columns(box_count: usize, connections: &[Connection]) -> Vec<usize> {
    let ends: Vec<_> = connections.iter().map(|it| (it.from, it.to)).collect();
    let ranks = ranking::ranks(box_count, &ends);
    let mut follows_labels = vec![false; box_count];
    for &Connection { from, to, .. } in connections.iter().filter(|it| it.label.is_some()) {
        follows_labels[ranks[from] + usize::from(ranks[from] < ranks[to])] = true;
    }
    let inserted = follows_labels.iter().scan(0, |count, &follows| {
        *count += usize::from(follows);
        Some(*count)
    });
    let inserted: Vec<usize> = inserted.collect();
    ranks.iter().map(|&rank| rank + inserted[rank]).collect()
}
