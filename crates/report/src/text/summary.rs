//! A folder at a glance: one line a model, then the totals.

use std::collections::BTreeMap;
use std::fmt;

use joinwise_model::{Report, Severity, Site, Verdict, wording};

use super::{BOLD, printable, title, verdict_style};

/// The first error, or else the first warning, and how many warnings there are besides.
pub fn summary_line(report: &Report) -> String {
    let style = verdict_style(report.verdict);
    let verdict = format!("{style}{:7}{style:#}", report.verdict.name());
    let with = |severity| (report.findings.iter()).filter(move |it| it.severity == severity);
    let warnings = with(Severity::Warning).count() as u64;
    let (shown, label, besides, noun) = match with(Severity::Error).next() {
        Some(error) => (error, "", warnings, "warning"),
        None => match with(Severity::Warning).next() {
            Some(warning) => (warning, "warning: ", warnings - 1, "more warning"),
            None => return format!("{verdict} {}\n", title(report)),
        },
    };
    let position = (shown.mentions.first()).and_then(|mention| position(report, mention.site));
    let besides = match besides {
        0 => String::new(),
        count => format!(" (and {})", wording::count(count, noun)),
    };
    format!(
        "{verdict} {}{}: {label}{}{besides}\n",
        printable(&report.file),
        position.unwrap_or_default(),
        printable(&shown.message)
    )
}

fn position(report: &Report, site: Site) -> Option<String> {
    let position = report.position_of(site)?;
    Some(format!(":{}:{}", position.line, position.column))
}

/// How many models got each verdict.
#[derive(Debug, Default)]
pub struct Totals(BTreeMap<Verdict, u64>);

impl Totals {
    pub fn add(&mut self, verdict: Verdict) {
        *self.0.entry(verdict).or_default() += 1;
    }

    pub fn models(&self) -> u64 {
        self.0.values().sum()
    }

    /// The verdict on all the models together.
    pub fn verdict(&self) -> Option<Verdict> {
        self.0.keys().next().copied()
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
            Some(format!(
                "{style}{} {}{style:#}",
                wording::grouped(*self.0.get(verdict)?),
                verdict.name()
            ))
        });
        let parts: Vec<_> = parts.collect();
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
    use joinwise_model::{Finding, Kind};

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
