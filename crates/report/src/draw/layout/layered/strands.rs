//! Slots that follow one another without a branch or a crossing make a strand, which is straight.

use super::lattice::{LEFT, RIGHT, Slot, Use};

const GAP_BETWEEN_BOXES: f64 = 24.0;
const GAP_BESIDE_A_LINE: f64 = 16.0;

#[derive(Default)]
pub struct Strand {
    /// What its left and its right end are tied to, from top to bottom. A tie is level if this
    /// strand lies its distance below the other.
    pub ties: [Vec<Offset>; 2],
    /// The split whose branches it joins, and the join of its own branches.
    pub partners: [Option<usize>; 2],
    /// The strands next above and below it in some column, each with the least distance.
    pub above: Vec<Offset>,
    pub below: Vec<Offset>,
    /// It is the way back of a loop, which takes the room that the others leave it.
    pub gives_way: bool,
}

pub struct Offset {
    pub strand: usize,
    pub distance: f64,
}

/// The strands from left to right, and the one that each slot belongs to.
pub fn of(slots: &[Slot], columns: &[Vec<usize>]) -> (Vec<Strand>, Vec<usize>) {
    let mut positions = vec![0; slots.len()];
    for (position, &slot) in columns.iter().flat_map(|it| it.iter().enumerate()) {
        positions[slot] = position;
    }
    // Neither the way back of a loop nor a boundary event's flow bends the line that it leaves.
    let ties = |slot: usize, side: usize| {
        let is_return = |slot: usize| slots[slot].used_by == Use::Return;
        let all = slots[slot].ties[side].iter().copied();
        let kept = all.filter(move |&other| slots[slot].drop_to(other).is_none());
        kept.filter(move |&other| is_return(slot) || !is_return(other))
    };
    let only_tie = |slot, side| {
        ties(slot, side)
            .next()
            .filter(|_| ties(slot, side).count() == 1)
    };
    let mut strands: Vec<Strand> = Vec::new();
    let mut strand_of = vec![0; slots.len()];
    for column in columns {
        let mut last_continued = None;
        for &slot in column {
            let continued = only_tie(slot, LEFT).filter(|&before| {
                only_tie(before, RIGHT) == Some(slot) && last_continued < Some(positions[before])
            });
            strand_of[slot] = continued.map_or(strands.len(), |before| strand_of[before]);
            match continued {
                Some(before) => last_continued = Some(positions[before]),
                None => strands.push(Strand {
                    gives_way: slots[slot].used_by == Use::Return,
                    ..Strand::default()
                }),
            }
        }
        for &[upper, lower] in column.array_windows() {
            let distance = distance(&slots[upper], &slots[lower]);
            let [upper, lower] = [strand_of[upper], strand_of[lower]];
            keep_apart(&mut strands[upper].below, lower, distance);
            keep_apart(&mut strands[lower].above, upper, distance);
        }
    }
    for (slot, &strand) in strand_of.iter().enumerate() {
        for side in [LEFT, RIGHT] {
            let mut others: Vec<usize> = ties(slot, side).collect();
            others.retain(|&other| strand_of[other] != strand);
            others.sort_by_key(|&other| positions[other]);
            strands[strand].ties[side].extend(others.iter().map(|&other| Offset {
                strand: strand_of[other],
                distance: slots[other].drop_to(slot).unwrap_or(0.0),
            }));
        }
    }
    pair_splits_with_joins(&mut strands);
    (strands, strand_of)
}

fn distance(upper: &Slot, lower: &Slot) -> f64 {
    let gap = match (upper.used_by, lower.used_by) {
        (Use::Box, Use::Box) => GAP_BETWEEN_BOXES,
        _ => GAP_BESIDE_A_LINE,
    };
    upper.room.below + gap + lower.room.above
}

fn keep_apart(neighbours: &mut Vec<Offset>, strand: usize, distance: f64) {
    match neighbours.last_mut() {
        Some(last) if last.strand == strand => last.distance = last.distance.max(distance),
        _ => neighbours.push(Offset { strand, distance }),
    }
}

/// A split and a join are a pair if all the branches of each meet first at the other.
fn pair_splits_with_joins(strands: &mut [Strand]) {
    let [splits, joins] = [LEFT, RIGHT].map(|side| dominators(strands, side));
    for (split, &join) in joins.iter().enumerate() {
        if let Some(join) = join.filter(|&join| splits[join] == Some(split)) {
            strands[split].partners[RIGHT] = Some(join);
            strands[join].partners[LEFT] = Some(split);
        }
    }
}

/// For each strand, the nearest one that every way towards `side` passes.
fn dominators(strands: &[Strand], side: usize) -> Vec<Option<usize>> {
    let mut dominators = vec![None; strands.len()];
    for step in 0..strands.len() {
        let strand = if side == LEFT {
            step
        } else {
            strands.len() - 1 - step
        };
        let meet = |one: Option<usize>, other: Option<usize>| {
            let (mut one, mut other) = (one?, other?);
            while one != other {
                let nearer = if (one > other) == (side == LEFT) {
                    &mut one
                } else {
                    &mut other
                };
                *nearer = dominators[*nearer]?;
            }
            Some(one)
        };
        let ties = strands[strand].ties[side]
            .iter()
            .map(|tie| Some(tie.strand));
        dominators[strand] = ties.reduce(meet).flatten();
    }
    dominators
}

/// Strands do not cross, so each can be listed after all those above it.
pub fn from_top_to_bottom(strands: &[Strand]) -> Vec<usize> {
    let mut waiting: Vec<usize> = strands.iter().map(|it| it.above.len()).collect();
    let mut order: Vec<usize> = (0..strands.len()).filter(|&it| waiting[it] == 0).collect();
    let mut next = 0;
    while let Some(&strand) = order.get(next) {
        for &Offset { strand: lower, .. } in &strands[strand].below {
            waiting[lower] -= 1;
            if waiting[lower] == 0 {
                order.push(lower);
            }
        }
        next += 1;
    }
    order
}
