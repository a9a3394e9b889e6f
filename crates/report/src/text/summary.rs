//! A folder at a glance: one line a model, then the totals.

use std::collections::BTreeMap;
use std::fmt;

use joinwise_model::{Report, Severity, Site, Verdict, wording};

use super::{BOLD, printable, title, verdict_style};

pub fn summary_line(report: &Report) -> String {
    let style = verdict_style(report.verdict);
    let verdict = format!("{style}{:7}{style:#}", report.verdict.name());
    let Some(error) = report
        .findings
        .iter()
        .find(|finding| finding.severity == Severity::Error)
    else {
        let warnings = report
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Warning);
        return match warnings.count() as u64 {
            0 => format!("{verdict} {}\n", title(report)),
            warnings => format!(
                "{verdict} {}: {}\n",
                title(report),
                wording::count(warnings, "warning")
            ),
        };
    };
    let position = error
        .mentions
        .first()
        .and_then(|mention| position(report, mention.site));
    let file = printable(&report.file);
    format!(
        "{verdict} {file}{}: {}\n",
        position.unwrap_or_default(),
        printable(&error.message)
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
