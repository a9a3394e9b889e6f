//! Side questions that a translator asks of its net. They never change the verdict.

use joinwise_net::{PlaceId, TransitionId};

use crate::{Assumption, Finding};

/// The report gains `remark` when `question` is proved true of a sound model.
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
}

#[derive(Clone, Debug)]
pub enum Remark {
    Finding(Finding),
    Assumption(Assumption),
}
