//! Writes a model in another format, or draws it.

use std::sync::{Arc, OnceLock};

use joinwise_formats::export::{self, WriteOptions};
use joinwise_formats::{LANGUAGES, Language};
use joinwise_model::{self as internal, Model, wording};
use joinwise_net::Budget;
use joinwise_query::Query;
use joinwise_report::svg;

use crate::run::{self, Analysis};
use crate::{Checker, Error, Formulas, Input, Report, Verdict};

/// What [`Checker::convert`] is to write. Each option does what the command line's does.
///
/// ```
/// use joinwise::{Checker, Conversion};
///
/// let drawing = Checker::new().convert("examples/order.bpmn", &Conversion::to("svg")?.net(true))?;
/// assert!(drawing.text.contains("<svg"));
/// # Ok::<(), joinwise::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Conversion {
    target: Target,
    write: WriteOptions,
    draws_net: bool,
    short_circuits: bool,
    model: Option<String>,
    formulas: Formulas,
}

#[derive(Clone, Copy, Debug)]
enum Target {
    Language(&'static Language),
    Drawing,
    LinearProgram,
    Smv,
}

/// What [`Checker::convert`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// The file's content.
    pub text: String,
    /// What the user should know about it, such as what the format cannot say.
    pub notes: Vec<String>,
    /// The input was one net, and this is the same net in the same format.
    pub can_replace_source: bool,
}

fn targets() -> impl Iterator<Item = (&'static [&'static str], Target)> {
    let written = LANGUAGES.iter().filter(|it| it.writer.is_some());
    let languages = written.map(|&language| (language.names, Target::Language(language)));
    languages.chain([
        (&["svg"][..], Target::Drawing),
        (&["lp"], Target::LinearProgram),
        (&["smv"], Target::Smv),
    ])
}

impl Conversion {
    /// To one of the [formats](Conversion::formats), by any of its names.
    pub fn to(format: &str) -> Result<Self, Error> {
        let is_it = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(format));
        let Some((_, target)) = targets().find(|(names, _)| is_it(names)) else {
            let known: Vec<_> = Self::formats().map(|names| names[0]).collect();
            let reason = format!(
                "{format} is no format that is written: {}",
                known.join(", ")
            );
            return Err(Error::Refused(reason));
        };
        Ok(Self {
            target,
            write: WriteOptions {
                layout: Some(joinwise_report::net_positions),
                ..WriteOptions::default()
            },
            draws_net: false,
            short_circuits: false,
            model: None,
            formulas: Formulas::new(),
        })
    }

    /// The formats that are written: for each its own name, and then any others.
    pub fn formats() -> impl Iterator<Item = &'static [&'static str]> {
        targets().map(|(names, _)| names)
    }

    /// Whether `svg` draws the translated net instead of the model.
    pub fn net(self, draws_net: bool) -> Self {
        Self { draws_net, ..self }
    }

    /// Whether `pnml` keeps to the grammar of ISO/IEC 15909-2, without the additions that ProM needs.
    pub fn iso(mut self, is_iso: bool) -> Self {
        self.write.iso = is_iso;
        self
    }

    /// Whether the net gets a transition from its end back to its start.
    pub fn short_circuit(self, short_circuits: bool) -> Self {
        Self {
            short_circuits,
            ..self
        }
    }

    /// Which of the file's models to write, instead of the first.
    pub fn model(self, name: &str) -> Self {
        Self {
            model: Some(name.to_owned()),
            ..self
        }
    }

    /// Formulas that `smv` writes beside those of soundness.
    pub fn formulas(self, formulas: Formulas) -> Self {
        Self { formulas, ..self }
    }

    fn write(&self, model: &Model, queries: &[Query], budget: &Budget) -> Result<Export, Error> {
        let circuit = self.short_circuits.then(|| export::short_circuited(model));
        let circuit = circuit.transpose().map_err(Error::refused)?;
        let model = circuit.as_ref().unwrap_or(model);
        let plain = |text| export::Export {
            text,
            notes: Vec::new(),
        };
        let export::Export { text, notes } = match self.target {
            Target::Language(language) => {
                let write = language.writer.expect("each target has a writer");
                write(model, &self.write).map_err(Error::refused)?
            }
            Target::Drawing if self.draws_net || self.short_circuits => plain(svg::net(model)),
            Target::Drawing => plain(svg::model(model)),
            Target::LinearProgram => {
                plain(joinwise_diagnose::joins::linear_program(model).map_err(Error::refused)?)
            }
            Target::Smv => {
                joinwise_query::smv(model, queries, budget).map_err(|it| unusable(*it))?
            }
        };
        let is_own_format = matches!((self.target, Language::of(model)),
            (Target::Language(written), Some(read)) if std::ptr::eq(written, read));
        Ok(Export {
            text,
            notes,
            can_replace_source: is_own_format && model.notation.is_net() && !self.short_circuits,
        })
    }
}

