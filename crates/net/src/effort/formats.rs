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
