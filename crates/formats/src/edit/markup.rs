//! Splices in an XML document: attributes, tags and whole elements.

use std::collections::BTreeMap;

use joinwise_model::{ElementId, Model, Span};
use quick_xml::escape::escape;

use super::splice::Splices;
use crate::xml::{Attribute, Document, Node};

/// An element to be written.
#[derive(Clone)]
pub(crate) struct Tag {
    name: String,
    attributes: String,
    text: String,
    children: Vec<Tag>,
}

impl Tag {
    /// In the namespace of `model`, and written with its prefix.
    pub fn like(model: Node<'_>, name: &str) -> Self {
        let name = model
            .prefix()
            .map_or(name.to_owned(), |prefix| format!("{prefix}:{name}"));
        let tag = Self {
            name,
            attributes: String::new(),
            text: String::new(),
            children: Vec::new(),
        };
        let declarations = model
            .attributes()
            .iter()
            .filter(|attribute| attribute.name.starts_with("xmlns"));
        declarations.fold(tag, |tag, declaration| {
            tag.with(declaration.name, &declaration.value)
        })
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.attributes += &format!(" {name}=\"{}\"", escape(value.to_string()));
        self
    }

    pub fn with_text(self, text: &str) -> Self {
        Self {
            text: escape(text).into_owned(),
            ..self
        }
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// `gap` is the space before it, and `step` what a child's has more.
    fn write(&self, gap: &str, step: &str) -> String {
        let Self {
            name,
            attributes,
            text,
            children,
        } = self;
        let inner_gap = [gap, step].concat();
        let children: String = children
            .iter()
            .map(|child| child.write(&inner_gap, step))
            .collect();
        match (text.is_empty(), children.is_empty()) {
            (true, true) => format!("{gap}<{name}{attributes}/>"),
            (false, _) => format!("{gap}<{name}{attributes}>{text}</{name}>"),
            (true, false) => format!("{gap}<{name}{attributes}>{children}{gap}</{name}>"),
        }
    }
}

pub(crate) struct Markup<'a> {
    pub model: &'a Model,
    pub document: &'a Document<'a>,
    pub splices: Splices<'a>,
    /// By the offset of an element without children, those that it gets.
    first_children: BTreeMap<usize, Vec<Tag>>,
}

impl<'a> Markup<'a> {
    pub fn new(model: &'a Model, document: &'a Document<'a>) -> Self {
        Self {
            model,
            document,
            splices: Splices::new(&model.source.text),
            first_children: BTreeMap::new(),
        }
    }

    pub fn node(&self, element: ElementId) -> Option<Node<'a>> {
        self.document
            .element_at(self.model.elements[element].span.start)
    }

    pub fn set_attribute(&mut self, node: Node<'_>, name: &str, value: &str) {
        match attribute(node, name) {
            Some(old) => self.splices.replace(old.value_span, escape(value)),
            None => {
                let tag = self
                    .splices
                    .get(node.start_tag())
                    .trim_end_matches(['/', '>'])
                    .trim_end();
                self.splices.insert(
                    node.span().start + tag.len(),
                    format!(" {name}=\"{}\"", escape(value)),
                );
            }
        }
    }

    pub fn remove_attribute(&mut self, node: Node<'_>, name: &str) {
        if let Some(old) = attribute(node, name)
            && let Some(start) = self.splices.text[..old.value_span.start].rfind(name)
        {
            let start = self.splices.text[..start].trim_end().len();
            self.splices
                .replace(Span::new(start, old.value_span.end + 1), "");
        }
    }

    /// Keeps the prefix.
    pub fn rename(&mut self, node: Node<'_>, name: &str) {
        let skipped = node.prefix().map_or(0, |prefix| prefix.len() + 1);
        let whole = node.span();
        let end_tag = self
            .splices
            .get(whole)
            .rfind("</")
            .filter(|_| !is_empty_tag(node));
        for start in [
            Some(whole.start + 1),
            end_tag.map(|at| whole.start + at + 2),
        ]
        .into_iter()
        .flatten()
        {
            self.splices.replace(
                Span::new(start + skipped, start + skipped + node.name().len()),
                name,
            );
        }
    }

    pub fn remove(&mut self, node: Node<'_>) {
        self.splices.remove(node.span());
    }

    pub fn insert_after(&mut self, sibling: Node<'_>, tag: &Tag) {
        let gap = self.splices.gap_before(sibling.span().start);
        self.splices.insert(
            sibling.span().end,
            tag.write(gap, self.indentation_step(gap)),
        );
    }

    /// After the last child that `goes_before` it, or else first.
    pub fn insert_child(
        &mut self,
        parent: Node<'_>,
        goes_before: impl Fn(Node<'_>) -> bool,
        tag: Tag,
    ) {
        if let Some(sibling) = parent.children().filter(|&child| goes_before(child)).last() {
            self.insert_after(sibling, &tag);
        } else if let Some(first) = parent.children().next() {
            let gap = self.splices.gap_before(first.span().start);
            self.splices.insert(
                parent.start_tag().end,
                tag.write(gap, self.indentation_step(gap)),
            );
        } else {
            self.first_children
                .entry(parent.span().start)
                .or_default()
                .push(tag);
        }
    }

    /// What the file indents a level by, if `gap` starts a line.
    fn indentation_step(&self, gap: &str) -> &'a str {
        let indentations = self
            .document
            .root()
            .descendants()
            .map(|node| self.splices.gap_before(node.span().start));
        let mut indentations = indentations
            .filter(|gap| gap.starts_with(['\r', '\n']))
            .map(|gap| gap.trim_start_matches(['\r', '\n']));
        let step = indentations.find(|indentation| !indentation.is_empty());
        step.filter(|_| gap.starts_with(['\r', '\n'])).unwrap_or("")
    }

    pub fn finish(mut self) -> Option<String> {
        for (offset, tags) in std::mem::take(&mut self.first_children) {
            let parent = self.document.element_at(offset)?;
            let gap = self.splices.gap_before(offset);
            let step = self.indentation_step(gap);
            let children: String = tags
                .iter()
                .map(|tag| tag.write(&[gap, step].concat(), step))
                .collect();
            let end = parent.start_tag().end;
            if is_empty_tag(parent) {
                let name = Tag::like(parent, parent.name()).name;
                self.splices.replace(
                    Span::new(end - 2, end),
                    format!(">{children}{gap}</{name}>"),
                );
            } else {
                self.splices.insert(end, children);
            }
        }
        self.splices.finish()
    }
}

fn attribute<'a>(node: Node<'a>, name: &str) -> Option<&'a Attribute<'a>> {
    node.attributes()
        .iter()
        .find(|attribute| attribute.name == name)
}

fn is_empty_tag(node: Node<'_>) -> bool {
    node.start_tag() == node.span()
}

/// Whether an attribute holds `value`, spaces around it aside.
pub(crate) fn has(node: Node<'_>, name: &str, value: &str) -> bool {
    node.attribute(name)
        .is_some_and(|written| written.trim() == value)
}
