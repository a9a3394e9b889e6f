//! Tells which language a file is in, and hands it to that language's reader.

use std::sync::Arc;

use joinwise_model::{Finding, Invalid, Kind, Model, Source, Span};

use crate::decode::{decode, decode_as};
use crate::language::{Models, ReadOptions, Refusal, Syntax};
use crate::recognise::{self, Content};
use crate::{limits, xml};

/// A file's models in document order. One of them may be invalid while the others are not.
pub type Reading = Vec<Result<Model, Rejection>>;

#[derive(Clone, Debug)]
pub struct Rejection {
    pub source: Option<Arc<Source>>,
    pub finding: Box<Finding>,
    /// The file is some other kind of file, not a faulty model. A folder's check skips it if
    /// its ending is one that [`Search::TakesIfModel`](crate::Search::TakesIfModel).
    pub is_foreign: bool,
    /// The options leave out all that is in it. A folder's check skips it, whatever its ending.
    pub is_unwanted: bool,
}

/// Never returns an empty list. A reader that runs out of budget rejects the file with a `limit`
/// finding that has its [`Finding::limit`].
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Reading {
    let reject = |source, Invalid(finding), is_foreign| {
        vec![Err(Rejection {
            source,
            finding,
            is_foreign,
            is_unwanted: false,
        })]
    };
    if let Some(kind) = recognise::binary_kind(bytes) {
        return reject(None, not_a_model(&kind).into(), true);
    }
    let is_too_large = bytes.len() > limits::FILE_BYTES;
    let (mut source, mut fault) = decode(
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
    if fault.is_some()
        && let Content::Model(Syntax::Text {
            charset: Some(charset),
            ..
        }) = content(&source, options)
        && let Some(encoding) = charset(&source.text, &options.budget)
    {
        (source, fault) = decode_as(encoding, name, bytes);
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
        is_unwanted: false,
    };
    match dispatch(source, options) {
        Ok(models) => models
            .into_iter()
            .map(|model| model.map_err(|invalid| reject(invalid, false)))
            .collect(),
        Err(Refusal::Faulty(invalid)) => vec![Err(reject(invalid, false))],
        Err(Refusal::Foreign(invalid)) => vec![Err(reject(invalid, true))],
        Err(Refusal::Unwanted(invalid)) => vec![Err(Rejection {
            is_unwanted: true,
            ..reject(invalid, false)
        })],
    }
}

fn content(source: &Source, options: &ReadOptions) -> Content {
    match options.language.and_then(|named| named.reader.as_ref()) {
        Some(reader) if !source.text.trim_start().is_empty() => Content::Model(&reader.syntax),
        _ => recognise::content(&source.name, &source.text),
    }
}

fn dispatch(source: &Arc<Source>, options: &ReadOptions) -> Result<Models, Refusal> {
    let foreign = |finding: Finding| Refusal::Foreign(finding.at(Span::at(0), "").into());
    let parse = || xml::Document::parse(&source.text, &options.budget);
    match content(source, options) {
        Content::Model(Syntax::Text { read, .. }) => Ok(vec![Ok(read(source, options)?)]),
        Content::Model(Syntax::Xml { read, .. }) => read(source, parse()?.root(), options),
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
