//! Turns the text of any dialect into one set of tokens, with each pair of brackets as one token.

use super::MOST_NESTING;
use crate::Value;
use crate::expression::{Dialect, Relation};
use crate::value::decimal;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    /// A name or a dotted path.
    Name(String),
    Literal(Value),
    /// The two brackets differ in kind only around a FEEL range.
    Group(char, Vec<Token>, char),
    Relation(Relation),
    And,
    Or,
    /// Binds tighter than a comparison.
    Not,
    /// Python's `not`, which binds looser than a comparison.
    LooseNot,
    Empty,
    In,
    Is,
    Between,
    Comma,
    Dot,
    Range,
    /// Not understood, but known to bind tighter than `and`: arithmetic, or an unusual literal.
    Tight(String),
    /// Not understood, and may bind looser than `or`: `?`, `if`, an assignment.
    Loose(String),
}

impl Token {
    pub fn collect_names<'a>(tokens: &'a [Self], names: &mut Vec<&'a str>) {
        for token in tokens {
            match token {
                Self::Name(name) => names.push(name),
                Self::Group(_, inner, _) => Self::collect_names(inner, names),
                _ => {}
            }
        }
    }

    pub fn is_operand(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Literal(_) | Self::Group(..))
    }
}

/// `None` for text with a comment, an open string, unmatched brackets, or too much nesting.
pub(super) fn tokens(text: &str, dialect: Dialect) -> Option<Vec<Token>> {
    let mut lexer = Lexer {
        rest: text,
        dialect,
    };
    match lexer.up_to_bracket(0)? {
        (tokens, None) => Some(tokens),
        _ => None,
    }
}

struct Lexer<'a> {
    rest: &'a str,
    dialect: Dialect,
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_' || c == '$'
}

fn continues_name(c: char) -> bool {
    starts_name(c) || c.is_numeric()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

impl<'a> Lexer<'a> {
    /// The tokens up to the bracket that closes this level, and that bracket.
    fn up_to_bracket(&mut self, depth: usize) -> Option<(Vec<Token>, Option<char>)> {
        let is_feel = self.dialect == Dialect::Feel;
        let mut tokens = Vec::new();
        loop {
            let is_new_line = self.take_while(char::is_whitespace).contains('\n');
            let Some(next) = self.rest.chars().next() else {
                return Some((tokens, None));
            };
            // FEEL also writes an open range as `]1..5[`.
            let is_reversed = match next {
                '[' => is_feel && matches!(tokens[..], [_, Token::Range, _]),
                ']' => is_feel && tokens.last() == Some(&Token::In),
                _ => false,
            };
            let token = match (next, is_reversed) {
                (')' | ']' | '}', false) | ('[', true) => {
                    self.take(1);
                    return Some((tokens, Some(next)));
                }
                ('(' | '[' | '{' | ']', _) => self.group(next, depth + 1)?,
                ('"' | '\'' | '`', _) => self.quoted(next)?,
                _ if starts_name(next) => self.word(),
                _ => self.number().or_else(|| self.symbol())?,
            };
            let starts_statement = is_new_line
                && (self.dialect, depth) == (Dialect::Script, 0)
                && tokens.last().is_some_and(Token::is_operand)
                && !matches!(token, Token::And | Token::Or);
            tokens.extend(starts_statement.then(|| Token::Loose(";".to_owned())));
            tokens.push(token);
            name_fetched_variable(&mut tokens);
        }
    }

    fn group(&mut self, open: char, depth: usize) -> Option<Token> {
        self.take(1);
        let (inner, close) = (depth <= MOST_NESTING).then(|| self.up_to_bracket(depth))??;
        let is_range = self.dialect == Dialect::Feel && matches!(inner[..], [_, Token::Range, _]);
        let is_pair = matches!((open, close?), ('(', ')') | ('[', ']') | ('{', '}'));
        (is_pair || is_range).then_some(Token::Group(open, inner, close?))
    }

    fn quoted(&mut self, quote: char) -> Option<Token> {
        let (mut text, mut is_plain) = (String::new(), true);
        let mut chars = self.rest[1..].chars();
        loop {
            match chars.next()? {
                end if end == quote => break,
                '\\' => {
                    let escaped = chars.next()?;
                    is_plain &= matches!(escaped, '\\' | '"' | '\'');
                    text.push(escaped);
                }
                other => text.push(other),
            }
        }
        let written = self.take(self.rest.len() - chars.as_str().len());
        Some(match (self.dialect, quote) {
            (Dialect::Feel, '`') if is_plain => Token::Name(text),
            // Groovy fills in `"$name"`.
            (Dialect::Script, '"') if text.contains('$') => Token::Tight(written.to_owned()),
            (_, '"') | (Dialect::Juel | Dialect::Script, '\'') if is_plain => {
                Token::Literal(Value::Text(text))
            }
            _ => Token::Tight(written.to_owned()),
        })
    }

    /// A path stops before the name of a method.
    fn word(&mut self) -> Token {
        let start = self.rest;
        self.take_while(continues_name);
        while let Some(step) = self.rest.strip_prefix('.') {
            let after = step.trim_start_matches(continues_name);
            if !step.starts_with(starts_name) || after.trim_start().starts_with('(') {
                break;
            }
            self.rest = after;
        }
        let word = &start[..start.len() - self.rest.len()];
        keyword(word, self.dialect).unwrap_or_else(|| Token::Name(word.to_owned()))
    }

    fn number(&mut self) -> Option<Token> {
        let start = self.rest;
        let unsigned = start.strip_prefix('-').unwrap_or(start);
        if !starts_with_digit(unsigned.strip_prefix('.').unwrap_or(unsigned)) {
            return None;
        }
        self.rest = unsigned;
        loop {
            let has_exponent = self.take_while(continues_name).ends_with(['e', 'E']);
            let goes_on = |c| c == '.' || (has_exponent && matches!(c, '+' | '-'));
            match self.rest.strip_prefix(goes_on) {
                Some(more) if starts_with_digit(more) => self.rest = more,
                _ => break,
            }
        }
        let written = &start[..start.len() - self.rest.len()];
        let is_octal = self.dialect == Dialect::Script
            && unsigned.strip_prefix('0').is_some_and(starts_with_digit);
        Some(match decimal(written).filter(|_| !is_octal) {
            Some(number) => Token::Literal(Value::Number(number)),
            None => Token::Tight(written.to_owned()),
        })
    }

    fn symbol(&mut self) -> Option<Token> {
        use Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        const LONG: [&str; 13] = [
            "==", "!=", "<=", ">=", "&&", "||", "..", "->", "=>", "+=", "?.", "//", "/*",
        ];
        let long = LONG.iter().find(|&long| self.rest.starts_with(long));
        let first = self.rest.chars().next()?;
        let symbol = self.take(long.map_or(first.len_utf8(), |long| long.len()));
        Some(match (symbol, self.dialect == Dialect::Feel) {
            ("//" | "/*" | "#", _) => return None,
            ("==", false) | ("=", true) => Token::Relation(Equal),
            ("!=", _) => Token::Relation(Unequal),
            ("<", _) => Token::Relation(Less),
            ("<=", _) => Token::Relation(AtMost),
            (">", _) => Token::Relation(Greater),
            (">=", _) => Token::Relation(AtLeast),
            ("&&", false) => Token::And,
            ("||", false) => Token::Or,
            ("!", false) => Token::Not,
            (",", _) => Token::Comma,
            (".", _) => Token::Dot,
            ("..", _) => Token::Range,
            ("+" | "-" | "*" | "/" | "%" | "?.", _) => Token::Tight(symbol.to_owned()),
            _ => Token::Loose(symbol.to_owned()),
        })
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take_while(&mut self, is_wanted: fn(char) -> bool) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start_matches(is_wanted).len())
    }
}

