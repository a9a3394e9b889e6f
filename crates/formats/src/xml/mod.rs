//! A read-only XML tree that keeps the span of every element and attribute.

mod parse;

use std::borrow::Cow;
use std::ops::Range;

use joinwise_model::Span;

#[derive(Debug)]
pub struct Document<'text> {
    /// In document order, so an element's descendants follow it directly.
    elements: Vec<Record<'text>>,
    attributes: Vec<Attribute<'text>>,
}

#[derive(Debug)]
struct Record<'text> {
    qualified_name: &'text str,
    name: &'text str,
    parent: Option<u32>,
    past_descendants: u32,
    attributes: Range<u32>,
    text: Cow<'text, str>,
    span: Span,
    start_tag_end: usize,
}

#[derive(Debug)]
pub struct Attribute<'text> {
    /// With its prefix, if it has one.
    pub name: &'text str,
    pub value: Cow<'text, str>,
    /// The value as written, inside its quotes.
    pub value_span: Span,
}

impl Document<'_> {
    pub fn root(&self) -> Node<'_> {
        Node {
            document: self,
            index: 0,
        }
    }

    /// The element whose start tag begins at `offset`.
    pub fn element_at(&self, offset: usize) -> Option<Node<'_>> {
        let starts = |record: &Record<'_>| record.span.start;
        let index = self.elements.binary_search_by_key(&offset, starts).ok()?;
        Some(self.root().at(index))
    }
}

/// An element.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Node<'a> {
    /// Without its prefix.
    pub fn name(self) -> &'a str {
        self.record().name
    }

    pub fn prefix(self) -> Option<&'a str> {
        Some(self.record().qualified_name.split_once(':')?.0)
    }

    /// Walks up to the declaration, so it costs as much as the element is deep.
    pub fn namespace(self) -> Option<&'a str> {
        let key = self
            .prefix()
            .map_or("xmlns".to_owned(), |prefix| format!("xmlns:{prefix}"));
        self.ancestors().find_map(|node| node.attribute(&key))
    }

    /// From the `<` of its start tag to the `>` of its end tag.
    pub fn span(self) -> Span {
        self.record().span
    }

    pub fn start_tag(self) -> Span {
        Span::new(self.span().start, self.record().start_tag_end)
    }

    pub fn attributes(self) -> &'a [Attribute<'a>] {
        let Range { start, end } = self.record().attributes;
        &self.document.attributes[start as usize..end as usize]
    }

    /// The trimmed value of the attribute with exactly this name, prefix included.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let attribute = self
            .attributes()
            .iter()
            .find(|attribute| attribute.name == name)?;
        Some(attribute.value.trim())
    }

    /// The text directly inside it, trimmed, with references and CDATA resolved.
    pub fn text(self) -> &'a str {
        self.record().text.trim()
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.at(self.record().parent? as usize))
    }

    /// Itself, then its parent, up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.past_descendants();
        let inside = move |index| (index < end).then(|| self.at(index));
        std::iter::successors(inside(self.index + 1), move |child| {
            inside(child.past_descendants())
        })
    }

    pub fn children_named(self, name: &str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// Itself and everything inside it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> + Clone {
        (self.index..self.past_descendants()).map(move |index| self.at(index))
    }

    fn past_descendants(self) -> usize {
        self.record().past_descendants as usize
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    fn record(self) -> &'a Record<'a> {
        &self.document.elements[self.index]
    }
}
