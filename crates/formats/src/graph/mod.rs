//! Workflow graphs, written as JSON or as Graphviz DOT.
//!
//! Either syntax gives a draft: nodes and edges with attributes as text. From there on the two
//! are read alike.

mod attributes;
pub(crate) mod dot;
mod draft;
pub(crate) mod edit_json;
mod json;
mod loops;
mod shape;
#[cfg(test)]
mod tests;
mod translate;

use std::sync::Arc;

use joinwise_model::{Invalid, Language, Model, Source, Span};

use crate::ReadOptions;
use crate::read::Refusal;

pub(crate) use draft::{Draft, DraftEdge, DraftNode};

pub(crate) fn read_json(source: &Arc<Source>, options: &ReadOptions) -> Result<Model, Refusal> {
    read(source, Language::GraphJson, options)
}

pub(crate) fn read_dot(source: &Arc<Source>, options: &ReadOptions) -> Result<Model, Refusal> {
    read(source, Language::GraphDot, options)
}

/// The nodes and edges as they are written, in the order of the model's table: nodes, then edges.
pub(crate) fn parse(
    text: &str,
    language: Language,
    budget: &joinwise_net::Budget,
) -> Result<Draft, Invalid> {
    match language {
        Language::GraphJson => json::parse(text, budget),
        _ => dot::parse(text, budget),
    }
}

fn read(source: &Arc<Source>, language: Language, options: &ReadOptions) -> Result<Model, Refusal> {
    let draft = parse(&source.text, language, &options.budget).map_err(|invalid| {
        // Text that does not parse can be told from a model only by its words.
        let has = |word| source.text.contains(word);
        if has("kind") && (language == Language::GraphDot || has("nodes")) {
            Refusal::Faulty(invalid)
        } else {
            Refusal::Foreign(invalid)
        }
    })?;
    if !draft.nodes.iter().any(attributes::has_known_kind) {
        let syntax = if language == Language::GraphDot {
            "DOT"
        } else {
            "JSON"
        };
        let message = format!(
            "this {syntax} file is not a workflow graph: no node has a kind such as start, xor or end"
        );
        return Err(Refusal::Foreign(Invalid::syntax(
            Span::at(draft.span.start),
            message,
        )));
    }
    let graph = shape::Graph::of(&draft, source, &options.budget)?;
    Ok(translate::model(graph, language, source, &options.budget)?)
}
