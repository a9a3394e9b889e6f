//! The tokens in one place, as a binary number of literals.

use joinwise_net::{Change, Tokens};
use rustsat::types::Lit;

use crate::solver::Solver;

#[derive(Clone, Debug)]
pub(super) struct Counter {
    /// The lowest first, and as many as `most` has.
    bits: Vec<Lit>,
    /// No run puts more than this in the place.
    most: u64,
}

fn width(number: u64) -> usize {
    (u64::BITS - number.leading_zeros()) as usize
}

/// The low bits of the number whose literal holds, or of 0. No two of the literals may hold.
fn select(
    solver: &mut Solver,
    options: impl Iterator<Item = (Lit, i64)> + Clone,
    width: usize,
) -> Vec<Lit> {
    let bit = |position| {
        let options = options.clone();
        let having = options.filter(|(_, number)| number >> position & 1 == 1);
        solver.any(having.map(|(is_chosen, _)| is_chosen))
    };
    (0..width).map(bit).collect()
}

impl Counter {
    /// The count whose literal holds. Exactly one of the literals must hold.
    pub fn one_of(
        solver: &mut Solver,
        counts: impl Iterator<Item = (Lit, Tokens)> + Clone,
    ) -> Self {
        let most = counts.clone().map(|(_, count)| count).max();
        let most = u64::from(most.unwrap_or(0));
        let counts = counts.map(|(is_chosen, count)| (is_chosen, i64::from(count)));
        Self {
            bits: select(solver, counts, width(most)),
            most,
        }
    }

    /// Holds exactly when the place has `count` tokens or more.
    pub fn at_least(&self, solver: &mut Solver, count: impl Into<i64>) -> Lit {
        let count = count.into().max(0) as u64;
        if count > self.most {
            return !solver.truth;
        }
        let mut suffices = solver.truth;
        for (position, &bit) in self.bits.iter().enumerate() {
            suffices = match count >> position & 1 {
                1 => solver.all([bit, suffices]),
                _ => solver.any([bit, suffices]),
            };
        }
        suffices
    }

    /// Applies the change whose literal holds, if one does. No two may hold, and none that takes
    /// more than there is.
    ///
    /// Returns a new top bit that only a carry can set. It may well be that no run sets it.
    pub fn apply(&mut self, solver: &mut Solver, changes: &[(Lit, Change)]) -> Option<Lit> {
        let gains = changes
            .iter()
            .map(|(_, change)| change.gain().max(0) as u64);
        let gain = gains.max()?;
        let width_without_carry = width(self.most.max(gain));
        self.most += gain;
        self.bits.resize(width(self.most), !solver.truth);

        let resets = changes.iter().filter(|(_, change)| change.resets());
        let is_reset = solver.any(resets.map(|&(fires, _)| fires));
        // A loss is added in two's complement.
        let gains = changes
            .iter()
            .map(|&(fires, change)| (fires, change.gain()));
        let addend = select(solver, gains, self.bits.len());
        let mut carry = !solver.truth;
        for (bit, added) in self.bits.iter_mut().zip(addend) {
            let kept = solver.all([*bit, !is_reset]);
            let half_sum = solver.differ(kept, added);
            *bit = solver.differ(half_sum, carry);
            let carries = [solver.all([kept, added]), solver.all([half_sum, carry])];
            carry = solver.any(carries);
        }
        self.bits.get(width_without_carry).copied()
    }

    /// Forgets the top bit, which no run sets.
    pub fn narrow(&mut self, solver: &mut Solver) {
        solver.require(self.bits.pop().map(|top| !top));
        self.most = (1 << self.bits.len()) - 1;
    }

    pub fn fits_a_marking(&self) -> bool {
        self.most <= u64::from(Tokens::MAX)
    }
}
