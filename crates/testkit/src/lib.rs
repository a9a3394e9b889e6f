//! Slow, plain twins of the fast paths, and seeded generators of models. For tests and benchmarks.

pub mod blocks;
pub mod charts;
pub mod collaborations;
pub mod conversations;
pub mod edits;
pub mod families;
pub mod giants;
pub mod models;
pub mod naive;
pub mod nets;
pub mod route_interpreter;
pub mod routes;
pub mod sketches;
pub mod slips;

use std::sync::LazyLock;
use std::time::Instant;

/// The clock for a budget with a timeout.
pub fn clock() -> std::time::Duration {
    static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_READING.elapsed()
}

/// How many cases a property test runs: `usual` times `JOINWISE_EFFORT`, which defaults to 1.
pub fn cases(usual: u64) -> std::ops::Range<u64> {
    let effort = std::env::var("JOINWISE_EFFORT")
        .ok()
        .and_then(|text| text.parse().ok());
    0..usual * effort.unwrap_or(1)
}
