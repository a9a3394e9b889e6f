//! What a decider answers.

use crate::{Limit, PlaceId, TransitionId};

/// A firing sequence from one of a goal's starts.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    /// An index into [`Goal::starts`](crate::Goal::starts).
    pub start: usize,
    pub steps: Vec<TransitionId>,
}

/// Why a net misses its goal. Where a marking fits several variants, the earliest names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The run ends with two tokens in a safe place.
    Unsafe { run: Run, place: PlaceId },
    /// The run ends in an [improper](crate::Goal::is_improper) marking.
    Improper(Run),
    /// The run ends where nothing is enabled, short of a final marking.
    Deadlock(Run),
    /// The run ends where steps remain, but no final marking is reachable.
    Livelock(Run),
    /// `cycle` can follow `run` for ever and gains tokens, and the goal
    /// [needs boundedness](crate::Goal::needs_boundedness).
    Unbounded { run: Run, cycle: Vec<TransitionId> },
    /// No transition in these groups of [`Goal::must_fire`](crate::Goal::must_fire) ever fires.
    Dead(Vec<usize>),
}

impl Fault {
    pub fn run(&self) -> Option<&Run> {
        match self {
            Self::Unsafe { run, .. } | Self::Unbounded { run, .. } => Some(run),
            Self::Improper(run) | Self::Deadlock(run) | Self::Livelock(run) => Some(run),
            Self::Dead(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Sound,
    Unsound(Fault),
    Unknown(Limit),
}

/// The rung of the ladder that answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Syntax,
    Position,
    Structure,
    Reduction,
    FreeChoice,
    RandomRuns,
    GuidedSearch,
    StubbornSets,
    DecisionDiagrams,
    BoundedSearch,
    StateSpace,
    /// The 0/1 formulation of a loop-free graph, for business rules.
    Instances,
    StateEquation,
    Coverability,
    /// Markings that each complete some cases by themselves, for generalised soundness.
    Shares,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Position => "position",
            Self::Structure => "structure",
            Self::Reduction => "reduction",
            Self::FreeChoice => "free choice",
            Self::RandomRuns => "random runs",
            Self::GuidedSearch => "guided search",
            Self::StubbornSets => "stubborn sets",
            Self::DecisionDiagrams => "decision diagrams",
            Self::BoundedSearch => "bounded search",
            Self::StateSpace => "state space",
            Self::Instances => "0/1 formulation",
            Self::StateEquation => "state equation",
            Self::Coverability => "coverability",
            Self::Shares => "shares",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub answer: Answer,
    pub method: Method,
    /// How many markings were stored on the way. The same for every thread count.
    pub states: u64,
}

/// The three parts of soundness; `None` is undecided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties {
    pub option_to_complete: Option<bool>,
    pub proper_completion: Option<bool>,
    pub no_dead_transitions: Option<bool>,
}

impl Properties {
    pub const SOUND: Self = Self {
        option_to_complete: Some(true),
        proper_completion: Some(true),
        no_dead_transitions: Some(true),
    };

    /// Takes over what `other` has decided.
    pub fn learn(&mut self, other: Self) {
        self.option_to_complete = other.option_to_complete.or(self.option_to_complete);
        self.proper_completion = other.proper_completion.or(self.proper_completion);
        self.no_dead_transitions = other.no_dead_transitions.or(self.no_dead_transitions);
    }

    /// Marks as false the property that `fault` disproves by itself, if there is one.
    pub fn refute(&mut self, fault: &Fault) {
        match fault {
            Fault::Deadlock(_) | Fault::Livelock(_) => self.option_to_complete = Some(false),
            Fault::Improper(_) => self.proper_completion = Some(false),
            Fault::Dead(_) => self.no_dead_transitions = Some(false),
            Fault::Unsafe { .. } | Fault::Unbounded { .. } => {}
        }
    }
}
