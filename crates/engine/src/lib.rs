//! State spaces: listed on all cores, or held as decision diagrams. It knows only nets.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod diagrams;
mod explore;
mod fold;
mod packed;
mod search;
mod soundness;
mod space;
mod store;
mod tasks;
#[cfg(test)]
mod tests;
mod tuning;

pub use diagrams::Diagrams;
pub use explore::{Exploration, count, explore};
pub use soundness::{Survey, decide, survey};
pub use space::{State, StateSet, StateSpace, complement};
