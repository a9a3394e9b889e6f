//! Keeps users' text as text in HTML and SVG.

use std::fmt::{self, Display, Write};

/// A stand-in for a character that XML forbids, or that would reorder the text around it.
fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\t' | '\n' | '\r' => character,
        '\0'..='\u{1f}' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or(' '),
        '\u{7f}'..='\u{9f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// For text that a script puts on the page.
pub fn plain(text: &str) -> String {
    text.chars().map(visible).collect()
}

/// Safe between tags and in a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        askama::filters::Escaper::write_escaped_str(&Escaper, out, self.0)
    }
}

/// What every template escapes with; `askama.toml` names it.
#[derive(Clone, Copy)]
pub struct Escaper;

impl askama::filters::Escaper for Escaper {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> fmt::Result {
        askama::filters::Html.write_escaped_str(out, &plain(text))
    }
}
