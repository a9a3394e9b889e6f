//! What can happen in some states.

use fixedbitset::FixedBitSet;

/// Stands for the step into a start marking, and for any step that is not known.
pub const NO_TRANSITION: u32 = u32::MAX;

/// A state, and a transition that is enabled in it or by which it was reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move {
    pub state: u32,
    pub transition: u32,
}

#[derive(Debug, Default)]
pub struct Moves {
    /// The states that were asked about, each with its arrival.
    pub(super) sources: Vec<Move>,
    pub list: Vec<Move>,
    /// Counts the moves that were left off the list as redundant, too.
    pub edges: u64,
    /// The states that enable nothing.
    pub stuck: Vec<u32>,
    /// Where moves may have been left off the list, a bit for every transition that is enabled.
    pub(super) enabled: Vec<u64>,
}

impl Move {
    /// A state whose arrival is not known, so that none of its moves is redundant.
    pub fn at(state: usize) -> Self {
        Self {
            state: state as u32,
            transition: NO_TRANSITION,
        }
    }
}

impl Moves {
    pub(super) fn start(&mut self, sources: impl Iterator<Item = Move>) {
        self.sources.clear();
        self.sources.extend(sources);
        self.list.clear();
        self.stuck.clear();
        self.enabled.clear();
        self.edges = 0;
    }

    /// Adds the transitions that are enabled in one of the states.
    pub fn add_enabled_to(&self, transitions: &mut FixedBitSet) {
        if self.enabled.is_empty() {
            transitions.extend(self.list.iter().map(|step| step.transition as usize));
        }
        for (index, &word) in self.enabled.iter().enumerate() {
            transitions.extend(super::word::ones(word).map(|bit| index * 64 + bit as usize));
        }
    }
}
