//! `joinwise explain`.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use joinwise_model::wording;

use super::gating::Gating;
use super::options::{Deciding, Options};
use super::output;
use super::reporting::{Destination, Reporting};
use crate::{Checker, Task, Verdict};

#[derive(Args)]
pub struct Explain {
    /// Models, folders to search for models, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the model to --output with its first repair applied, or nothing if it has none
    #[arg(long, requires = "output")]
    fix: bool,
    /// Make --fix apply the Nth repair of the report
    #[arg(long, value_name = "N", requires = "fix")]
    repair: Option<NonZero<usize>>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    deciding: Deciding,
    #[command(flatten)]
    gating: Gating,
}

impl Explain {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let gate = self.gating.gate(self.options.output.as_deref())?;
        let checker = self.options.over(Checker::new().gate(gate.clone()))?;
        let mut reporting =
            Reporting::new(self.deciding.apply(checker), &self.paths, &self.options);
        (reporting.gate, reporting.only_failures) = (gate, self.gating.only_failures);
        match self.fix {
            true => self.fix(reporting),
            false => reporting.run(&Task::Explain, |_| {}),
        }
    }

    /// The report goes to standard output, unless the repaired model does.
    fn fix(&self, mut reporting: Reporting) -> anyhow::Result<Verdict> {
        ensure!(
            matches!(&self.paths[..], [path] if !path.is_dir()),
            "--fix writes one file, so it takes one file"
        );
        let file = self.options.output.as_deref();
        output::check_writable(file)?;
        reporting.destination = match file.is_some_and(output::is_standard_output) {
            true => Destination::Nowhere,
            false => Destination::StandardOutput,
        };
        let (mut repairable, mut is_sound) = (None, true);
        let verdict = reporting.run(&Task::Explain, |report| {
            is_sound &= report.verdict() == Verdict::Sound;
            if repairable.is_none() && !report.repairs().is_empty() {
                repairable = Some(report.clone());
            }
        })?;
        let note = match repairable {
            Some(report) => {
                let name = wording::quote(report.model().unwrap_or_default());
                let (repairs, number) = (report.repairs(), self.repair.map_or(1, NonZero::get));
                ensure!(
                    number <= repairs.len(),
                    "{name} has {}, so nothing was written",
                    wording::count(repairs.len() as u64, "repair")
                );
                output::write(file, &repairs[number - 1].file)?;
                match number {
                    1 => format!("the first repair of {name} was written"),
                    _ => format!("repair {number} of {name} was written"),
                }
            }
            None if is_sound => "the model is sound, so nothing was written".into(),
            None => "there is no repair, so nothing was written".into(),
        };
        if !self.options.quiet {
            output::tell("note", &note)?;
        }
        Ok(verdict)
    }
}
