//! The efforts of the full search and of decision diagrams.

// The full search. No size depends on the number of threads, so no result does.

/// From this many states on, the index is sharded and enabledness is looked up in tables. Fewer fit
/// the cache, and are done before the tables would be.
pub const LARGE_SPACE: usize = 4096;

/// The parts of the store's index, each filled by one thread at a time: several for each core.
pub const SHARDS: usize = 64;

/// The words of successors in one task: enough to pay for handing it to a thread.
pub const TASK_WORDS: usize = 8192;

/// The most tasks in one batch of the search, whose successors should stay in the cache.
pub const BATCH_TASKS: usize = 64;

/// The states of one task in a pass over a finished space, if markings are narrow.
pub const PASS_STATES: usize = 1024;

/// A buffer of this many bytes gets a mapping of its own, since copying it would begin to show.
pub const MAPPED_BYTES: usize = 1 << 20;

/// States that are still searched for a fault once the space is known to be infinite.
pub const STATES_PAST_INFINITY: usize = 100_000;

/// Following the edges into one state costs about as much as testing this many states for
/// membership in a set.
pub const TESTS_PER_EXPANSION: usize = 128;

/// A set of transitions must fit a few vector registers for tables of enabledness to pay.
pub const TABLE_TRANSITIONS: usize = 1024;

/// Past this many words of rows a marking, testing the transitions of its marked places is faster.
pub const TABLE_ROW_WORDS: usize = 1024;

/// The rows for all counts that lie in several bytes. More would not stay in the cache.
pub const TABLE_COUNTER_ROWS: u64 = 1 << 14;

/// The words that are repacked for single wider fields before its cost is weighed: a millisecond.
pub const FREE_REPACKING: usize = 1 << 20;

/// States of a level among which the fullest is sought, to look along its run for a cycle that gains
/// tokens. The search is repeated whenever the space doubles, so a miss costs little.
pub const PUMP_SAMPLE: usize = 256;

/// Widened places whose fullest state is sought too. Each costs a pass over the level.
pub const PUMP_PLACES: usize = 3;

/// Comparisons along one run, beside two for each stored state: all pairs of a short run.
pub const PUMP_COMPARISONS: usize = 4096;

/// States from which bottom components are sought on all threads, before Tarjan's search on one.
/// Each costs two passes over the space, and few spaces have more large components.
pub const PIVOTS: usize = 3;

/// From this many states on, `explore` looks for a shorter form of its markings, and begins again.
/// Either takes a few milliseconds.
pub const STATES_BEFORE_FOLDING: usize = 1 << 14;

/// A marking of this many words cannot get shorter.
pub const UNFOLDED_WORDS: usize = 1;

/// Arcs looked at in the search for state machines. It backtracks, and so has no other bound.
pub const STATE_MACHINE_STEPS: u64 = 1 << 21;

/// The places of one state machine. Each is a level of recursion, and their counter fits a byte.
pub const STATE_MACHINE_PLACES: usize = 256;

/// Distinct deadlocks that `explain` gets. Further ones mostly repeat a cause.
pub const MOST_DEADLOCKS: usize = 16;

// Decision diagrams. One of their steps takes some tens of nanoseconds.

/// Every place is a level of recursion, and a browser's stack has one mebibyte.
pub const DIAGRAM_PLACES: usize = 1_500;

/// Steps in all: ten seconds and a few gibibytes. A diagram that is still growing then rarely stops,
/// and would halve the time and memory that the full search has.
pub const DIAGRAM_STEPS: u64 = 1 << 27;

/// Where states are capped, so are the steps, at a few times what the full search would take.
pub const DIAGRAM_STEPS_PER_STATE: u64 = 8;

/// Steps in each order's first turn, which is enough for a net of a few dozen places.
pub const FIRST_DIAGRAM_TURN: u64 = 1 << 12;

/// When turns have grown this long, the best order is in doubt, and the next best takes part.
pub const TURN_OF_FURTHER_ORDERS: u64 = 1 << 19;

/// Rounds of FORCE. A place feels only its neighbours in each, so a long chain needs many.
pub const FORCE_ROUNDS: usize = 400;

/// Passes in which every place is moved to its best position. Later ones change next to nothing.
pub const SIFTING_PASSES: usize = 4;

/// `explore` lists this many states in a few milliseconds, so up to here diagrams cannot pay.
pub const STATES_BEFORE_DIAGRAMS: u64 = 1 << 14;
