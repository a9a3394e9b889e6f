//! A finding, formula, repair or assumption as the side panel shows it.

use joinwise_model::{Mention, Report, Site, Source, Span, wording};

use crate::draw::paint::BADGES;
use crate::topic::{Group, Topic, capitalized};

/// Tools save whole models on one line, so an excerpt is cut to this many bytes around its mark.
const BEFORE_THE_MARK: usize = 40;
const FROM_THE_MARK: usize = 160;

pub struct Card<'a> {
    pub topic: Topic<'a>,
    pub references: Vec<Reference>,
    /// The number of mentions that are highlighted but not listed.
    pub unlisted: usize,
    /// SVG to lay over the drawing.
    pub highlights: String,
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
    pub fn new(report: &Report, topic: Topic<'a>, highlights: String) -> Self {
        let listed = topic.mentions.iter().take(BADGES);
        Self {
            references: listed
                .map(|mention| Reference::new(report, mention))
                .collect(),
            unlisted: topic.mentions.len().saturating_sub(BADGES),
            topic,
            highlights,
        }
    }

    pub fn title(&self) -> String {
        capitalized(&self.topic.title)
    }

    pub fn is_formula(&self) -> bool {
        self.topic.group == Group::Formulas
    }

    pub fn sentence(&self, text: &str) -> String {
        capitalized(text)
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
