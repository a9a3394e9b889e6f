//! The efforts of the structural analyses of a net, and of the notions of soundness.

// The structure of a net, which only gives clues.

/// Arcs or terms looked at by each test: some tens of milliseconds.
pub const STRUCTURE_STEPS: usize = 20_000_000;

/// Their number can be quadratic in the net, and nobody reads more.
pub const MOST_HANDLES: usize = 10_000;

/// Choices tried for an S-component through one place, so that one hard place leaves effort for
/// the others.
pub const S_COMPONENT_ATTEMPTS: usize = 200;

/// States times transitions of the short-circuited net, which is searched without reductions.
pub const LIVENESS: u64 = 2_000_000;

/// Counts compared for a coverability graph, which can be larger than any tower of powers.
pub const COVERABILITY_STEPS: usize = 50_000_000;

/// Steps of the random runs that show most transitions to fire, before that graph is built.
pub const SAMPLE_STEPS: usize = 200_000;
