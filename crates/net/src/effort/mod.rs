//! The one table of efforts: how far each analysis goes before it gives up or passes, and why.
//!
//! Effort is counted in states, steps or arcs and never in time, so that a report is the same on
//! every run and machine. No entry can make a verdict wrong: too little effort gives `unknown`, a
//! slower rung or a shorter explanation.

mod counter;
pub mod diagnose;
pub mod engine;
pub mod formats;
pub mod ladder;
pub mod probes;
pub mod query;
pub mod repair;
pub mod report;
pub mod structure;

pub use counter::Effort;