fn keyword(word: &str, dialect: Dialect) -> Option<Token> {
    use Dialect::{Feel, Juel, Script};
    Some(match (word, dialect) {
        ("true", _) | ("True", Script) => Token::Literal(Value::Boolean(true)),
        ("false", _) | ("False", Script) => Token::Literal(Value::Boolean(false)),
        ("null", _) | ("None", Script) => Token::Literal(Value::Null),
        ("and", _) => Token::And,
        ("or", _) => Token::Or,
        ("in", _) => Token::In,
        ("not", Script) => Token::LooseNot,
        ("not", _) => Token::Not,
        ("empty", Juel) => Token::Empty,
        ("eq", Juel) => Token::Relation(Relation::Equal),
        ("ne", Juel) => Token::Relation(Relation::Unequal),
        ("lt", Juel) => Token::Relation(Relation::Less),
        ("le", Juel) => Token::Relation(Relation::AtMost),
        ("gt", Juel) => Token::Relation(Relation::Greater),
        ("ge", Juel) => Token::Relation(Relation::AtLeast),
        ("is", Script) => Token::Is,
        ("between", Feel) => Token::Between,
        ("if" | "else" | "for" | "return", Feel | Script)
        | ("some" | "every" | "satisfies" | "then" | "function", Feel)
        | ("lambda", Script) => Token::Loose(word.to_owned()),
        _ => return None,
    })
}

/// `execution.getVariable("x")` is `x`.
fn name_fetched_variable(tokens: &mut Vec<Token>) {
    if let [
        before @ ..,
        Token::Name(object),
        Token::Dot,
        Token::Name(method),
        Token::Group('(', arguments, _),
    ] = &tokens[..]
        && (object.as_str(), method.as_str()) == ("execution", "getVariable")
        && let [Token::Literal(Value::Text(name))] = &arguments[..]
    {
        let (kept, name) = (before.len(), name.clone());
        tokens.truncate(kept);
        tokens.push(Token::Name(name));
    }
}
