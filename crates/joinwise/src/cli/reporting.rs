//! Runs a task on the paths of a command line, and writes the reports in the chosen format.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};

use anyhow::Context;
use joinwise_model::wording;

use super::options::{FormatName, Options};
use super::output;
use super::progress::ProgressLine;
use crate::input::File;
use crate::{Checker, Control, Document, Gate, Input, Report, Task, Verdict};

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
    pub only_failures: bool,
    /// Chooses among the files.
    pub gate: Gate,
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
            only_failures: false,
            gate: Gate::new(),
        }
    }

    /// `observe` sees each report. The verdict is the one that the exit code tells.
    pub fn run(self, task: &Task, mut observe: impl FnMut(&Report)) -> anyhow::Result<Verdict> {
        let input = input(self.paths, &self.gate);
        if let Destination::File(file) = self.destination {
            output::check_is_no_model(Some(file), &self.checker, &input)?;
            output::check_writable(Some(file))?;
        }
        let is_printed = matches!(self.destination, Destination::StandardOutput);
        let mut document = Document::new(self.options.format(self.is_summary))
            .coloured(is_printed)
            .only_failures(self.only_failures);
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
        let all_excluded = || {
            self.paths
                .iter()
                .any(|it| self.excludes_from(it))
                .then_some(Verdict::Sound)
        };
        let outcome = document.outcome().or_else(all_excluded).with_context(|| {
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

    fn excludes_from(&self, path: &Path) -> bool {
        let files = input_at(path).files;
        let mut paths = files.iter().filter_map(File::path).chain([path]);
        paths.any(|path| self.gate.excludes(path))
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
    input(&[path.to_owned()], &Gate::new())
}

pub fn input(paths: &[PathBuf], gate: &Gate) -> Input {
    let paths = paths.iter().flat_map(|path| match cfg!(windows) {
        true => expanded(path),
        false => vec![path.clone()],
    });
    let at = |path: PathBuf| match output::is_dash(&path) {
        true => Input::stdin(),
        false => gate.input(path),
    };
    paths.map(at).collect()
}

/// The shells of Windows leave `*.bpmn` to the program. A pattern that matches nothing stays as it
/// is, to be reported as a missing file.
fn expanded(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|it| it.contains(['*', '?']));
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let found = pattern.and_then(|it| glob::glob_with(&it.replace('[', "[[]"), options).ok());
    let found: Vec<_> = found.into_iter().flatten().flatten().collect();
    if found.is_empty() {
        vec![path.to_owned()]
    } else {
        found
    }
}

/// Ctrl-C cancels it.
pub static CONTROL: LazyLock<Control> = LazyLock::new(|| {
    let mut control = Control::new();
    control.when_slow = Some(catch_ctrl_c);
    control
});

/// The handler takes a thread, which a run that is over at once can do without.
pub fn catch_ctrl_c() {
    static ONCE: Once = Once::new();
    // Without a handler Ctrl-C just ends the run, which is no reason not to go on.
    ONCE.call_once(|| drop(ctrlc::set_handler(|| CONTROL.cancel())));
}

/// Runs `work` with a progress line, and a checker that Ctrl-C cancels.
pub fn watched<T>(
    checker: &Checker,
    options: &Options,
    work: impl FnOnce(&Checker, &ProgressLine) -> T,
) -> T {
    let line = ProgressLine::start(&CONTROL, !options.quiet);
    work(&checker.clone().control(&CONTROL), &line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_expands_to_its_files_in_any_letter_case_or_stays() {
        let routes = expanded("xrl/*.XRL".as_ref());
        assert_eq!(routes, [Path::new("xrl/complaint.xrl")]);
        assert_eq!(expanded("xrl/*.none".as_ref()), [Path::new("xrl/*.none")]);
    }
}
