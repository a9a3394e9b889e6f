//! Everything that can be said about a model: every fault, and its cause.
//!
//! The verdict is that of [`check`]. Each part here has its own cap on effort, and what it leaves
//! open is listed in the report.

mod coverability;
mod outcome;
mod scenarios;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use joinwise_engine::Survey;
use joinwise_formats::ReadOptions;
use joinwise_model::{Explanation, Finding, Kind, Model, Notion, Report, Severity, Verdict};
use joinwise_net::effort::diagnose::SURVEY;
use joinwise_net::{Budget, Goal, Limit, Marking, Net, PlaceId};

use crate::check::{BETWEEN_POOLS, check};
use crate::decide::Question;
use crate::joins::{self, Declined};
use crate::{Strategy, findings, notions, structure};

/// `options` are those that the model was read with, and hold its budget.
pub fn explain(model: &Arc<Model>, strategy: Strategy, options: &ReadOptions) -> Report {
    let report = check(model, strategy, options);
    (options.budget).phase("explanation", None, |budget| {
        explained(model, report, budget)
    })
}

fn explained(model: &Arc<Model>, mut report: Report, budget: &Budget) -> Report {
    // It has as many cases as its fault needs.
    let model = &report.model.clone().unwrap_or_else(|| Arc::clone(model));
    let Ok(goal) = &model.goal else {
        return report;
    };
    let mut explainer = Explainer {
        model,
        goal,
        budget,
        explanation: Explanation::default(),
    };
    if model.notation.is_net() {
        let found = structure::of(
            model,
            goal,
            explainer.budget,
            &mut explainer.explanation.undecided,
        );
        report.findings.extend(structure::note(model, &found));
        explainer.explanation.structure = Some(found);
    }
    let joins = explainer.faulty_joins();
    let (root_causes, notes): (Vec<_>, Vec<_>) = joins.into_iter().partition(is_error);
    if report.verdict == Verdict::Unsound && model.notion.is_about_every_run() {
        let mut details = report.findings.iter().flat_map(|it| &it.details);
        let between_pools = details.find(|&it| it == BETWEEN_POOLS).cloned();
        let mut faults = explainer.all_faults(root_causes, &mut report);
        if let Some(first) = faults.first_mut() {
            let unsaid = between_pools.filter(|it| !first.details.contains(it));
            first.details.extend(unsaid);
        }
        report.findings.splice(0..0, faults);
        crate::slips::advice::improve(model, &mut report.findings);
        notions::qualify(&mut report);
    }
    if explainer.explanation.structure.is_some() && !goal.finals().is_empty() {
        notions::add_overview(
            model,
            goal,
            &report,
            &mut explainer.explanation,
            explainer.budget,
        );
    }
    report.findings.extend(notes);
    report.findings.sort_by_key(|finding| finding.severity);
    report.name_causes();
    report.explanation = Some(explainer.explanation);
    report
}

/// The places of a plain net that are seen to grow without bound, and which transitions ever fire.
pub(crate) fn growth(
    net: &Net,
    starts: &[Marking],
    budget: &Budget,
) -> (Vec<PlaceId>, Result<Vec<bool>, Limit>) {
    let found = coverability::of(net, starts, budget);
    (found.unbounded, found.limit.map_or(Ok(found.fired), Err))
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

struct Explainer<'a> {
    model: &'a Arc<Model>,
    goal: &'a Goal,
    budget: &'a Budget,
    explanation: Explanation,
}

impl Explainer<'_> {
    fn faulty_joins(&mut self) -> Vec<Finding> {
        match joins::diagnose(self.model, self.budget) {
            Ok(diagnosis) => {
                self.leave_open("further faulty joins", diagnosis.limit);
                self.explanation.graph = diagnosis.graph;
                return diagnosis.findings;
            }
            Err(Declined::Limit(limit)) => self.leave_open("faulty joins", Some(limit)),
            // Few processes and activities have instances, so their authors expect none.
            Err(_) if self.model.notion != Notion::Graph => {}
            Err(reason) => self
                .explanation
                .undecided
                .push(format!("faulty joins: {reason}")),
        }
        Vec::new()
    }

    /// Takes the errors out of `report`, and returns the fuller list that replaces them.
    fn all_faults(&mut self, root_causes: Vec<Finding>, report: &mut Report) -> Vec<Finding> {
        let Self { model, goal, .. } = *self;
        let first_found: Vec<_> = report
            .findings
            .extract_if(.., |finding| is_error(finding))
            .collect();
        let budget = self
            .budget
            .capped(SURVEY / (model.net.transition_count() as u64).max(1));
        // A survey of the net would never end, or show runs that the route has not.
        if model.rounds.is_some() {
            let question = Question::new(model, goal, Strategy::Ladder, &budget);
            let (faults, limit) = question.faults(&|_, _| true);
            self.leave_open("further faults", limit);
            let is_whole = limit.is_none() && faults.len() > first_found.len();
            return if is_whole { faults } else { first_found };
        }
        let survey = joinwise_engine::survey(&model.net, goal, &budget);
        let mut faults = root_causes;
        if faults.is_empty() {
            faults = scenarios::findings(model, goal, &survey, &budget);
            self.leave_open("further faults", survey.limit);
        }
        let fired = self.firing(&survey);
        let is_told = |faults: &[Finding], kind| {
            faults.iter().any(|fault| fault.kind == kind)
                || (kind == Kind::DeadTransition && fired.is_some())
        };
        let untold: Vec<_> = first_found
            .into_iter()
            .filter(|first| {
                !is_told(&faults, first.kind) && (faults.is_empty() || !survey.is_complete)
            })
            .collect();
        faults.extend(untold);
        report.properties.learn(survey.properties);
        if faults.iter().any(|fault| fault.kind == Kind::Deadlock) {
            report.properties.option_to_complete = Some(false);
        }
        if let Some(fired) = &fired {
            let has_dead = findings::add_dead(model, goal, fired, &mut faults);
            report.properties.no_dead_transitions = Some(!has_dead);
        }
        faults
    }

    /// Which transitions ever fire, if that can be told. Records the unbounded places on the way.
    fn firing(&mut self, survey: &Survey) -> Option<Vec<bool>> {
        let net = &self.model.net;
        let Some(structure) = self
            .explanation
            .structure
            .as_mut()
            .filter(|_| !survey.is_complete && net.is_plain())
        else {
            return survey.is_complete.then(|| survey.fired.clone());
        };
        let found = coverability::of(net, &self.goal.starts, self.budget);
        structure.unbounded_places = found
            .unbounded
            .iter()
            .map(|&place| self.model.origins[place].element)
            .collect();
        let is_exact = found.limit.is_none() || !found.fired.contains(&false);
        let open = match is_exact {
            true => "further unbounded places",
            false => "further unbounded places and dead transitions",
        };
        self.leave_open(open, found.limit);
        (is_exact && self.goal.safe.is_clear()).then_some(found.fired)
    }

    fn leave_open(&mut self, what: &str, limit: Option<Limit>) {
        self.explanation
            .undecided
            .extend(limit.map(|limit| format!("{what}: {}", structure::reason(limit))));
    }
}
