//! Random choices that are the same on every platform. fastrand's own depend on the width of
//! `usize`, so WebAssembly would find other witnesses than the command line.

use fastrand::Rng;

pub trait Dice {
    /// Up to `last`, inclusive.
    fn index(&mut self, last: usize) -> usize;

    fn one_of<T>(&mut self, mut items: impl ExactSizeIterator<Item = T>) -> Option<T> {
        let last = items.len().checked_sub(1)?;
        items.nth(self.index(last))
    }

    fn mix<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.index(last));
        }
    }
}

impl Dice for Rng {
    fn index(&mut self, last: usize) -> usize {
        self.u64(..=last as u64) as usize
    }
}
