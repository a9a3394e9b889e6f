//! Gives each finding its level, and looks behind the faults that are accepted.

use std::path::Path;
use std::sync::Arc;

use joinwise_diagnose::{Strategy, check_accepting, findings};
use joinwise_formats::ReadOptions;
use joinwise_model::{Finding, Kind, Level, Model, Report, Ruling, Severity, Verdict};

use super::{Allowance, Gate, SharedGate, Subject};
use crate::run::Analysis;

impl Allowance {
    pub(super) fn covers(&self, model: &Model, finding: &Finding) -> bool {
        let names = |id: &String| {
            let mut elements = finding.elements().chain(finding.anchor());
            elements.any(|element| model.elements[element].id == *id)
        };
        self.kind == finding.kind
            && self.element.as_ref().is_none_or(names)
            && self.files.matches(Path::new(&model.source.name))
    }
}

impl Gate {
    /// The analysis of `check` behind `gate` or, if one is given, that of `explain`.
    pub(crate) fn analysis(
        gate: &SharedGate,
        strategy: Strategy,
        explain: Option<Analysis>,
    ) -> Analysis {
        let gate = Arc::clone(gate);
        Arc::new(move |model, read| {
            let Some(explain) = &explain else {
                return gate.check(&Arc::new(model), strategy, read);
            };
            let mut report = explain(model, read);
            if let Some(model) = report.model.clone() {
                gate.align(&mut report, || gate.check(&model, strategy, read));
            }
            report
        })
    }

    /// `check`, which goes on behind each fault that is not denied.
    fn check(&self, model: &Arc<Model>, strategy: Strategy, read: &ReadOptions) -> Report {
        let accepts = |model: &Model, finding: &Finding| {
            self.ruling(model, finding)
                .is_some_and(|it| it.level != Level::Deny)
        };
        let (mut report, limit) = check_accepting(model, strategy, read, &accepts);
        if let Some(limit) = limit {
            let stopped = findings::limit(Some(model), limit, &read.budget);
            let message = format!(
                "another fault may lie behind the accepted ones: {}",
                stopped.message
            );
            report.findings.insert(0, Finding { message, ..stopped });
            report.limit = Some(limit);
        }
        report
    }

    /// Makes the report of `explain` pass exactly when that of `check` does. What it alone lists in a
    /// model that passes can only be reached through an accepted fault, and so is accepted with it.
    fn align(&self, explained: &mut Report, checked: impl FnOnce() -> Report) {
        let accepts_some = self.is_recording
            || self.baseline.is_some()
            || !(self.levels.is_empty() && self.allowances.is_empty());
        if explained.verdict != Verdict::Unsound || !accepts_some {
            return;
        }
        let mut checked = checked();
        self.judge(&mut checked);
        let is_fault = |finding: &&Finding| finding.severity == Severity::Error;
        let identity = |finding: &Finding| (finding.kind, finding.anchor());
        let (Some(model), Some(first)) = (&checked.model, checked.findings.iter().find(is_fault))
        else {
            return;
        };
        for fault in checked.findings.iter().filter(is_fault) {
            match explained
                .findings
                .iter_mut()
                .find(|it| identity(it) == identity(fault))
            {
                Some(same) => same.ruling.clone_from(&fault.ruling),
                None => explained.findings.push(fault.clone()),
            }
        }
        explained.limit = checked.limit;
        if checked.passed() {
            let is_denied = |finding: &Finding| {
                self.ruling(model, finding)
                    .is_none_or(|it| it.level == Level::Deny)
            };
            for finding in &mut explained.findings {
                if is_fault(&&*finding) && finding.ruling.is_none() && is_denied(finding) {
                    finding.ruling.clone_from(&first.ruling);
                }
            }
        }
    }

    /// The error of an invalid or unknown model cannot be accepted, so it gets no ruling.
    pub(super) fn judge(&self, report: &mut Report) {
        report.has_baseline = self.baseline.is_some();
        let Some(model) = &report.model else {
            return;
        };
        let has_verdict = matches!(report.verdict, Verdict::Sound | Verdict::Unsound);
        for finding in report.findings.iter_mut().filter(|it| it.ruling.is_none()) {
            if finding.severity != Severity::Error || (has_verdict && finding.kind != Kind::Limit) {
                finding.ruling = self.ruling(model, finding);
            }
        }
        // The edits of a repair name their faults by index, so an explanation keeps its order.
        match report.explanation {
            Some(_) => report.findings.sort_by_key(|it| it.severity),
            None => (report.findings).sort_by_key(|it| (it.severity, it.level() != Level::Deny)),
        }
    }

    /// `None` where nothing that the user has set applies.
    fn ruling(&self, model: &Model, finding: &Finding) -> Option<Ruling> {
        let ruling = |level, reason| Some(Ruling { level, reason });
        if let Some(allowance) = self.allowances.iter().find(|it| it.covers(model, finding)) {
            return ruling(Level::Allow, Some(allowance.reason.clone()));
        }
        let set = self.level_of(finding);
        let is_stored = || {
            self.baseline.as_ref().is_some_and(|baseline| {
                let fingerprint = finding.fingerprint(Some(model), Some(&model.source));
                baseline.has(Path::new(&model.source.name), finding.kind, fingerprint)
            })
        };
        match set.unwrap_or(finding.level()) {
            Level::Deny if self.is_recording || is_stored() => ruling(Level::Baseline, None),
            _ => ruling(set?, None),
        }
    }

    fn level_of(&self, finding: &Finding) -> Option<Level> {
        let applies = |subject| match subject {
            Subject::Warnings => finding.severity == Severity::Warning,
            // A routing step that is dead is a note, and not the fault that a user means by this kind.
            Subject::Kind(Kind::DeadTransition) if finding.severity == Severity::Note => false,
            Subject::Kind(kind) => kind == finding.kind,
        };
        let &(_, level) = self
            .levels
            .iter()
            .rfind(|&&(subject, _)| applies(subject))?;
        Some(level)
    }
}
