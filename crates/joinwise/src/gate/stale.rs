//! Judges the reports of a run in order, and notes the entries that accept nothing any more.

use std::collections::BTreeSet;
use std::path::Path;

use joinwise_model::{Finding, Kind, Level, Report, Severity, Verdict};

use super::Gate;
use crate::input::File;
use crate::run::Review;

pub(crate) struct Entries<'a> {
    gate: &'a Gate,
    /// For each allowance that has matched nothing so far.
    unmatched: Vec<Option<Unmatched>>,
    files_seen: usize,
    /// The latest reports wait while a later file, which may turn out to be no model, can still
    /// leave a note that needs a report to stand in.
    held: Vec<Report>,
}

struct Unmatched {
    /// The index of the last file that it covers.
    last_file: usize,
    has_seen_model: bool,
}

impl<'a> Entries<'a> {
    pub fn new(gate: &'a Gate, files: &[File]) -> Self {
        let unmatched = gate.allowances.iter().map(|allowance| {
            let covers = |file: &File| allowance.files.matches(file.name().as_ref());
            Some(Unmatched {
                last_file: files.iter().rposition(covers)?,
                has_seen_model: false,
            })
        });
        Self {
            gate,
            unmatched: unmatched.collect(),
            files_seen: 0,
            held: Vec::new(),
        }
    }

    fn stale_in_baseline(&self, reports: &[Report]) -> Vec<Finding> {
        let (Some(baseline), Some(first)) = (&self.gate.baseline, reports.first()) else {
            return Vec::new();
        };
        if !reports.iter().all(lists_every_finding) {
            return Vec::new();
        }
        let found: BTreeSet<String> = (reports.iter())
            .flat_map(|report| report.findings.iter().map(|it| report.fingerprint(it)))
            .collect();
        let entries = baseline.entries(Path::new(&first.file));
        let stale = entries.filter(|(_, fingerprint)| !found.contains(fingerprint));
        let note = |(kind, fingerprint): &(&str, String)| {
            let message = format!(
                "the baseline accepts a {kind} ({fingerprint}) that this file no longer has"
            );
            Finding::note(Kind::StaleEntry, message)
                .with_help("remove its line, or write the baseline again")
        };
        stale.map(note).collect()
    }

    fn stale_allowances(&mut self, reports: &[Report]) -> Vec<Finding> {
        let mut notes = Vec::new();
        for (allowance, slot) in self.gate.allowances.iter().zip(&mut self.unmatched) {
            let Some(unmatched) = slot else { continue };
            let covered = reports
                .iter()
                .filter(|it| allowance.files.matches(it.file.as_ref()));
            let may_match = |report: &Report| {
                let covers = |it| {
                    report
                        .model
                        .as_ref()
                        .is_some_and(|model| allowance.covers(model, it))
                };
                !lists_every_finding(report) || report.findings.iter().any(covers)
            };
            unmatched.has_seen_model |= covered.clone().next().is_some();
            if covered.clone().any(may_match) {
                *slot = None;
            } else if unmatched.last_file == self.files_seen {
                let (origin, kind) = (&allowance.origin, allowance.kind.name());
                let message = format!(
                    "the [[allow]] at {origin} matches no {kind} in the files that were checked"
                );
                let note = Finding::note(Kind::StaleEntry, message)
                    .with_help("remove it, if all its files were checked");
                notes.extend(unmatched.has_seen_model.then_some(note));
                *slot = None;
            }
        }
        notes
    }
}

impl Review for Entries<'_> {
    fn next(&mut self, mut reports: Vec<Report>) -> Vec<Report> {
        reports.iter_mut().for_each(|it| self.gate.judge(it));
        let mut notes = self.stale_in_baseline(&reports);
        notes.extend(self.stale_allowances(&reports));
        self.files_seen += 1;
        let mut ready = match reports.is_empty() {
            true => Vec::new(),
            false => std::mem::replace(&mut self.held, reports),
        };
        if let Some(last) = self.held.last_mut().filter(|_| !notes.is_empty()) {
            last.findings.extend(notes);
            self.gate.judge(last);
        }
        if self.unmatched.iter().flatten().all(|it| !it.has_seen_model) {
            ready.append(&mut self.held);
        }
        ready
    }

    fn rest(self) -> Vec<Report> {
        self.held
    }
}

/// The search stops at a denied fault, and an accepted one may lie beyond it.
fn lists_every_finding(report: &Report) -> bool {
    let stops = |it: &Finding| it.severity == Severity::Error && it.level() == Level::Deny;
    matches!(report.verdict, Verdict::Sound | Verdict::Unsound)
        && !report.findings.iter().any(stops)
}
