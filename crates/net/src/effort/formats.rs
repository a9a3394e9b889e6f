//! The efforts of reading and translating.

/// The clauses that encode the conditions of one split. It leaves room for forty flows that
/// compare twenty variables with each other.
pub const CONDITION_CLAUSES: usize = 500_000;
/// The solver's conflicts, for all the questions about one split. It takes a puzzle to need more.
pub const CONDITION_CONFLICTS: usize = 5_000;
/// Its propagations, which bound the many easy questions about a split with thousands of flows.
pub const CONDITION_PROPAGATIONS: u64 = 30_000_000;
/// The sets of related flows that an inclusive split can take, beyond one for each flow. Each set
/// becomes steps of the net.
pub const CONDITION_COMBINATIONS: usize = 256;
/// The markings that are searched to find the scope of an Alloy model. Alloy does not finish on a net
/// with many more.
pub const ALLOY_MARKINGS: usize = 5_000;
/// The same, times the net's places, which keeps a huge net's markings within tens of megabytes.
pub const ALLOY_TOKEN_COUNTS: usize = 5_000_000;
