//! Side questions that a translator asks of its net. They never change the verdict.

use std::sync::Arc;

use joinwise_net::{PlaceId, TransitionId};

use crate::{Assumption, ElementId, Finding};

/// The report gains `remark` when `question` is proved true. Most are asked only of a sound model.
#[derive(Clone, Debug)]
pub struct Probe {
    pub question: Question,
    pub remark: Remark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// None of these ever fires.
    NeverFires(Vec<TransitionId>),
    /// One of these fires in some run.
    CanFire(Vec<TransitionId>),
    /// Some run fires two of `steps`, or one twice, with none of `restarts` in between.
    CanFireTwice {
        steps: Vec<TransitionId>,
        restarts: Vec<TransitionId>,
    },
    /// Some final marking in which nothing is enabled has a token here.
    LeftMarked(PlaceId),
    /// It follows from soundness alone.
    Always,
    EveryRunEnds,
    SomeRunIsEndless,
    /// Asked of any model. A token can stay in `waiting`, while no element inside `scope` has a step
    /// left, until one of `rescues` takes it away.
    WaitsForRescue {
        waiting: Vec<PlaceId>,
        scope: ElementId,
        rescues: Vec<TransitionId>,
    },
    /// Asked of any model. In a run without `failures`, `waiting` can stay marked for good, and one of
    /// `rescues` could empty it.
    WaitsForFailure {
        waiting: Vec<PlaceId>,
        failures: Arc<[TransitionId]>,
        rescues: Vec<TransitionId>,
    },
    /// Asked of any model. No run fires one of `later` after one of `earlier`.
    NeverAfter {
        earlier: Vec<TransitionId>,
        later: Vec<TransitionId>,
    },
    /// Asked of any model.
    ComesTooEarly(Race),
}

/// Whether some run fires one of `throws` before `awaiting` first gets a token, and then gets to one
/// of `catches`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Race {
    pub throws: Vec<TransitionId>,
    pub awaiting: Vec<PlaceId>,
    pub catches: Vec<TransitionId>,
    /// These begin a new case, for which earlier throws do not count.
    pub restarts: Vec<TransitionId>,
    /// Only runs count in which, of each pair, none of the second fires before one of the first has.
    pub orders: Arc<[[Vec<TransitionId>; 2]]>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are findings")]
pub enum Remark {
    Finding(Finding),
    Assumption(Assumption),
}
