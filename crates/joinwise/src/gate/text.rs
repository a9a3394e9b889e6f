//! What settings and baselines share: reading the file, and naming the line of a fault in it.

use std::fmt::Display;
use std::path::Path;

use joinwise_model::{Kind, Source, wording};

use crate::Error;

pub(super) fn read(path: &Path) -> Result<Source, Error> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path);
    let bytes = bytes.map_err(|error| Error::Refused(format!("cannot read {name}: {error}")))?;
    match joinwise_formats::decode(&name, &bytes) {
        (source, None) => Ok(source),
        (source, Some(invalid)) => {
            let offset = source.text.find(char::REPLACEMENT_CHARACTER);
            Err(fault(&source, offset.unwrap_or(0), &invalid.0.message))
        }
    }
}

pub(super) fn fault(source: &Source, offset: usize, message: impl Display) -> Error {
    let at = source.position(offset);
    Error::Refused(format!(
        "{}:{}:{}: {message}",
        source.name, at.line, at.column
    ))
}

pub(super) fn kind_named(name: &str, others: &[&'static str]) -> Result<Kind, String> {
    let kinds = Kind::ALL.iter().copied();
    let known = kinds.clone().map(Kind::name).chain(others.iter().copied());
    let found = kinds.clone().find(|kind| kind.name() == name);
    found.ok_or_else(|| unknown("kind of finding", name, known.collect()))
}

/// Names the nearest right name, or all of them if none is near.
pub(super) fn unknown(what: &str, typed: &str, known: Vec<&str>) -> String {
    match wording::nearest(typed, known.iter().copied()).first() {
        Some(near) => format!("`{typed}` is no {what}; did you mean `{near}`?"),
        None => format!("`{typed}` is no {what}; there are {}", known.join(", ")),
    }
}
