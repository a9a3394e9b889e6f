//! The efforts of drawings and pages.

// Drawings.

/// A browser pans this many with ease, and more are of no use to a reader.
pub const MOST_NODES: usize = 2_000;

/// A repair is a local matter, and a report has several.
pub const MOST_NODES_OF_A_REPAIR: usize = 300;

/// For the edges of one layout to pass columns in. It keeps the work in step with the model's size.
pub const MOST_SLOTS: usize = 50_000;

/// The cap for each node keeps a folder of small drawings quick too.
pub const MOST_SLOTS_PER_NODE: usize = 60;

/// Orders of the columns from which crossings are reduced, for a small drawing.
pub const MOST_ATTEMPTS: usize = 12;

/// A larger one gets attempts until they have handled this many slots in all.
pub const SLOTS_ATTEMPTED: usize = 1_500;

/// Sweeps over the columns in one attempt. Later ones rarely remove a crossing.
pub const MOST_SWEEPS: usize = 16;

/// An attempt ends after this many sweeps without gain.
pub const IDLE_SWEEPS: usize = 3;

/// Turns of drawing strands together and pushing them apart, which need not come to rest.
pub const HEIGHT_ROUNDS: usize = 50;

/// In a drawing with more segments, edges look out for nodes alone, which keeps it quick.
pub const MOST_SEGMENTS_AVOIDED: usize = 1_000;

// Pages.

/// The nodes of all the drawings on one page, so that it opens at once.
pub const NODES_PER_PAGE: usize = 16_000;

/// Past this, the least troubled models keep only their row of the index.
pub const MOST_PANEL_BYTES: usize = 24 << 20;
