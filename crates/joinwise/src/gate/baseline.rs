//! The stored list of findings that a team has accepted for now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use joinwise_model::{Kind, Span};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::{paths, text};
use crate::{Error, Level, Report};

const VERSION: u64 = 1;

/// Findings that are accepted for now, by file, kind and fingerprint. A [`Gate`](crate::Gate) has
/// an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baseline {
    folder: PathBuf,
    /// By the way to each file from that folder.
    files: BTreeMap<String, BTreeSet<Entry>>,
}

/// A kind's name, and a fingerprint.
pub(super) type Entry = (&'static str, String);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    #[serde(borrow)]
    version: &'a RawValue,
    findings: Vec<StoredEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEntry<'a> {
    file: String,
    #[serde(borrow)]
    kind: &'a RawValue,
    fingerprint: &'a RawValue,
}

impl Baseline {
    /// An empty one, which is to be stored at `path`. Its entries name files from that folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            folder: paths::folder_of(path.as_ref()),
            files: BTreeMap::new(),
        }
    }

    /// The one that is stored at `path`. The error names the line of any fault in it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = text::read(path.as_ref())?;
        let stored: Stored = serde_json::from_str(&source.text).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            let cause = error
                .to_string()
                .replace(&format!(" at line {line} column {column}"), "");
            Error::Refused(format!(
                "{}:{line}:{column}: this is no baseline: {cause}",
                source.name
            ))
        })?;
        let fault = |value: &RawValue, message: String| {
            text::fault(
                &source,
                Span::of_slice(&source.text, value.get()).start,
                message,
            )
        };
        if stored.version.get() != VERSION.to_string() {
            let message = format!("this release reads only baselines of version {VERSION}");
            return Err(fault(stored.version, message));
        }
        let mut baseline = Self::new(path);
        for entry in stored.findings {
            let [kind, digits] =
                [entry.kind, entry.fingerprint].map(|it| it.get().trim_matches('"'));
            let kind = text::kind_named(kind, &[]).map_err(|message| fault(entry.kind, message))?;
            if digits.len() != 16 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                let message = "a fingerprint has 16 hexadecimal digits".to_owned();
                return Err(fault(entry.fingerprint, message));
            }
            let entries = baseline.files.entry(entry.file).or_default();
            entries.insert((kind.name(), digits.to_ascii_lowercase()));
        }
        Ok(baseline)
    }

    /// Takes in the findings whose level is [`Level::Baseline`]. Under a gate that is
    /// [recording](crate::Gate::recording), these are all that would fail.
    pub fn add(&mut self, report: &Report) {
        for finding in report
            .findings()
            .iter()
            .filter(|it| it.level == Level::Baseline)
        {
            let file = paths::relative(&self.folder, Path::new(report.file()));
            let entries = self.files.entry(file).or_default();
            entries.insert((finding.kind, finding.fingerprint.clone()));
        }
    }

    /// The file's content: JSON, sorted, with one entry a line.
    pub fn text(&self) -> String {
        let lines = self.files.iter().flat_map(|(file, entries)| {
            entries.iter().map(move |(kind, fingerprint)| {
                format!(
                    "\n{}",
                    json!({"file": file, "kind": kind, "fingerprint": fingerprint})
                )
            })
        });
        let lines: Vec<_> = lines.collect();
        format!(
            "{{\"version\":{VERSION},\"findings\":[{}\n]}}\n",
            lines.join(",")
        )
    }

    pub(super) fn entries(&self, file: &Path) -> impl Iterator<Item = &Entry> + use<'_> {
        self.files
            .get(&paths::relative(&self.folder, file))
            .into_iter()
            .flatten()
    }

    pub(super) fn has(&self, file: &Path, kind: Kind, fingerprint: String) -> bool {
        let entry = (kind.name(), fingerprint);
        self.entries(file).any(|stored| *stored == entry)
    }
}
