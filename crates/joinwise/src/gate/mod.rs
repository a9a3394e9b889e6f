//! The gate: which files are checked, and which findings make a model fail.

mod baseline;
mod draft;
mod judge;
mod paths;
mod schema;
mod settings;
mod stale;
mod text;

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use joinwise_model::{self as internal, Kind};

pub use baseline::Baseline;
use paths::Pattern;
pub(crate) use stale::Entries;

use crate::input::File;
use crate::{Checker, Error, Input, Level};

/// Decides which files are checked and which findings make a model [fail](crate::Report::passed).
/// It never changes a verdict. Behind a fault that it accepts, the search goes on for others.
///
/// ```
/// use joinwise::{Baseline, Checker, Gate, Level, Verdict};
///
/// let passes = |gate| Checker::new().gate(gate).check("examples/order.bpmn")[0].passed();
/// assert!(!passes(Gate::new()));
/// assert!(passes(Gate::new().level("deadlock", Level::Warn)?));
///
/// let mut known = Baseline::new("joinwise-baseline.json");
/// for report in Checker::new().gate(Gate::new().recording()).check("examples") {
///     known.add(&report);
/// }
/// assert!(passes(Gate::new().baseline(known)));
/// # Ok::<(), joinwise::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Gate {
    options: settings::Options,
    excluded: Vec<Pattern>,
    skips_ignored: bool,
    /// The last that applies holds.
    levels: Vec<(Subject, internal::Level)>,
    allowances: Vec<Allowance>,
    baseline_file: Option<PathBuf>,
    baseline: Option<Baseline>,
    is_recording: bool,
}

/// Nothing in it changes once it is made.
pub(crate) type SharedGate = Arc<AssertUnwindSafe<Gate>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    Warnings,
    Kind(Kind),
}

impl Subject {
    const WARNINGS: &str = "warnings";

    fn named(name: &str) -> Result<Self, String> {
        match name {
            Self::WARNINGS => Ok(Self::Warnings),
            _ => text::kind_named(name, &[Self::WARNINGS]).map(Self::Kind),
        }
    }
}

/// An `[[allow]]` of the settings.
#[derive(Clone, Debug)]
struct Allowance {
    files: Pattern,
    kind: Kind,
    element: Option<String>,
    reason: String,
    /// Such as `joinwise.toml:12`.
    origin: String,
}

impl Gate {
    /// The name of the settings file.
    pub const SETTINGS: &str = "joinwise.toml";

    /// One that denies errors, and warns of warnings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The nearest settings file in `folder` or above it.
    pub fn find(folder: impl AsRef<Path>) -> Option<PathBuf> {
        let way_up = |depth| {
            folder
                .as_ref()
                .join("../".repeat(depth))
                .join(Self::SETTINGS)
        };
        let depths = 0..paths::absolute(folder.as_ref()).ancestors().count();
        let file = depths
            .map(way_up)
            .find(|file| file.is_file() || file.is_symlink())?;
        Some(file.strip_prefix(".").unwrap_or(&file).to_owned())
    }

    /// As a settings file says. The error names the line of any fault in it. The baseline that it
    /// names is not read: see [`Gate::baseline_file`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        settings::read(path.as_ref())
    }

    /// The baseline that the settings name, for [`Baseline::read`].
    pub fn baseline_file(&self) -> Option<&Path> {
        self.baseline_file.as_deref()
    }

    /// Accepts the findings of a baseline.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self {
            baseline: Some(baseline),
            ..self
        }
    }

    /// Accepts, as if from a baseline, every finding that would fail. So all of them are found.
    pub fn recording(self) -> Self {
        Self {
            is_recording: true,
            baseline: None,
            ..self
        }
    }

    /// Sets the level of a kind of finding, or with `warnings` of every warning. The last holds.
    pub fn level(mut self, kind: &str, level: Level) -> Result<Self, Error> {
        let level = match level {
            Level::Allow => internal::Level::Allow,
            Level::Warn => internal::Level::Warn,
            Level::Deny => internal::Level::Deny,
            Level::Baseline => return Err(Error::refused("only a baseline gives that level")),
        };
        self.levels
            .push((Subject::named(kind).map_err(Error::Refused)?, level));
        Ok(self)
    }

    /// Leaves out the files that a glob matches, from the working folder.
    pub fn exclude(mut self, glob: &str) -> Result<Self, Error> {
        let pattern = Pattern::at_any_depth(&paths::absolute(".".as_ref()), glob);
        self.excluded.push(pattern.map_err(Error::Refused)?);
        Ok(self)
    }

    /// Whether a file or folder is left out, even if it is named.
    pub fn excludes(&self, path: impl AsRef<Path>) -> bool {
        self.excluded.iter().any(|it| it.matches(path.as_ref()))
    }

    /// As [`Input::path`], without what is excluded or, in a folder, what git ignores.
    pub fn input(&self, path: impl AsRef<Path>) -> Input {
        let path = path.as_ref();
        let mut input = Input::search(path, |walk| {
            let is_in_repository = || {
                paths::absolute(path)
                    .ancestors()
                    .any(|it| it.join(".git").exists())
            };
            if self.skips_ignored {
                walk.git_ignore(true)
                    .git_exclude(true)
                    .git_global(true)
                    .parents(true);
                walk.require_git(is_in_repository());
            }
            let excluded = self.excluded.clone();
            walk.filter_entry(move |entry| !excluded.iter().any(|it| it.matches(entry.path())));
        });
        input
            .files
            .retain(|file| !matches!(file, File::Named(path) if self.excludes(path)));
        input
    }
}

impl Checker {
    /// Holds each report of `check` and `explain` to `gate`, and takes the options that its settings
    /// file sets. Later calls win over those.
    pub fn gate(self, gate: Gate) -> Self {
        let mut checker = gate.options.apply(self);
        checker.gate = Some(Arc::new(AssertUnwindSafe(gate)));
        checker
    }
}
