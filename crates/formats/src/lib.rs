//! One module per language: it reads the language, translates it to a net, and writes it.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod assumptions;
mod bpmn;
mod control;
mod decode;
pub mod edit;
pub mod export;
#[cfg(test)]
mod fixtures;
pub mod graph;
pub mod limits;
mod petri;
pub mod pnml;
mod read;
mod recognise;
pub mod tpn;
pub mod uml;
mod workflow;
pub mod xml;
pub mod xrl;

pub use decode::decode;
pub use read::{ReadOptions, Reading, Rejection, read, read_source};
pub use recognise::{ENDINGS, SHARED_ENDINGS};
