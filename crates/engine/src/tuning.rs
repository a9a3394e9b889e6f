//! The sizes at which the engine changes gear. The unit tests shrink those of the table, so that nets
//! of a dozen states take the paths meant for millions.

use joinwise_net::effort::engine as table;

const fn size(real: usize, in_unit_tests: usize) -> usize {
    if cfg!(test) { in_unit_tests } else { real }
}

pub const LARGE_SPACE: usize = size(table::LARGE_SPACE, 4);
pub const SHARDS: usize = size(table::SHARDS, 4);
pub const TASK_WORDS: usize = size(table::TASK_WORDS, 4);
pub const BATCH_TASKS: usize = size(table::BATCH_TASKS, 8);
pub const PASS_STATES: usize = size(table::PASS_STATES, 2);
pub const MAPPED_BYTES: usize = size(table::MAPPED_BYTES, 1 << 12);
pub const STATES_PAST_INFINITY: usize = size(table::STATES_PAST_INFINITY, 200);
pub const TESTS_PER_EXPANSION: usize = size(table::TESTS_PER_EXPANSION, 8);
pub const STATES_BEFORE_FOLDING: usize = size(table::STATES_BEFORE_FOLDING, 6);
pub const UNFOLDED_WORDS: usize = size(table::UNFOLDED_WORDS, 0);
