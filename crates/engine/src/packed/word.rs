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
