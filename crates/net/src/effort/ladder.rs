//! The efforts of the rungs on a net.

// Reductions.

/// Arcs looked at, for each arc of the net. Real nets need a small part of it. It makes the time
/// linear on all others, which are left partly reduced.
pub const REDUCTION_PER_ARC: u64 = 2_000;

/// A small net gets the work of one this much larger, since that is still little.
pub const REDUCTION_SPARE_ARCS: u64 = 20_000;

/// Arcs that one search for an invariant may look at. A block that a person draws is smaller, and
/// every place pays for a search that fails.
pub const INVARIANT_ARCS: usize = 192;

/// Neighbours of a hub that are considered where one must be picked, so that a hub costs no more
/// than another place.
pub const HUB_NEIGHBOURS: usize = 8;

/// Fellow inputs of a place's first consumer from which an invariant is sought. All of them would
/// make a wide join quadratic.
pub const IMPLICIT_PLACE_SEEDS: usize = 3;

/// A lock at which this many searches fail is likely to be in real demand.
pub const IMPLICIT_READ_FAILURES: usize = 3;

/// Each producer gets its own copy of the consumer's arcs, which reset a whole scope.
pub const DEFERRED_CHOICE_PRODUCERS: usize = 4;

/// More producers get theirs while the copies have this many arcs in all, as for a few hundred
/// parallel tasks under an error handler.
pub const DEFERRED_CHOICE_ARCS: usize = 250_000;

/// Steps of a lifted witness. Nested weights can make the shortest one exponential in the net.
pub const LONGEST_WITNESS: u64 = 1 << 26;

// Free-choice nets.

/// How often a cluster's exit may fire beyond once for each step of the path. Forks that feed
/// merges double their tokens, and can put the nearest deadlock exponentially far away.
pub const EXIT_FIRINGS: usize = 64;

/// The concurrency relation takes a bit for each pair of places: 32 MiB at this size.
pub const CONCURRENCY_PLACES: usize = 1 << 14;

// The searches, which take turns.

/// When some group is known to be dead, the verdict stands, and only its cause is sought.
pub const STATES_TO_FIND_A_CAUSE: u64 = 20_000;

/// Passes over the net in the first round: a few runs of each kind.
pub const FIRST_ROUND_PASSES: u64 = 32;

/// Each round gets this many times the last one's effort, so the full search, which starts afresh,
/// repeats a third of its work at most.
pub const ROUND_GROWTH: u64 = 4;

/// Rounds in which the rungs that only refute take part. A net that has stood so many is likely to
/// be sound.
pub const REFUTING_ROUNDS: u32 = 6;

/// Nor do those rungs take part in a round of more steps, about a second's worth.
pub const REFUTING_STEPS: u64 = 1 << 27;

/// The guided search counts single tokens, so it leaves out a transition with a heavier arc.
pub const GUIDED_ARC_WEIGHT: i64 = 64;

/// The marking equation knows no order, so each of its solutions is tried in several.
pub const RUNS_PER_HINT: usize = 3;

/// Where states are capped, so is a turn of the stubborn search. Under many reset arcs, one set can
/// take as long as a thousand states of the full search.
pub const STUBBORN_STEPS_PER_STATE: u64 = 2_000;

/// A set of this size is taken without a look at others, which would cost more than it saves.
pub const SMALL_STUBBORN_SET: usize = 8;

/// Transitions from which a set is grown in one marking. All of them would make a marking cost the
/// square of the net.
pub const STUBBORN_SEEDS: usize = 4;

/// Passes over the net to grow one set. A set that needs more is too large to be of use.
pub const PASSES_PER_SEED: usize = 6;

/// Waiting transitions that are followed back to a seed. Any seed is exact, so this is only a hint.
pub const FOCUS_WAITS: usize = 4;

/// Places through which one wait is followed back, so that the hint stays cheaper than the set.
pub const FOCUS_PLACES: usize = 512;
