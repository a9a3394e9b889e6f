//! The figures of a whole state space.

use num_bigint::BigUint;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    pub states: BigUint,
    /// One for each enabled transition in each state.
    pub edges: BigUint,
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
