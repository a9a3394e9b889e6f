//! A net's rules, compiled for one layout.
//!
//! Each transition is filed under one place that it needs, so a marking tests only the transitions
//! of its marked places, however large the net.

use super::rule::{Clause, Rules};
use super::tables::Tables;
use super::{Layout, Move, Moves, NO_TRANSITION, nth, word};

/// The clauses of one transition on one word.
#[derive(Clone, Copy, Debug, Default)]
struct Part {
    word: usize,
    tops: u64,
    least: u64,
    /// The fields that `most` applies to.
    limited: u64,
    most: u64,
    effect: Effect,
}

#[derive(Clone, Copy, Debug, Default)]
struct Effect {
    cleared: u64,
    taken: u64,
    given: u64,
}

impl Effect {
    #[inline(always)]
    fn apply(self, word: u64, tops: u64) -> (u64, u64) {
        word::add((word & !self.cleared) - self.taken, self.given, tops)
    }
}

#[derive(Debug)]
pub struct Program {
    parts: Vec<Part>,
    part_starts: Vec<usize>,
    /// For narrow markings, the effect of each transition on every word: no branch to mispredict.
    effects: Vec<Effect>,
    /// For each place the first transition filed under it, and last the first that needs no token.
    first_filed: Vec<u32>,
    next_filed: Vec<u32>,
    tables: Option<Tables>,
}

impl Program {
    pub fn new(rules: &Rules, layout: &Layout) -> Self {
        let (places, transitions) = (layout.fields().len(), rules.transition_count());
        let mut demand = vec![0_u32; places];
        for clause in rules.all().iter().filter(|clause| clause.least > 0) {
            demand[clause.place.index()] += 1;
        }
        let mut program = Self {
            parts: Vec::with_capacity(transitions),
            part_starts: Vec::with_capacity(transitions + 1),
            effects: Vec::new(),
            first_filed: vec![NO_TRANSITION; places + 1],
            next_filed: vec![NO_TRANSITION; transitions],
            tables: None,
        };
        program.part_starts.push(0);
        for (transition, clauses) in rules.iter().enumerate() {
            if clauses.iter().all(|clause| can_hold(clause, layout)) {
                program.parts.extend(parts(clauses, layout));
                let needed = clauses.iter().filter(|clause| clause.least > 0);
                let needed = needed.map(|clause| clause.place.index());
                let key = needed.min_by_key(|&place| demand[place]).unwrap_or(places);
                program.next_filed[transition] = program.first_filed[key];
                program.first_filed[key] = transition as u32;
            }
            program.part_starts.push(program.parts.len());
        }
        program.spread_effects(layout.words());
        program
    }

    fn spread_effects(&mut self, words: usize) {
        if words > 4 {
            return;
        }
        let mut effects = vec![Effect::default(); self.next_filed.len() * words];
        for (transition, row) in effects.chunks_mut(words).enumerate() {
            for part in self.parts_of(transition as u32) {
                row[part.word] = part.effect;
            }
        }
        self.effects = effects;
    }

    /// Spends up to a few milliseconds on tables that pay off in a large space, if the net suits.
    pub fn tabulate(&mut self, rules: &Rules, layout: &Layout) {
        let can_fire = |clauses: &[Clause]| clauses.iter().all(|each| can_hold(each, layout));
        self.tables = Tables::new(rules, layout, can_fire);
    }

    #[inline]
    fn parts_of(&self, transition: u32) -> &[Part] {
        let transition = transition as usize;
        &self.parts[self.part_starts[transition]..self.part_starts[transition + 1]]
    }

    /// Lists the moves of each source, in the order of the transitions.
    ///
    /// A source's transition is the last step of a shortest run to its state. Unless it is
    /// [`NO_TRANSITION`], [redundant](super::redundancy) moves may be left out.
    #[inline]
    pub fn list_moves(
        &self,
        layout: &Layout,
        markings: &[u64],
        sources: impl Iterator<Item = Move>,
        moves: &mut Moves,
    ) {
        moves.start(sources);
        match &self.tables {
            Some(tables) => tables.list_moves(markings, moves),
            None => self.list_filed_moves(layout, markings, moves),
        }
    }

