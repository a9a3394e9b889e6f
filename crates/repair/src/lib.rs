//! Searches for the edit that makes an unsound model what its author meant.
//!
//! This is generate-and-validate repair. An edit passes these modules in turn:
//!
//! | module | what it does |
//! | --- | --- |
//! | `subject` | finds where simulated runs of the model go wrong |
//! | `propose` | names each `operation` worth trying there |
//! | `rules`, `cost` | refuse what would change the business, and rank the rest |
//! | `round` | screens it by `simulation`, makes it in the text, and has `context` read and decide that |
//! | `search` | builds a `chain` of edits where one is not enough |
//! | `describe` | tells the result in the user's names |
//!
//! Only the decision on the edited text makes a repair. All else can cost a repair, but never offer
//! a false one.

mod chain;
mod chart;
mod context;
mod cost;
mod describe;
mod matching;
mod operation;
mod patch;
mod propose;
mod round;
mod rules;
mod search;
mod simulation;
mod subject;
#[cfg(test)]
mod tests;
mod wiring;

use std::sync::Arc;

use joinwise_diagnose::{Strategy, structure};
use joinwise_formats::ReadOptions;
use joinwise_model::{Finding, Model, Report, Severity, Verdict};
use joinwise_net::effort::repair::WITNESSES;

use chain::Chain;
use context::Context;
use search::Search;
use simulation::Scenario;

/// The diagnosis of `model`, with repairs if it is unsound. `options` are those that it was read with.
pub fn explain(model: &Arc<Model>, strategy: Strategy, options: &ReadOptions) -> Report {
    let mut report = joinwise_diagnose::explain(model, strategy, options);
    let (Verdict::Unsound, Some(explanation)) = (report.verdict, &mut report.explanation) else {
        return report;
    };
    let count = (report.findings).partition_point(|it| it.severity == Severity::Error);
    let errors = &report.findings[..count];
    let witnesses = errors.iter().filter_map(|error| error.witness.as_ref());
    let known = witnesses
        .take(WITNESSES)
        .map(|it| Scenario::along(model, &it.run, &it.cycle));
    let blamed: Vec<_> = errors
        .iter()
        .take(1)
        .flat_map(Finding::elements)
        .take(2)
        .collect();
    let context = Context::of(model, options);
    let mut search = Search::new(&context);
    let open = match search.run(Chain::empty(model), known.collect(), &blamed) {
        Err(limit) => Some(format!("further repairs: {}", structure::reason(limit))),
        Ok(()) => (search.work.is_partial && search.repairs.is_empty())
            .then(|| "repairs: there were more edits than the search tries".into()),
    };
    explanation.undecided.extend(open);
    let repairs = search.repairs.iter();
    explanation.repairs = repairs
        .map(|chain| describe::repair(chain, errors))
        .collect();
    report
}
