//! The efforts of a translator's side questions, and of the warnings that take several files.

/// A warning is an extra, and must not make a quick verdict slow.
pub const STATES_PER_QUESTION: u64 = 5_000;

/// The transitions and states of all the nets that are decided for one model's questions.
pub const TOTAL: usize = 200_000;

/// States times arcs for a question that no reduction helps with. A large net gets few states.
pub const UNREDUCED_QUESTION: usize = 5_000_000;

/// When this many of those have stayed open, so would the rest.
pub const OPEN_QUESTIONS: usize = 4;

/// Most steps that can fire at all do so in this many random runs, which saves a search.
pub const SAMPLE_RUNS: u64 = 8;

/// A question can be as large as its model, so a reader asks only this many of each costly kind.
pub const QUESTIONS_OF_A_KIND: usize = 256;

/// Markings times transitions, which bounds the time of the search for an endless run.
pub const TERMINATION: usize = 50_000_000;

/// Bounds the memory of that search.
pub const TERMINATION_STATES: usize = 200_000;

/// The calls that all the errors of a run are followed through. Each error may pass every call.
pub const CALLS_FOLLOWED: usize = 20_000_000;

/// The bytes of source whose reports wait for the end of a run. Later files are read twice instead.
pub const HELD_BYTES: usize = 4 << 20;

/// More wait while all the files are expected to fit in this, which spares a thousand models that.
pub const HELD_BYTES_OF_A_WHOLE_RUN: usize = 64 << 20;
