//! The words, symbols and names of a formula.

use joinwise_model::{Invalid, Span, wording};

use crate::formula::Name;

/// Word processors put the curly ones in.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// A symbol, and another way in which people write it.
const SPELLINGS: [(&str, &str); 10] = [
    ("&", "&&"),
    ("&", "∧"),
    ("|", "||"),
    ("|", "∨"),
    ("!", "¬"),
    ("->", "=>"),
    ("->", "→"),
    ("<->", "<=>"),
    ("<->", "↔"),
    ("=", "=="),
];

/// Always stands at a token or at the end: spaces and comments are skipped as it advances.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the last token ended.
    consumed: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        let mut cursor = Self {
            text,
            rest: &text[span.range()],
            consumed: span.start,
        };
        cursor.take(0);
        cursor
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn offset(&self) -> usize {
        Span::of_slice(self.text, self.rest).start
    }

    /// From `start` to the end of the last token.
    pub fn span_since(&self, start: usize) -> Span {
        Span::new(start, self.consumed)
    }

    /// Takes the symbol if it is next, in any of its spellings.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let others = SPELLINGS.iter().filter(|it| it.0 == symbol).map(|it| it.1);
        let next = others.chain([symbol]).find(|it| self.rest.starts_with(it));
        next.map(|spelling| self.take(spelling.len())).is_some()
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), Invalid> {
        match self.eat(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    /// The letters and digits that come next, if any.
    pub fn peek_word(&self) -> &'a str {
        self.prefix(|c| c.is_alphanumeric() || c == '_')
    }

    pub fn word(&mut self) -> &'a str {
        self.take(self.peek_word().len())
    }

    /// The name before a colon, if the line starts with one.
    pub fn title(&mut self) -> Option<&'a str> {
        let title = self.prefix(|c| !matches!(c, ':' | '(' | '#'));
        let is_title = self.rest[title.len()..].starts_with(':') && !title.contains("--");
        is_title.then(|| {
            self.take(title.len() + 1);
            title.trim()
        })
    }

    /// An id, which may hold any character that does not end it, or a label in quotes.
    pub fn name(&mut self) -> Result<Name, Invalid> {
        let start = self.offset();
        let quotes = QUOTES.iter().find(|pair| self.rest.starts_with(pair.0));
        let text = match quotes {
            Some(&(open, close)) => self.quoted(open, close)?,
            None => match self.prefix(|c| !c.is_whitespace() && !"(),".contains(c)) {
                "" => return Err(self.expected("an id, or a label in quotes")),
                id => self.take(id.len()).to_owned(),
            },
        };
        Ok(Name {
            text,
            is_quoted: quotes.is_some(),
            span: self.span_since(start),
        })
    }

    /// An error under the next token.
    pub fn expected(&self, what: &str) -> Invalid {
        let Some(first) = self.rest.chars().next() else {
            let message = format!("expected {what}, but the formula ends here");
            return Invalid::syntax(Span::at(self.consumed), message);
        };
        let found = &self.rest[..self.peek_word().len().max(first.len_utf8())];
        let message = format!("expected {what}, but found {}", wording::quote(found));
        Invalid::syntax(Span::of_slice(self.text, found), message)
    }

    fn quoted(&mut self, open: char, close: char) -> Result<String, Invalid> {
        let mut label = String::new();
        let mut characters = self.rest.char_indices().skip(1).peekable();
        while let Some((at, character)) = characters.next() {
            if character == close {
                self.take(at + close.len_utf8());
                return Ok(label);
            }
            let is_escaped =
                |next: &(usize, char)| character == '\\' && [close, '\\'].contains(&next.1);
            label.push(
                characters
                    .next_if(is_escaped)
                    .map_or(character, |next| next.1),
            );
        }
        let quote = Span::new(self.offset(), self.offset() + open.len_utf8());
        Err(Invalid::syntax(quote, "this quote is never closed"))
    }

    fn prefix(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !belongs(c));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(length);
        self.consumed = self.offset() + length;
        self.rest = rest.trim_start();
        while self.rest.starts_with('#') || self.rest.starts_with("--") {
            let comment = self.prefix(|c| c != '\n');
            self.rest = self.rest[comment.len()..].trim_start();
        }
        token
    }
}
