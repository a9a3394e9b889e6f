//! `joinwise check --watch`: checks again what is saved.
//!
//! It asks for each file's time and size a few times a second. That also sees an editor that saves by
//! renaming, and a folder on a share, where the system's notices of changes do not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use joinwise_model::wording;

use super::check::Check;
use super::output;
use super::reporting::{self, CONTROL};
use crate::input::File;
use crate::{Document, Gate, Input, Report, Task, Verdict};

const PAUSE: Duration = Duration::from_millis(150);

type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

/// What the latest check of a file told.
#[derive(Default, PartialEq)]
struct Known {
    outcomes: Vec<joinwise_model::Verdict>,
    findings: Vec<String>,
    /// It calls processes or can be called, so it takes part in every check.
    is_linked: bool,
}

#[derive(Default)]
struct Watch {
    settings: Stamps,
    models: Stamps,
    known: BTreeMap<PathBuf, Known>,
}

/// Runs until Ctrl-C. The verdict is that of the last whole check.
pub fn run(command: &Check) -> anyhow::Result<Verdict> {
    let mut gate = Some(command.gating.gate(None)?);
    let mut watch = Watch {
        settings: settings_stamps(command),
        ..Watch::default()
    };
    let mut seen = None;
    reporting::catch_ctrl_c();
    while !CONTROL.is_cancelled() {
        let settings = settings_stamps(command);
        if settings != watch.settings {
            watch = Watch {
                settings,
                ..Watch::default()
            };
            let read = command.gating.gate(None);
            if let Err(error) = &read {
                output::tell("error", &format!("{error:#}"))?;
            }
            gate = read.ok();
        }
        if let Some(gate) = &gate {
            let input = reporting::input(&command.paths, gate);
            let models = stamps(input.files.iter().filter_map(File::path));
            // A file that is still being written changes from one look to the next.
            let is_at_rest = seen
                .replace(models.clone())
                .is_none_or(|before| before == models);
            if is_at_rest && models != watch.models {
                watch.check(command, gate, input, models)?;
            }
        }
        std::thread::sleep(PAUSE);
    }
    let outcomes = watch.known.values().flat_map(|known| &known.outcomes);
    Ok(outcomes
        .min()
        .map_or(Verdict::Unknown, |&it| Verdict::of(it)))
}

impl Watch {
    fn check(
        &mut self,
        command: &Check,
        gate: &Gate,
        mut input: Input,
        models: Stamps,
    ) -> anyhow::Result<()> {
        let is_saved = |path: &Path| self.models.get(path) != models.get(path);
        let is_due =
            |path: &Path| is_saved(path) || self.known.get(path).is_some_and(|it| it.is_linked);
        input.files.retain(|file| file.path().is_none_or(is_due));
        let mut files = BTreeMap::<PathBuf, Vec<Report>>::new();
        let checker = command.checker(gate.clone())?;
        reporting::watched(&checker, &command.options, |checker, _| {
            checker.stream(&Task::Check, input, |report| {
                files.entry(report.file().into()).or_default().push(report);
            });
        });
        if CONTROL.is_cancelled() {
            return Ok(());
        }
        let is_summary = self.models.is_empty() && command.is_summary();
        let mut document = Document::new(command.options.format(is_summary))
            .coloured(true)
            .only_failures(command.gating.only_failures);
        self.known
            .retain(|path, _| !is_saved(path) || files.contains_key(path));
        for (path, reports) in files {
            let known = Known::of(&reports);
            if is_saved(&path) || self.known.get(&path) != Some(&known) {
                let text: String = reports.iter().map(|report| document.add(report)).collect();
                output::print(anstream::stdout().lock(), text.as_bytes())?;
            }
            self.known.insert(path, known);
        }
        self.models = models;
        let outcomes = self.known.values().flat_map(|known| &known.outcomes);
        let failing = outcomes
            .clone()
            .filter(|&&it| Verdict::of(it) != Verdict::Sound)
            .count();
        let all = wording::count(outcomes.count() as u64, "model");
        output::tell(
            "watching",
            &format!("{all}, {failing} failing; Ctrl-C ends this"),
        )
    }
}

impl Known {
    fn of(reports: &[Report]) -> Self {
        let findings = reports.iter().flat_map(Report::findings);
        let mut models = reports.iter().filter_map(|it| it.inner().model.as_ref());
        Self {
            outcomes: reports.iter().map(|it| it.inner().outcome()).collect(),
            findings: findings.map(|it| it.fingerprint.clone()).collect(),
            is_linked: models.any(|model| model.interface.is_some()),
        }
    }
}

fn settings_stamps(command: &Check) -> Stamps {
    let gating = &command.gating;
    let baseline = gating
        .without_baseline(&[])
        .ok()
        .and_then(|it| gating.baseline_file(&it));
    stamps(
        [gating.settings_file(), baseline]
            .iter()
            .flatten()
            .map(PathBuf::as_path),
    )
}

fn stamps<'a>(paths: impl Iterator<Item = &'a Path>) -> Stamps {
    let stamp = |path: &Path| {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    };
    paths.map(|path| (path.to_owned(), stamp(path))).collect()
}
