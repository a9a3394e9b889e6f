//! `joinwise explore`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;

use super::options::{FormatName, Options};
use super::reporting::Reporting;
use crate::{Task, Verdict};

#[derive(Args)]
pub struct Explore {
    /// A model, or - for standard input
    file: PathBuf,
    /// Also tell whether the net is live, quasi-live and reversible
    #[arg(long)]
    liveness: bool,
    /// List every state, and never use decision diagrams
    #[arg(long)]
    no_reduce: bool,
    #[command(flatten)]
    options: Options,
}

impl Explore {
    pub fn run(self) -> anyhow::Result<Verdict> {
        ensure!(
            matches!(self.options.format, FormatName::Text | FormatName::Json),
            "`explore` reports as text or json"
        );
        let mut checker = self.options.checker()?.liveness(self.liveness);
        if self.no_reduce {
            checker = checker.no_reduce();
        }
        Reporting::new(checker, &[self.file], &self.options).run(&Task::Explore, |_| {})
    }
}
