//! Enabledness by table.
//!
//! For each value of each byte of a marking, a row of bits says which transitions it allows, and
//! the enabled ones are the intersection of the rows. A field that lies in several bytes has rows
//! of its own.

use joinwise_net::effort::engine::{TABLE_COUNTER_ROWS, TABLE_ROW_WORDS, TABLE_TRANSITIONS};

use super::layout::Field;
use super::redundancy::needed_after;
use super::rule::{Clause, Rules, UNLIMITED};
use super::{Layout, Move, Moves, nth, word};

/// One is spare: at a stride of 256, the rows of all empty bytes would compete for one cache set.
const ROWS_PER_BYTE: usize = 257;
const ROWS_PER_WORD: usize = 8 * ROWS_PER_BYTE;
const CACHE_LINE: usize = 64;

/// A field that lies in several bytes.
#[derive(Clone, Copy, Debug)]
struct Counter {
    field: Field,
    /// No transition tells this count from a larger one.
    plenty: u32,
    first_row: usize,
}

#[derive(Debug)]
pub struct Tables {
    words: usize,
    row_words: usize,
    counters: Vec<Counter>,
    /// The rows of the bytes, then those of the counters, from `aligned` on.
    allowed: Vec<u64>,
    aligned: usize,
    needed_after: Vec<u64>,
}

impl Tables {
    /// `None` if the net is too large for tables to pay.
    pub fn new(
        rules: &Rules,
        layout: &Layout,
        can_fire: impl Fn(&[Clause]) -> bool,
    ) -> Option<Self> {
        let (transitions, words) = (rules.transition_count(), layout.words());
        let row_words = transitions.div_ceil(64).next_power_of_two();
        if transitions > TABLE_TRANSITIONS || 8 * words * row_words > TABLE_ROW_WORDS {
            return None;
        }
        let (counters, rows) = counters(rules, layout)?;
        let mut all = vec![0; row_words];
        for (transition, clauses) in rules.iter().enumerate() {
            all[transition / 64] |= u64::from(can_fire(clauses)) << (transition % 64);
        }
        let mut allowed = vec![0; rows * row_words + CACHE_LINE / 8];
        let aligned = allowed.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
        let table = &mut allowed[aligned..][..rows * row_words];
        (table.chunks_mut(row_words)).for_each(|row| row.copy_from_slice(&all));
        for (transition, clauses) in rules.iter().enumerate() {
            for clause in clauses {
                let field = layout.field(clause.place);
                let byte = 8 * field.word as usize + usize::from(field.shift / 8);
                let (first_row, last, shift) = match counters[clause.place.index()] {
                    Some(counter) => (counter.first_row, counter.plenty, 0),
                    None => (ROWS_PER_BYTE * byte, 255, field.shift % 8),
                };
                for value in 0..=last {
                    let count = i64::from(value >> shift) & field.most() as i64;
                    let breaks = !(clause.least..=clause.most).contains(&count);
                    let row = (first_row + value as usize) * row_words;
                    table[row + transition / 64] &= !(u64::from(breaks) << (transition % 64));
                }
            }
        }
        Some(Self {
            words,
            row_words,
            counters: counters.into_iter().flatten().collect(),
            allowed,
            aligned,
            needed_after: needed_after(rules, layout.fields().len(), row_words),
        })
    }

    /// Fills in the moves of the sources.
    pub fn list_moves(&self, markings: &[u64], moves: &mut Moves) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            #[allow(unsafe_code)]
            // SAFETY: the processor has just been seen to have these instructions.
            return unsafe { self.list_with_avx2(markings, moves) };
        }
        self.list_by_row_words(markings, moves);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt")]
    fn list_with_avx2(&self, markings: &[u64], moves: &mut Moves) {
        self.list_by_row_words(markings, moves);
    }

    #[inline(always)]
    fn list_by_row_words(&self, markings: &[u64], moves: &mut Moves) {
        match self.row_words {
            1 => self.list::<1>(markings, moves),
            2 => self.list::<2>(markings, moves),
            4 => self.list::<4>(markings, moves),
            8 => self.list::<8>(markings, moves),
            _ => self.list::<16>(markings, moves),
        }
    }

    #[inline(always)]
    fn list<const R: usize>(&self, markings: &[u64], moves: &mut Moves) {
        let allowed = self.allowed[self.aligned..].as_chunks::<R>().0;
        let of_words = allowed.as_chunks::<ROWS_PER_WORD>().0;
        let needed_after = self.needed_after.as_chunks::<R>().0;
        let (mut ever_enabled, mut edges) = ([0; R], 0);
        for source in &moves.sources {
            let state = source.state;
            let marking = nth(markings, self.words, state as usize);
            let mut enabled = [u64::MAX; R];
            let mut restrict = |row: &[u64; R]| (0..R).for_each(|at| enabled[at] &= row[at]);
            for (word, rows) in marking.iter().zip(of_words) {
                for (byte, value) in word.to_le_bytes().into_iter().enumerate() {
                    restrict(&rows[ROWS_PER_BYTE * byte + usize::from(value)]);
                }
            }
            for counter in &self.counters {
                let count = counter.field.read(marking).min(counter.plenty);
                restrict(&allowed[counter.first_row + count as usize]);
            }
            let count: u32 = enabled.iter().map(|word| word.count_ones()).sum();
            edges += u64::from(count);
            if count == 0 {
                moves.stuck.push(state);
            }
            let needed = &needed_after[(source.transition as usize).min(needed_after.len() - 1)];
            for index in 0..R {
                ever_enabled[index] |= enabled[index];
                for bit in word::ones(enabled[index] & needed[index]) {
                    let transition = index as u32 * 64 + bit;
                    moves.list.push(Move { state, transition });
                }
            }
        }
        moves.edges = edges;
        moves.enabled.extend(ever_enabled);
    }
}

/// By place, its counter if it needs one; and the number of rows in all.
fn counters(rules: &Rules, layout: &Layout) -> Option<(Vec<Option<Counter>>, usize)> {
    let mut thresholds = vec![0; layout.fields().len()];
    for clause in rules.all() {
        let too_many = if clause.most == UNLIMITED {
            0
        } else {
            clause.most + 1
        };
        let threshold = &mut thresholds[clause.place.index()];
        *threshold = clause.least.max(too_many).max(*threshold);
    }
    let byte_rows = layout.words() * ROWS_PER_WORD;
    let mut rows = 0;
    let counter = |(&field, threshold): (&Field, i64)| {
        (field.shift % 8 + field.width > 8).then(|| {
            let (plenty, first_row) = (
                field.most().min(threshold as u64),
                byte_rows + rows as usize,
            );
            rows += plenty + 1;
            Counter {
                field,
                plenty: plenty as u32,
                first_row,
            }
        })
    };
    let counters = layout
        .fields()
        .iter()
        .zip(thresholds)
        .map(counter)
        .collect();
    (rows <= TABLE_COUNTER_ROWS).then(|| (counters, byte_rows + rows as usize))
}
