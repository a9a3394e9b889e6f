//! Runs one analysis on many files: in parallel, reported in order, each within its limits.
//! The command line and the public library are both thin layers over this.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod batch;
mod input;
mod job;
mod lane;
pub mod memory;

pub use batch::{Batch, run};
pub use input::{Input, discover};
pub use job::{Analysis, Settings};
