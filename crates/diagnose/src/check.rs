//! From a model to its verdict and findings.

use std::sync::Arc;

use joinwise_formats::ReadOptions;
use joinwise_model::{Finding, Kind, LinkStyle, Model, Report, Verdict};
use joinwise_net::effort::diagnose::{SECOND_LOOK, STATES_PER_PROCESS_ALONE};
use joinwise_net::{Budget, Fault, Goal, Method, Properties};

use crate::decide::{Outcome, Strategy, decide};
use crate::{findings, notions, probes};

pub(crate) const BETWEEN_POOLS: &str = "each process is sound alone, so the fault lies between pools; it may come from two choices that read the same data";

/// `options` are those that the model was read with, and hold its budget.
pub fn check(model: &Arc<Model>, strategy: Strategy, options: &ReadOptions) -> Report {
    let mut report = Report::on(model, Verdict::Invalid);
    match &model.goal {
        Err(reason) => report.findings.push(Finding::clone(reason)),
        Ok(goal) => judge(model, goal, strategy, options, &mut report),
    }
    notions::qualify(&mut report);
    report.findings.extend(model.remarks.iter().cloned());
    report.findings.sort_by_key(|finding| finding.severity);
    report.name_causes();
    report
}

fn judge(
    model: &Model,
    goal: &Goal,
    strategy: Strategy,
    options: &ReadOptions,
    report: &mut Report,
) {
    let budget = &options.budget;
    let decided = decide(model, goal, strategy, budget);
    report.verdict = decided.verdict();
    (report.method, report.states) = (Some(decided.method), decided.states);
    let crowd = decided
        .cases
        .and_then(|cases| model.clone().with_cases(cases));
    report.model = crowd.map(Arc::new).or(report.model.take());
    match decided.outcome {
        Outcome::Sound => {
            (report.properties, report.findings) = (Properties::SOUND, decided.notes);
            // The side questions are about the net, which such a verdict has not looked at.
            if !matches!(decided.method, Method::Syntax | Method::Position) {
                budget.phase("side questions", None, |budget| {
                    probes::add_remarks(model, goal, budget, report)
                });
            }
        }
        Outcome::Fault(fault) => budget.phase("findings", None, |budget| {
            describe(model, goal, &fault, budget, report)
        }),
        Outcome::Findings(errors) => {
            let disproves = |kind| errors.iter().any(|it| it.kind == kind).then_some(false);
            report.properties.option_to_complete =
                [Kind::Deadlock, Kind::Livelock, Kind::UnreachableEnd]
                    .into_iter()
                    .find_map(disproves);
            report.properties.proper_completion = disproves(Kind::ImproperCompletion);
            report.properties.no_dead_transitions = disproves(Kind::DeadTransition);
            report.findings = errors;
        }
        Outcome::Unknown(limit) => {
            report.limit = Some(limit);
            (report.findings).push(findings::limit(Some(model), limit, budget));
        }
        Outcome::Unconfirmed(error) => {
            let message = format!("a fault in joinwise itself prevents a verdict: {error}");
            (report.findings)
                .push(Finding::error(Kind::Limit, message).with_help("try --no-reduce"));
        }
    }
    probes::add_warnings(model, goal, budget, report);
    if report.verdict == Verdict::Unsound {
        crate::slips::advice::improve(model, &mut report.findings);
        probes::add_assumptions_of_witnesses(model, report);
        blame_collaboration(model, options, report);
    }
}

fn describe(model: &Model, goal: &Goal, fault: &Fault, budget: &Budget, report: &mut Report) {
    let states = SECOND_LOOK / (model.net.transition_count() as u64).max(1);
    let is_infinite = matches!(fault, Fault::Unbounded { .. });
    let survey = (states > 1 && !is_infinite && !model.mixes_rounds())
        .then(|| joinwise_engine::survey(&model.net, goal, &budget.capped(states)));
    // A loop that gains tokens is the cause of the tokens that are left over.
    let mut known = survey.iter().flat_map(|survey| &survey.faults);
    let growth =
        known.find(|it| matches!((it, fault), (Fault::Unbounded { .. }, Fault::Improper(_))));
    report.properties.refute(fault);
    let fault = &growth.unwrap_or(fault).clone();
    match survey.filter(|survey| survey.is_complete) {
        Some(survey) => {
            report.properties = survey.properties;
            // A run that goes wrong is the cause of what is dead more often than the reverse.
            let mut faults = std::iter::once(fault).chain(&survey.faults);
            let first = faults.find(|fault| fault.run().is_some());
            report
                .findings
                .extend(first.map(|fault| findings::describe(model, goal, fault)));
            findings::add_dead(model, goal, &survey.fired, &mut report.findings);
        }
        None => report.findings.push(findings::describe(model, goal, fault)),
    }
    report.properties.refute(fault);
}

/// Says so where each process of an unsound collaboration is sound alone.
fn blame_collaboration(model: &Model, options: &ReadOptions, report: &mut Report) {
    let has_messages = || {
        model
            .elements
            .links()
            .any(|(_, link)| link.style == LinkStyle::Message)
    };
    if options.per_process || !has_messages() {
        return;
    }
    let alone = ReadOptions {
        per_process: true,
        ..options.clone()
    };
    let budget = options.budget.capped(STATES_PER_PROCESS_ALONE);
    let is_sound = |model: &Model| {
        model.goal.as_ref().is_ok_and(|goal| {
            budget
                .phase("processes alone", None, |budget| {
                    decide(model, goal, Strategy::Ladder, budget)
                })
                .verdict()
                == Verdict::Sound
        })
    };
    if joinwise_formats::read_source(&model.source, &alone)
        .iter()
        .all(|read| read.as_ref().is_ok_and(is_sound))
        && let Some(first) = report.findings.first_mut()
    {
        first.details.push(BETWEEN_POOLS.to_owned());
    }
}
