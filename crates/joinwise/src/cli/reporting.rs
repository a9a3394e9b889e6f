//! Runs a task on the paths of a command line, and writes the reports in the chosen format.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Context;
use joinwise_model::wording;

use super::options::{FormatName, Options};
use super::output;
use super::progress::ProgressLine;
use crate::{Checker, Control, Document, Format, Input, Report, Task, Verdict};

pub enum Destination<'a> {
    StandardOutput,
    File(&'a Path),
    Nowhere,
}

pub struct Reporting<'a> {
    checker: Checker,
    paths: &'a [PathBuf],
    options: &'a Options,
    pub destination: Destination<'a>,
    /// Text gives each model one line.
    pub is_summary: bool,
}

impl<'a> Reporting<'a> {
    pub fn new(checker: Checker, paths: &'a [PathBuf], options: &'a Options) -> Self {
        let file = options.output.as_deref().filter(|it| !output::is_dash(it));
        Self {
            checker,
            paths,
            options,
            destination: file.map_or(Destination::StandardOutput, Destination::File),
            is_summary: false,
        }
    }

    /// `observe` sees each report. The verdict is the one that the exit code tells.
    pub fn run(self, task: &Task, mut observe: impl FnMut(&Report)) -> anyhow::Result<Verdict> {
        let input: Input = self.paths.iter().map(|path| input_at(path)).collect();
        if let Destination::File(file) = self.destination {
            output::check_is_no_model(Some(file), &self.checker, &input)?;
            output::check_writable(Some(file))?;
        }
        let is_printed = matches!(self.destination, Destination::StandardOutput);
        let mut document = Document::new(self.format()).coloured(is_printed);
        let (mut kept, mut written) = (String::new(), Ok(()));
        watched(&self.checker, self.options, |checker, line| {
            checker.stream(task, input, |report| {
                observe(&report);
                let text = document.add(&report);
                if written.is_ok() {
                    written = line.suspend(|| self.put(&text, &mut kept));
                }
            });
        });
        written?;
        let not_started = (CONTROL.files() - CONTROL.files_done()) as u64;
        if not_started > 0 {
            let files = wording::count(not_started, "file");
            output::tell("note", &format!("interrupted with {files} not started"))?;
        }
        let outcome = document.outcome().with_context(|| {
            let names = self.paths.iter().map(|path| path.display().to_string());
            format!("no model was found in {}", wording::list(names, "or"))
        })?;
        if let Some(note) = document.note().filter(|_| !self.options.quiet) {
            output::tell("note", &note)?;
        }
        self.put(&document.finish()?, &mut kept)?;
        if let Destination::File(file) = self.destination {
            output::write(Some(file), kept.as_bytes())?;
        }
        Ok(outcome)
    }

    fn format(&self) -> Format {
        match self.options.format {
            FormatName::Text if self.is_summary => Format::Summary,
            FormatName::Text => Format::Text,
            FormatName::Json => Format::Json,
            FormatName::Sarif => Format::Sarif,
            FormatName::Html => Format::Html,
            FormatName::Svg => Format::Svg,
        }
    }

    /// What goes to a file is `kept`, to be written in one step.
    fn put(&self, text: &str, kept: &mut String) -> anyhow::Result<()> {
        match (&self.destination, self.options.format) {
            (Destination::File(_), _) => *kept += text,
            (Destination::Nowhere, _) => {}
            (_, FormatName::Text) if self.options.quiet => {}
            (_, FormatName::Text) => output::print(anstream::stdout().lock(), text.as_bytes())?,
            _ => output::print(io::stdout().lock(), text.as_bytes())?,
        }
        Ok(())
    }
}

pub fn input_at(path: &Path) -> Input {
    match output::is_dash(path) {
        true => Input::stdin(),
        false => Input::path(path),
    }
}

/// Ctrl-C cancels it.
static CONTROL: LazyLock<Control> = LazyLock::new(|| {
    let control = Control::new();
    let handle = control.clone();
    // Without a handler Ctrl-C just ends the run, which is no reason not to start it.
    let _ = ctrlc::set_handler(move || handle.cancel());
    control
});

/// Runs `work` with a progress line, and a checker that Ctrl-C cancels.
pub fn watched<T>(
    checker: &Checker,
    options: &Options,
    work: impl FnOnce(&Checker, &ProgressLine) -> T,
) -> T {
    let line = ProgressLine::start(&CONTROL, !options.quiet);
    work(&checker.clone().control(&CONTROL), &line)
}
