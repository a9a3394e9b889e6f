//! `joinwise explain`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use joinwise_driver::Analysis;
use joinwise_model::Verdict;

use super::options::{Deciding, Options};
use super::reporting::{self, Detail};

#[derive(Args)]
pub struct Explain {
    /// Models, folders to search for models, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    deciding: Deciding,
}

impl Explain {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let strategy = self.deciding.strategy();
        let analysis: Analysis = Arc::new(move |model, options| {
            joinwise_analysis::explain(&Arc::new(model), strategy, options)
        });
        reporting::report(&self.paths, &self.options, Detail::Whole, &analysis)
    }
}
