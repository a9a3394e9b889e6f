//! The one decision on a model. `check`, `explain` and the proof of a repair all take it from here.
//!
//! The rungs are asked in turn. Each is exact where it answers, or passes, and what is left goes to
//! the model's net as it stands. Whichever rung finds a fault, its run is replayed here on that net.

mod accepted;
mod halting;
mod instances;
mod rounds;
mod spare;

use joinwise_model::{Finding, Model, Verdict};
use joinwise_net::replay::{self, ReplayError};
use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Limit, Method, Net, Tokens};

pub use self::accepted::{Accepts, check_accepting};
use self::accepted::{Ledger, Subject};

/// How the verdict is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    Ladder,
    /// No shortcut, reduction or stubborn set.
    FullSearch,
    /// Runs of up to this many steps, on a SAT solver.
    Bounded(u32),
}

#[derive(Clone, Debug)]
pub struct Decided {
    pub outcome: Outcome,
    pub method: Method,
    /// How many markings were stored on the way.
    pub states: u64,
    /// How many cases a fault of generalised soundness needs. Its runs start from that many.
    pub cases: Option<Tokens>,
    /// What shows a sound verdict, where a run can.
    pub notes: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Sound,
    /// A fault of the model's net against the goal, replayed.
    Fault(Fault),
    /// The errors of a rung that reasons about the model, and so words them itself. Never empty.
    Findings(Vec<Finding>),
    Unknown(Limit),
    /// A rung claimed a fault that does not replay, which is a fault in joinwise.
    Unconfirmed(ReplayError),
}

/// What each rung is asked.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub model: &'a Model,
    pub goal: &'a Goal,
    pub strategy: Strategy,
    pub budget: &'a Budget,
    /// There if the decision is to go on past accepted faults.
    ledger: Option<&'a Ledger<'a>>,
}

type Rung = fn(Question) -> Option<Decided>;

const RUNGS: &[Rung] = &[
    crate::notions::decide,
    by_text,
    rounds::decide,
    halting::decide,
    spare::decide,
    instances::decide,
];

/// `goal` is that of `model`.
pub fn decide(model: &Model, goal: &Goal, strategy: Strategy, budget: &Budget) -> Decided {
    let decide = |budget: &Budget| Question::new(model, goal, strategy, budget).decide();
    budget.phase("decision", Some(&model.net), decide)
}

/// What the reader has proved without a net: the first two tiers of XRL.
fn by_text(question: Question) -> Option<Decided> {
    let settled = question.shortcut(question.model.settled.as_ref());
    let settled = settled.filter(|_| question.ledger.is_none())?;
    Some(Decided::by(settled.method, settled.faults.clone()))
}

impl<'a> Question<'a> {
    pub fn new(model: &'a Model, goal: &'a Goal, strategy: Strategy, budget: &'a Budget) -> Self {
        Self {
            model,
            goal,
            strategy,
            budget,
            ledger: None,
        }
    }

    /// Whether the user has accepted some faults, which must not hide others.
    pub fn goes_past_faults(&self) -> bool {
        self.ledger.is_some()
    }

    fn decide(self) -> Decided {
        let net = &self.model.net;
        let by_rung = RUNGS.iter().find_map(|rung| rung(self));
        let mut decided = by_rung.unwrap_or_else(|| self.on(net));
        if let Outcome::Fault(fault) = &decided.outcome
            && let Err(error) = replay::fault(net, self.goal, fault)
        {
            decided.outcome = Outcome::Unconfirmed(error);
        }
        decided
    }

    /// Decides the goal on a net whose transitions have the ids of the model's.
    fn on(self, net: &Net) -> Decided {
        Subject {
            net,
            goal: self.goal,
            originals: None,
        }
        .decide(self)
    }

    /// Only the ladder takes shortcuts, so that the other strategies can be held against it.
    fn shortcut<T>(&self, shortcut: Option<T>) -> Option<T> {
        shortcut.filter(|_| self.strategy == Strategy::Ladder)
    }
}

impl Strategy {
    pub(crate) fn decide(self, net: &Net, goal: &Goal, budget: &Budget) -> Decision {
        match self {
            Self::Ladder => joinwise_ladder::decide(net, goal, budget),
            Self::FullSearch => budget.phase(Method::StateSpace.name(), Some(net), |budget| {
                joinwise_engine::decide(net, goal, budget)
            }),
            Self::Bounded(steps) => {
                budget.phase(Method::BoundedSearch.name(), Some(net), |budget| {
                    joinwise_ladder::bounded::decide(net, goal, steps, budget)
                })
            }
        }
    }
}

impl Decided {
    /// Sound exactly when there are no `errors`.
    pub(crate) fn by(method: Method, errors: Vec<Finding>) -> Self {
        Self {
            outcome: match errors.is_empty() {
                true => Outcome::Sound,
                false => Outcome::Findings(errors),
            },
            method,
            states: 0,
            cases: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn unknown(limit: Limit, method: Method) -> Self {
        Self {
            outcome: Outcome::Unknown(limit),
            method,
            states: 0,
            cases: None,
            notes: Vec::new(),
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.outcome {
            Outcome::Sound => Verdict::Sound,
            Outcome::Fault(_) | Outcome::Findings(_) => Verdict::Unsound,
            Outcome::Unknown(_) | Outcome::Unconfirmed(_) => Verdict::Unknown,
        }
    }
}

impl From<Decision> for Decided {
    fn from(decision: Decision) -> Self {
        Self {
            outcome: match decision.answer {
                Answer::Sound => Outcome::Sound,
                Answer::Unsound(fault) => Outcome::Fault(fault),
                Answer::Unknown(limit) => Outcome::Unknown(limit),
            },
            method: decision.method,
            states: decision.states,
            cases: None,
            notes: Vec::new(),
        }
    }
}
