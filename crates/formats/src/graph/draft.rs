//! A graph as it is written, before its attributes are given a meaning.

use joinwise_model::{Finding, Span};

#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub name: Option<String>,
    /// The graph's opening.
    pub span: Span,
    /// In DOT, where its closing brace is.
    pub end: usize,
    pub nodes: Vec<DraftNode>,
    pub edges: Vec<DraftEdge>,
    pub warnings: Vec<Finding>,
}

/// A name or a value, with its quotes and escapes resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub text: String,
    /// As written, quotes included.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: Word,
    pub value: Word,
}

#[derive(Debug)]
pub(crate) struct DraftNode {
    pub id: Word,
    /// In DOT, the defaults that apply come first; of two with one name, the later holds.
    pub attributes: Vec<Attribute>,
    /// Its JSON object. In DOT, the statement that gives its kind, or else its first statement, or
    /// else its first mention in an edge.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct DraftEdge {
    pub id: Option<String>,
    pub from: Word,
    pub to: Word,
    pub label: Option<String>,
    /// Its JSON object. In DOT, from the start of the arrow's left side to the end of its right.
    pub span: Span,
}

impl DraftNode {
    /// An empty value is no value: that is how Graphviz cancels a default.
    pub fn attribute(&self, name: &str) -> Option<&Word> {
        let mut latest_first = self.attributes.iter().rev();
        let value = &latest_first
            .find(|attribute| attribute.name.text == name)?
            .value;
        (!value.text.trim().is_empty()).then_some(value)
    }
}
