//! Turns decisions on nets into findings in the model's own names, and finds their causes.
//!
//! Internal to joinwise: nothing here is a stable interface.

#[cfg(test)]
mod agreement;
mod bounded;
mod check;
mod explain;
mod explore;
pub mod findings;
#[cfg(test)]
mod fixtures;
mod halting;
pub mod joins;
mod probes;
mod rounds;
pub mod structure;
mod walk;

use joinwise_ladder::solver;

pub use check::{Strategy, check};
pub use explain::explain;
pub use explore::explore;
pub use walk::Walk;
