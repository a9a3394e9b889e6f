//! Markings as machine words, and transitions as arithmetic on them.

mod layout;
mod moves;
mod program;
mod redundancy;
mod rule;
mod tables;
pub mod word;

pub use layout::Layout;
pub use moves::{Move, Moves, NO_TRANSITION};
pub use program::Program;
pub use rule::{Clause, Rules, UNLIMITED};

/// Calls `function::<W>` with the number of words in a marking, so that the compiler unrolls the
/// loops over them. Markings of more than four words get `W = 0`.
macro_rules! by_words {
    ($words:expr, $($function:ident).+($($argument:expr),* $(,)?)) => {
        match $words {
            1 => $($function).+::<1>($($argument),*),
            2 => $($function).+::<2>($($argument),*),
            3 => $($function).+::<3>($($argument),*),
            4 => $($function).+::<4>($($argument),*),
            _ => $($function).+::<0>($($argument),*),
        }
    };
}
pub(crate) use by_words;

/// The number of words in a marking, as a constant where [`by_words`] gave one.
#[inline(always)]
pub const fn fixed<const W: usize>(words: usize) -> usize {
    if W == 0 { words } else { W }
}

/// The marking at `index` in a sequence of markings.
#[inline(always)]
pub fn nth(markings: &[u64], words: usize, index: usize) -> &[u64] {
    &markings[index * words..][..words]
}

/// Whether two markings are equal. Unlike `==` on slices, it calls no function.
#[inline(always)]
pub fn same(left: &[u64], right: &[u64]) -> bool {
    let differences = left.iter().zip(right).map(|(left, right)| left ^ right);
    differences.fold(0, |all, difference| all | difference) == 0
}
