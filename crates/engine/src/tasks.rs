//! Runs work on the ambient rayon pool, or on this thread where there is only one task.

use std::ops::Range;

use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

/// The results of `task` on consecutive pieces of `range`, in order.
pub fn map<T: Send>(
    range: Range<usize>,
    piece: usize,
    budget: &Budget,
    task: impl Fn(Range<usize>) -> T + Sync,
) -> Result<Vec<T>, Limit> {
    map_with(range, piece, budget, |(): &mut (), range| Ok(task(range)))
}

/// [`map`], for tasks that can fail and that reuse a scratch value.
pub fn map_with<S: Default, T: Send>(
    range: Range<usize>,
    piece: usize,
    budget: &Budget,
    task: impl Fn(&mut S, Range<usize>) -> Result<T, Limit> + Sync,
) -> Result<Vec<T>, Limit> {
    let run = |scratch: &mut S, index: usize| {
        budget.check()?;
        let start = range.start + index * piece;
        task(scratch, start..range.end.min(start + piece))
    };
    match range.len().div_ceil(piece) {
        pieces @ (0 | 1) => (0..pieces).map(|at| run(&mut S::default(), at)).collect(),
        pieces => (0..pieces)
            .into_par_iter()
            .map_init(S::default, run)
            .collect(),
    }
}
