//! The answers of `query`: each formula with its run.

use std::fmt::Write;

use joinwise_model::{FormulaAnswer, Model, Report, wording};

use super::{
    BOLD, FAINT, WIDTH, assumptions, bullet, duration, findings, headline, printable, run,
    verdict_style,
};
use crate::phrases;
use crate::story::Story;

/// The width of the column that says whether a formula holds.
const GUTTER: usize = 9;
const LONGEST_LABEL: usize = "then for ever: ".len();

pub(super) fn formulas(report: &Report, model: &Model) -> String {
    let mut text = headline(report, "") + "\n";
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

fn answer(model: &Model, answer: &FormulaAnswer) -> String {
    let (word, verdict) = phrases::outcome(answer);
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
    let story = answer.witness.as_ref().map(|it| Story::of(model, it));
    for line in story.iter().flat_map(|it| it.lines_with_ending(model)) {
        let label = line.label;
        let lines = run::wrapped(&line, WIDTH - GUTTER - LONGEST_LABEL)
            .replace('\n', &format!("\n{margin}{:1$}", "", label.len() + 2));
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
