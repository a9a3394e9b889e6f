//! `joinwise init`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;

use super::output;
use crate::{Baseline, Gate, Verdict};

const BASELINE: &str = "joinwise-baseline.json";

#[derive(Args)]
pub struct Init {
    /// The folder to write it in [default: the working folder]
    folder: Option<PathBuf>,
    /// Print the JSON schema of joinwise.toml instead, for an editor's completion
    #[arg(long, conflicts_with = "folder")]
    schema: bool,
}

impl Init {
    pub fn run(self) -> anyhow::Result<Verdict> {
        if self.schema {
            output::write(None, Gate::schema().as_bytes())?;
            return Ok(Verdict::Sound);
        }
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "{} is no folder", folder.display());
        let [settings, baseline] = [Gate::SETTINGS, BASELINE]
            .map(|name| self.folder.clone().unwrap_or_default().join(name));
        ensure!(
            settings.symlink_metadata().is_err(),
            "{} is there already, so nothing was written",
            settings.display()
        );
        output::write(Some(&settings), Gate::draft(folder, BASELINE).as_bytes())?;
        if !baseline.exists() {
            output::write(Some(&baseline), Baseline::new(&baseline).text().as_bytes())?;
        }
        let next = format!(
            "{} was written; to accept today's findings, run `joinwise check {} --write-baseline {}`",
            settings.display(),
            folder.display(),
            baseline.display()
        );
        output::tell("note", &next)?;
        Ok(Verdict::Sound)
    }
}
