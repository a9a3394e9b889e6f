//! From a model to its verdict and findings.

use std::sync::Arc;

use joinwise_formats::ReadOptions;
use joinwise_model::{Finding, Kind, LinkStyle, Model, Notion, Report, Settled, Verdict};
use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Method, Net, Properties, replay};

use crate::{findings, halting, joins, probes, rounds};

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

impl Strategy {
    pub(crate) fn decide(self, net: &Net, goal: &Goal, budget: &Budget) -> Decision {
        match self {
            Self::Ladder => joinwise_ladder::decide(net, goal, budget),
            Self::FullSearch => joinwise_engine::decide(net, goal, budget),
            Self::Bounded(steps) => crate::bounded::decide(net, goal, steps, budget),
        }
    }
}

/// States times transitions for the second look at an unsound model, which settles its other
/// properties only where that costs next to nothing.
const SECOND_LOOK_EFFORT: u64 = 20_000;
/// Past this, a loop-free graph with unstructured inclusive joins goes to the SAT solver.
const STATES_BEFORE_INSTANCES: u64 = 5_000;
const STATES_PER_PROCESS_ALONE: u64 = 20_000;
const BETWEEN_POOLS: &str = "each process is sound alone, so the fault lies between pools; it may come from two choices that read the same data";

/// `options` are those that the model was read with, and hold its budget.
pub fn check(model: &Arc<Model>, strategy: Strategy, options: &ReadOptions) -> Report {
    let mut report = Report::on(model, Verdict::Invalid);
    match (&model.goal, &model.settled) {
        (Err(reason), _) => report.findings.push(Finding::clone(reason)),
        (Ok(_), Some(settled)) if strategy == Strategy::Ladder => adopt(settled, &mut report),
        (Ok(goal), _) => decide(model, goal, strategy, options, &mut report),
    }
    report.findings.extend(model.remarks.iter().cloned());
    report.findings.sort_by_key(|finding| finding.severity);
    report
}

fn adopt(settled: &Settled, report: &mut Report) {
    report.method = Some(settled.method);
    report.findings.clone_from(&settled.faults);
    if settled.faults.is_empty() {
        (report.verdict, report.properties) = (Verdict::Sound, Properties::SOUND);
        return;
    }
    report.verdict = Verdict::Unsound;
    let disproves = |kind| {
        settled
            .faults
            .iter()
            .any(|fault| fault.kind == kind)
            .then_some(false)
    };
    report.properties.option_to_complete = disproves(Kind::Deadlock);
    report.properties.no_dead_transitions = disproves(Kind::DeadTransition);
}

fn decision(model: &Model, goal: &Goal, strategy: Strategy, budget: &Budget) -> Decision {
    let takes_shortcuts = strategy == Strategy::Ladder;
    if let Some(loops) = &model.rounds {
        return rounds::decide(&model.net, goal, loops, strategy, budget);
    }
    if takes_shortcuts && let Some(net) = halting::at_once(model) {
        return strategy.decide(&net, goal, budget);
    }
    if takes_shortcuts && model.notion == Notion::Graph && !model.net.is_plain() {
        let quick = strategy.decide(&model.net, goal, &budget.capped(STATES_BEFORE_INSTANCES));
        if !matches!(quick.answer, Answer::Unknown(_)) {
            return quick;
        } else if joins::proves_sound(model, budget) == Ok(true) {
            return Decision {
                answer: Answer::Sound,
                method: Method::Instances,
                states: 0,
            };
        }
    }
    strategy.decide(&model.net, goal, budget)
}

fn decide(
    model: &Model,
    goal: &Goal,
    strategy: Strategy,
    options: &ReadOptions,
    report: &mut Report,
) {
    let budget = &options.budget;
    let decision = decision(model, goal, strategy, budget);
    (report.method, report.states) = (Some(decision.method), decision.states);
    match decision.answer {
        Answer::Sound => {
            (report.verdict, report.properties) = (Verdict::Sound, Properties::SOUND);
            probes::add_remarks(model, goal, budget, report);
        }
        Answer::Unknown(limit) => {
            (report.verdict, report.limit) = (Verdict::Unknown, Some(limit));
            report
                .findings
                .push(findings::limit(Some(model), limit, budget));
        }
        Answer::Unsound(fault) => match replay::fault(&model.net, goal, &fault) {
            Ok(()) => {
                report.verdict = Verdict::Unsound;
                describe(model, goal, &fault, budget, report);
                probes::add_assumptions_of_witnesses(model, report);
                blame_collaboration(model, options, report);
            }
            Err(error) => {
                report.verdict = Verdict::Unknown;
                let message = format!("a fault in joinwise itself prevents a verdict: {error}");
                report
                    .findings
                    .push(Finding::error(Kind::Limit, message).with_help("try --no-reduce"));
            }
        },
    }
}

fn describe(model: &Model, goal: &Goal, fault: &Fault, budget: &Budget, report: &mut Report) {
    let states = SECOND_LOOK_EFFORT / (model.net.transition_count() as u64).max(1);
    let survey =
        (states > 1).then(|| joinwise_engine::survey(&model.net, goal, &budget.capped(states)));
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
pub(crate) fn blame_collaboration(model: &Model, options: &ReadOptions, report: &mut Report) {
    let has_messages = || {
        model
            .elements
            .links()
            .any(|(_, link)| link.style == LinkStyle::Message)
    };
    let mut details = report.findings.iter().flat_map(|finding| &finding.details);
    let is_said = details.any(|detail| detail == BETWEEN_POOLS);
    if options.per_process || is_said || !has_messages() {
        return;
    }
    let alone = ReadOptions {
        per_process: true,
        ..options.clone()
    };
    let budget = options.budget.capped(STATES_PER_PROCESS_ALONE);
    let is_sound = |model: &Model| {
        model.goal.as_ref().is_ok_and(|goal| {
            joinwise_ladder::decide(&model.net, goal, &budget).answer == Answer::Sound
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
