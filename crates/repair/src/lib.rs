//! Searches for the smallest edit that makes an unsound model sound.
//!
//! Edits are proposed near the fault and screened by simulated runs. One that passes is made in the
//! source text, which is read again and decided. Only that proof makes it a repair, so the
//! screening can cost a repair but never offer a false one.

mod cost;
mod describe;
#[cfg(test)]
mod fixtures;
mod operation;
mod patch;
mod propose;
mod round;
mod search;
mod simulation;
mod subject;
#[cfg(test)]
mod tests;
mod wiring;

use std::sync::Arc;

use joinwise_diagnose::{Strategy, structure};
use joinwise_formats::{Language, ReadOptions, read_source};
use joinwise_model::{Finding, Model, Repair, Report, Severity, Verdict};
use joinwise_net::effort::repair::{LEAST_READINGS, ON_A_NET, ON_A_TEXT, WITNESSES};
use joinwise_net::{Budget, Limit};

use search::Search;
use simulation::Scenario;
use subject::Context;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The best first. Each was read back from its text and proved sound.
    pub repairs: Vec<Repair>,
    /// The limit that stopped the search.
    pub limit: Option<Limit>,
    /// The search used up its fixed effort, with edits left untried.
    pub is_partial: bool,
}

/// The diagnosis of `model`, with repairs if it is unsound. `options` are those that it was read with.
pub fn explain(model: &Arc<Model>, strategy: Strategy, options: &ReadOptions) -> Report {
    let mut report = joinwise_diagnose::explain(model, strategy, options);
    if let (Verdict::Unsound, Some(explanation)) = (report.verdict, &mut report.explanation) {
        let outcome = search(model, options, &report.findings, &options.budget);
        let is_cut_short = outcome.is_partial && outcome.repairs.is_empty();
        explanation.undecided.extend(match outcome.limit {
            Some(limit) => Some(format!("further repairs: {}", structure::reason(limit))),
            None => {
                is_cut_short.then(|| "repairs: there were more edits than the search tries".into())
            }
        });
        explanation.repairs = outcome.repairs;
    }
    report
}

/// `model` is unsound, and `findings` say why. `options` are those that it was read with.
pub fn search(
    model: &Model,
    options: &ReadOptions,
    findings: &[Finding],
    budget: &Budget,
) -> Outcome {
    let options = ReadOptions {
        language: Language::of(model),
        budget: budget.clone(),
        ..options.clone()
    };
    let context = Context {
        position: position_in_file(model, &options),
        all_safe: structure::must_be_safe(model),
        options,
    };
    let errors = findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error);
    let witnesses = errors
        .clone()
        .filter_map(|finding| finding.witness.as_ref());
    let witnesses = witnesses
        .take(WITNESSES)
        .map(|witness| Scenario::along(model, &witness.run, &witness.cycle));
    let blamed: Vec<_> = errors.take(1).flat_map(Finding::elements).take(2).collect();
    let effort = if model.notation.is_net() {
        ON_A_NET
    } else {
        ON_A_TEXT
    };
    let mut search = Search::new(
        model,
        &context,
        effort.max(LEAST_READINGS * subject::reading_effort(model)),
    );
    let limit = search.run(witnesses.collect(), &blamed).err();
    Outcome {
        repairs: search.repairs,
        limit,
        is_partial: search.is_partial,
    }
}

fn position_in_file(model: &Model, options: &ReadOptions) -> usize {
    let first_span = |model: &Model| {
        model
            .elements
            .iter()
            .next()
            .map(|(_, element)| element.span)
    };
    let is_same =
        |other: &Model| other.name == model.name && first_span(other) == first_span(model);
    let models = read_source(&model.source, options);
    models
        .iter()
        .position(|other| other.as_ref().is_ok_and(is_same))
        .unwrap_or(0)
}
