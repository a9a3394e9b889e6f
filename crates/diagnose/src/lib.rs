//! Turns decisions on nets into findings in the model's own names, and finds their causes.
//!
//! Internal to joinwise: nothing here is a stable interface.

#[cfg(test)]
mod agreement;
mod check;
mod decide;
mod explain;
mod explore;
pub mod findings;
pub mod joins;
mod notions;
mod probes;
pub mod slips;
mod state_graph;
pub mod structure;
mod walk;

use joinwise_ladder::solver;

pub use check::check;
pub use decide::{Accepts, Decided, Outcome, Strategy, check_accepting, decide};
pub use explain::explain;
pub use explore::{explore, with_state_graph};
pub use walk::Walk;
