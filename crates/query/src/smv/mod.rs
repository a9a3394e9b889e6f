//! A bounded net and its formulas as a NuSMV model, with the Kripke structure that `query` uses.
//!
//! Each place is a variable, and an input variable picks the transition. The input is no part of a
//! state, so one step of the model is one transition, or a repetition where nothing is enabled.
//!
//! The text has only what NuSMV 2.5 reads, which has no `min` or `max`.

mod bounds;
mod machine;
mod specs;

use std::sync::Arc;

use joinwise_diagnose::findings;
use joinwise_formats::export::Export;
use joinwise_model::{Model, Report, Verdict, wording};
use joinwise_net::{Budget, Limit, Net, PlaceId, Tokens, TransitionId};

use crate::Query;
use crate::monitored::halting_at_once;
use crate::names::Names;

/// The error is a report on a faulty formula, or on why no bounds were found for the places.
pub fn smv(model: &Model, queries: &[Query], budget: &Budget) -> Result<Export, Box<Report>> {
    let mut model = model.clone();
    let start_note = model.start_from_stored_marking();
    let (model, file) = (&model, &model.source.name);
    let names = Names::of(model);
    let resolved = queries.iter().map(|query| names.resolve(query));
    let resolved = resolved.collect::<Result<Vec<_>, _>>();
    let resolved = resolved.map_err(|error| error.into_report(file))?;
    let stopped = |limit| unbounded(model, limit, budget);
    let mut writer = Writer {
        model,
        bounds: bounds::bounds(model, budget).map_err(stopped)?,
        net: halting_at_once(model, budget).map_err(stopped)?.build(),
        text: String::new(),
    };
    writer.comment(&model.name);
    writer.line("MODULE main");
    writer.machine(budget).map_err(stopped)?;
    writer.soundness();
    for (index, query) in resolved.iter().enumerate() {
        writer.query(index + 1, query);
    }
    let mut notes: Vec<_> = resolved.into_iter().flat_map(|query| query.notes).collect();
    notes.extend(start_note.map(str::to_owned));
    if model.goal.is_err() {
        notes.push("the net is no workflow net, so the file has no soundness formulas".to_owned());
    }
    let text = writer.text;
    Ok(Export { text, notes })
}

fn unbounded(model: &Model, limit: Limit, budget: &Budget) -> Report {
    let mut finding = findings::limit(Some(model), limit, budget);
    if let Limit::Infinite(_) = limit {
        finding.message = "the net is unbounded".to_owned();
    }
    Report {
        findings: vec![finding.with_detail("NuSMV needs a bound on the tokens in each place")],
        limit: Some(limit),
        ..Report::on(&Arc::new(model.clone()), Verdict::Unknown)
    }
}

struct Writer<'a> {
    model: &'a Model,
    net: Net,
    /// For each place, at least 1 and at least the most that it ever holds.
    bounds: Vec<Tokens>,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn comment(&mut self, text: &str) {
        let printable = text.replace(char::is_control, " ");
        self.line(format!("-- {}", wording::one_line(&printable)));
    }

    fn place(&self, place: PlaceId) -> String {
        identifier('p', place.index(), &self.model.origins[place].id)
    }

    /// The macro that says whether the transition is enabled.
    fn enabled(&self, step: TransitionId) -> String {
        identifier('t', step.index(), &self.model.origins[step].id)
    }

    fn fires(&self, step: TransitionId) -> String {
        format!("(step = {} & {})", step.index(), self.enabled(step))
    }
}

/// The number keeps it unique and no keyword, and the name keeps it readable.
fn identifier(kind: char, number: usize, name: &str) -> String {
    let legal = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    let name: String = name.chars().take(40).map(legal).collect();
    format!("{kind}{number}_{name}")
}

fn all(parts: impl IntoIterator<Item = String>) -> String {
    combined(&parts.into_iter().collect::<Vec<_>>(), "&", "TRUE")
}

fn any(parts: impl IntoIterator<Item = String>) -> String {
    combined(&parts.into_iter().collect::<Vec<_>>(), "|", "FALSE")
}

fn combined(parts: &[String], operator: &str, neutral: &str) -> String {
    match parts {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        _ => format!("({})", parts.join(&format!(" {operator} "))),
    }
}
