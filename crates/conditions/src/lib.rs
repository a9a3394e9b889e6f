//! The conditions on the flows out of a split: JUEL, FEEL, and bare Python or Groovy.
//!
//! A [`Condition`] is parsed into one small expression type. A [`Split`] gives each variable a
//! finite list of values that stands for all, and puts its questions to a SAT solver.
//!
//! What is not understood is *opaque*: true or false, and never an error.

mod circuit;
mod combinations;
mod domains;
mod encode;
mod expression;
mod parse;
mod split;
#[cfg(test)]
mod tests;
mod value;

pub use combinations::{Choice, Group};
pub use expression::Condition;
pub use parse::{MOST_BYTES, MOST_NESTING};
pub use split::{Gap, Split};
pub use value::Value;

/// A question was past the stated effort or the budget, and has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooHard;
