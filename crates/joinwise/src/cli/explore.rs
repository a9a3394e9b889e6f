//! `joinwise explore`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use clap::Args;
use joinwise_driver::Analysis;
use joinwise_model::Verdict;

use super::options::{Format, Options};
use super::reporting::{self, Detail};

#[derive(Args)]
pub struct Explore {
    /// A model, or - for standard input
    file: PathBuf,
    /// Also tell whether the net is live, quasi-live and reversible
    #[arg(long)]
    liveness: bool,
    /// Changes nothing, since this command never reduces
    #[arg(long, hide = true)]
    no_reduce: bool,
    #[command(flatten)]
    options: Options,
}

impl Explore {
    pub fn run(self) -> anyhow::Result<Verdict> {
        ensure!(
            matches!(self.options.format, Format::Text | Format::Json),
            "`explore` reports as text or json"
        );
        let liveness = self.liveness;
        let analysis: Analysis = Arc::new(move |model, options| {
            joinwise_diagnose::explore(model, liveness, &options.budget)
        });
        reporting::report(&[self.file], &self.options, Detail::Whole, &analysis)
    }
}
