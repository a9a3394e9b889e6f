//! A finding, formula, repair or assumption as the side panel shows it.

use joinwise_model::{Edit, Mention, Report, Site, Source, Span, wording};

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

pub struct EditLine<'a> {
    /// The fault that this edit and the next ones remove, where the repair removes several.
    pub fault: Option<&'a str>,
    pub instruction: &'a str,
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
        // A repair lists its edits instead.
        let mentions = topic.repair.map_or(&topic.mentions[..], |_| &[]);
        let listed = mentions.iter().take(BADGES);
        Self {
            references: listed
                .map(|mention| Reference::new(report, mention))
                .collect(),
            unlisted: mentions.len().saturating_sub(BADGES),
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

    /// The edits of a repair that has several. A single one is the card's message.
    pub fn edits(&self) -> Vec<EditLine<'_>> {
        let edits = self.topic.repair.map_or(&[][..], |repair| &repair.edits);
        let has_several_faults = edits.iter().any(|edit| edit.fault != edits[0].fault);
        let line = |(index, edit): (usize, &'a Edit)| {
            let is_first = index == 0 || edits[index - 1].fault != edit.fault;
            let fault = self.report.findings.get(edit.fault);
            EditLine {
                fault: (fault.filter(|_| has_several_faults && is_first)).map(|it| &*it.message),
                instruction: &edit.instruction,
            }
        };
        let listed = edits.iter().enumerate().filter(|_| edits.len() > 1);
        listed.map(line).collect()
    }

    /// As HTML.
    pub fn message(&self) -> String {
        match self.edits().len() {
            0 => self.prose_sentence(self.topic.message),
            edits => wording::count(edits as u64, "edit"),
        }
    }

    /// How a formula's run goes and ends, which no message says.
    pub fn lines(&self) -> Vec<Line> {
        match (&self.topic.story, &self.report.model) {
            (Some(story), Some(model)) if self.is_formula() => story.lines_with_ending(model),
            _ => Vec::new(),
        }
    }

    pub fn prose(&self, text: &str) -> String {
        prose(self.report, text)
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

/// As HTML, with `code` set as code. Backticks that come from the user's file stay.
pub fn prose(report: &Report, text: &str) -> String {
    let is_users =
        |quoted: &str| (report.source.as_ref()).is_some_and(|it| it.text.contains(quoted));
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
