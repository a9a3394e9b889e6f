//! The words of DOT: blanks and comments, and the four ways to write an id.

use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, delimited, opt, repeat};
use winnow::token::{any, one_of, take_till, take_until, take_while};
use winnow::{Parser, Result};

pub(super) fn blank(input: &mut &str) -> Result<()> {
    let spaces = take_while(1.., char::is_whitespace).void();
    let line_comment = (alt(("//", "#")), take_till(0.., ['\r', '\n'])).void();
    let block_comment = ("/*", take_until(0.., "*/"), "*/").void();
    repeat(0.., alt((spaces, line_comment, block_comment))).parse_next(input)
}

pub(super) fn id(input: &mut &str) -> Result<String> {
    alt((quoted_parts, html, alt((bare, numeral)).map(str::to_owned))).parse_next(input)
}

/// Unlike Graphviz, which reads `2a` as two ids, this reads it as the one that was meant.
pub(super) fn bare<'a>(input: &mut &'a str) -> Result<&'a str> {
    let is_part =
        |c: char| c == '_' || c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace());
    let is_name = |word: &str| !word.bytes().all(|byte| byte.is_ascii_digit());
    take_while(1.., is_part).verify(is_name).parse_next(input)
}

fn numeral<'a>(input: &mut &'a str) -> Result<&'a str> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    (opt('-'), digits).take().parse_next(input)
}

/// `"one" + "two"` is one id.
fn quoted_parts(input: &mut &str) -> Result<String> {
    let mut text = quoted.parse_next(input)?;
    while let Some((_, _, _, more)) = opt((blank, '+', blank, quoted)).parse_next(input)? {
        text += &more;
    }
    Ok(text)
}

/// Escapes other than `\"` and a continued line are kept, as they mean something only in a label.
fn quoted(input: &mut &str) -> Result<String> {
    let piece = alt((
        take_till(1.., ['"', '\\']),
        "\\\"".value("\""),
        alt(("\\\r\n", "\\\n")).value(""),
        ('\\', any).take(),
    ));
    delimited('"', repeat(0.., piece), '"').parse_next(input)
}

/// The text of an HTML string, without its tags.
fn html(input: &mut &str) -> Result<String> {
    '<'.parse_next(input)?;
    let (mut text, mut depth) = (String::new(), 1usize);
    while depth > 0 {
        let (run, bracket) = (take_till(0.., ['<', '>']), one_of(['<', '>'])).parse_next(input)?;
        if depth == 1 {
            text += run;
        } else if run
            .get(..2)
            .is_some_and(|tag| ["br", "td"].contains(&&*tag.to_lowercase()))
        {
            text.push(' ');
        }
        depth = if bracket == '<' { depth + 1 } else { depth - 1 };
    }
    let unescaped = quick_xml::escape::unescape(&text).map(String::from);
    Ok(unescaped.unwrap_or(text))
}

/// A label as Graphviz shows it, where `\N` stands for the node's id.
pub(super) fn label(written: &str, node: &str) -> String {
    let mut shown = String::new();
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some('n' | 'l' | 'r') => shown.push('\n'),
            Some('N') => shown += node,
            escaped => shown.push(escaped.unwrap_or(character)),
        }
    }
    shown.trim().to_owned()
}
