//! What a language's folder hands to the registry, and what its reader is given.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use joinwise_model::{Invalid, Model, Notion, Source, Span};
use joinwise_net::Budget;

use crate::edit::Change;
use crate::edit::markup::Markup;
use crate::export::{Export, ExportError, WriteOptions};
use crate::{limits, xml};

pub struct Language {
    /// For `--from` and `--to`: its own name, then any others.
    pub names: &'static [&'static str],
    pub(crate) reader: Option<Reader>,
    /// Writes the net of a model that is in any language.
    pub writer: Option<Writer>,
}

pub type Writer = fn(&Model, &WriteOptions) -> Result<Export, ExportError>;

impl Language {
    pub fn is_read(&self) -> bool {
        self.reader.is_some()
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.names[0])
    }
}

pub(crate) struct Reader {
    /// In lower case.
    pub endings: &'static [(&'static str, Search)],
    pub syntax: Syntax,
}

/// What the search of a folder does with a file, by its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// If it is no model, that is a mistake which the user should hear of.
    Takes,
    /// Other kinds of file have this ending too, and those are skipped.
    TakesIfModel,
    Skips,
}

pub(crate) enum Syntax {
    /// Known by its root, whatever its ending.
    Xml {
        roots: &'static [&'static str],
        read: fn(&Arc<Source>, xml::Node<'_>, &ReadOptions) -> Result<Models, Refusal>,
        edit: fn(Markup<'_>, &[Change]) -> Option<String>,
    },
    /// Known by its ending, or else by how it opens.
    Text {
        /// As in "this is a .tpn net".
        description: &'static str,
        /// Is given the text after any comments.
        opens: fn(&str) -> bool,
        charset: Option<Charset>,
        read: fn(&Arc<Source>, &ReadOptions) -> Result<Model, Refusal>,
        /// Gives `None` if the budget is spent, or the language is never edited.
        editor: for<'a> fn(&'a Model, &Budget) -> Option<Apply<'a>>,
    },
}

/// Finds the encoding that a file declares, in its text as far as that can be read as UTF-8.
type Charset = fn(&str, &Budget) -> Option<&'static Encoding>;

/// Gives a model's text with all the changes made, or `None` if the file cannot say one of them.
pub(crate) type Apply<'a> = Box<dyn Fn(&[Change]) -> Option<String> + Send + Sync + 'a>;

pub(crate) fn first_word(text: &str) -> &str {
    let mut words = text.split(|sign: char| !sign.is_alphanumeric());
    words.next().unwrap_or_default()
}

#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Overrides what the content and the ending say.
    pub language: Option<&'static Language>,
    /// For nets.
    pub notion: Option<Notion>,
    /// For nets: how many cases start at once.
    pub cases: Option<std::num::NonZeroU32>,
    /// For XRL: any departure from the DTD is invalid.
    pub strict: bool,
    /// For BPMN: each process alone, with every message available.
    pub per_process: bool,
    /// For BPMN: only executable processes, as an engine runs them.
    pub executable: bool,
    pub budget: Budget,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            language: None,
            notion: None,
            cases: None,
            strict: false,
            per_process: false,
            executable: false,
            budget: Budget::unlimited(),
        }
    }
}

/// Why a file gives no model at all.
pub(crate) enum Refusal {
    Faulty(Invalid),
    Foreign(Invalid),
    Unwanted(Invalid),
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Faulty(invalid)
    }
}

pub(crate) type Models = Vec<Result<Model, Invalid>>;

/// Reads each of a file's models. They may be too small to ask the budget themselves.
pub(crate) fn each_model<T>(
    parts: impl IntoIterator<Item = T>,
    budget: &Budget,
    mut read: impl FnMut(T) -> Result<Model, Invalid>,
) -> Result<Models, Refusal> {
    let within_budget = |part| match budget.check() {
        Ok(()) => Ok(read(part)),
        Err(limit) => Err(limits::over_budget(limit, Span::default()).into()),
    };
    parts.into_iter().map(within_budget).collect()
}

/// The name of a model that has none of its own.
pub(crate) fn file_stem(source: &Source) -> String {
    let stem = Path::new(&source.name).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
