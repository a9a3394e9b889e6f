//! The report for a terminal: the verdict first, then each finding as a compiler shows an error.
//!
//! The text carries ANSI styles; the stream that it is written to strips them where they do not belong.

mod census;
mod excerpt;
mod explanation;
mod finding;
mod formulas;
mod gated;
mod net;
mod run;
mod stats;
mod summary;

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use joinwise_model::{Assumption, Finding, Report, Severity, Verdict, wording};

use crate::phrases;
pub use summary::{Totals, summary_line};

const WIDTH: usize = 110;
/// Past this many findings of one kind and severity, the rest are only counted.
const FINDINGS_SHOWN_PER_KIND: usize = 3;
const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

pub fn report(report: &Report) -> String {
    answer(report) + &stats::stats(&report.stats)
}

fn answer(report: &Report) -> String {
    if let Some(census) = &report.census {
        return census::census(report, census);
    }
    if let (Some(model), [_, ..]) = (&report.model, &report.formulas[..]) {
        return formulas::formulas(report, model);
    }
    let aside = gated::aside(report);
    let report = &*gated::shown(report);
    let mut text = headline(report, &aside);
    text += &findings(report);
    if let Some(explanation) = &report.explanation {
        text += &explanation::explanation(report, explanation);
    }
    text += &assumptions(report);
    if let Some(footer) = footer(report) {
        let gap = if text.lines().count() > 1 { "\n" } else { "" };
        let _ = writeln!(text, "{gap}{FAINT}{footer}{FAINT:#}");
    }
    text
}

fn headline(report: &Report, aside: &str) -> String {
    let (words, colour) = phrases::headline(report);
    let style = verdict_style(colour);
    format!(
        "{style}{words}{style:#}: {BOLD}{}{BOLD:#}{aside}\n",
        title(report)
    )
}

fn title(report: &Report) -> String {
    let title = match phrases::subject(report) {
        (file, Some(name)) => format!("{file} ({name})"),
        (file, None) => file.to_owned(),
    };
    printable(&title).into_owned()
}

fn findings(report: &Report) -> String {
    let is_error = |finding: &Finding| finding.severity == Severity::Error;
    let (mut text, rest) = match report
        .findings
        .split_at(report.findings.partition_point(is_error))
    {
        (errors @ [_, ..], rest) if report.explanation.is_some() => {
            (explanation::errors(report, errors), rest)
        }
        _ => (String::new(), &report.findings[..]),
    };
    for alike in
        rest.chunk_by(|one, other| (one.kind, one.severity) == (other.kind, other.severity))
    {
        for finding in alike.iter().take(FINDINGS_SHOWN_PER_KIND) {
            let _ = write!(text, "\n{}\n", finding::finding(report, finding));
        }
        if let Some(first_hidden) = alike.get(FINDINGS_SHOWN_PER_KIND) {
            let hidden = (alike.len() - FINDINGS_SHOWN_PER_KIND) as u64;
            let noun = format!(
                "more {} {}",
                first_hidden.kind.name(),
                first_hidden.severity.name()
            );
            let _ = writeln!(
                text,
                "\n... and {}; --format json lists them all",
                wording::count(hidden, &noun)
            );
        }
    }
    text
}

fn assumptions(report: &Report) -> String {
    let Some(model) = report
        .model
        .as_ref()
        .filter(|_| !report.assumptions.is_empty())
    else {
        return String::new();
    };
    let line = |assumption: &Assumption| {
        let names = wording::list(
            assumption
                .elements
                .iter()
                .map(|&element| model.quote(element)),
            "and",
        );
        let separator = if names.is_empty() { "" } else { ": " };
        bullet("  - ", &format!("{}{separator}{names}", assumption.message))
    };
    format!(
        "\n{BOLD}assumptions{BOLD:#}\n{}",
        report.assumptions.iter().map(line).collect::<String>()
    )
}

fn footer(report: &Report) -> Option<String> {
    let (model, method) = (report.model.as_ref()?, report.method?);
    let outcome = if report.verdict == Verdict::Unknown {
        "left open"
    } else {
        "decided"
    };
    let states = match report.states {
        0 => String::new(),
        states => format!(" ({})", wording::count(states, "state")),
    };
    let (notion, time) = (model.notion.name(), duration(report.elapsed));
    let cases = model.cases.map_or(String::new(), |cases| {
        format!(" with {}", wording::count(cases.into(), "case"))
    });
    Some(format!(
        "{notion} soundness{cases}, {outcome} by {}{states} in {time}",
        method.name()
    ))
}

fn verdict_style(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Sound => AnsiColor::Green,
        Verdict::Unsound => AnsiColor::Red,
        Verdict::Invalid => AnsiColor::Magenta,
        Verdict::Unknown => AnsiColor::Yellow,
    };
    colour.on_default().bold()
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.1 => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// `text` after `marker`, wrapped, with its further lines under its first.
fn bullet(marker: &str, text: &str) -> String {
    let indent = " ".repeat(marker.len());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(marker)
        .subsequent_indent(&indent)
        .break_words(false);
    textwrap::fill(
        &printable(text),
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    ) + "\n"
}

/// Users' text with everything that would steer a terminal, or reorder a line, spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character: char| {
        character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let spell = |character: char| match steers(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    Cow::Owned(text.chars().map(spell).collect())
}
