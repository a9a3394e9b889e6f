//! Arithmetic on all the fields of a word at once. `tops` has the highest bit of every field.
//!
//! Fields need no guard bits. If none borrows or carries, the operation on the word is the
//! operation on each field. Otherwise the lowest such field is computed exactly, and shows its
//! borrow or carry at its top bit.

/// Whether every field of `left` is at least that of `right`.
#[inline(always)]
pub fn covers(left: u64, right: u64, tops: u64) -> bool {
    let difference = left.wrapping_sub(right);
    ((!left & right) | ((!left | right) & difference)) & tops == 0
}

/// The sum, and a word that is zero unless a field overflows.
#[inline(always)]
pub fn add(left: u64, right: u64, tops: u64) -> (u64, u64) {
    let sum = left.wrapping_add(right);
    (sum, ((left & right) | ((left | right) & !sum)) & tops)
}

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}
