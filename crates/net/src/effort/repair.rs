//! The efforts of the search for repairs. The unit is one step of a simulated run, some 50 ns.

/// For a net: under a second. Its edits are tried without reading its text, so they are cheap.
pub const ON_A_NET: u64 = 12_000_000;
/// For any other model, where each edit is read back from the text: about a second and a half.
pub const ON_A_TEXT: u64 = 30_000_000;
/// However large the model, there is effort enough to read it this often.
pub const LEAST_READINGS: u64 = 20;
/// Once a good single edit is proved, this much goes to others, so that `explain` stays instant.
pub const ON_ALTERNATIVES: u64 = 50_000;
/// The most work between two looks at what was found, shared among the threads.
pub const PER_BATCH: u64 = 400_000;
/// An edited model that needs more states than this is passed over, so that others get their turn.
pub const STATES_PER_PROOF: u64 = 200_000;

/// More would not be read.
pub const REPAIRS: usize = 3;
/// A longer list is a redesign, and does not fit a screen.
pub const EDITS: usize = 12;
/// How many of the edits that mend a part of a model are followed up.
pub const BREADTH: usize = 3;

/// The findings whose runs every edit must survive; later ones mostly repeat them.
pub const WITNESSES: usize = 8;
/// Random runs of an unedited net. Those that repeat an earlier one are dropped, ...
pub const RANDOM_RUNS: u64 = 32;
/// ... but for these first few, since an edit can add choices that tell them apart.
pub const RUNS_ALWAYS_KEPT: usize = 6;
/// Further runs, each towards a transition that no other has reached.
pub const AIMED_RUNS: usize = 48;
/// Past this many faults, a run tells no more about a net.
pub const FAULTS_PER_RUN: u32 = 200;

/// Edits are aimed at this many faults, upstream first, since later ones often follow from them.
pub const FAULTS_AIMED_AT: usize = 3;
/// The places and elements that those faults may name; a wide join would name hundreds.
pub const SUSPECTS: usize = 12;
/// The arcs of a node that are paired with each other, which is quadratic.
pub const SIBLINGS: usize = 8;
/// Up to this many links at a node, each subset may get a connector or a place of its own.
pub const LINKS_IN_SUBSETS: usize = 5;
/// The transitions that are tried for a new arc at a place, those that balance it best first.
pub const NEW_ARCS: usize = 5;
/// The same for each arc that is moved.
pub const MOVED_ARCS: usize = 2;
/// The nodes that are tried as a second sender of a message.
pub const SENDERS: usize = 12;
/// The edits of the blocks nearest to a fault that may also start a chain.
pub const NEAR_BLOCK_EDITS: usize = 60;
