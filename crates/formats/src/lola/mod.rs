//! The net format of LoLA 2.

pub(crate) mod write;

use crate::language::Language;

pub(crate) static LANGUAGE: Language = Language {
    names: &["lola"],
    reader: None,
    writer: Some(write::write),
};
