//! A position in DOT text, which moves a token at a time.

use joinwise_model::{Invalid, Span, wording};
use winnow::Parser;
use winnow::combinator::opt;

use super::tokens;
use crate::graph::draft::Word;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// Starts with a token, never with a blank.
    pub rest: &'a str,
    /// Where the last token ended.
    pub end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self {
            text,
            rest: text,
            end: 0,
        };
        cursor.skip(0);
        cursor
    }

    pub fn word(&mut self) -> Option<Word> {
        let (start, mut input) = (self.offset(), self.rest);
        let text = tokens::id.parse_next(&mut input).ok()?;
        self.skip(self.rest.len() - input.len());
        let span = Span::new(start, self.end);
        Some(Word { text, span })
    }

    pub fn required_word(&mut self, what: &str) -> Result<Word, Invalid> {
        self.word().ok_or_else(|| self.expected(what))
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        let is_next = tokens::bare
            .parse_peek(self.rest)
            .is_ok_and(|(_, word)| word.eq_ignore_ascii_case(keyword));
        is_next.then(|| self.skip(keyword.len())).is_some()
    }

    pub fn symbol(&mut self, symbol: &str) -> bool {
        let is_next = self.rest.starts_with(symbol);
        is_next.then(|| self.skip(symbol.len())).is_some()
    }

    pub fn require(&mut self, symbol: &str) -> Result<(), Invalid> {
        let is_there = self.symbol(symbol).then_some(());
        is_there.ok_or_else(|| self.expected(&wording::quote(symbol)))
    }

    /// Moves past a token of this length, and past the blanks after it.
    fn skip(&mut self, length: usize) {
        self.end = self.offset() + length;
        self.rest = &self.rest[length..];
        let _ = tokens::blank.parse_next(&mut self.rest);
    }

    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn expected(&self, what: &str) -> Invalid {
        let mut input = self.rest;
        let word = opt(tokens::id.take()).parse_next(&mut input).ok().flatten();
        let found = word.unwrap_or(&self.rest[..self.rest.ceil_char_boundary(1)]);
        let span = Span::new(self.offset(), self.offset() + found.len());
        let message = match found {
            "" => format!("the file ends where {what} is expected"),
            "\"" | "<" => "this string is never closed".to_owned(),
            "/" if self.rest.starts_with("/*") => "this comment is never closed".to_owned(),
            _ => format!("expected {what}, found {}", wording::quote(found)),
        };
        let invalid = Invalid::syntax(span, message);
        match found {
            "-" | "." if self.end == span.start => {
                invalid.with_help("put a name with such a character in double quotes")
            }
            _ => invalid,
        }
    }
}
