//! `joinwise convert`.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use joinwise_driver::Analysis;
use joinwise_formats::Language;
use joinwise_formats::export::{Export, WriteOptions};
use joinwise_model::{Model, Report, Verdict, wording};
use joinwise_net::Budget;
use joinwise_query::{Query, smv};
use joinwise_report::{json, svg, text};

use super::options::{Format, Options};
use super::{output, query, reporting};

#[derive(Args)]
pub struct Convert {
    /// A model, or - for standard input
    file: PathBuf,
    /// The format to write [default: by the ending of --output]
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT")]
    to: Option<Target>,
    /// Draw the translated net instead of the model (svg)
    #[arg(long)]
    net: bool,
    /// Which of the file's models to write [default: the first]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Add the formulas in this file to those of soundness (smv)
    #[arg(long = "file", value_name = "FORMULAS")]
    formulas: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    Pnml,
    Tpn,
    Lola,
    #[value(alias = "gv")]
    Dot,
    Svg,
    /// The 0/1 program of a loop-free model, in the CPLEX LP format
    Lp,
    /// A bounded net and its formulas, for NuSMV
    Smv,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<Verdict> {
        ensure!(
            !self.file.is_dir(),
            "{} is a folder, and `convert` takes one file",
            self.file.display()
        );
        let (target, draws_net, wanted) = (self.target()?, self.net, self.model.clone());
        ensure!(
            target == Target::Smv || self.formulas.is_empty(),
            "--file goes with --to smv"
        );
        let queries = match query::read_files(&self.formulas)? {
            Ok(queries) => queries,
            Err(error) => {
                return self.report_failure(&error.into_report(&self.file.to_string_lossy()));
            }
        };
        let converted = Arc::new(OnceLock::new());
        let slot = Arc::clone(&converted);
        let analysis: Analysis = Arc::new(move |model, read| {
            if wanted.as_ref().is_none_or(|name| *name == model.name) {
                slot.get_or_init(|| write(&model, target, draws_net, &queries, &read.budget));
            }
            Report::on(&Arc::new(model), Verdict::Sound)
        });
        let mut reports = Vec::new();
        reporting::analyse(
            std::slice::from_ref(&self.file),
            &self.options,
            &analysis,
            |report| {
                reports.push(report);
                Ok(())
            },
        )?;
        let names: Vec<_> = reports
            .iter()
            .filter_map(|report| Some(wording::quote(&report.model.as_ref()?.name)))
            .collect();
        let mut failures = reports
            .iter()
            .filter(|report| report.verdict != Verdict::Sound);
        let is_first_faulty = reports
            .first()
            .is_some_and(|first| first.verdict != Verdict::Sound);
        let converted = converted
            .get()
            .filter(|_| self.model.is_some() || !is_first_faulty);
        match (converted, failures.next()) {
            (Some(Ok(export)), _) => self.deliver(export, names),
            (Some(Err(Failure::Refused(error))), _) => bail!("{error:#}"),
            (Some(Err(Failure::Reported(report))), _) => self.report_failure(report),
            (None, Some(failure)) => self.report_failure(failure),
            (None, None) => bail!(
                "the file has no model of that name, only {}",
                names.join(", ")
            ),
        }
    }

    fn target(&self) -> anyhow::Result<Target> {
        let by_ending =
            || Target::from_str(self.options.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.to.or_else(by_ending).with_context(|| {
            let values = Target::value_variants()
                .iter()
                .filter_map(ValueEnum::to_possible_value);
            let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
            format!(
                "name the format to write, with --to or as the ending of --output: {}",
                names.join(", ")
            )
        })
    }

    fn deliver(&self, export: &Export, names: Vec<String>) -> anyhow::Result<Verdict> {
        output::write(self.options.output.as_deref(), export.text.as_bytes())?;
        let others = (names.len() > 1 && self.model.is_none()).then(|| {
            format!(
                "the file has the models {}; the first was written, and --model picks another",
                names.join(", ")
            )
        });
        for note in export
            .notes
            .iter()
            .chain(&others)
            .filter(|_| !self.options.quiet)
        {
            output::note(note)?;
        }
        Ok(Verdict::Sound)
    }

    /// Where standard output is meant for the converted model, the report stays out of it.
    fn report_failure(&self, failure: &Report) -> anyhow::Result<Verdict> {
        let text = match self.options.format {
            Format::Json => json::report(failure) + "\n",
            _ => text::report(failure),
        };
        match self
            .options
            .output
            .as_deref()
            .filter(|path| !output::is_standard_stream(path))
        {
            Some(_) => output::print(anstream::stdout().lock(), text.as_bytes())?,
            None => output::print(anstream::stderr().lock(), text.as_bytes())?,
        }
        Ok(failure.verdict)
    }
}

enum Failure {
    Refused(anyhow::Error),
    Reported(Box<Report>),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

fn write(
    model: &Model,
    target: Target,
    draws_net: bool,
    queries: &[Query],
    budget: &Budget,
) -> Result<Export, Failure> {
    let plain = |text| Export {
        text,
        notes: Vec::new(),
    };
    let net = |name| -> anyhow::Result<Export> {
        let write = Language::named(name).and_then(|language| language.writer);
        Ok(write.context("no such writer")?(
            model,
            &WriteOptions {
                layout: Some(joinwise_report::net_positions),
            },
        )?)
    };
    Ok(match target {
        Target::Pnml => net("pnml")?,
        Target::Tpn => net("tpn")?,
        Target::Lola => net("lola")?,
        Target::Dot => net("dot")?,
        Target::Smv => smv(model, queries, budget).map_err(Failure::Reported)?,
        Target::Svg if draws_net => plain(svg::net(model)),
        Target::Svg => plain(svg::model(model)),
        Target::Lp => plain(joinwise_diagnose::joins::linear_program(model)?),
    })
}
