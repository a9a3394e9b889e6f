//! Enabledness by table, and the moves that a breadth-first search need not make.
//!
//! A marking is cut into slices of a few bits. For each value of each slice a row of bits says
//! which transitions it allows, and the enabled ones are the intersection of the rows.
//!
//! Suppose a state was first reached by `t`, and `u < t` can always be swapped before `t`. Then the
//! search need not fire `u` there. Among the last steps of the shortest runs to any marking, take
//! the greatest: were it skipped, the swap would give a run as short that ends in a greater one.
//! So every marking is still found, at its true depth, with a fraction of the probes.

use super::Layout;
use super::program::{Move, Moves};
use super::rule::{Clause, Rules};

const SLICE_BITS: u8 = 8;
/// A field wider than a slice is a slice of its own, up to this width.
const WIDEST_FIELD: u8 = 12;
const MOST_TRANSITIONS: usize = 1024;
/// Past this many words of rows a marking, testing the transitions of its marked places is faster.
const MOST_ROW_WORDS: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct Slice {
    word: u32,
    shift: u8,
    width: u8,
    first_row: u32,
}

#[derive(Debug)]
pub struct Tables {
    row_words: usize,
    slices: Vec<Slice>,
    allowed: Vec<u64>,
    /// For each arrival, the transitions that are worth firing next. The last row has all.
    needed_after: Vec<u64>,
}

impl Tables {
    pub fn new(
        rules: &Rules,
        layout: &Layout,
        can_fire: impl Fn(&[Clause]) -> bool,
    ) -> Option<Self> {
        let transitions = rules.transition_count();
        let row_words = transitions.div_ceil(64).next_power_of_two();
        let (slices, slice_of) = cut(layout)?;
        if transitions > MOST_TRANSITIONS || slices.len() * row_words > MOST_ROW_WORDS {
            return None;
        }
        let mut all = vec![0; row_words];
        for (transition, clauses) in rules.iter().enumerate() {
            all[transition / 64] |= u64::from(can_fire(clauses)) << (transition % 64);
        }
        let rows = slices.iter().map(|slice| 1 << slice.width).sum();
        let mut tables = Self {
            row_words,
            slices,
            allowed: all.repeat(rows),
            needed_after: needed_after(rules, layout.fields().len(), row_words),
        };
        for (transition, clauses) in rules.iter().enumerate() {
            for clause in clauses {
                let slice = tables.slices[slice_of[clause.place.index()]];
                tables.forbid(transition, clause, slice, layout);
            }
        }
        Some(tables)
    }

    /// Clears the transition's bit in the rows whose value breaks the clause.
    fn forbid(&mut self, transition: usize, clause: &Clause, slice: Slice, layout: &Layout) {
        let field = layout.field(clause.place);
        for value in 0..1_u64 << slice.width {
            let count = (value >> (field.shift - slice.shift)) & field.most();
            let breaks = !(clause.least..=clause.most).contains(&(count as i64));
            let row = (slice.first_row as usize + value as usize) * self.row_words;
            self.allowed[row + transition / 64] &= !(u64::from(breaks) << (transition % 64));
        }
    }

    pub fn list_moves<'a>(
        &self,
        states: impl Iterator<Item = (u32, &'a [u64], u32)>,
        moves: &mut Moves,
    ) {
        match self.row_words {
            1 => self.list::<1>(states, moves),
            2 => self.list::<2>(states, moves),
            4 => self.list::<4>(states, moves),
            8 => self.list::<8>(states, moves),
            _ => self.list::<16>(states, moves),
        }
    }

    #[inline(always)]
    fn list<'a, const R: usize>(
        &self,
        states: impl Iterator<Item = (u32, &'a [u64], u32)>,
        moves: &mut Moves,
    ) {
        let allowed = self.allowed.as_chunks::<R>().0;
        let needed_after = self.needed_after.as_chunks::<R>().0;
        for (state, marking, arrival) in states {
            let mut enabled = [u64::MAX; R];
            for slice in &self.slices {
                let value = (marking[slice.word as usize] >> slice.shift) & !(!0 << slice.width);
                let row = &allowed[slice.first_row as usize + value as usize];
                enabled = std::array::from_fn(|index| enabled[index] & row[index]);
            }
            let count: u32 = enabled.iter().map(|word| word.count_ones()).sum();
            moves.edges += u64::from(count);
            if count == 0 {
                moves.stuck.push(state);
            }
            let needed = &needed_after[(arrival as usize).min(needed_after.len() - 1)];
            for index in 0..R {
                let mut rest = enabled[index] & needed[index];
                while rest != 0 {
                    let transition = index as u32 * 64 + rest.trailing_zeros();
                    moves.list.push(Move { state, transition });
                    rest &= rest - 1;
                }
            }
        }
    }
}

/// The slices, and each place's slice. `None` if there is no place, or a field is too wide.
fn cut(layout: &Layout) -> Option<(Vec<Slice>, Vec<usize>)> {
    let mut slices: Vec<Slice> = Vec::new();
    let mut slice_of = Vec::new();
    for field in layout.fields() {
        match slices.last_mut() {
            _ if field.width > WIDEST_FIELD => return None,
            Some(last) if last.word == field.word && last.width + field.width <= SLICE_BITS => {
                last.width += field.width;
            }
            last => {
                let first_row = last.map_or(0, |last| last.first_row + (1 << last.width));
                slices.push(Slice {
                    word: field.word,
                    shift: field.shift,
                    width: field.width,
                    first_row,
                });
            }
        }
        slice_of.push(slices.len() - 1);
    }
    (!slices.is_empty()).then_some((slices, slice_of))
}

fn needed_after(rules: &Rules, places: usize, row_words: usize) -> Vec<u64> {
    let mut rows = vec![0; (rules.transition_count() + 1) * row_words];
    let mut earlier_users: Vec<Vec<(usize, &Clause)>> = vec![Vec::new(); places];
    for (arrival, row) in rows.chunks_mut(row_words).enumerate() {
        if arrival == rules.transition_count() {
            row.fill(u64::MAX);
            break;
        }
        row[arrival / 64..].fill(u64::MAX);
        row[arrival / 64] <<= arrival % 64;
        for clause in rules.of_transition(arrival) {
            let users = &mut earlier_users[clause.place.index()];
            for &(next, theirs) in users.iter() {
                row[next / 64] |= u64::from(!clause.can_swap_with(theirs)) << (next % 64);
            }
            users.push((arrival, clause));
        }
    }
    rows
}
