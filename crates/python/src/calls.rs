//! The commands.

use std::ffi::OsString;

use joinwise::{Conversion, Error, Formulas};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::Input;
use crate::interrupt::interruptible;
use crate::options::{self, refused};
use crate::report::Report;

/// The name and content of a file of formulas.
type FormulaFile = Option<(String, Vec<u8>)>;

fn formulas(typed: Vec<String>, file: FormulaFile) -> Formulas {
    let read = file.map(|(name, content)| Formulas::new().file(&name, content));
    (typed.into_iter()).fold(read.unwrap_or_default(), Formulas::formula)
}

#[pyfunction]
#[pyo3(signature = (command, input, options, typed=Vec::new(), file=None))]
pub fn run(
    command: String,
    input: &Input,
    options: &Bound<'_, PyDict>,
    typed: Vec<String>,
    file: FormulaFile,
) -> PyResult<Vec<Report>> {
    let (checker, input) = (options::checker(options)?, input.0.clone());
    let reports = interruptible(options.py(), move |control| {
        let checker = checker.control(control);
        match command.as_str() {
            "explain" => checker.explain(input),
            "explore" => checker.explore(input),
            "query" => checker.query(input, &formulas(typed, file)),
            _ => checker.check(input),
        }
    })?;
    Ok(reports.into_iter().map(Report).collect())
}

#[derive(IntoPyObject)]
pub enum Converted {
    /// The text, and the notes on it.
    Written(String, Vec<String>),
    Unusable(Report),
}

/// The keywords that only `convert` has.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Target {
    to: String,
    net: bool,
    iso: bool,
    short_circuit: bool,
    model: Option<String>,
    file: FormulaFile,
}

#[pyfunction]
pub fn convert(input: &Input, target: Target, options: &Bound<'_, PyDict>) -> PyResult<Converted> {
    let (checker, input) = (options::checker(options)?, input.0.clone());
    let conversion = (Conversion::to(&target.to).map_err(refused)?)
        .net(target.net)
        .iso(target.iso)
        .short_circuit(target.short_circuit)
        .formulas(formulas(Vec::new(), target.file));
    let conversion = (target.model.as_deref().into_iter()).fold(conversion, Conversion::model);
    let convert = move |control: &_| checker.control(control).convert(input, &conversion);
    match interruptible(options.py(), convert)? {
        Ok(export) => Ok(Converted::Written(export.text, export.notes)),
        Err(Error::Unusable(report)) => Ok(Converted::Unusable(Report(*report))),
        Err(error) => Err(refused(error)),
    }
}

#[pyfunction]
pub fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| joinwise::command_line(arguments))
}
