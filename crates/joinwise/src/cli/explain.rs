//! `joinwise explain`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use clap::Args;
use joinwise_driver::Analysis;
use joinwise_formats::edit;
use joinwise_model::{Report, Verdict, wording};

use super::options::{Deciding, Options};
use super::output;
use super::reporting::{self, Detail, Printer};

#[derive(Args)]
pub struct Explain {
    /// Models, folders to search for models, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the model to --output with its first repair applied, or nothing if it has none
    #[arg(long, requires = "output")]
    fix: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    deciding: Deciding,
}

impl Explain {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let strategy = self.deciding.strategy();
        let analysis: Analysis = Arc::new(move |model, options| {
            joinwise_repair::explain(&Arc::new(model), strategy, options)
        });
        match self.fix {
            true => self.fix(&analysis),
            false => reporting::report(&self.paths, &self.options, Detail::Whole, &analysis),
        }
    }

    /// The report goes to standard output, unless the repaired model does.
    fn fix(&self, analysis: &Analysis) -> anyhow::Result<Verdict> {
        ensure!(
            matches!(&self.paths[..], [path] if !path.is_dir()),
            "--fix writes one file, so it takes one file"
        );
        let file = self.options.output.as_deref();
        let is_printed = !file.is_some_and(output::is_standard_stream);
        let mut printer = Printer::new(&self.options, None, Detail::Whole);
        let mut repaired = None;
        let totals = reporting::analyse(&self.paths, &self.options, analysis, |report| {
            repaired = repaired.take().or_else(|| first_repair(&report));
            if is_printed {
                printer.add(report)
            } else {
                Ok(())
            }
        })?;
        let verdict = match is_printed {
            true => printer.finish(&totals)?,
            false => totals.verdict().unwrap_or(Verdict::Invalid),
        };
        let note = match repaired {
            Some((name, bytes)) => {
                output::write(file, &bytes)?;
                format!("the first repair of {name} was written")
            }
            None if verdict == Verdict::Sound => {
                "the model is sound, so nothing was written".into()
            }
            None => "there is no repair, so nothing was written".into(),
        };
        if !self.options.quiet {
            output::note(&note)?;
        }
        Ok(verdict)
    }
}

/// The model's name, and its file with the repair made.
fn first_repair(report: &Report) -> Option<(String, Vec<u8>)> {
    let (model, explanation) = (report.model.as_ref()?, report.explanation.as_ref()?);
    let text = &explanation.repairs.first()?.repaired_text;
    Some((
        wording::quote(&model.name),
        edit::encode(&model.source, text),
    ))
}
