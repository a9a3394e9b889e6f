//! From a model and its formulas to a report.

use std::sync::Arc;

use joinwise_diagnose::findings;
use joinwise_model::{Finding, FormulaAnswer, Kind, Model, Report, Verdict, Witness};
use joinwise_net::{Budget, Limit, replay};

use crate::formula::Body;
use crate::monitored::Monitored;
use crate::names::{Names, Resolved};
use crate::outcome::{Options, Outcome};
use crate::shortcuts::Shortcuts;
use crate::{Query, ctl, reach, rules};

/// The verdict is `Sound` if every formula holds, and `Unsound` if one fails.
pub fn answer(mut model: Model, queries: &[Query], options: Options, budget: &Budget) -> Report {
    let start_note = model.start_from_stored_marking();
    let model = Arc::new(model);
    let names = Names::of(&model);
    let resolved = match queries.iter().map(|query| names.resolve(query)).collect() {
        Ok::<Vec<_>, _>(resolved) => resolved,
        Err(error) => return error.into_report(&model.source.name),
    };
    let mut report = Report::on(&model, Verdict::Sound);
    let mut shortcuts = Shortcuts::new(&model, options.fair, budget);
    for query in resolved {
        let outcome = budget.check().and_then(|()| {
            let shortcut = (!options.no_reduce).then(|| shortcuts.answer(&query));
            shortcut
                .flatten()
                .map_or_else(|| search(&model, &query, options, budget), Ok)
        });
        let mut answer = FormulaAnswer {
            name: query.query.name.clone(),
            formula: query.query.text().to_owned(),
            elements: query.elements.concat(),
            notes: query.notes,
            ..FormulaAnswer::default()
        };
        match outcome {
            Ok(outcome) => record(&model, outcome, &mut answer),
            Err(limit) => record_limit(&model, limit, budget, &mut report),
        }
        answer.notes.extend(note_on_fairness(&answer, options));
        report.verdict = report.verdict.min(match answer.holds {
            Some(true) => Verdict::Sound,
            Some(false) => Verdict::Unsound,
            None => Verdict::Unknown,
        });
        report.states = report.states.max(answer.states);
        report.formulas.push(answer);
    }
    let start_note = start_note.map(|note| Finding::note(Kind::IgnoredMarking, note));
    report.findings.extend(start_note);
    report
}

fn search(
    model: &Model,
    query: &Resolved<'_>,
    options: Options,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let monitored = Monitored::new(model, &query.meanings, budget)?;
    // Where a join can mix the tokens of a loop's rounds, the net has more runs than the route. So
    // it shows only what no run does, and what one does that starts no round twice.
    let inexact = model.rounds.as_ref().filter(|rounds| !rounds.is_exact);
    let repeats = inexact.map_or(&[][..], |rounds| &rounds.repeats);
    let unsettled = || Limit::Infinite(model.net[repeats[0]].inputs[0].0);
    let outcome = match &query.query.body {
        Body::Rule(rule) => rules::check(&monitored, *rule, options, budget)?,
        Body::Ctl(formula) => match reach::check(&monitored, formula, options, budget)? {
            Some(outcome) => outcome,
            None if repeats.is_empty() => ctl::check(&monitored, formula, options.fair, budget)?,
            None => ctl::runs::check(&monitored, formula, true, budget)?.ok_or_else(unsettled)?,
        },
    };
    let steps = outcome.witness.as_ref().map_or(&[][..], |it| &it.run.steps);
    let is_repeated = |repeat| steps.iter().filter(|&step| step == repeat).count() > 1;
    match repeats.iter().any(is_repeated) {
        true => Err(unsettled()),
        false => Ok(outcome),
    }
}

/// No answer is given on a run that the model's net cannot replay.
fn record(model: &Model, outcome: Outcome, answer: &mut FormulaAnswer) {
    let replays = |witness: &Witness| {
        let end = model.marking_after(&witness.run);
        end.is_some_and(|end| replay::steps(&model.net, &end, &witness.cycle) == Ok(end))
    };
    if !outcome.witness.as_ref().is_none_or(replays) {
        let note = "a fault in joinwise itself prevents an answer: its run does not replay";
        answer.notes.push(note.to_owned());
        return;
    }
    if outcome.is_vacuous {
        let note = "no run of the model completes, so there is none that could break the rule";
        answer.notes.push(note.to_owned());
    }
    answer.holds = Some(outcome.holds);
    answer.is_vacuous = outcome.is_vacuous;
    answer.witness = outcome.witness;
    answer.method = Some(outcome.method);
    answer.states = outcome.states;
}

/// Whether a loop may go round for ever decides many formulas.
fn note_on_fairness(answer: &FormulaAnswer, options: Options) -> Option<String> {
    let has_cycle = (answer.witness.as_ref()).is_some_and(|it| !it.cycle.is_empty());
    let note = match (options.fair, has_cycle) {
        (true, _) => "with --fair, a run counts only if it leaves every loop that has a way out",
        (false, true) => "with --fair, a run that stays in a loop with a way out would not count",
        (false, false) => return None,
    };
    Some(note.to_owned())
}

fn record_limit(model: &Model, limit: Limit, budget: &Budget, report: &mut Report) {
    let mut finding = findings::limit(Some(model), limit, budget);
    if let Limit::Infinite(_) = limit {
        let message =
            "the state space is infinite, and no finite run that was found settles the formula";
        finding.message = message.to_owned();
    }
    if !report.findings.contains(&finding) {
        report.findings.push(finding);
    }
    report.limit = Some(limit);
}
