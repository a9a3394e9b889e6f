//! The figures of a whole state space.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    pub states: u64,
    /// One for each enabled transition in each state.
    pub edges: u64,
    pub max_tokens_place: u32,
    /// Some state, final or not, enables nothing.
    pub deadlock: bool,
    pub liveness: Option<Liveness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Liveness {
    /// From every state, every transition can fire again.
    pub live: bool,
    /// Every transition fires in some run.
    pub quasi_live: bool,
    /// From every state, the start can be reached again.
    pub reversible: bool,
}
