//! The explicit state-space search, on all cores. It knows only nets.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod explore;
mod packed;
mod search;
mod soundness;
mod space;
mod store;
mod tasks;
#[cfg(test)]
mod tests;
mod tuning;

pub use explore::{Exploration, explore};
pub use soundness::{Survey, decide, survey};
pub use space::{State, StateSet, StateSpace, complement};
