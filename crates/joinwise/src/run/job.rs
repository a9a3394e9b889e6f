//! One file from its bytes to its reports.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use joinwise_diagnose::findings;
use joinwise_formats::{ReadOptions, Rejection, limits};
use joinwise_model::{Finding, Kind, Model, Report, Verdict};
use joinwise_net::{Budget, Ceiling, Limit};

use super::meters;
use crate::Control;
use crate::input::{File, LoadError};

/// What to do with each model. The options are those that it was read with, and hold its budget.
pub(crate) type Analysis = Arc<dyn Fn(Model, &ReadOptions) -> Report + Send + Sync>;

/// Whether the reports tell what takes several files to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linking {
    None,
    Open,
    /// The run holds every process that is called.
    Closed,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub linking: Linking,
    /// Its budget is replaced for each model.
    pub read: ReadOptions,
    /// For each model, reading included.
    pub timeout: Duration,
    /// For the whole process.
    pub memory_ceiling: Ceiling,
    /// `None` is one for each core.
    #[cfg_attr(not(feature = "host"), expect(dead_code))]
    pub threads: Option<usize>,
    pub clock: fn() -> Duration,
    pub control: Control,
    pub wants_stats: bool,
}

impl Settings {
    /// Further than an analysis that stops itself would get.
    pub(crate) fn is_well_past_memory(&self) -> bool {
        !self.memory_ceiling.admits(meters::resident() / 9 * 8)
    }

    /// A budget whose clock starts now.
    pub(crate) fn budget(&self) -> Budget {
        Budget::unlimited()
            .with_timeout(self.timeout, self.clock)
            .with_memory_ceiling(self.memory_ceiling.clone(), meters::resident)
            .with_stats(self.wants_stats)
            .with_progress(Arc::clone(&self.control.search))
    }
}

/// Hands `emit` a report for each model in `file`, as it is done.
pub(crate) fn run(
    file: &File,
    settings: &Settings,
    analysis: &Analysis,
    emit: &mut dyn FnMut(Report),
) {
    // A fault of ours in one file must not cost the verdicts on the others.
    if catch_unwind(AssertUnwindSafe(|| {
        read_and_analyse(file, settings, analysis, emit)
    }))
    .is_err()
    {
        let finding = Finding::error(Kind::Limit, "a fault in joinwise itself prevents a verdict");
        emit(with_finding(file, Verdict::Unknown, finding));
    }
}

fn read_and_analyse(
    file: &File,
    settings: &Settings,
    analysis: &Analysis,
    emit: &mut dyn FnMut(Report),
) {
    let mut options = ReadOptions {
        budget: settings.budget(),
        ..settings.read.clone()
    };
    // A small file is done before it first asks its budget, and the reports on many may be kept.
    if settings.is_well_past_memory() {
        return emit(stopped(file, Limit::Memory, &options.budget));
    }
    let reading = match file.load(&options.budget) {
        Ok(bytes) => options.budget.phase("reading", None, |_| {
            joinwise_formats::read(&file.name(), &bytes, &options)
        }),
        Err(LoadError::OverBudget(limit)) => return emit(stopped(file, limit, &options.budget)),
        Err(LoadError::TooLarge) => {
            return emit(with_finding(
                file,
                Verdict::Invalid,
                limits::oversized_file(),
            ));
        }
        Err(LoadError::Unreadable(cause)) => {
            return emit(with_finding(
                file,
                Verdict::Invalid,
                Finding::error(Kind::Syntax, cause),
            ));
        }
    };
    for model in reading {
        let report = match model {
            Ok(model) => analysis(model, &options),
            Err(rejection) if file.is_skipped_for(&rejection) => continue,
            Err(rejection) => rejected(file, rejection, &options.budget),
        };
        emit(Report {
            elapsed: options.budget.elapsed(),
            stats: options.budget.stats(),
            ..report
        });
        options.budget = settings.budget();
    }
}

fn rejected(file: &File, rejection: Rejection, budget: &Budget) -> Report {
    let finding = *rejection.finding;
    match finding.limit {
        Some(limit) => stopped(file, limit, budget),
        None => Report {
            source: rejection.source,
            ..with_finding(file, Verdict::Invalid, finding)
        },
    }
}

/// For a limit that was reached outside an analysis, or by one that did not report back.
pub(crate) fn stopped(file: &File, limit: Limit, budget: &Budget) -> Report {
    let report = with_finding(file, Verdict::Unknown, findings::limit(None, limit, budget));
    Report {
        limit: Some(limit),
        elapsed: budget.elapsed(),
        ..report
    }
}

fn with_finding(file: &File, verdict: Verdict, finding: Finding) -> Report {
    Report {
        findings: vec![finding],
        ..Report::new(file.name(), verdict)
    }
}
