//! `joinwise query`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;

use super::options::Options;
use super::output;
use super::reporting::Reporting;
use crate::{Formulas, Task, Verdict};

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
        let filed = read_files(&self.file, &self.options)?;
        let formulas = self.formulas.iter().fold(filed, Formulas::formula);
        let mut checker = self.options.checker()?.fair(self.fair);
        if self.no_reduce {
            checker = checker.no_reduce();
        }
        Reporting::new(checker, &[self.model], &self.options).run(&Task::Query(formulas), |_| {})
    }
}

pub fn read_files(paths: &[PathBuf], options: &Options) -> anyhow::Result<Formulas> {
    paths.iter().try_fold(Formulas::new(), |formulas, path| {
        output::check_is_not(options.output.as_deref(), path, "a file of formulas")?;
        let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(formulas.file(&path.to_string_lossy(), bytes))
    })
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