impl Checker {
    /// Writes one file's model in another format, or draws it.
    ///
    /// ```
    /// use joinwise::{Checker, Conversion, Verdict};
    ///
    /// let net = Checker::new().convert("examples/order.bpmn", &Conversion::to("pnml")?)?;
    /// assert_eq!(Checker::new().check_bytes("order.pnml", net.text)[0].verdict(), Verdict::Unsound);
    /// # Ok::<(), joinwise::Error>(())
    /// ```
    pub fn convert(
        &self,
        input: impl Into<Input>,
        conversion: &Conversion,
    ) -> Result<Export, Error> {
        let input = input.into();
        let [file] = &input.files[..] else {
            return Err(Error::refused("`convert` takes one file"));
        };
        if !conversion.formulas.is_empty() && !matches!(conversion.target, Target::Smv) {
            return Err(Error::refused("--file goes with --to smv"));
        }
        let is_pnml = matches!(conversion.target, Target::Language(it) if it.names == ["pnml"]);
        if conversion.write.iso && !is_pnml {
            return Err(Error::refused("--iso goes with --to pnml"));
        }
        let queries = conversion.formulas.parse();
        let queries = queries.map_err(|error| unusable(error.into_report(&file.name())))?;
        let written = Arc::new(OnceLock::new());
        let (slot, wanted) = (Arc::clone(&written), conversion.clone());
        let analysis: Analysis = Arc::new(move |model, read| {
            if wanted.model.as_ref().is_none_or(|name| *name == model.name) {
                slot.get_or_init(|| wanted.write(&model, &queries, &read.budget));
            }
            internal::Report::on(&Arc::new(model), internal::Verdict::Sound)
        });
        let mut reports = Vec::new();
        let mut settings = self.settings();
        settings.linking = run::Linking::None;
        run::run(&input.files, settings, &analysis, (), |it| reports.push(it));
        outcome(written.get().cloned(), reports, conversion.model.is_some())
    }
}

/// A model's report is sound if it could be read.
fn outcome(
    written: Option<Result<Export, Error>>,
    reports: Vec<Report>,
    is_named: bool,
) -> Result<Export, Error> {
    let names: Vec<_> = reports
        .iter()
        .filter_map(Report::model)
        .map(wording::quote)
        .collect();
    let failure = reports.iter().position(|it| it.verdict() != Verdict::Sound);
    match (written.filter(|_| is_named || failure != Some(0)), failure) {
        (Some(written), _) => {
            let mut export = written?;
            export.can_replace_source &= reports.len() == 1;
            export.notes.extend((names.len() > 1 && !is_named).then(|| {
                let names = names.join(", ");
                format!("the file has the models {names}; the first was written, and --model picks another")
            }));
            Ok(export)
        }
        (None, Some(failure)) => Err(Error::Unusable(Box::new(reports[failure].clone()))),
        (None, None) => Err(Error::Refused(format!(
            "the file has no model of that name, only {}",
            names.join(", ")
        ))),
    }
}

fn unusable(report: internal::Report) -> Error {
    Error::Unusable(Box::new(Report::new(report)))
}
