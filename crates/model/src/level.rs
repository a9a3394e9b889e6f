//! What the gate makes of a finding and of a report. The verdict is never part of that choice.

use crate::{Finding, Report, Severity, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Allow,
    Warn,
    Deny,
    Baseline,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Deny => "deny",
            Self::Baseline => "baseline",
        }
    }
}

/// A level that the user has set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub level: Level,
    /// Why the finding is allowed.
    pub reason: Option<String>,
}

impl Finding {
    pub fn level(&self) -> Level {
        match (&self.ruling, self.severity) {
            (Some(ruling), _) => ruling.level,
            (None, Severity::Error) => Level::Deny,
            (None, Severity::Warning) => Level::Warn,
            (None, Severity::Note) => Level::Allow,
        }
    }

    /// The user has said that they know of it, so a person is not told again.
    pub fn is_accepted(&self) -> bool {
        let ruling = self.ruling.as_ref();
        ruling.is_some_and(|ruling| matches!(ruling.level, Level::Allow | Level::Baseline))
    }

    /// The severity that it is shown with.
    pub fn shown_severity(&self) -> Severity {
        match self.level() {
            Level::Deny => Severity::Error,
            Level::Warn => Severity::Warning,
            Level::Allow | Level::Baseline => self.severity,
        }
    }
}

impl Report {
    /// The verdict whose exit code this report asks for: sound if it passes the gate.
    pub fn outcome(&self) -> Verdict {
        let is_ruled = self.findings.iter().any(|it| it.ruling.is_some());
        let denies = |finding: &Finding| {
            finding.level() == Level::Deny
                && (finding.kind != crate::Kind::Limit || self.limit.is_none())
        };
        match self.verdict {
            verdict if !is_ruled || verdict == Verdict::Invalid => verdict,
            Verdict::Unknown => Verdict::Unknown,
            _ if self.findings.iter().any(denies) => Verdict::Unsound,
            // The search for faults behind the accepted ones was cut short.
            _ if self.limit.is_some() => Verdict::Unknown,
            _ => Verdict::Sound,
        }
    }

    pub fn passed(&self) -> bool {
        self.outcome() == Verdict::Sound
    }

    pub fn fingerprint(&self, finding: &Finding) -> String {
        finding.fingerprint(self.model.as_deref(), self.source.as_deref())
    }
}
