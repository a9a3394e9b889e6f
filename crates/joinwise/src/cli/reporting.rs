//! Runs an analysis on the paths of a command line, and prints the reports in the chosen format.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, ensure};
use joinwise_driver::{Analysis, Input};
use joinwise_model::{Report, Verdict, wording};
use joinwise_report::text::{self, Totals};
use joinwise_report::{html, json, sarif, svg};

use super::options::{Format, Options};
use super::output;
use super::progress::ProgressLine;

/// How much of a text report each model gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Whole,
    OneLine,
}

/// Hands every report to `each`, in path order. Returns their totals, in which a file that an
/// interruption kept from starting is unknown.
pub fn analyse(
    paths: &[PathBuf],
    options: &Options,
    analysis: &Analysis,
    mut each: impl FnMut(Report) -> anyhow::Result<()>,
) -> anyhow::Result<Totals> {
    let inputs: Vec<Input> = paths.iter().flat_map(|path| inputs_at(path)).collect();
    let settings = options.settings();
    let progress = Arc::clone(&settings.progress);
    // Without a handler Ctrl-C just ends the run, which is no reason not to start it.
    let _ = ctrlc::set_handler(move || progress.interrupted.store(true, Relaxed));
    let line = ProgressLine::start(inputs.len(), &settings.progress, !options.quiet);
    let (mut totals, mut outcome) = (Totals::default(), Ok(()));
    let batch = joinwise_driver::run(&inputs, settings, analysis, |reports| {
        reports.iter().for_each(|report| totals.add(report.verdict));
        if outcome.is_ok() {
            outcome = line.file_done(|| reports.into_iter().try_for_each(&mut each));
        }
    });
    drop(line);
    outcome?;
    if batch.not_started > 0 {
        (0..batch.not_started).for_each(|_| totals.add(Verdict::Unknown));
        output::note(&format!(
            "interrupted with {} not started",
            wording::count(batch.not_started as u64, "file")
        ))?;
    }
    let names = || wording::list(paths.iter().map(|path| path.display().to_string()), "or");
    ensure!(totals.models() > 0, "no model was found in {}", names());
    Ok(totals)
}

/// Analyses `paths`, and writes the reports to `--output`.
pub fn report(
    paths: &[PathBuf],
    options: &Options,
    detail: Detail,
    analysis: &Analysis,
) -> anyhow::Result<Verdict> {
    let mut printer = Printer::new(options, options.output.as_deref(), detail);
    let totals = analyse(paths, options, analysis, |report| printer.add(report))?;
    printer.finish(&totals)
}

fn picture(reports: &[Report]) -> anyhow::Result<String> {
    let worst = reports.iter().min_by_key(|report| report.verdict);
    let report = worst.context("no model was found")?;
    ensure!(
        reports.iter().all(|other| other.file == report.file),
        "--format svg draws one file; for several, use --format html"
    );
    svg::report(report).with_context(|| {
        let cause = anstream::adapter::strip_str(&text::summary_line(report)).to_string();
        format!("there is nothing to draw: {}", wording::one_line(&cause))
    })
}

fn inputs_at(path: &Path) -> Vec<Input> {
    if output::is_standard_stream(path) {
        vec![Input::Stdin]
    } else {
        joinwise_driver::discover(path)
    }
}

/// Prints text and JSON as they come, and keeps back what makes one document or goes to a file.
pub struct Printer<'a> {
    options: &'a Options,
    file: Option<&'a Path>,
    detail: Detail,
    is_first: bool,
    kept_text: String,
    kept_reports: Vec<Report>,
    sarif: sarif::Log,
}

impl<'a> Printer<'a> {
    pub fn new(options: &'a Options, file: Option<&'a Path>, detail: Detail) -> Self {
        let file = file.filter(|path| !output::is_standard_stream(path));
        Self {
            options,
            file,
            detail,
            is_first: true,
            kept_text: String::new(),
            kept_reports: Vec::new(),
            sarif: sarif::Log::default(),
        }
    }

    pub fn add(&mut self, report: Report) -> anyhow::Result<()> {
        let gap = if std::mem::take(&mut self.is_first) {
            ""
        } else {
            "\n"
        };
        match (self.options.format, self.detail) {
            (Format::Text, Detail::OneLine) => self.put(&text::summary_line(&report)),
            (Format::Text, Detail::Whole) => self.put(&format!("{gap}{}", text::report(&report))),
            (Format::Json, _) => self.put(&(json::report(&report) + "\n")),
            (Format::Sarif, _) => {
                self.sarif.add(&report);
                Ok(())
            }
            (Format::Html | Format::Svg, _) => {
                self.kept_reports.push(report);
                Ok(())
            }
        }
    }

    pub fn finish(mut self, totals: &Totals) -> anyhow::Result<Verdict> {
        match self.options.format {
            Format::Text if totals.models() > 1 || self.detail == Detail::OneLine => {
                self.put(&format!("\n{totals}\n"))?
            }
            Format::Text | Format::Json => {}
            Format::Sarif => self.put(&self.sarif.text())?,
            Format::Html => self.put(&html::page(&self.kept_reports))?,
            Format::Svg => self.put(&picture(&self.kept_reports)?)?,
        }
        if self.file.is_some() {
            output::write(self.file, self.kept_text.as_bytes())?;
        }
        totals.verdict().context("no model was found")
    }

    fn put(&mut self, text: &str) -> anyhow::Result<()> {
        match (self.options.format, self.file) {
            (Format::Text, None) if self.options.quiet => {}
            (Format::Text, None) => output::print(anstream::stdout().lock(), text.as_bytes())?,
            (Format::Text, Some(_)) => self.kept_text.extend(anstream::adapter::strip_str(text)),
            (_, None) => output::print(io::stdout().lock(), text.as_bytes())?,
            (_, Some(_)) => self.kept_text += text,
        }
        Ok(())
    }
}
