//! The efforts of the structural analyses of a net, and of the notions of soundness.

// The structure of a net, which only gives clues.

/// Arcs or terms looked at by each test: some tens of milliseconds.
pub const STRUCTURE_STEPS: usize = 20_000_000;

/// Their number can be quadratic in the net, and nobody reads more.
pub const MOST_HANDLES: usize = 10_000;

/// Minimal invariants of each kind that are listed. There can be exponentially many.
pub const MOST_INVARIANTS: usize = 32;

/// Choices tried for an S-component through one place, so that one hard place leaves effort for
/// the others.
pub const S_COMPONENT_ATTEMPTS: usize = 200;

/// States times transitions of the short-circuited net, which is searched without reductions.
pub const LIVENESS: u64 = 2_000_000;

/// Counts compared for a coverability graph, which can be larger than any tower of powers.
pub const COVERABILITY_STEPS: usize = 50_000_000;

/// Steps of the random runs that show most transitions to fire, before that graph is built.
pub const SAMPLE_STEPS: usize = 200_000;

/// States of a graph that `explore` draws. Nobody can read more.
pub const GRAPH_STATES: usize = 500;

/// Its edges, which take most of the time to lay out.
pub const GRAPH_EDGES: usize = 2_500;

// Easy, relaxed and generalised soundness, and the reachability of markings.

/// States times nodes for a plain search, which is exact and gives the shortest runs, so it goes
/// first. Each further number of cases gets as much.
pub const NOTION_FIRST_LOOK: u64 = 200_000;

/// The first turn of the directed search and the coverability graph: about a millisecond, in which
/// a small net is done.
pub const FIRST_DIRECTED_STEPS: u64 = 1 << 18;

/// Their last turn, a second or two. They need not end on an unbounded net, and on a bounded one
/// the full search is still to come.
pub const NOTION_STEPS: u64 = 1 << 28;

/// Their last turn where no verdict depends on it: to find a run that is known to exist, or for the
/// other notions that `explain` lists.
pub const NOTION_EXTRA_STEPS: u64 = 1 << 25;

/// One search, once some transition is known to be useless and only the list is still to be made
/// whole. A run that is found at all is nearly always found within this.
pub const LISTING_STEPS: u64 = 1 << 22;

/// What a state of the full search is worth in steps, where the states are capped.
pub const NOTION_STEPS_PER_STATE: u64 = 1 << 12;

/// Numbers of cases that are checked one by one. A fault that needs more comes from heavy arcs, and
/// the shares find it.
pub const MOST_CASES: u32 = 32;
