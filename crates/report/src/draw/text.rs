//! Measures and wraps labels without a font at hand.
//!
//! The drawing asks for Arial, Helvetica or Liberation Sans, which share their character widths.

use unicode_width::UnicodeWidthChar;

use super::geometry::{Size, size};

pub const NORMAL: f64 = 12.0;
pub const SMALL: f64 = 11.0;
pub const LINE_SPACING: f64 = 1.2;

/// A longer label ends in an ellipsis.
const MOST_CHARACTERS: usize = 300;
const JOINER: char = '\u{200d}';

/// In hundredths of the font size, from the space to the tilde.
const ASCII_WIDTHS: [u8; 95] = [
    28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72,
    78, 67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28,
    56, 56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub lines: Vec<String>,
    pub font_size: f64,
    /// A word was too long for a line, and had no punctuation to break at.
    pub splits_a_word: bool,
}

impl Text {
    /// Keeps the label's own line breaks, and adds those that `width` needs.
    pub fn wrap(label: &str, font_size: f64, width: f64) -> Self {
        Self::wrap_whole(&shortened(label, MOST_CHARACTERS), font_size, width)
    }

    /// However long it is.
    pub fn wrap_whole(words: &str, font_size: f64, width: f64) -> Self {
        let mut text = Self {
            font_size,
            ..Self::default()
        };
        for paragraph in words.split(['\n', '\r']) {
            text.add_paragraph(paragraph, width / font_size);
        }
        text
    }

    /// Within `width`, or up to half as much again where that keeps words whole and lines few.
    pub fn wrap_loosely(label: &str, font_size: f64, width: f64) -> Self {
        const FEW_LINES: usize = 3;
        let flaws = |text: &Self| (text.splits_a_word, text.lines.len().max(FEW_LINES));
        let narrow = Self::wrap(label, font_size, width);
        if flaws(&narrow) == (false, FEW_LINES) {
            return narrow;
        }
        let wider = [1.25, 1.5].map(|stretch| Self::wrap(label, font_size, width * stretch));
        let best = std::iter::once(narrow).chain(wider).min_by_key(flaws);
        best.unwrap_or_default()
    }

    /// The largest of the font sizes at which the label fits, if possible with its words whole.
    pub fn fit(label: &str, font_sizes: &[f64], room: Size) -> Option<Self> {
        font_sizes
            .iter()
            .map(|&font_size| Self::wrap(label, font_size, room.width))
            .filter(|text| text.size().height <= room.height)
            .min_by_key(|text| text.splits_a_word)
    }

    pub fn size(&self) -> Size {
        let widest = self.lines.iter().map(|line| ems(line)).fold(0.0, f64::max);
        let height = self.lines.len() as f64 * LINE_SPACING;
        size(widest * self.font_size, height * self.font_size)
    }

    fn add_paragraph(&mut self, paragraph: &str, room: f64) {
        let room = room + 1e-6;
        let mut line = String::new();
        for word in &unbroken_phrases(paragraph, room) {
            let mut separator = " ";
            for piece in self.pieces(word, room) {
                if !line.is_empty() && ems(&line) + ems(separator) + ems(piece) > room {
                    self.lines.push(std::mem::take(&mut line));
                }
                if !line.is_empty() {
                    line.push_str(separator);
                }
                line.push_str(piece);
                separator = "";
            }
        }
        if !line.is_empty() {
            self.lines.push(line);
        }
    }

    /// The word, cut where it may break: nowhere, else after punctuation, else anywhere.
    fn pieces<'a>(&mut self, word: &'a str, room: f64) -> Vec<&'a str> {
        if ems(word) <= room {
            return vec![word];
        }
        let mut pieces = Vec::new();
        for part in word.split_inclusive(['.', '_', '-', '/', ',', ':', '+', '#']) {
            if ems(part) <= room {
                pieces.push(part);
            } else {
                self.splits_a_word = true;
                pieces.extend(clusters(part));
            }
        }
        pieces
    }
}

/// The words. A very short last one stays with the one before it, so that it is not left alone.
fn unbroken_phrases(paragraph: &str, room: f64) -> Vec<String> {
    let mut words: Vec<String> = paragraph.split_whitespace().map(str::to_owned).collect();
    if let [_, .., before, last] = &words[..] {
        let both = format!("{before} {last}");
        if ems(last) < 1.2 && ems(&both) <= room {
            words.splice(words.len() - 2.., [both]);
        }
    }
    words
}

/// At most `most` characters, and an ellipsis if there were more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Characters with the accents, joiners and skin tones that belong to them.
fn clusters(word: &str) -> Vec<&str> {
    let mut clusters = Vec::new();
    let (mut start, mut previous) = (0, JOINER);
    for (at, character) in word.char_indices() {
        let is_attached = character.width() == Some(0) || ('🏻'..='🏿').contains(&character);
        if previous != JOINER && !is_attached {
            clusters.push(&word[start..at]);
            start = at;
        }
        previous = character;
    }
    clusters.push(&word[start..]);
    clusters
}

fn ems(text: &str) -> f64 {
    let width = |character: char| match (character, character.width()) {
        (' '..='~', _) => f64::from(ASCII_WIDTHS[character as usize - 32]) / 100.0,
        (_, Some(0)) => 0.0,
        ('\u{1f000}'.., _) | ('\u{2600}'..='\u{27bf}', _) => 1.25,
        (_, Some(2)) => 1.0,
        _ if character.is_uppercase() => 0.75,
        _ => 0.6,
    };
    text.chars().map(width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_spaces_and_keeps_line_breaks() {
        let text = Text::wrap("Check the stock\r\nnow", NORMAL, 60.0);
        assert_eq!(text.lines, ["Check the", "stock", "now"]);
        assert!(text.size().width <= 60.0);
    }

    #[test]
    fn leaves_no_number_alone_on_the_last_line() {
        let text = Text::wrap("Service Task 4", NORMAL, 72.0);
        assert_eq!(text.lines, ["Service", "Task 4"]);
    }

    #[test]
    fn breaks_a_long_name_after_its_punctuation() {
        let text = Text::wrap("callToTask.s00000743.input", NORMAL, 70.0);
        assert_eq!(text.lines, ["callToTask.", "s00000743.", "input"]);
        assert!(!text.splits_a_word);
    }

    #[test]
    fn keeps_an_emoji_and_an_accented_letter_whole() {
        let text = Text::wrap("👩🏽‍🔬e\u{301}👩🏽‍🔬", NORMAL, 1.0);
        assert_eq!(text.lines, ["👩🏽‍🔬", "e\u{301}", "👩🏽‍🔬"]);
    }

    #[test]
    fn shrinks_the_font_before_it_splits_a_word() {
        let text = Text::fit("Acknowledgement", &[12.0, 10.0, 8.0], size(82.0, 60.0)).unwrap();
        assert_eq!((text.lines.len(), text.font_size), (1, 10.0));
        assert_eq!(Text::fit("a b c d", &[12.0], size(8.0, 20.0)), None);
    }
}
