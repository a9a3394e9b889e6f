//! The rules, one a file. Each returns whether it changed the draft.
//!
//! Every rule keeps three promises, on which the lifting of witnesses rests:
//!
//! - The net meets its goal after the rule exactly when it did before.
//! - The recipes turn a run of the smaller net into a run of the larger, to a marking that agrees
//!   with it on every place that remains, and can complete only if that one can.
//! - If the net has no fault but dead groups, the same groups are dead.

pub mod constant_place;
pub mod deferred_choice;
pub mod implicit_place;
pub mod implicit_read;
pub mod never_enabled;
pub mod parallel_places;
pub mod parallel_transitions;
pub mod post_agglomeration;
pub mod pre_agglomeration;
pub mod reversible_place;
pub mod self_loop;
pub mod unobserved_place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    ConstantPlace,
    DeferredChoice,
    ImplicitPlace,
    ImplicitRead,
    NeverEnabled,
    ParallelPlaces,
    ParallelTransitions,
    PostAgglomeration,
    PreAgglomeration,
    ReversiblePlace,
    SelfLoop,
    UnobservedPlace,
}

/// How far a rule goes. The quick forms come first everywhere, since they keep blocks intact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Copies no arc and searches for no invariant.
    Quick,
    Thorough,
}
