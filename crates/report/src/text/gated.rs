//! A report as a person should see it behind a gate: without what they have accepted, and with each
//! other finding at the level that they set.

use std::borrow::Cow;

use joinwise_model::{Finding, Report, wording};

pub(super) fn shown(report: &Report) -> Cow<'_, Report> {
    if report.findings.iter().all(|it| it.ruling.is_none()) {
        return Cow::Borrowed(report);
    }
    let mut shown = report.clone();
    let mut kept: Vec<usize> = (0..report.findings.len()).collect();
    kept.retain(|&index| !report.findings[index].is_accepted());
    kept.sort_by_key(|&index| report.findings[index].shown_severity());
    let at_its_level = |finding: &Finding| Finding {
        severity: finding.shown_severity(),
        ..finding.clone()
    };
    shown.findings = kept
        .iter()
        .map(|&index| at_its_level(&report.findings[index]))
        .collect();
    shown.explanation = shown.explanation.filter(|_| !report.passed());
    // A repair mends the accepted faults too. The edits for those point past the list.
    let repairs = shown.explanation.iter_mut().flat_map(|it| &mut it.repairs);
    for edit in repairs.flat_map(|repair| &mut repair.edits) {
        edit.fault = kept
            .iter()
            .position(|&index| index == edit.fault)
            .unwrap_or(kept.len());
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
