//! The efforts of formulas and rules.

/// A breadth-first search finds the shortest run, so it goes first, as far as this. The ladder gets
/// as many states, past which it is doing a full search too.
pub const NEARBY_STATES: u64 = 100_000;

/// Each cube of a proposition adds a transition to the net, and conjunctions multiply them.
pub const MOST_CUBES: usize = 256;

/// The first states settle most formulas that fail, in a few milliseconds.
pub const FIRST_LOOK_STATES: usize = 20_000;

/// An infinite space has no end to search to, and so many states take about a second to label.
pub const STATES_OF_AN_INFINITE_SPACE: usize = 200_000;

/// What so many seeded runs miss is too rare for more of them to find.
pub const RANDOM_RUNS: u64 = 24;

/// Steps times nodes, for the first run; later ones get ever less. Past it only the run's last
/// state is looked at, so that a large net does not make it quadratic.
pub const RUN_LABELLING: usize = 20_000_000;

/// States times places for the first search for the bounds of an SMV model: a few megabytes.
pub const BOUNDS_FIRST_LOOK: u64 = 10_000_000;
