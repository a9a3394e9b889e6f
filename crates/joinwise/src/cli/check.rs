//! `joinwise check`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;

use super::gating::Gating;
use super::options::{Deciding, FormatName, Options};
use super::reporting::{self, CONTROL, Reporting};
use super::{output, watch};
use crate::{Baseline, Checker, Gate, Report, Task, Verdict};

#[derive(Args)]
pub struct Check {
    /// Models, folders to search for models, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check again whatever is saved, until Ctrl-C
    #[arg(long, conflicts_with_all = ["output", "quiet", "write_baseline"])]
    watch: bool,
    /// Print whole reports for a folder, instead of one line a model
    #[arg(short, long, conflicts_with = "quiet", help_heading = "Output")]
    verbose: bool,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    deciding: Deciding,
    #[command(flatten)]
    pub gating: Gating,
    /// Store in FILE every finding that would fail, for --baseline to accept
    #[arg(long, value_name = "FILE", help_heading = "Gate")]
    write_baseline: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Verdict> {
        match &self.write_baseline {
            Some(file) => self.record(file),
            None if self.watch => {
                ensure!(
                    matches!(self.options.format, FormatName::Text | FormatName::Json),
                    "--watch reports as text or json"
                );
                ensure!(
                    !self.paths.iter().any(|path| output::is_dash(path)),
                    "--watch takes files and folders, not standard input"
                );
                watch::run(&self)
            }
            None => self.report(self.gating.gate(self.options.output.as_deref())?, |_| {}),
        }
    }

    pub fn checker(&self, gate: Gate) -> anyhow::Result<Checker> {
        Ok(self
            .deciding
            .apply(self.options.over(Checker::new().gate(gate))?))
    }

    pub fn is_summary(&self) -> bool {
        !self.verbose && self.paths.iter().any(|path| path.is_dir())
    }

    fn report(&self, gate: Gate, observe: impl FnMut(&Report)) -> anyhow::Result<Verdict> {
        let mut reporting = Reporting::new(self.checker(gate.clone())?, &self.paths, &self.options);
        (reporting.gate, reporting.is_summary) = (gate, self.is_summary());
        reporting.only_failures = self.gating.only_failures;
        reporting.run(&Task::Check, observe)
    }

    fn record(&self, file: &Path) -> anyhow::Result<Verdict> {
        let outputs = [Some(file), self.options.output.as_deref()];
        let gate = self.gating.without_baseline(&outputs)?.recording();
        let input = reporting::input(&self.paths, &gate);
        output::check_is_no_model(Some(file), &self.checker(gate.clone())?, &input)?;
        output::check_writable(Some(file))?;
        let mut baseline = Baseline::new(file);
        let verdict = self.report(gate, |report| baseline.add(report))?;
        // The files that were not reached would lose their entries.
        if !CONTROL.is_cancelled() {
            output::write(Some(file), baseline.text().as_bytes())?;
        }
        Ok(verdict)
    }
}
