//! Keywords, as the options of a checker.

use std::time::Duration;

use joinwise::Checker;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub fn refused(reason: impl ToString) -> PyErr {
    PyValueError::new_err(reason.to_string())
}

pub fn checker(options: &Bound<'_, PyDict>) -> PyResult<Checker> {
    let py = options.py();
    let mut checker = Checker::new();
    for (keyword, value) in options.iter().filter(|(_, value)| !value.is_none()) {
        checker = with_option(checker, keyword.extract()?, &value).map_err(|error| {
            let message = format!("{keyword}: {}", error.value(py));
            match error.is_instance_of::<PyTypeError>(py) {
                true => PyTypeError::new_err(message),
                false => refused(message),
            }
        })?;
    }
    let is_given = |keyword| {
        options
            .get_item(keyword)?
            .map_or(Ok(false), |it| it.is_truthy())
    };
    if is_given("bounded")? && is_given("no_reduce")? {
        return Err(refused("bounded and no_reduce exclude each other"));
    }
    Ok(checker)
}

fn with_option(checker: Checker, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<Checker> {
    Ok(match keyword {
        "from_" | "from" => checker.language(value.extract()?).map_err(refused)?,
        "notion" => checker.notion(value.extract::<&str>()?.parse().map_err(refused)?),
        "cases" => checker.cases(positive(value)?),
        "strict" => checker.strict(value.extract()?),
        "per_process" => checker.per_process(value.extract()?),
        "executable" => checker.executable(value.extract()?),
        "closed" => checker.closed(value.extract()?),
        "threads" => checker.threads(positive(value)? as usize),
        "timeout" => checker.timeout(duration(value.extract()?)?),
        "memory" => checker.memory(size(value)?),
        "no_reduce" if value.extract()? => checker.no_reduce(),
        "no_reduce" => checker,
        "bounded" => checker.bounded(value.extract()?),
        "fair" => checker.fair(value.extract()?),
        "liveness" => checker.liveness(value.extract()?),
        _ => return Err(PyTypeError::new_err("there is no such option")),
    })
}

fn positive(value: &Bound<'_, PyAny>) -> PyResult<u32> {
    match value.extract()? {
        0 => Err(refused("expected 1 or more")),
        count => Ok(count),
    }
}

fn duration(seconds: f64) -> PyResult<Duration> {
    match seconds > 0.0 {
        true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        false => Err(refused("expected a number of seconds above zero")),
    }
}

/// Bytes, or a size with its unit.
fn size(value: &Bound<'_, PyAny>) -> PyResult<usize> {
    let bytes = match value.extract::<&str>() {
        Ok(text) => parse_size::Config::new()
            .with_binary()
            .parse_size(text)
            .ok(),
        Err(_) => Some(value.extract()?),
    };
    let bytes = bytes.filter(|&bytes| bytes >= 1 << 20);
    let bytes = bytes.ok_or_else(|| refused("expected a size of at least 1M, such as \"512M\""))?;
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}
