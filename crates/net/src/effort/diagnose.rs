//! The efforts of the decision on a model, and of the search for causes.

// The decision.

/// Past this, a loop-free graph with inclusive joins goes to the SAT solver, to which hundreds of
/// them are nothing.
pub const STATES_BEFORE_INSTANCES: u64 = 1_000;

/// Each `terminate` resets every place, which is quadratic in the route.
pub const HALTING_RESET_ARCS: usize = 2_000_000;

// What `check` adds to a verdict.

/// States times transitions for the second look at an unsound model, which settles its other
/// properties only where that costs next to nothing.
pub const SECOND_LOOK: u64 = 20_000;

/// That each process is sound alone is only a remark, and must not hold up the verdict.
pub const STATES_PER_PROCESS_ALONE: u64 = 20_000;

/// Places that the searches for the causes of all waits visit together, so that wording stays
/// quick.
pub const CAUSE_SEARCH_PLACES: usize = 500_000;

/// Steps of the sample run whose second half shows what repeats in a livelock.
pub const LIVELOCK_SAMPLE_STEPS: usize = 400;

// `explain`.

/// States times transitions for the search that goes on past the first fault, which has no
/// reductions to help it.
pub const SURVEY: u64 = 5_000_000;

/// Each scenario costs a search of its own.
pub const MOST_SCENARIOS: usize = 24;

// Going on past accepted faults.

/// Changes of the goal, each of which costs a decision. One accepted deadlock can be stuck in many
/// markings, and each needs its own.
pub const MOST_AMENDMENTS: usize = 2_000;

/// Steps of the random run that takes a livelock to a loop that it cannot leave, beyond the sample
/// and for each transition of the net.
pub const SETTLING_STEPS: usize = 16;
