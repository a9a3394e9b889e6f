//! Every language that is read or written. A new one is a folder, and a line here.

use std::path::Path;

use joinwise_model::Model;

use crate::language::{Language, Reader, Search};
use crate::{alloy, bpmn, graph, lola, pnml, tpn, uml, xrl};

pub static LANGUAGES: &[&Language] = &[
    &pnml::LANGUAGE,
    &tpn::LANGUAGE,
    &lola::LANGUAGE,
    &xrl::LANGUAGE,
    &graph::JSON,
    &graph::DOT,
    &bpmn::LANGUAGE,
    &uml::LANGUAGE,
    &alloy::LANGUAGE,
];

impl Language {
    /// By any of its names, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        (LANGUAGES.iter().copied()).find(|language| language.names.iter().any(is_it))
    }

    /// The one that `model` was read from.
    pub fn of(model: &Model) -> Option<&'static Self> {
        Self::named(model.notation.language)
    }
}

pub(crate) fn readers() -> impl Iterator<Item = &'static Reader> {
    (LANGUAGES.iter()).filter_map(|language| language.reader.as_ref())
}

/// The reader of the first language whose files have the ending of `path`.
pub(crate) fn by_ending(path: &Path) -> Option<(&'static Reader, Search)> {
    let ending = path.extension()?;
    readers().find_map(|reader| {
        let mut endings = reader.endings.iter();
        let &(_, search) = endings.find(|(known, _)| ending.eq_ignore_ascii_case(known))?;
        Some((reader, search))
    })
}

impl Search {
    /// What the search of a folder does with this file.
    pub fn of(path: &Path) -> Self {
        by_ending(path).map_or(Self::Skips, |(_, search)| search)
    }
}
