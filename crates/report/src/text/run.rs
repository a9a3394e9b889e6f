//! A line of a story, wrapped.

use unicode_width::UnicodeWidthStr;

use super::printable;
use crate::story::Line;

/// A chain of steps breaks only before an arrow.
pub(super) fn wrapped(line: &Line, width: usize) -> String {
    let parts: Vec<_> = line.parts.iter().map(|part| printable(part)).collect();
    let [first, rest @ ..] = &parts[..] else {
        return String::new();
    };
    if rest.is_empty() {
        return textwrap::fill(first, width);
    }
    let (mut text, mut column) = (first.to_string(), first.width());
    for name in rest {
        let fits = column + name.width() + 3 <= width;
        column = if fits { column + 1 } else { 0 } + name.width() + 2;
        text += &format!("{}→ {name}", if fits { ' ' } else { '\n' });
    }
    text
}
