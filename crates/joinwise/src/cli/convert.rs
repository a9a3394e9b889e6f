//! `joinwise convert`.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use clap::Args;

use super::options::{FormatName, Options, one_of};
use super::{output, query, reporting};
use crate::{Conversion, Document, Error, Format, Report, Verdict};

#[derive(Args)]
pub struct Convert {
    /// A model, or - for standard input
    file: PathBuf,
    /// The format to write [default: by the ending of --output]
    #[arg(long, value_parser = one_of(Conversion::formats()), ignore_case = true, value_name = "FORMAT")]
    to: Option<String>,
    /// Draw the translated net instead of the model (svg)
    #[arg(long)]
    net: bool,
    /// Keep to the standard's grammar, without the additions that ProM needs (pnml)
    #[arg(long)]
    iso: bool,
    /// Add a transition from the end back to the start
    #[arg(long)]
    short_circuit: bool,
    /// Which of the file's models to write [default: the first]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Add the formulas in this file to those of soundness (smv)
    #[arg(long = "file", value_name = "FORMULAS")]
    formulas: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<Verdict> {
        ensure!(
            !self.file.is_dir(),
            "{} is a folder, and `convert` takes one file",
            self.file.display()
        );
        let (conversion, file) = (self.conversion()?, self.options.output.as_deref());
        output::check_writable(file)?;
        let (checker, input) = (self.options.checker()?, reporting::input_at(&self.file));
        let converted = reporting::watched(&checker, &self.options, |checker, _| {
            checker.convert(input.clone(), &conversion)
        });
        let export = match converted {
            Err(Error::Unusable(report)) => return self.report_failure(&report),
            converted => converted?,
        };
        if !export.can_replace_source {
            output::check_is_no_model(file, &checker, &input)?;
        }
        output::write(file, export.text.as_bytes())?;
        for note in export.notes.iter().filter(|_| !self.options.quiet) {
            output::tell("note", note)?;
        }
        Ok(Verdict::Sound)
    }

    fn conversion(&self) -> anyhow::Result<Conversion> {
        let by_ending = || self.options.output.as_ref()?.extension()?.to_str();
        let format = self.to.as_deref().or_else(by_ending).unwrap_or_default();
        let mut conversion = Conversion::to(format).map_err(|_| {
            let names: Vec<_> = Conversion::formats().map(|names| names[0]).collect();
            anyhow!(
                "name the format to write, with --to or as the ending of --output: {}",
                names.join(", ")
            )
        })?;
        if let Some(name) = &self.model {
            conversion = conversion.model(name);
        }
        let formulas = query::read_files(&self.formulas, &self.options)?;
        let conversion = conversion.short_circuit(self.short_circuit);
        Ok(conversion.net(self.net).iso(self.iso).formulas(formulas))
    }

    /// Where standard output is meant for the converted model, the report stays out of it.
    fn report_failure(&self, failure: &Report) -> anyhow::Result<Verdict> {
        let format = match self.options.format {
            FormatName::Json => Format::Json,
            _ => Format::Text,
        };
        let text = Document::new(format).coloured(true).add(failure);
        match self
            .options
            .output
            .as_deref()
            .is_none_or(output::is_standard_output)
        {
            true => output::print(anstream::stderr().lock(), text.as_bytes())?,
            false => output::print(anstream::stdout().lock(), text.as_bytes())?,
        }
        Ok(failure.verdict())
    }
}
