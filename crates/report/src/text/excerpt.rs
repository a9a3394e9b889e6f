//! The source lines that a finding points at.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Snippet};
use joinwise_model::{Source, Span};

use super::printable;

/// Tools save whole models on one line. Of a longer line, only the marked part is shown.
const LONGEST_WHOLE_LINE: usize = 400;
const LONGEST_PART: usize = 90;
/// The renderer cuts a line to the width of the terminal, but never through a mark.
const LONGEST_MARK: usize = 72;
const LONGEST_STRETCH: usize = 4 << 20;

pub(super) struct Mark<'a> {
    pub span: Span,
    pub note: &'a str,
}

/// The first mark is the primary one.
pub(super) fn excerpt<'a>(source: &'a Source, mut marks: Vec<Mark<'a>>) -> Vec<Element<'a>> {
    let mut seen = Vec::new();
    marks.retain(|mark| {
        seen.push(mark.span);
        !seen[..seen.len() - 1].contains(&mark.span)
    });
    let line_of = |mark: &Mark| source.line(source.line_number(mark.span.start));
    for mark in &mut marks {
        let line = line_of(mark);
        let end = line.end.min(mark.span.start + LONGEST_MARK);
        let clip = |offset: usize| source.text.floor_char_boundary(offset.min(end));
        mark.span = Span::new(clip(mark.span.start), clip(mark.span.end));
    }
    let lines = marks.iter().map(line_of);
    let (Some(first), Some(last)) = (lines.clone().min(), lines.clone().max()) else {
        return Vec::new();
    };
    let stretch = Span::new(first.start, last.end);
    // The renderer breaks lines at line feeds alone, so a lone carriage return would miscount them.
    let has_lone_return = || {
        source.text[stretch.range()]
            .split("\r\n")
            .any(|part| part.contains('\r'))
    };
    if lines
        .clone()
        .any(|line| line.range().len() > LONGEST_WHOLE_LINE)
        || stretch.range().len() > LONGEST_STRETCH
        || has_lone_return()
    {
        return marks
            .iter()
            .enumerate()
            .flat_map(|(index, mark)| part_of_line(source, mark, index))
            .collect();
    }
    let annotations = marks
        .iter()
        .enumerate()
        .map(|(index, mark)| annotation(mark, index, stretch));
    vec![
        snippet(source, stretch)
            .path(printable(&source.name))
            .annotations(annotations)
            .into(),
    ]
}

fn part_of_line<'a>(source: &'a Source, mark: &Mark<'a>, index: usize) -> Vec<Element<'a>> {
    let position = source.position(mark.span.start);
    let line = source.line(position.line);
    let wanted = if mark.span.range().is_empty() {
        line.end
    } else {
        mark.span.end
    };
    let part = Span::new(
        mark.span.start,
        source
            .text
            .floor_char_boundary(wanted.min(mark.span.start + LONGEST_PART)),
    );
    let origin = Origin::path(printable(&source.name))
        .line(position.line)
        .char_column(position.column);
    let separator = if mark.note.is_empty() { "" } else { "  ← " };
    let text = format!("{}{separator}{}", &source.text[part.range()], mark.note);
    let place = format!("{}:{}", position.line, position.column);
    let excerpt = Level::NOTE
        .with_name(place)
        .message(printable(&text).into_owned());
    let origin = (index == 0).then(|| origin.into());
    origin.into_iter().chain([excerpt.into()]).collect()
}

fn snippet<'a>(source: &'a Source, shown: Span) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    // The renderer spells out the other control characters. The stand-in is as long, so spans hold.
    let text = source.text[shown.range()]
        .replace(|character| matches!(character, '\u{80}'..='\u{9f}'), "¤");
    Snippet::source(text).line_start(source.line_number(shown.start))
}

fn annotation<'a>(mark: &Mark<'a>, index: usize, shown: Span) -> annotate_snippets::Annotation<'a> {
    let kind = if index == 0 {
        AnnotationKind::Primary
    } else {
        AnnotationKind::Context
    };
    let range = mark.span.start - shown.start..mark.span.end.min(shown.end) - shown.start;
    kind.span(range)
        .label((!mark.note.is_empty()).then(|| printable(mark.note)))
}
