//! Runs one analysis on many files, reported in order, each within its limits.
//!
//! With the `host` feature the files are spread over threads that are watched. Without it they are
//! taken one by one on the caller's thread.

#[cfg(feature = "host")]
mod batch;
mod job;
#[cfg(feature = "host")]
mod lane;
mod linking;
#[cfg(feature = "host")]
pub(crate) mod memory;
pub(crate) mod meters;

use joinwise_model as internal;
use joinwise_net::Limit;

#[cfg(feature = "host")]
use batch::run as in_order;
pub(crate) use job::{Analysis, Linking, Settings};

use crate::Report;
use crate::input::File;

/// Sees the reports of each file in turn, before they are handed on.
pub(crate) trait Review {
    /// Takes the next file's reports, and gives those that are ready.
    fn next(&mut self, reports: Vec<internal::Report>) -> Vec<internal::Report> {
        reports
    }

    /// What it still holds when the run ends.
    fn rest(self) -> Vec<internal::Report>
    where
        Self: Sized,
    {
        Vec::new()
    }
}

/// Changes nothing.
impl Review for () {}

/// Every file gets its reports, also one that a cancellation kept from starting.
pub(crate) fn run(
    files: &[File],
    settings: Settings,
    analysis: &Analysis,
    mut review: impl Review,
    mut each: impl FnMut(Report),
) {
    let (control, budget) = (settings.control.clone(), settings.budget());
    let mut done = 0;
    control.count_files(done, files.len());
    let deliver = |reports: Vec<internal::Report>| {
        done += 1;
        control.count_files(done, files.len());
        review
            .next(reports)
            .into_iter()
            .map(Report::new)
            .for_each(&mut each);
    };
    match settings.linking {
        Linking::None => in_order(files, settings, analysis, deliver),
        _ => linking::in_order_linked(files, settings, analysis, deliver),
    }
    review
        .rest()
        .into_iter()
        .map(Report::new)
        .for_each(&mut each);
    for file in &files[done..] {
        let mut report = Report::new(job::stopped(file, Limit::Interrupted, &budget));
        report.is_started = false;
        each(report);
    }
}

#[cfg(not(feature = "host"))]
fn in_order(
    files: &[File],
    settings: Settings,
    analysis: &Analysis,
    mut each: impl FnMut(Vec<internal::Report>),
) {
    for file in files
        .iter()
        .take_while(|_| !settings.control.is_cancelled())
    {
        let mut reports = Vec::new();
        job::run(file, &settings, analysis, &mut |report| {
            reports.push(report)
        });
        each(reports);
    }
}
