//! Replacements in a text, all addressed by where things stood before any of them.

use joinwise_model::Span;

pub(crate) struct Splices<'a> {
    pub text: &'a str,
    replacements: Vec<(Span, String)>,
    new_ids: Vec<String>,
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            replacements: Vec::new(),
            new_ids: Vec::new(),
        }
    }

    pub fn get(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.replacements.push((span, with.into()));
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(Span::at(offset), text);
    }

    /// Removes the space before it too, so that a line of its own leaves no blank one.
    pub fn remove(&mut self, span: Span) {
        let space = self.space_before(span.start);
        let rest_of_line = self.text[span.end..].trim_start_matches([' ', '\t']);
        let shares_line = space.contains(['\r', '\n']) && !rest_of_line.starts_with(['\r', '\n']);
        // The line end before it may close a comment, which would swallow what follows it.
        match shares_line {
            true => self.replace(
                Span::new(span.start, self.text.len() - rest_of_line.len()),
                "",
            ),
            false => self.replace(
                Span::new(span.start - self.gap_before(span.start).len(), span.end),
                "",
            ),
        }
    }

    /// The line end and indentation before `offset`, or the spaces if it is not first on its line.
    pub fn gap_before(&self, offset: usize) -> &'a str {
        let space = self.space_before(offset);
        let line_end = space
            .rfind(['\r', '\n'])
            .map_or(0, |at| at - usize::from(space[..=at].ends_with("\r\n")));
        &space[line_end..]
    }

    fn space_before(&self, offset: usize) -> &'a str {
        let before = &self.text[..offset];
        &before[before.trim_end_matches([' ', '\t', '\r', '\n']).len()..]
    }

    /// The line end and indentation of the line that holds `offset`, or a space on the first line.
    pub fn gap_of_line(&self, offset: usize) -> &'a str {
        self.text[..offset]
            .rfind(['\r', '\n'])
            .map_or(" ", |line_end| {
                let line = self.text[line_end + 1..].trim_start_matches([' ', '\t']);
                self.gap_before(self.text.len() - line.len())
            })
    }

    /// `stem` and a number, such that the text has it nowhere.
    pub fn new_id(&mut self, stem: &str) -> String {
        let number_after = |(at, _): (usize, &str)| {
            let rest = &self.text[at + stem.len()..];
            rest[..rest
                .find(|sign: char| !sign.is_ascii_digit())
                .unwrap_or(rest.len())]
                .parse::<u32>()
                .ok()
        };
        let highest = self
            .text
            .match_indices(stem)
            .filter_map(number_after)
            .max()
            .unwrap_or(0);
        let earlier = self.new_ids.iter().filter(|known| *known == stem).count();
        self.new_ids.push(stem.to_owned());
        format!("{stem}{}", u64::from(highest) + 1 + earlier as u64)
    }

    /// `None` if two replacements overlap.
    pub fn finish(mut self) -> Option<String> {
        self.replacements.sort_by_key(|&(span, _)| span);
        let mut text = String::with_capacity(self.text.len() + 256);
        let mut copied = 0;
        for (span, with) in &self.replacements {
            text += self.text.get(copied..span.start)?;
            text += with;
            copied = span.end;
        }
        Some(text + &self.text[copied..])
    }
}
