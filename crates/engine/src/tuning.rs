//! The sizes at which the engine changes gear. None depends on the number of threads.
//!
//! The unit tests shrink them, so that nets of a dozen states take the paths meant for millions.

const fn size(real: usize, in_unit_tests: usize) -> usize {
    if cfg!(test) { in_unit_tests } else { real }
}

/// From this many states on, the index is sharded and enabledness is looked up in tables.
pub const LARGE_SPACE: usize = size(4096, 4);
/// The store's index has this many parts, each filled by one thread at a time.
pub const SHARDS: usize = size(64, 4);
/// The words of successors that are worth a task of their own.
pub const TASK_WORDS: usize = size(8192, 4);
/// The most tasks in one batch of the search.
pub const BATCH_TASKS: usize = size(64, 8);
/// The states of one task in a pass over a finished space, if markings are narrow.
pub const PASS_STATES: usize = size(1024, 2);
/// A buffer of this many bytes gets a mapping of its own.
pub const MAPPED_BYTES: usize = size(1 << 20, 1 << 12);
/// How many more states are searched for a fault once the space is known to be infinite.
pub const STATES_PAST_INFINITY: usize = size(100_000, 200);
/// Following the edges into one state costs about as much as a glance at this many states.
pub const GLANCES_PER_STATE: usize = size(128, 8);
