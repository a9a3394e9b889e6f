//! The answers of `query`: each formula with its run.

use std::fmt::Write;

use joinwise_model::{FormulaAnswer, Model, Report, Verdict, Witness, wording};

use super::{
    BOLD, FAINT, WIDTH, assumptions, bullet, duration, findings, printable, run, title,
    verdict_style,
};

/// The width of the column that says whether a formula holds.
const GUTTER: usize = 9;
const LONGEST_LABEL: usize = "then for ever: ".len();

pub(super) fn formulas(report: &Report, model: &Model) -> String {
    let style = verdict_style(report.verdict);
    let mut text = format!(
        "{style}{}{style:#}: {BOLD}{}{BOLD:#}\n\n",
        tally(report),
        title(report)
    );
    text.extend(report.formulas.iter().map(|each| answer(model, each)));
    let states = match report.states {
        0 => String::new(),
        states => format!(" ({})", wording::count(states, "state")),
    };
    let footer = format!("searched in {}{states}", duration(report.elapsed));
    format!(
        "{text}{}{}\n{FAINT}{footer}{FAINT:#}\n",
        findings(report),
        assumptions(report)
    )
}

fn tally(report: &Report) -> String {
    let (holds, one, several) = match report.verdict {
        Verdict::Sound => (Some(true), "holds", "hold"),
        Verdict::Unsound => (Some(false), "fails", "fail"),
        Verdict::Unknown | Verdict::Invalid => (None, "is unknown", "are unknown"),
    };
    let answers = report.formulas.iter();
    let count = answers.filter(|answer| answer.holds == holds).count();
    let verb = if count == 1 { one } else { several };
    match report.formulas.len() {
        1 => format!("the formula {verb}"),
        all if all == count => format!("all {all} formulas {verb}"),
        all => format!("{count} of {all} formulas {verb}"),
    }
}

fn answer(model: &Model, answer: &FormulaAnswer) -> String {
    let (word, verdict) = match answer.holds {
        Some(true) if answer.is_vacuous => ("vacuous", Verdict::Unknown),
        Some(true) => ("holds", Verdict::Sound),
        Some(false) => ("fails", Verdict::Unsound),
        None => ("unknown", Verdict::Unknown),
    };
    let style = verdict_style(verdict);
    let name = answer.name.as_ref().map_or(String::new(), |name| {
        format!("{BOLD}{}{BOLD:#}: ", printable(name))
    });
    let formula = wording::one_line(&answer.formula);
    let mut text = format!(
        "{style}{word:GUTTER$}{style:#}{name}{}\n",
        printable(&formula)
    );
    let margin = " ".repeat(GUTTER);
    for (label, lines) in answer.witness.iter().flat_map(|it| witness(model, it)) {
        let lines = lines.replace('\n', &format!("\n{margin}{:1$}", "", label.len() + 2));
        let _ = writeln!(text, "{margin}{BOLD}{label}{BOLD:#}: {lines}");
    }
    text.extend(
        answer
            .notes
            .iter()
            .map(|note| bullet(&format!("{margin}note: "), note)),
    );
    text
}

/// As a finding shows it, and then whether the run is over.
fn witness(model: &Model, witness: &Witness) -> Vec<(&'static str, String)> {
    if witness.run.steps.is_empty() && witness.cycle.is_empty() && model.starts().len() == 1 {
        return vec![("where", "at the start".to_owned())];
    }
    let mut lines = run::witness(model, witness, None, WIDTH - GUTTER - LONGEST_LABEL);
    let end = model.marking_after(&witness.run);
    if let Some(end) = end.filter(|_| witness.cycle.is_empty()) {
        let is_halted = model.halt.is_some_and(|halt| end[halt] > 0);
        if is_halted || model.goal.as_ref().is_ok_and(|goal| goal.is_final(&end)) {
            lines.push(("then", "the case is complete".to_owned()));
        } else if model.net.enabled(&end).next().is_none() {
            lines.push(("then", "the case is stuck".to_owned()));
        }
    }
    lines
}
