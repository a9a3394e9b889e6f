//! `joinwise check`.

use std::path::PathBuf;

use clap::Args;

use super::options::{Deciding, Options};
use super::reporting::Reporting;
use crate::{Task, Verdict};

#[derive(Args)]
pub struct Check {
    /// Models, folders to search for models, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print whole reports for a folder, instead of one line a model
    #[arg(short, long, conflicts_with = "quiet", help_heading = "Output")]
    verbose: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    deciding: Deciding,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let checker = self.deciding.apply(self.options.checker()?);
        let mut reporting = Reporting::new(checker, &self.paths, &self.options);
        reporting.is_summary = !self.verbose && self.paths.iter().any(|path| path.is_dir());
        reporting.run(&Task::Check, |_| {})
    }
}
