//! One folder for each language: it reads the language, translates it to a net, edits it and
//! writes it. [`LANGUAGES`] lists them.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod alloy;
mod assumptions;
pub mod bpmn;
mod control;
mod decode;
pub mod edit;
pub mod export;
#[cfg(test)]
mod fixtures;
pub mod graph;
mod language;
pub mod limits;
mod lola;
mod petri;
pub mod pnml;
mod read;
mod recognise;
mod registry;
pub mod tpn;
pub mod uml;
mod workflow;
pub mod xml;
pub mod xrl;

pub use decode::decode;
pub use language::{Language, ReadOptions, Search, Writer};
pub use read::{Reading, Rejection, read, read_source};
pub use registry::LANGUAGES;
