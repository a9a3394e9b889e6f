//! Adds to each report what the other files of the run tell about it.
//!
//! Reports pass through until the first that another file may change. From there on they wait for the
//! end of the run, which keeps their order. In a large run only a few megabytes wait whole. Of each later
//! file just the [interface](Interface) is kept, and the file is read again and analysed once all are linked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use joinwise_formats::bpmn::linking::link;
use joinwise_model::{Interface, Report, Verdict};
use joinwise_net::effort::probes::{HELD_BYTES, HELD_BYTES_OF_A_WHOLE_RUN};

use super::{Analysis, Linking, Settings, in_order};
use crate::input::File;

/// Calls `each` with the reports of each file in turn, until the run is cancelled.
pub(super) fn in_order_linked(
    files: &[File],
    settings: Settings,
    analysis: &Analysis,
    mut each: impl FnMut(Vec<Report>),
) {
    let Survey {
        interfaces,
        held,
        analysed,
    } = survey(files, &settings, analysis, &mut each);
    if held.is_empty() {
        return;
    }
    // What is missing from a run that was cut short may lie in the files that were not read.
    let is_whole = interfaces.len() == files.len();
    let none = Interface::default();
    let known: Vec<&Interface> = interfaces
        .iter()
        .map(|it| it.as_deref().unwrap_or(&none))
        .collect();
    let amendments = if is_whole {
        link(&known, settings.linking == Linking::Closed)
    } else {
        Vec::new()
    };
    let mut amendments = amendments
        .into_iter()
        .zip(&interfaces)
        .skip(analysed - held.len());
    let mut deliver = |mut reports: Vec<Report>| {
        // A file may have changed since it was first read.
        if let (Some((amendment, linked)), Some(report)) = (amendments.next(), reports.first_mut())
            && interface(report) == linked.as_ref()
        {
            amendment.apply(report);
        }
        each(reports);
    };
    held.into_iter().for_each(&mut deliver);
    if analysed < files.len() {
        in_order(&files[analysed..], settings, analysis, deliver);
    }
}

/// What the first pass over the files leaves.
#[derive(Default)]
struct Survey {
    /// By file.
    interfaces: Vec<Option<Arc<Interface>>>,
    /// How many files have their reports.
    analysed: usize,
    /// The reports of the last of those, which are not yet handed on.
    held: Vec<Vec<Report>>,
}

fn survey(
    files: &[File],
    settings: &Settings,
    analysis: &Analysis,
    each: &mut impl FnMut(Vec<Report>),
) -> Survey {
    let is_full = Arc::new(AtomicBool::new(false));
    let (only_reads, whole) = (Arc::clone(&is_full), Arc::clone(analysis));
    let until_full: Analysis = Arc::new(move |model, options| match only_reads.load(Relaxed) {
        true => Report::on(&Arc::new(model), Verdict::Unknown),
        false => whole(model, options),
    });
    let fits = |bytes: usize, held: usize, analysed: usize| {
        let in_the_end = (bytes / held).saturating_mul(held + files.len() - analysed);
        // A model takes several times the bytes of its source.
        (bytes <= HELD_BYTES || in_the_end <= HELD_BYTES_OF_A_WHOLE_RUN)
            && settings.memory_ceiling.admits(bytes * 32)
    };
    let (mut survey, mut bytes) = (Survey::default(), 0);
    let mut last_stream = None;
    in_order(
        files,
        settings.clone(),
        &until_full,
        |reports: Vec<Report>| {
            let found = reports.first().and_then(interface).cloned();
            let is_open = found.as_deref().is_some_and(Interface::is_open);
            survey.interfaces.push(found);
            if is_full.load(Relaxed) {
                return;
            }
            survey.analysed += 1;
            if survey.held.is_empty() && !is_open {
                return each(reports);
            }
            bytes += reports.iter().map(weight).sum::<usize>();
            survey.held.push(reports);
            if !fits(bytes, survey.held.len(), survey.analysed) {
                let last =
                    last_stream.get_or_insert_with(|| files.iter().rposition(File::is_stream));
                is_full.store(last.is_none_or(|it| it < survey.analysed), Relaxed);
            }
        },
    );
    survey
}

/// The length of its source, or what a modelling tool would write for as many elements, if that is more.
fn weight(report: &Report) -> usize {
    const BYTES_AN_ELEMENT: usize = 256;
    let written = report.source.as_ref().map_or(0, |it| it.text.len());
    let elements = report.model.as_ref().map_or(1, |it| it.elements.len());
    written.max(elements * BYTES_AN_ELEMENT)
}

/// A file that has an interface holds one model.
fn interface(report: &Report) -> Option<&Arc<Interface>> {
    report.model.as_ref()?.interface.as_ref()
}
