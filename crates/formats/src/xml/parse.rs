//! Builds the tree from quick-xml's events, and adds the well-formedness checks that it leaves out.

use std::borrow::Cow;

use joinwise_model::{Invalid, Span};
use joinwise_net::Budget;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::{Attribute, Document, Record};
use crate::limits;

impl<'text> Document<'text> {
    /// A DOCTYPE is skipped: nothing that it names is opened, and no entity of its own is expanded.
    pub fn parse(text: &'text str, budget: &Budget) -> Result<Self, Invalid> {
        let mut reader = Reader::from_str(text);
        // Checked below instead, where the message can name the line of the start tag.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        let document = Self {
            elements: Vec::new(),
            attributes: Vec::new(),
        };
        let mut tree = TreeBuilder {
            text,
            budget,
            document,
            open: Vec::new(),
        };
        for count in 0.. {
            let start = reader.buffer_position() as usize;
            let event = reader
                .read_event()
                .map_err(|error| ill_formed(Span::at(reader.error_position() as usize), error))?;
            let span = Span::new(start, reader.buffer_position() as usize);
            match event {
                Event::Start(tag) => tree.open(&tag, span)?,
                Event::Empty(tag) => {
                    tree.open(&tag, span)?;
                    tree.close(tag.name().0, span)?;
                }
                Event::End(tag) => tree.close(tag.name().0, span)?,
                Event::Text(content) => {
                    if !tree.ignores(&text[span.range()]) {
                        tree.append(content.xml10_content(), span)?;
                    }
                }
                Event::CData(content) => tree.append(content.xml10_content(), span)?,
                Event::GeneralRef(reference) => tree.append(resolve(&reference, span)?, span)?,
                Event::Eof => break,
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            }
            limits::check_budget(budget, count, span)?;
        }
        tree.finish()
    }
}

struct TreeBuilder<'text, 'budget> {
    text: &'text str,
    budget: &'budget Budget,
    document: Document<'text>,
    open: Vec<u32>,
}

impl<'text> TreeBuilder<'text, '_> {
    fn open(&mut self, tag: &BytesStart<'_>, span: Span) -> Result<(), Invalid> {
        limits::check_nesting(self.open.len() + 1, span)?;
        let qualified_name = self.slice(tag.name().0);
        if self.open.is_empty() && !self.document.elements.is_empty() {
            return Err(ill_formed(
                span,
                format!("<{qualified_name}> is a second root element"),
            ));
        }
        let first_attribute = self.document.attributes.len() as u32;
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| ill_formed(span, error))?;
            let value_span = Span::of_slice(self.text, &attribute.value);
            let value = match attribute.normalized_value(XmlVersion::Implicit1_0) {
                Ok(Cow::Borrowed(value)) => Cow::Borrowed(self.slice(value)),
                Ok(Cow::Owned(value)) => Cow::Owned(value),
                Err(quick_xml::Error::Escape(escape::EscapeError::UnrecognizedEntity(_, name))) => {
                    return Err(custom_entity(&name, value_span));
                }
                Err(error) => return Err(ill_formed(value_span, error)),
            };
            let name = self.slice(attribute.key.0);
            limits::check_budget(self.budget, self.document.attributes.len(), span)?;
            self.document.attributes.push(Attribute {
                name,
                value,
                value_span,
            });
        }
        let parent = self.open.last().copied();
        self.open.push(self.document.elements.len() as u32);
        self.document.elements.push(Record {
            qualified_name,
            name: qualified_name
                .split_once(':')
                .map_or(qualified_name, |(_, local)| local),
            parent,
            past_descendants: 0,
            attributes: first_attribute..self.document.attributes.len() as u32,
            text: Cow::Borrowed(""),
            span,
            start_tag_end: span.end,
        });
        Ok(())
    }

    fn close(&mut self, name: &str, span: Span) -> Result<(), Invalid> {
        let Some(index) = self.open.pop() else {
            return Err(ill_formed(span, format!("</{name}> closes nothing")));
        };
        let past_descendants = self.document.elements.len() as u32;
        let element = &mut self.document.elements[index as usize];
        if element.qualified_name != name {
            let cause = format!(
                "</{name}> stands where </{}> is due",
                element.qualified_name
            );
            return Err(ill_formed(span, cause)
                .0
                .at(element.span, "this is still open")
                .into());
        }
        element.past_descendants = past_descendants;
        element.span.end = span.end;
        Ok(())
    }

    /// Leading white space would be trimmed anyway, and most text is only that.
    fn ignores(&self, content: &str) -> bool {
        let has_text = |&index: &u32| !self.document.elements[index as usize].text.is_empty();
        !self.open.last().is_some_and(has_text) && content.trim_ascii_start().is_empty()
    }

    fn append(&mut self, content: Cow<'text, str>, span: Span) -> Result<(), Invalid> {
        let Some(&index) = self.open.last() else {
            return Err(ill_formed(span, "there is text outside the root element"));
        };
        self.document.elements[index as usize].text += content;
        Ok(())
    }

    fn finish(self) -> Result<Document<'text>, Invalid> {
        if let Some(&index) = self.open.last() {
            let element = &self.document.elements[index as usize];
            let cause = format!(
                "the file ends before <{}> is closed",
                element.qualified_name
            );
            return Err(ill_formed(element.span, cause));
        }
        if self.document.elements.is_empty() {
            return Err(ill_formed(Span::at(0), "there is no root element"));
        }
        Ok(self.document)
    }

    /// Events lend out their text for less long than they borrow it.
    fn slice(&self, part: &str) -> &'text str {
        &self.text[Span::of_slice(self.text, part).range()]
    }
}

fn resolve(reference: &BytesRef<'_>, span: Span) -> Result<Cow<'static, str>, Invalid> {
    if let Some(character) = reference
        .resolve_char_ref()
        .map_err(|error| ill_formed(span, error))?
    {
        return Ok(Cow::Owned(character.to_string()));
    }
    let name = reference.xml10_content();
    let predefined = escape::resolve_predefined_entity(&name);
    predefined
        .map(Cow::Borrowed)
        .ok_or_else(|| custom_entity(&name, span))
}

fn custom_entity(name: &str, span: Span) -> Invalid {
    Invalid::syntax(span, format!("the custom entity &{name}; is not supported"))
        .with_help("write its text in its place; a plain ampersand is written &amp;")
}

fn ill_formed(span: Span, cause: impl std::fmt::Display) -> Invalid {
    Invalid::syntax(span, format!("the XML is ill-formed: {cause}"))
}
