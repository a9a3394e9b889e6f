//! A report as a person should see it behind a gate: without what they have accepted, and with each
//! other finding at the level that they set.

use std::borrow::Cow;

use joinwise_model::{Finding, Report, wording};

pub(super) fn shown(report: &Report) -> Cow<'_, Report> {
    if report.findings.iter().all(|it| it.ruling.is_none()) {
        return Cow::Borrowed(report);
    }
    let mut shown = report.clone();
    shown.findings.retain(|it| !it.is_accepted());
    for finding in &mut shown.findings {
        finding.severity = finding.shown_severity();
    }
    shown.findings.sort_by_key(|it| it.severity);
    if report.passed() {
        shown.explanation = None;
    }
    Cow::Owned(shown)
}

/// Follows the file's name where findings are left out.
pub(super) fn aside(report: &Report) -> String {
    match accepted(report) {
        0 => String::new(),
        count => format!(" ({})", wording::count(count, "accepted finding")),
    }
}

pub(super) fn accepted(report: &Report) -> u64 {
    report
        .findings
        .iter()
        .filter(|it| Finding::is_accepted(it))
        .count() as u64
}
