//! Tells which language a file is in, and hands it to that language's reader.

use std::path::Path;
use std::sync::Arc;

use joinwise_model::{Finding, Invalid, Kind, Language, Model, Notion, Source, Span};
use joinwise_net::Budget;

use crate::{bpmn, decode::decode, graph, limits, pnml, tpn, uml, xml, xrl};

#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Overrides what the content and the ending say.
    pub language: Option<Language>,
    /// For nets: classical or extended.
    pub notion: Option<Notion>,
    /// For XRL: any departure from the DTD is invalid.
    pub strict: bool,
    /// For BPMN: each process alone, with every message available.
    pub per_process: bool,
    pub budget: Budget,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            language: None,
            notion: None,
            strict: false,
            per_process: false,
            budget: Budget::unlimited(),
        }
    }
}

/// A file's models in document order. One of them may be invalid while the others are not.
pub type Reading = Vec<Result<Model, Rejection>>;

#[derive(Clone, Debug)]
pub struct Rejection {
    pub source: Option<Arc<Source>>,
    pub finding: Box<Finding>,
    /// The file is some other kind of file, not a faulty model, so a folder's check skips it.
    pub is_foreign: bool,
}

/// Never returns an empty list. A reader that runs out of budget rejects the file with a `limit`
/// finding, which the caller tells from a stated limit by asking the budget.
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Reading {
    let reject = |source, finding, is_foreign| {
        vec![Err(Rejection {
            source,
            finding: Box::new(finding),
            is_foreign,
        })]
    };
    if bytes.len() > limits::FILE_BYTES {
        let message = "the file is past the size limit of 256 MiB";
        return reject(None, Finding::error(Kind::Limit, message), false);
    }
    let (source, fault) = decode(name, bytes);
    let source = Arc::new(source);
    match fault {
        Some(invalid) => reject(Some(source), *invalid.0, false),
        None => read_source(&source, options),
    }
}

/// As [`read`], for text that is already decoded.
pub fn read_source(source: &Arc<Source>, options: &ReadOptions) -> Reading {
    let reject = |Invalid(finding), is_foreign| Rejection {
        source: Some(Arc::clone(source)),
        finding,
        is_foreign,
    };
    match dispatch(source, options) {
        Ok(models) => models
            .into_iter()
            .map(|model| model.map_err(|invalid| reject(invalid, false)))
            .collect(),
        Err(Refusal::Faulty(invalid)) => vec![Err(reject(invalid, false))],
        Err(Refusal::Foreign(invalid)) => vec![Err(reject(invalid, true))],
    }
}

/// Why a file gives no model at all.
pub(crate) enum Refusal {
    Faulty(Invalid),
    Foreign(Invalid),
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Faulty(invalid)
    }
}

pub(crate) type Models = Vec<Result<Model, Invalid>>;

/// The name of a model that has none of its own.
pub(crate) fn file_stem(source: &Source) -> String {
    let stem = Path::new(&source.name).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

fn dispatch(source: &Arc<Source>, options: &ReadOptions) -> Result<Models, Refusal> {
    let looks_like_xml = source.text.trim_start().starts_with('<');
    let by_ending = || language_of_ending(&source.name).filter(|_| !looks_like_xml);
    let model = match options.language.or_else(by_ending) {
        Some(Language::Tpn) => tpn::read(source, options)?,
        Some(Language::GraphJson) => graph::read_json(source, options)?,
        Some(Language::GraphDot) => graph::read_dot(source, options)?,
        _ => return read_xml(source, options),
    };
    Ok(vec![Ok(model)])
}

fn read_xml(source: &Arc<Source>, options: &ReadOptions) -> Result<Models, Refusal> {
    let document = xml::Document::parse(&source.text, &options.budget)?;
    let root = document.root();
    Ok(match options.language.or_else(|| language_of_root(root)) {
        Some(Language::Pnml) => pnml::read(source, root, options)?,
        Some(Language::Uml) => uml::read(source, root, options)?,
        Some(Language::Xrl) => vec![Ok(xrl::read(source, root, options)?)],
        Some(Language::Bpmn) => vec![Ok(bpmn::read(source, root, options)?)],
        _ => {
            let message = format!(
                "this is an XML file with the root <{}>, not a workflow model",
                root.name()
            );
            return Err(Refusal::Foreign(Invalid::syntax(
                Span::at(root.span().start),
                message,
            )));
        }
    })
}

fn language_of_root(root: xml::Node<'_>) -> Option<Language> {
    match root.name() {
        "pnml" | "net" => Some(Language::Pnml),
        "route" => Some(Language::Xrl),
        "definitions" => Some(Language::Bpmn),
        "XMI" | "Model" | "Package" | "Activity" => Some(Language::Uml),
        _ => None,
    }
}

fn language_of_ending(name: &str) -> Option<Language> {
    match Path::new(name)
        .extension()?
        .to_str()?
        .to_ascii_lowercase()
        .as_str()
    {
        "tpn" => Some(Language::Tpn),
        "json" => Some(Language::GraphJson),
        "dot" | "gv" => Some(Language::GraphDot),
        _ => None,
    }
}
