//! A folder at a glance: one line a model, then the totals.

use std::collections::BTreeMap;
use std::fmt;

use joinwise_model::{Finding, Kind, Level, Report, Severity, Site, Verdict, wording};

use super::{BOLD, gated, printable, title, verdict_style};

/// The first error, or else the first warning, and how many warnings there are besides.
pub fn summary_line(report: &Report) -> String {
    let aside = gated::aside(report);
    let report = &*gated::shown(report);
    let style = verdict_style(report.verdict);
    let verdict = format!("{style}{:7}{style:#}", report.verdict.name());
    let with = |severity| (report.findings.iter()).filter(move |it| it.severity == severity);
    let warnings = with(Severity::Warning).count() as u64;
    let (shown, label, besides, noun) = match with(Severity::Error).next() {
        Some(error) => (error, "", warnings, "warning"),
        None => match with(Severity::Warning).next() {
            Some(warning) => (warning, "warning: ", warnings - 1, "more warning"),
            None => {
                return format!(
                    "{verdict} {}{aside}\n{}",
                    title(report),
                    stale_lines(report)
                );
            }
        },
    };
    let position = (shown.mentions.first()).and_then(|mention| position(report, mention.site));
    let besides = match besides {
        0 => String::new(),
        count => format!(" (and {})", wording::count(count, noun)),
    };
    format!(
        "{verdict} {}{}: {label}{}{besides}{aside}\n{}",
        printable(&report.file),
        position.unwrap_or_default(),
        printable(&shown.message),
        stale_lines(report)
    )
}

/// These notes are about the gate and not the model, and a folder's report is where they are read.
fn stale_lines(report: &Report) -> String {
    let is_stale = |it: &&Finding| (it.kind, it.severity) == (Kind::StaleEntry, Severity::Note);
    let line = |it: &Finding| format!("        note[stale_entry]: {}\n", printable(&it.message));
    report.findings.iter().filter(is_stale).map(line).collect()
}

fn position(report: &Report, site: Site) -> Option<String> {
    let position = report.position_of(site)?;
    Some(format!(":{}:{}", position.line, position.column))
}

/// How many models got each verdict, and what the gate made of them.
#[derive(Debug, Default)]
pub struct Totals {
    verdicts: BTreeMap<Verdict, u64>,
    outcome: Option<Verdict>,
    /// Some level was set, so that the verdicts no longer tell how many failed.
    is_gated: bool,
    /// The states were counted, which tells nothing of soundness.
    is_counted: bool,
    failed: u64,
    accepted: u64,
    warnings: u64,
}

impl Totals {
    pub fn add(&mut self, report: &Report) {
        *self.verdicts.entry(report.verdict).or_default() += 1;
        self.outcome = self.outcome.into_iter().chain([report.outcome()]).min();
        self.is_gated |= report.findings.iter().any(|it| it.ruling.is_some());
        self.is_counted |= report.census.is_some();
        self.failed += u64::from(!report.passed());
        self.accepted += gated::accepted(report);
        let warnings = report
            .findings
            .iter()
            .filter(|it| it.level() == Level::Warn);
        self.warnings += warnings.count() as u64;
    }

    pub fn models(&self) -> u64 {
        self.verdicts.values().sum()
    }

    /// The verdict whose exit code all the models together ask for.
    pub fn outcome(&self) -> Option<Verdict> {
        self.outcome
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = [
            Verdict::Sound,
            Verdict::Unsound,
            Verdict::Invalid,
            Verdict::Unknown,
        ];
        let parts = order.iter().filter_map(|verdict| {
            let style = verdict_style(*verdict);
            let word = match verdict {
                Verdict::Sound if self.is_counted => "counted",
                Verdict::Unsound if self.is_counted => "unbounded",
                _ => verdict.name(),
            };
            let count = wording::grouped(*self.verdicts.get(verdict)?);
            Some(format!("{style}{count} {word}{style:#}"))
        });
        let failed = self
            .is_gated
            .then(|| format!("{} failed", wording::grouped(self.failed)));
        let counts = [
            (self.accepted, "accepted finding"),
            (self.warnings, "warning"),
        ];
        let counts = counts.map(|(count, noun)| (count > 0).then(|| wording::count(count, noun)));
        let parts: Vec<_> = parts
            .chain(failed)
            .chain(counts.into_iter().flatten())
            .collect();
        write!(
            out,
            "{BOLD}{}{BOLD:#}: {}",
            wording::count(self.models(), "model"),
            parts.join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(findings: &[Finding]) -> String {
        summary_line(&Report {
            findings: findings.to_vec(),
            ..Report::new("a.bpmn", Verdict::Sound)
        })
    }

    #[test]
    fn a_line_shows_the_first_warning_and_counts_the_others() {
        let warning = || Finding::warning(Kind::IgnoredFlow, "a flow is odd");
        let error = Finding::error(Kind::Deadlock, "it sticks");
        assert!(line(&[warning()]).ends_with(" a.bpmn: warning: a flow is odd\n"));
        assert!(line(&[warning(), warning()]).ends_with("odd (and 1 more warning)\n"));
        assert!(line(&[error, warning()]).ends_with(": it sticks (and 1 warning)\n"));
    }
}