    fn list_filed_moves(&self, layout: &Layout, markings: &[u64], moves: &mut Moves) {
        for &Move { state, .. } in &moves.sources {
            let first = moves.list.len();
            let enabled = self.enabled(layout, nth(markings, layout.words(), state as usize));
            enabled.for_each(|transition| moves.list.push(Move { state, transition }));
            moves.list[first..].sort_unstable_by_key(|step| step.transition);
            if moves.list.len() == first {
                moves.stuck.push(state);
            }
        }
        moves.edges = moves.list.len() as u64;
    }

    pub fn enables_any(&self, layout: &Layout, marking: &[u64]) -> bool {
        self.enabled(layout, marking).next().is_some()
    }

    /// The enabled transitions, in no particular order.
    #[inline]
    fn enabled<'a>(&'a self, layout: &'a Layout, marking: &'a [u64]) -> impl Iterator<Item = u32> {
        let link = |transition: u32| (transition != NO_TRANSITION).then_some(transition);
        let filed = move |key: usize| {
            let next = move |&transition: &u32| link(self.next_filed[transition as usize]);
            std::iter::successors(link(self.first_filed[key]), next)
        };
        let marked = layout.marked(marking).map(|(place, _)| place.index());
        let candidates = marked.chain([layout.fields().len()]).flat_map(filed);
        candidates.filter(|&transition| self.passes_tests(marking, transition))
    }

    #[inline]
    fn passes_tests(&self, marking: &[u64], transition: u32) -> bool {
        self.parts_of(transition).iter().all(|part| {
            let word = marking[part.word];
            word::covers(word, part.least, part.tops)
                && word::covers(part.most, word & part.limited, part.tops)
        })
    }

    /// Writes the marking after an enabled transition. False if a count outgrows its field.
    #[inline(always)]
    pub fn fire<const W: usize>(
        &self,
        layout: &Layout,
        marking: &[u64],
        transition: u32,
        next: &mut [u64],
    ) -> bool {
        let mut overflow = 0;
        if W == 0 {
            next.copy_from_slice(marking);
            for part in self.parts_of(transition) {
                let (word, carry) = part.effect.apply(marking[part.word], part.tops);
                next[part.word] = word;
                overflow |= carry;
            }
        } else {
            let effects = &self.effects[transition as usize * W..][..W];
            let tops = &layout.tops()[..W];
            for index in 0..W {
                let (word, carry) = effects[index].apply(marking[index], tops[index]);
                next[index] = word;
                overflow |= carry;
            }
        }
        overflow == 0
    }
}

/// Whether some count that fits the place's field satisfies the clause, with a change that fits.
fn can_hold(clause: &Clause, layout: &Layout) -> bool {
    let fits = layout.field(clause.place).most() as i64;
    clause.least <= clause.most.min(fits) && clause.change <= fits
}

fn parts<'a>(clauses: &'a [Clause], layout: &'a Layout) -> impl Iterator<Item = Part> + 'a {
    let word_of = |clause: &Clause| layout.field(clause.place).word as usize;
    let groups = clauses.chunk_by(move |left, right| word_of(left) == word_of(right));
    groups.map(move |group| {
        let word = word_of(&group[0]);
        let mut part = Part {
            word,
            tops: layout.tops()[word],
            ..Part::default()
        };
        for clause in group {
            let field = layout.field(clause.place);
            let placed = |count: i64| (count.max(0) as u64) << field.shift;
            part.least |= placed(clause.least);
            if clause.most < field.most() as i64 {
                part.limited |= field.mask();
                part.most |= placed(clause.most);
            }
            if clause.resets {
                part.effect.cleared |= field.mask();
            }
            part.effect.taken |= placed(-clause.change);
            part.effect.given |= placed(clause.change);
        }
        part
    })
}
