//! What `query` and `explore` find.

use std::fmt;

use joinwise_model as internal;

use super::finding::step_ids;

/// The answer to one formula. [`Checker::query`](crate::Checker::query) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Its name in a formula file.
    pub name: Option<String>,
    /// As it was written.
    pub formula: String,
    /// `None` if a limit was reached.
    pub holds: Option<bool>,
    /// A rule that holds only because no run completes.
    pub is_vacuous: bool,
    /// The ids of the steps of a run that shows the answer, if one does.
    pub trace: Option<Vec<String>>,
    /// Steps that repeat for ever after `trace`; empty if the answer needs none.
    pub cycle: Vec<String>,
}

/// The figures of a whole state space. [`Checker::explore`](crate::Checker::explore) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The reachable markings.
    pub states: Count,
    /// One for each enabled transition in each state.
    pub edges: Count,
    /// The most tokens that one place holds.
    pub max_tokens_place: u32,
    /// Some state, final or not, enables nothing.
    pub deadlock: bool,
    /// Every transition can always fire again. This and the next two need
    /// [`Checker::liveness`](crate::Checker::liveness).
    pub live: Option<bool>,
    /// Every transition fires in some run.
    pub quasi_live: Option<bool>,
    /// The start can always be reached again.
    pub reversible: Option<bool>,
}

/// An exact whole number of any size. It displays in decimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Count(String);

impl Count {
    /// `None` if it does not fit.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.parse().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Answer {
    pub(super) fn all_of(report: &internal::Report) -> Vec<Self> {
        let answer = |answer: &internal::FormulaAnswer| {
            let witness = answer.witness.as_ref();
            Self {
                name: answer.name.clone(),
                formula: answer.formula.clone(),
                holds: answer.holds,
                is_vacuous: answer.is_vacuous,
                trace: witness.and_then(|it| step_ids(report, &it.run.steps)),
                cycle: (witness.and_then(|it| step_ids(report, &it.cycle))).unwrap_or_default(),
            }
        };
        report.formulas.iter().map(answer).collect()
    }
}

impl Census {
    pub(super) fn of(report: &internal::Report) -> Option<Self> {
        let census = report.census.as_ref()?;
        Some(Self {
            states: Count(census.states.to_string()),
            edges: Count(census.edges.to_string()),
            max_tokens_place: census.max_tokens_place,
            deadlock: census.deadlock,
            live: census.liveness.map(|it| it.live),
            quasi_live: census.liveness.map(|it| it.quasi_live),
            reversible: census.liveness.map(|it| it.reversible),
        })
    }
}
