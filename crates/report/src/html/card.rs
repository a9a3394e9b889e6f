//! A finding, formula, repair or assumption as the side panel shows it.

use joinwise_model::{Mention, Report, Site, Source, Span, wording};

use crate::draw::paint::BADGES;
use crate::markup::Escaped;
use crate::story::Line;
use crate::topic::{Group, Topic, capitalized};

/// Tools save whole models on one line, so an excerpt is cut to this many bytes around its mark.
const BEFORE_THE_MARK: usize = 40;
const FROM_THE_MARK: usize = 160;

pub struct Card<'a> {
    report: &'a Report,
    /// Among all the report's cards.
    pub number: usize,
    pub topic: &'a Topic<'a>,
    pub references: Vec<Reference>,
    /// The number of mentions that are highlighted but not listed.
    pub unlisted: usize,
}

pub struct Reference {
    /// The element's index and its name.
    pub element: Option<(usize, String)>,
    pub note: String,
    pub excerpt: Option<Excerpt>,
}

pub struct Excerpt {
    pub line: usize,
    pub column: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl<'a> Card<'a> {
    pub fn new(report: &'a Report, number: usize, topic: &'a Topic<'a>) -> Self {
        let listed = topic.mentions.iter().take(BADGES);
        Self {
            references: listed
                .map(|mention| Reference::new(report, mention))
                .collect(),
            unlisted: topic.mentions.len().saturating_sub(BADGES),
            report,
            number,
            topic,
        }
    }

    pub fn title(&self) -> String {
        capitalized(&self.topic.title)
    }

    /// A class for the script to find it by.
    pub fn kind(&self) -> &'static str {
        match self.topic.group {
            Group::Formulas | Group::Findings => "finding",
            Group::Repairs => "repair",
            Group::Assumptions => "assumption",
        }
    }

    pub fn is_formula(&self) -> bool {
        self.topic.group == Group::Formulas
    }

    /// How a formula's run goes and ends, which no message says.
    pub fn lines(&self) -> Vec<Line> {
        match (&self.topic.story, &self.report.model) {
            (Some(story), Some(model)) if self.is_formula() => story.lines_with_ending(model),
            _ => Vec::new(),
        }
    }

    /// As HTML, with `code` set as code. Backticks that come from the user's file stay.
    pub fn prose(&self, text: &str) -> String {
        let is_users = |quoted: &str| {
            (self.report.source.as_ref()).is_some_and(|source| source.text.contains(quoted))
        };
        let (mut html, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('`')
            && let Some((code, after)) = after.split_once('`')
        {
            let [open, close] = match is_users(&format!("`{code}`")) {
                true => ["`", "`"],
                false => ["<code>", "</code>"],
            };
            html += &format!("{}{open}{}{close}", Escaped(before), Escaped(code));
            rest = after;
        }
        format!("{html}{}", Escaped(rest))
    }

    pub fn prose_sentence(&self, text: &str) -> String {
        self.prose(&capitalized(text))
    }

    pub fn more(&self) -> String {
        format!("and {} more", wording::grouped(self.unlisted as u64))
    }
}

impl Reference {
    fn new(report: &Report, mention: &Mention) -> Self {
        let element = match (mention.site, &report.model) {
            (Site::Element(id), Some(model)) => {
                Some((id.index(), capitalized(&model.describe(id))))
            }
            _ => None,
        };
        let site = report.source.as_deref().zip(report.span_of(mention.site));
        Self {
            element,
            note: mention.note.clone(),
            excerpt: site.map(|(source, span)| Excerpt::new(source, span)),
        }
    }
}

impl Excerpt {
    fn new(source: &Source, span: Span) -> Self {
        let text = &source.text;
        let position = source.position(span.start);
        let line = source.line(position.line);
        let within_line =
            |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
        let start = within_line(span.start);
        let first = within_line(start.saturating_sub(BEFORE_THE_MARK));
        let last = within_line(start + FROM_THE_MARK);
        let end = within_line(span.end).clamp(start, last);
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        Self {
            line: position.line,
            column: position.column,
            before: format!(
                "{}{}",
                ellipsis(first > line.start),
                text[first..start].trim_start()
            ),
            marked: text[start..end].to_owned(),
            after: format!("{}{}", &text[end..last], ellipsis(last < line.end)),
        }
    }
}
