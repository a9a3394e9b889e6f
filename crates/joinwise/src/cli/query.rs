//! `joinwise query`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::Args;
use joinwise_driver::Analysis;
use joinwise_model::{Source, Verdict};
use joinwise_query::{self as query, QueryError};
use joinwise_report::text::Totals;

use super::options::Options;
use super::reporting::{self, Detail, Printer};

#[derive(Args)]
#[command(after_help = "\
Operators: ! & | -> <->  EX AX EF AF EG AG  E[p U q] A[p U q]
Atoms:     initial final deadlock marked(p) tokens(p) >= 2 enabled(x) running(x) done(x)
Rules:     always(a) never(a) requires(a, b) together(a, b, ...) exclusive(a, b, ...) one_of(a, b, ...)
A name is an id, or a label in quotes.

Exit codes: 0 every formula holds, 1 one fails, 2 invalid input or usage, 3 unknown")]
pub struct Query {
    /// A model, or - for standard input
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// CTL formulas and business rules, such as 'AG EF final' or 'exclusive(accept, reject)'
    #[arg(value_name = "FORMULA", required_unless_present = "file")]
    formulas: Vec<String>,
    /// Read formulas from a file: one a line, as `name: formula`, with # for comments
    #[arg(long, value_name = "FORMULAS")]
    file: Vec<PathBuf>,
    /// Count only the runs that end in a bottom component, so that a loop with an exit is left
    #[arg(long, help_heading = "Method")]
    fair: bool,
    /// Answer from the state space alone, with no shortcut
    #[arg(long, help_heading = "Method")]
    no_reduce: bool,
    #[command(flatten)]
    options: Options,
}

impl Query {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let typed = self.formulas.iter().enumerate().map(|(index, formula)| {
            query::parse_formula(&Arc::new(Source::new(
                format!("formula {}", index + 1),
                formula,
            )))
        });
        let filed = read_files(&self.file)?;
        let queries = match filed.and_then(|filed| filed.into_iter().map(Ok).chain(typed).collect())
        {
            Ok::<Vec<_>, _>(queries) => queries,
            Err(error) => return self.refuse(error),
        };
        let options = query::Options {
            fair: self.fair,
            no_reduce: self.no_reduce,
        };
        let analysis: Analysis =
            Arc::new(move |model, read| query::answer(model, &queries, options, &read.budget));
        reporting::report(&[self.model], &self.options, Detail::Whole, &analysis)
    }

    fn refuse(&self, error: QueryError) -> anyhow::Result<Verdict> {
        let output = self.options.output.as_deref();
        let mut printer = Printer::new(&self.options, output, Detail::Whole);
        printer.add(error.into_report(&self.model.to_string_lossy()))?;
        let mut totals = Totals::default();
        totals.add(Verdict::Invalid);
        printer.finish(&totals)
    }
}

/// The formulas in the files, or the first fault in them.
pub fn read_files(paths: &[PathBuf]) -> anyhow::Result<Result<Vec<query::Query>, QueryError>> {
    let mut queries = Vec::new();
    for path in paths {
        let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
        match query::parse_file(&path.to_string_lossy(), &bytes) {
            Ok(parsed) => queries.extend(parsed),
            Err(error) => return Ok(Err(error)),
        }
    }
    Ok(Ok(queries))
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let limit = joinwise_formats::limits::FILE_BYTES as u64;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= limit,
        "it is past the size limit of 256 MiB"
    );
    Ok(bytes)
}
