//! Woflan's `.tpn`:
//!
//! ```text
//! place start init 1;
//! trans t1~"Register claim" in start out "claim filed" "claim filed";
//! ```

mod edit;
mod tokens;
mod write;

use std::sync::Arc;

use joinwise_model::{
    ArcKind, Element, ElementId, Form, Invalid, Model, Notation, Shape, Source, Span, wording,
};
use joinwise_net::TransitionId;

use crate::ReadOptions;
use crate::language::{Language, Reader, Refusal, Search, Syntax, file_stem, first_word};
use crate::petri::{self, Declared, Draft};
use crate::workflow::NetNode;
use tokens::{Token, Tokens};
pub use write::write;

pub(crate) static LANGUAGE: Language = Language {
    names: &["tpn"],
    reader: Some(Reader {
        endings: &[("tpn", Search::Takes)],
        syntax: Syntax::Text {
            description: "a .tpn net",
            opens: |text| matches!(first_word(text), "place" | "trans"),
            charset: None,
            read,
            editor: |model, _| Some(Box::new(|changes| edit::apply(model, changes))),
        },
    }),
    writer: Some(write),
};

static NOTATION: Notation = Notation::plain("tpn", Form::Net);

fn read(source: &Arc<Source>, options: &ReadOptions) -> Result<Model, Refusal> {
    let mut parser = Parser {
        tokens: Tokens::new(&source.text)?,
        draft: Draft::new(options),
        mentions: Vec::new(),
    };
    while parser.tokens.token != Token::End {
        parser.statement()?;
    }
    let mut draft = parser.draft;
    // A place may be declared after a transition that uses it.
    for run in parser.mentions {
        add_arc(&mut draft, &run)?;
    }
    draft.merge_arcs()?;
    let name = file_stem(source);
    Ok(draft.finish(name, &NOTATION, source, Declared::default())?)
}

/// A place in a transition's `in` or `out` list, once or several times in a row.
struct Mention<'a> {
    transition: TransitionId,
    place: &'a str,
    is_input: bool,
    times: u32,
    span: Span,
}

fn add_arc(draft: &mut Draft<'_>, mention: &Mention<'_>) -> Result<ElementId, Invalid> {
    let place = NetNode::Place(draft.place_named(mention.place, "the transition", mention.span)?);
    let transition = NetNode::Transition(mention.transition);
    let (from, to) = match mention.is_input {
        true => (place, transition),
        false => (transition, place),
    };
    let arc = petri::Arc {
        from,
        to,
        kind: ArcKind::Normal,
        weight: mention.times,
    };
    draft.arc(&arc, None, mention.span)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    draft: Draft<'a>,
    mentions: Vec<Mention<'a>>,
}

impl<'a> Parser<'a> {
    fn statement(&mut self) -> Result<(), Invalid> {
        let element = match self.tokens.token {
            Token::Bare("place") => self.place()?,
            Token::Bare("trans") => self.transition()?,
            Token::Semicolon => return self.tokens.advance(),
            _ => return Err(self.expected("`place` or `trans`")),
        };
        if !self.tokens.accept(Token::Semicolon)? {
            return Err(self.expected("`;`"));
        }
        self.draft.elements[element].span.end = self.tokens.last_end;
        Ok(())
    }

    fn place(&mut self) -> Result<ElementId, Invalid> {
        let (id, element) = self.head("place", Shape::Place)?;
        let mut tokens = 0;
        if self.tokens.accept(Token::Bare("init"))? {
            let span = self.tokens.span;
            tokens = petri::parse_count(self.word("a token count")?, "token count", span)?;
        }
        self.draft.place(id, element, tokens)?;
        Ok(element)
    }

    fn transition(&mut self) -> Result<ElementId, Invalid> {
        let (id, element) = self.head("transition", Shape::Transition { is_silent: false })?;
        let transition = self.draft.transition(id, element)?;
        loop {
            let is_input = match self.tokens.token {
                Token::Bare("in") => true,
                Token::Bare("out") => false,
                _ => return Ok(element),
            };
            self.tokens.advance()?;
            self.places(transition, is_input)?;
        }
    }

    /// The keyword, the name, and the label if there is one.
    fn head(&mut self, noun: &'static str, shape: Shape) -> Result<(&'a str, ElementId), Invalid> {
        let start = self.tokens.span.start;
        self.tokens.advance()?;
        let id = self.word("a name")?;
        let mut element = Element::new(id, noun, shape, Span::new(start, self.tokens.last_end));
        if self.tokens.accept(Token::Tilde)? {
            let label = self.word("a label")?;
            element.label = (!label.is_empty()).then(|| label.to_owned());
        }
        Ok((id, self.draft.element(element)?))
    }

    fn places(&mut self, transition: TransitionId, is_input: bool) -> Result<(), Invalid> {
        let first = self.mentions.len();
        loop {
            let span = self.tokens.span;
            let place = match self.tokens.token {
                Token::Bare("in" | "out" | "place" | "trans") => return Ok(()),
                Token::Bare(place) | Token::Quoted(place) => place,
                _ => return Ok(()),
            };
            match self.mentions[first..].last_mut() {
                Some(last) if last.place == place => {
                    last.times += 1;
                    last.span.end = span.end;
                }
                _ => self.mentions.push(Mention {
                    transition,
                    place,
                    is_input,
                    times: 1,
                    span,
                }),
            }
            self.draft.check_budget(self.mentions.len(), span)?;
            self.tokens.advance()?;
        }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, Invalid> {
        let (Token::Bare(word) | Token::Quoted(word)) = self.tokens.token else {
            return Err(self.expected(wanted));
        };
        self.tokens.advance()?;
        Ok(word)
    }

    fn expected(&self, wanted: &str) -> Invalid {
        let found = match self.tokens.token {
            Token::Bare(word) | Token::Quoted(word) => {
                wording::quote(&word.chars().take(40).collect::<String>())
            }
            Token::Tilde => "`~`".to_owned(),
            Token::Semicolon => "`;`".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        let message = format!("expected {wanted}, but found {found}");
        Invalid::syntax(self.tokens.span, message)
    }
}

#[cfg(test)]
mod tests;
