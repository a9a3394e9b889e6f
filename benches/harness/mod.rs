//! What the suites share: their inputs, measured processes, and tables.

mod process;
mod table;

use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

pub use process::{Job, Measured};
pub use table::{Table, mebibytes, ratio, seconds, target};

/// One suite's surroundings. Its jobs run in a scratch folder, which is removed afterwards.
pub struct Bench {
    scratch: TempDir,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let scratch = TempDir::new()?;
        Ok(Self { scratch })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Puts a file into the scratch folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.scratch().join(name);
        std::fs::write(&path, content)?;
        Ok(path)
    }

    /// A file or folder of the corpus. Says so if there is none.
    pub fn corpus(&self, path: &str) -> Option<PathBuf> {
        let root = std::env::var_os("JOINWISE_CORPUS");
        let found = root.and_then(|root| Path::new(&root).join(path).canonicalize().ok());
        if found.is_none() {
            println!("Skipped: JOINWISE_CORPUS names no folder with `{path}`.\n");
        }
        found
    }

    /// A program on `PATH`. Says so if there is none.
    pub fn peer(&self, name: &str) -> Option<PathBuf> {
        let found = which::which(name).ok();
        if found.is_none() {
            println!("`{name}` is not on PATH, so there are no figures for it.\n");
        }
        found
    }

    /// Our binary, with arguments that are split at spaces.
    pub fn joinwise(&self, arguments: &str) -> Job {
        self.job(env!("CARGO_BIN_EXE_joinwise"), arguments)
    }

    /// Any program, with arguments that are split at spaces.
    pub fn job(&self, program: impl Into<PathBuf>, arguments: &str) -> Job {
        let job = Job::new(program.into(), self.scratch());
        arguments.split_whitespace().fold(job, Job::arg)
    }
}
