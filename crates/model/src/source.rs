//! The text of an input file, and positions in it.

use std::ops::Range;
use std::sync::OnceLock;

use encoding_rs::Encoding;

/// A range of bytes in [`Source::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where `part`, which must be a slice of `text`, lies in it.
    pub fn of_slice(text: &str, part: &str) -> Self {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        Self::new(start, start + part.len())
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Both count from 1; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug)]
pub struct Source {
    /// The path as the user gave it.
    pub name: String,
    /// Decoded and without a byte-order mark; line ends are as in the file.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
    line_starts: OnceLock<Vec<usize>>,
    /// The characters before each block of bytes, so that a column on a huge line is found at once.
    block_characters: OnceLock<Vec<usize>>,
}

const BLOCK_BYTES: usize = 1024;

fn characters_starting_in(bytes: &[u8]) -> usize {
    match bytes.is_ascii() {
        true => bytes.len(),
        false => bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count(),
    }
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            encoding: encoding_rs::UTF_8,
            has_byte_order_mark: false,
            line_starts: OnceLock::new(),
            block_characters: OnceLock::new(),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_number(offset);
        let line_start = self.line_starts()[line - 1];
        Position {
            line,
            column: self.characters_before(offset) - self.characters_before(line_start) + 1,
        }
    }

    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The line with this number, without its line end.
    pub fn line(&self, number: usize) -> Span {
        let starts = self.line_starts();
        let start = starts[number - 1];
        let end = starts.get(number).copied().unwrap_or(self.text.len());
        Span::new(
            start,
            start + self.text[start..end].trim_end_matches(['\r', '\n']).len(),
        )
    }

    fn characters_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let blocks = self.block_characters.get_or_init(|| {
            let sums = bytes.chunks(BLOCK_BYTES).scan(0, |sum, block| {
                *sum += characters_starting_in(block);
                Some(*sum)
            });
            std::iter::once(0).chain(sums).collect()
        });
        let block = offset / BLOCK_BYTES;
        blocks[block] + characters_starting_in(&bytes[block * BLOCK_BYTES..offset])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
            let ends = breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            let later = ends.map(|at| at + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}
