//! Splits a `.tpn` file into words and signs.

use joinwise_model::{Invalid, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword, a number or a name.
    Bare(&'a str),
    Quoted(&'a str),
    Tilde,
    Semicolon,
    End,
}

/// Looks one token ahead.
pub(super) struct Tokens<'a> {
    text: &'a str,
    pub token: Token<'a>,
    pub span: Span,
    /// Where the token before this one ends.
    pub last_end: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, Invalid> {
        let mut tokens = Self {
            text,
            token: Token::End,
            span: Span::at(0),
            last_end: 0,
        };
        tokens.advance()?;
        Ok(tokens)
    }

    /// Moves past the token if it is this one.
    pub(super) fn accept(&mut self, token: Token<'_>) -> Result<bool, Invalid> {
        let is_next = self.token == token;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub(super) fn advance(&mut self) -> Result<(), Invalid> {
        self.last_end = self.span.end;
        let rest = skip_blanks(&self.text[self.last_end..]);
        let start = self.text.len() - rest.len();
        let (token, length) = match rest.as_bytes().first() {
            None => (Token::End, 0),
            Some(b'~') => (Token::Tilde, 1),
            Some(b';') => (Token::Semicolon, 1),
            Some(b'"') => {
                let name = up_to(&rest[1..], |sign| matches!(sign, '"' | '\n' | '\r'));
                if !rest[1 + name.len()..].starts_with('"') {
                    let message = "this quote is not closed on its line";
                    return Err(Invalid::syntax(Span::new(start, start + 1), message));
                }
                (Token::Quoted(name), name.len() + 2)
            }
            Some(_) => {
                let word = up_to(rest, |sign| {
                    is_blank(sign) || matches!(sign, '"' | '~' | ';')
                });
                (Token::Bare(word), word.len())
            }
        };
        self.token = token;
        self.span = Span::new(start, start + length);
        Ok(())
    }
}

/// Commas between names are optional, so they count as blanks.
fn is_blank(sign: char) -> bool {
    sign.is_whitespace() || sign == ','
}

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        if !text.starts_with("--") {
            return text;
        }
        text = text.trim_start_matches(|sign| !matches!(sign, '\n' | '\r'));
    }
}

fn up_to(text: &str, stop: impl Fn(char) -> bool) -> &str {
    &text[..text.find(stop).unwrap_or(text.len())]
}
