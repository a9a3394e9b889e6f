//! Tells which language a file is in, and hands it to that language's reader.

use std::path::Path;
use std::sync::Arc;

use joinwise_model::{Finding, Invalid, Kind, Language, Model, Notion, Source, Span};
use joinwise_net::Budget;

use crate::recognise::{self, Content};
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
    /// The file is some other kind of file, not a faulty model. A folder's check skips it if it
    /// has one of the [`SHARED_ENDINGS`](crate::SHARED_ENDINGS).
    pub is_foreign: bool,
}

/// Never returns an empty list. A reader that runs out of budget rejects the file with a `limit`
/// finding, which the caller tells from a stated limit by asking the budget.
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Reading {
    let reject = |source, Invalid(finding), is_foreign| {
        vec![Err(Rejection {
            source,
            finding,
            is_foreign,
        })]
    };
    if let Some(kind) = recognise::binary_kind(bytes) {
        return reject(None, not_a_model(&kind).into(), true);
    }
    let is_too_large = bytes.len() > limits::FILE_BYTES;
    let (source, fault) = decode(
        name,
        if is_too_large {
            &bytes[..HEAD_BYTES]
        } else {
            bytes
        },
    );
    if is_too_large {
        return match recognise::content(name, &source.text) {
            Content::Foreign(kind) => reject(None, not_a_model(&kind).into(), true),
            _ => reject(None, limits::oversized_file().into(), false),
        };
    }
    let source = Arc::new(source);
    let reading = read_source(&source, options);
    // What kind of file it is says more than that its text is faulty.
    let is_foreign = matches!(&reading[..], [Err(rejection)] if rejection.is_foreign);
    match fault {
        Some(fault) if !is_foreign || source.text.contains('\0') => {
            reject(Some(source), fault, false)
        }
        _ => reading,
    }
}

/// Enough to tell what a file is.
const HEAD_BYTES: usize = 1 << 16;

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

fn dispatch(source: &Arc<Source>, options: &ReadOptions) -> Result<Models, Refusal> {
    let content = match options.language {
        Some(language) if !source.text.trim_start().is_empty() => Content::Model(language),
        _ => recognise::content(&source.name, &source.text),
    };
    let foreign = |finding: Finding| Refusal::Foreign(finding.at(Span::at(0), "").into());
    let single = |model| vec![Ok(model)];
    let parse = || xml::Document::parse(&source.text, &options.budget);
    match content {
        Content::Model(Language::Tpn) => tpn::read(source, options).map(single),
        Content::Model(Language::GraphJson) => graph::read_json(source, options).map(single),
        Content::Model(Language::GraphDot) => graph::read_dot(source, options).map(single),
        Content::Model(Language::Pnml) => pnml::read(source, parse()?.root(), options),
        Content::Model(Language::Uml) => uml::read(source, parse()?.root(), options),
        Content::Model(Language::Xrl) => xrl::read(source, parse()?.root(), options).map(single),
        Content::Model(Language::Bpmn) => bpmn::read(source, parse()?.root(), options).map(single),
        Content::Foreign(kind) => Err(foreign(not_a_model(&kind))),
        Content::BrokenXml => {
            let root = parse()?.root().start_tag();
            Err(Invalid::syntax(root, "the XML is ill-formed: its root has no proper name").into())
        }
        Content::Text => Err(foreign(Finding::error(
            Kind::Syntax,
            "this is plain text in no format that can be recognised; if it is a model, name its format with --from",
        ))),
    }
}

fn not_a_model(kind: &str) -> Finding {
    Finding::error(
        Kind::Syntax,
        format!("this is {kind}, not a workflow model"),
    )
}
