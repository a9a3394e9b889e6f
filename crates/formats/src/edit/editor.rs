//! Hands changes to the editor of a model's language.

use joinwise_model::Model;
use joinwise_net::Budget;

use super::Change;
use super::markup::Markup;
use crate::language::{Apply, Language, Syntax};
use crate::xml::Document;

/// A model's text, parsed once for any number of edits.
pub struct Editor<'a>(Apply<'a>);

impl<'a> Editor<'a> {
    /// `None` if the budget is spent, or the language has no editor.
    pub fn new(model: &'a Model, budget: &Budget) -> Option<Self> {
        match Language::of(model)?.reader.as_ref()?.syntax {
            Syntax::Text { editor, .. } => editor(model, budget).map(Self),
            Syntax::Xml { edit, .. } => {
                let document = Document::parse(&model.source.text, budget).ok()?;
                let apply = move |changes: &[Change]| edit(Markup::new(model, &document), changes);
                Some(Self(Box::new(apply)))
            }
        }
    }

    /// The text with all of `changes` made, or `None` if this file cannot say one of them.
    pub fn apply(&self, changes: &[Change]) -> Option<String> {
        self.0(changes)
    }
}
