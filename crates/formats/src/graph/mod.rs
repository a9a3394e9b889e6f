//! Workflow graphs, written as JSON or as Graphviz DOT.
//!
//! Either syntax gives a draft: nodes and edges with attributes as text. From there on the two
//! are read alike.

mod attributes;
pub(crate) mod dot;
mod draft;
mod edit_json;
mod json;
mod loops;
mod shape;
#[cfg(test)]
mod tests;
mod translate;

use std::sync::Arc;

use joinwise_model::{Connector, Form, Invalid, Model, Notation, Source, Span};
use joinwise_net::Budget;

use crate::ReadOptions;
use crate::edit::Change;
use crate::language::{Apply, Language, Reader, Refusal, Search, Syntax, first_word};

pub(crate) use draft::{Draft, DraftEdge, DraftNode};

pub(crate) static JSON: Language = Language {
    names: &["json", "graph"],
    reader: Some(Reader {
        endings: &[("json", Search::TakesIfModel)],
        syntax: Syntax::Text {
            description: "JSON",
            opens: |text| text.starts_with(['{', '[']),
            charset: None,
            read: |source, options| IN_JSON.read(source, options),
            editor: |model, budget| IN_JSON.editor(model, budget),
        },
    }),
    writer: None,
};

pub(crate) static DOT: Language = Language {
    names: &["dot", "gv"],
    reader: Some(Reader {
        endings: &[("dot", Search::TakesIfModel), ("gv", Search::TakesIfModel)],
        syntax: Syntax::Text {
            description: "DOT",
            opens: |text| {
                let is_first = |word| first_word(text).eq_ignore_ascii_case(word);
                ["digraph", "graph", "strict"].into_iter().any(is_first)
            },
            charset: Some(dot::charset),
            read: |source, options| IN_DOT.read(source, options),
            editor: |model, budget| IN_DOT.editor(model, budget),
        },
    }),
    writer: Some(dot::write::write),
};

pub const NOTATION: Notation = Notation {
    tasks_have_connectors: true,
    joins: &[
        (Connector::Xor, "an XOR join"),
        (Connector::And, "an AND join"),
        (Connector::Or, "an OR join"),
    ],
    splits: &[
        (Connector::Xor, "an XOR split"),
        (Connector::And, "an AND split"),
        (Connector::Or, "an OR split"),
    ],
    ..Notation::plain("json", Form::Chart)
};

/// One of the two ways to write a graph.
struct Spelling {
    name: &'static str,
    notation: &'static Notation,
    /// Text that does not parse can be told from a model only by having these.
    words: &'static [&'static str],
    /// Gives the nodes and edges in the order of the model's table: nodes, then edges.
    parse: fn(&str, &Budget) -> Result<Draft, Invalid>,
    edit: fn(&Model, &Draft, &[Change]) -> Option<String>,
}

static IN_JSON: Spelling = Spelling {
    name: "JSON",
    notation: &NOTATION,
    words: &["kind", "nodes"],
    parse: json::parse,
    edit: edit_json::apply,
};

static IN_DOT: Spelling = Spelling {
    name: "DOT",
    notation: &Notation {
        language: "dot",
        ..NOTATION
    },
    words: &["kind"],
    parse: dot::parse,
    edit: dot::edit::apply,
};

impl Spelling {
    fn read(&self, source: &Arc<Source>, options: &ReadOptions) -> Result<Model, Refusal> {
        let draft = (self.parse)(&source.text, &options.budget).map_err(|invalid| {
            match self.words.iter().all(|word| source.text.contains(word)) {
                true => Refusal::Faulty(invalid),
                false => Refusal::Foreign(invalid),
            }
        })?;
        if !draft.nodes.iter().any(attributes::has_known_kind) {
            let message = format!(
                "this {} file is not a workflow graph: no node has a kind such as start, xor or end",
                self.name
            );
            let start = Span::at(draft.span.start);
            return Err(Refusal::Foreign(Invalid::syntax(start, message)));
        }
        let graph = shape::Graph::of(&draft, source, &options.budget)?;
        let mut model = translate::model(graph, self.notation, source, &options.budget)?;
        model.remarks.extend(draft.warnings);
        Ok(model)
    }

    fn editor<'a>(&self, model: &'a Model, budget: &Budget) -> Option<Apply<'a>> {
        let (draft, edit) = ((self.parse)(&model.source.text, budget).ok()?, self.edit);
        Some(Box::new(move |changes| edit(model, &draft, changes)))
    }
}
