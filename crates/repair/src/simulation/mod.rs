//! A few simulated runs of a net, which count its faults instead of stopping at the first.
//!
//! As in the token replay of conformance checking, a join that is left waiting is given the tokens
//! that it lacks, and a surplus token is dropped. So faults that follow one another are all counted,
//! and an edit that mends one of them lowers the count. This only screens edits: a count of zero
//! proves nothing, and a wrong count can only cost a repair.

mod order;
mod run;
mod score;
mod simulator;

pub(super) use run::{Symptom, Trace};
pub(super) use score::{Baseline, Score};
pub(super) use simulator::{Scenario, Simulator, fingerprint};
