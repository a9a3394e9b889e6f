//! Goes on past the faults that a user has accepted, so that they hide no other.
//!
//! The decision stops at its first fault. If that is accepted, the goal is [amended](amend) so that a
//! case which runs into it counts as complete, and the same rungs are asked again. This ends with a
//! fault that is not accepted, or with a proof that none can be reached but through an accepted one.
//!
//! One marking can show several faults, such as two joins that wait in parallel branches. It is
//! excused only if all of them are accepted. Two kinds need a question of their own: [merges] that
//! lie behind an accepted one, and tasks that are dead for another reason than an accepted deadlock.

mod amend;
mod merges;
mod search;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;

use joinwise_formats::ReadOptions;
use joinwise_model::{Finding, Kind, Model, Notion, Report, Severity, Verdict};
use joinwise_net::{Fault, Limit};

pub(super) use self::search::Subject;
use super::{Outcome, Question, Strategy};
use crate::{check, findings};

/// Whether the user has accepted an error.
pub type Accepts<'a> = &'a dyn Fn(&Model, &Finding) -> bool;

/// As [`check`], but the errors are the accepted ones that were met, and then the first that is not.
/// The limit is one that stopped the search for such an error.
pub fn check_accepting(
    model: &Arc<Model>,
    strategy: Strategy,
    options: &ReadOptions,
    accepts: Accepts,
) -> (Report, Option<Limit>) {
    let mut report = check(model, strategy, options);
    // Under generalised soundness, that has as many cases as the fault needs.
    let model = &Arc::clone(report.model.as_ref().unwrap_or(model));
    let (Verdict::Unsound, Ok(goal), [first, ..]) =
        (report.verdict, &model.goal, &report.findings[..])
    else {
        return (report, None);
    };
    if !accepts(model, first) {
        return (report, None);
    }
    let (mut faults, limit) = options.budget.phase("accepted faults", None, |budget| {
        Question::new(model, goal, strategy, budget).faults(accepts)
    });
    crate::slips::advice::improve(model, &mut faults);
    if !faults.iter().any(|fault| is_same(fault, first)) {
        faults.insert(0, first.clone());
    }
    let is_fault =
        |finding: &Finding| finding.severity == Severity::Error && !model.remarks.contains(finding);
    report.findings.retain(|finding| !is_fault(finding));
    report.findings.splice(0..0, faults);
    (report, limit)
}

fn is_same(one: &Finding, other: &Finding) -> bool {
    (one.kind, one.anchor()) == (other.kind, other.anchor())
}

/// The faults met so far. All are accepted, but perhaps the last.
pub(crate) struct Ledger<'a> {
    accepts: Accepts<'a>,
    met: RefCell<Vec<Finding>>,
}

/// Why the search goes no further.
enum Stop {
    NotAccepted(Box<Finding>),
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Ledger<'_> {
    fn enter(
        &self,
        model: &Model,
        findings: impl IntoIterator<Item = Finding>,
    ) -> Result<(), Stop> {
        let mut met = self.met.borrow_mut();
        for finding in findings {
            if met.iter().any(|known| is_same(known, &finding)) {
                continue;
            } else if !(self.accepts)(model, &finding) {
                return Err(Stop::NotAccepted(Box::new(finding)));
            }
            met.push(finding);
        }
        Ok(())
    }

    fn anchors(&self, kind: Kind) -> Vec<joinwise_model::ElementId> {
        let met = self.met.borrow();
        let of_kind = met.iter().filter(|finding| finding.kind == kind);
        of_kind.filter_map(Finding::anchor).collect()
    }
}

impl Question<'_> {
    /// The accepted faults and then the first other one, and the limit that stopped the search.
    pub(crate) fn faults(self, accepts: Accepts) -> (Vec<Finding>, Option<Limit>) {
        let ledger = Ledger {
            accepts,
            met: RefCell::default(),
        };
        let stop = Question {
            ledger: Some(&ledger),
            ..self
        }
        .pass_accepted(&ledger)
        .err();
        let mut faults = ledger.met.into_inner();
        match stop {
            Some(Stop::Limit(limit)) => return (faults, Some(limit)),
            Some(Stop::NotAccepted(finding)) => faults.push(*finding),
            None => {}
        }
        (faults, None)
    }

    fn pass_accepted(self, ledger: &Ledger) -> Result<(), Stop> {
        let Self { model, goal, .. } = self;
        let mut dead = Vec::new();
        match self.decide().outcome {
            Outcome::Sound => {}
            Outcome::Fault(Fault::Dead(groups)) => dead = groups,
            Outcome::Fault(fault) => ledger.enter(model, findings::causes(model, goal, &fault))?,
            Outcome::Findings(errors) => ledger.enter(model, errors)?,
            Outcome::Unknown(limit) => return Err(limit.into()),
            Outcome::Unconfirmed(_) => return Err(Limit::States.into()),
        }
        if !ledger.anchors(Kind::LackOfSynchronization).is_empty() {
            merges::search(self, ledger)?;
        }
        let waiters = [Kind::Deadlock, Kind::Livelock].map(|kind| ledger.anchors(kind));
        let dead = findings::dead_regions(model, goal, &dead, &waiters.concat());
        ledger.enter(model, dead)?;
        match model.notion {
            // No amendment of one goal speaks for every number of cases.
            Notion::Generalised => Err(Limit::Cases(model.cases.unwrap_or(1)).into()),
            _ => Ok(()),
        }
    }

    /// Enters them as met. False if the decision does not go past faults.
    pub(crate) fn accepts_all(self, errors: &[Finding]) -> bool {
        let enter = |ledger: &Ledger| ledger.enter(self.model, errors.iter().cloned());
        self.ledger.is_some_and(|ledger| enter(ledger).is_ok())
    }
}
