//! Answers CTL formulas and business rules about a model, in the model's own names.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod answer;
mod ctl;
mod formula;
mod monitored;
mod names;
mod outcome;
mod parse;
mod reach;
mod rules;
mod shortcuts;
mod smv;
#[cfg(test)]
mod tests;

pub use answer::answer;
pub use formula::Query;
pub use outcome::Options;
pub use parse::{QueryError, parse_file, parse_formula};
pub use smv::smv;
