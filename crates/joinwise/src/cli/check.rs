//! `joinwise check`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use joinwise_driver::Analysis;
use joinwise_model::Verdict;

use super::options::{Deciding, Options};
use super::reporting::{self, Detail};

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
        let strategy = self.deciding.strategy();
        let analysis: Analysis = Arc::new(move |model, options| {
            joinwise_diagnose::check(&Arc::new(model), strategy, options)
        });
        let is_summary = !self.verbose && self.paths.iter().any(|path| path.is_dir());
        let detail = if is_summary {
            Detail::OneLine
        } else {
            Detail::Whole
        };
        reporting::report(&self.paths, &self.options, detail, &analysis)
    }
}
