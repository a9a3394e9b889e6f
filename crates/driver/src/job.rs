//! One file from its bytes to its reports.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use joinwise_diagnose::findings;
use joinwise_formats::{ReadOptions, Rejection, limits};
use joinwise_model::{Finding, Kind, Model, Report, Verdict};
use joinwise_net::{Budget, Limit, Progress};

use crate::input::{Input, LoadError};
use crate::memory;

/// What to do with each model. The options are those that it was read with, and hold its budget.
pub type Analysis = Arc<dyn Fn(Model, &ReadOptions) -> Report + Send + Sync>;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Its budget is replaced for each model.
    pub read: ReadOptions,
    /// For each model, reading included.
    pub timeout: Duration,
    /// For the whole process.
    pub memory_ceiling: usize,
    /// `None` is one for each core.
    pub threads: Option<usize>,
    pub progress: Arc<Progress>,
}

impl Settings {
    pub(crate) fn thread_count(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        self.threads
            .unwrap_or_else(cores)
            .min(memory::most_threads())
    }

    /// A budget whose clock starts now.
    pub(crate) fn budget(&self) -> Budget {
        Budget::unlimited()
            .with_timeout(self.timeout)
            .with_memory_ceiling(self.memory_ceiling)
            .with_progress(Arc::clone(&self.progress))
    }
}

/// Hands `emit` a report for each model in `input`, as it is done.
pub(crate) fn run(input: &Input, settings: &Settings, analysis: &Analysis, emit: &dyn Fn(Report)) {
    // A fault of ours in one file must not cost the verdicts on the others.
    if catch_unwind(AssertUnwindSafe(|| {
        read_and_analyse(input, settings, analysis, emit)
    }))
    .is_err()
    {
        let finding = Finding::error(Kind::Limit, "a fault in joinwise itself prevents a verdict");
        emit(with_finding(input, Verdict::Unknown, finding));
    }
}

fn read_and_analyse(
    input: &Input,
    settings: &Settings,
    analysis: &Analysis,
    emit: &dyn Fn(Report),
) {
    let mut options = ReadOptions {
        budget: settings.budget(),
        ..settings.read.clone()
    };
    // A small file is done before it first asks its budget, and the reports on many may be kept.
    if memory::is_well_past(settings.memory_ceiling) {
        return emit(stopped(input, Limit::Memory, &options.budget));
    }
    let reading = match input.load(&options.budget) {
        Ok(bytes) => joinwise_formats::read(&input.name(), &bytes, &options),
        Err(LoadError::OverBudget(limit)) => return emit(stopped(input, limit, &options.budget)),
        Err(LoadError::TooLarge) => {
            return emit(with_finding(
                input,
                Verdict::Invalid,
                limits::oversized_file(),
            ));
        }
        Err(LoadError::Unreadable(cause)) => {
            return emit(with_finding(
                input,
                Verdict::Invalid,
                Finding::error(Kind::Syntax, cause),
            ));
        }
    };
    for model in reading {
        let report = match model {
            Ok(model) => analysis(model, &options),
            Err(rejection) if rejection.is_foreign && input.may_be_foreign() => continue,
            Err(rejection) => rejected(input, rejection, &options.budget),
        };
        emit(Report {
            elapsed: options.budget.elapsed(),
            ..report
        });
        options.budget = settings.budget();
    }
}

fn rejected(input: &Input, rejection: Rejection, budget: &Budget) -> Report {
    let finding = *rejection.finding;
    let is_the_cause =
        |limit: &Limit| finding.kind == Kind::Limit && finding.message == limit.to_string();
    match [Limit::Time, Limit::Memory, Limit::Interrupted]
        .into_iter()
        .find(is_the_cause)
    {
        Some(limit) => stopped(input, limit, budget),
        None => Report {
            source: rejection.source,
            ..with_finding(input, Verdict::Invalid, finding)
        },
    }
}

/// For a limit that was reached outside an analysis, or by one that did not report back.
pub(crate) fn stopped(input: &Input, limit: Limit, budget: &Budget) -> Report {
    let report = with_finding(
        input,
        Verdict::Unknown,
        findings::limit(None, limit, budget),
    );
    Report {
        limit: Some(limit),
        elapsed: budget.elapsed(),
        ..report
    }
}

fn with_finding(input: &Input, verdict: Verdict, finding: Finding) -> Report {
    Report {
        findings: vec![finding],
        ..Report::new(input.name(), verdict)
    }
}
