//! The explicit state-space search, on all cores. It knows only nets.
//!
//! Internal to joinwise: nothing here is a stable interface.

use joinwise_net::{
    Budget, Census, Decision, Fault, Goal, Limit, Marking, Net, Properties, Run, TransitionId,
};

/// The plain full search, breadth-first, stopping at the first level that shows a fault.
pub fn decide(_net: &Net, _goal: &Goal, _budget: &Budget) -> Decision {
    todo!()
}

/// The full search, carried on past every fault.
pub fn survey(_net: &Net, _goal: &Goal, _budget: &Budget) -> Survey {
    todo!()
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The shortest fault of each kind (of `Unsafe`, for each place; of `Deadlock`, for up to 16
    /// distinct markings), shortest first.
    pub faults: Vec<Fault>,
    /// For each transition that can take a case from where it can still complete to where it
    /// cannot, the shortest run that ends in that very step. One empty run if a start is hopeless.
    pub scenarios: Vec<Run>,
    pub properties: Properties,
    /// Indexed by transition: it was seen to fire.
    pub fired: Vec<bool>,
    /// Every reachable marking was seen, and none is overfull.
    pub is_complete: bool,
    pub limit: Option<Limit>,
    pub states: u64,
}

/// Counts the whole state space.
pub fn explore(_net: &Net, _starts: &[Marking], _liveness: bool, _budget: &Budget) -> Exploration {
    todo!()
}

#[derive(Clone, Debug)]
pub enum Exploration {
    Finite(Census),
    Unbounded { run: Run, cycle: Vec<TransitionId> },
    Stopped { limit: Limit, states: u64 },
}
