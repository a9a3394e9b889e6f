//! One finding: its sentence, the source lines, the run that leads there, and what to do.

use annotate_snippets::{Group, Level, Renderer};
use joinwise_model::{Finding, Kind, Report, Severity};

use super::excerpt::{self, Mark};
use super::{WIDTH, bullet, printable, run};
use crate::story::Story;

const MENTIONS_SHOWN: usize = 4;
/// Clues are the least that a report has to say, and generated names can make them the longest.
const LONGEST_CLUES: usize = 3 * WIDTH;
/// The gutter and the label before a note's text.
const NOTE_INDENT: usize = 14;

pub(super) fn finding(report: &Report, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(
        level
            .primary_title(printable(&finding.message))
            .id(finding.kind.name()),
    );
    if let Some(source) = &report.source {
        // A warning or a note earns one line of source; the space belongs to the errors.
        let shown = if finding.severity == Severity::Error {
            MENTIONS_SHOWN
        } else {
            1
        };
        let marks = finding.mentions.iter().filter_map(|mention| {
            Some(Mark {
                span: report.span_of(mention.site)?,
                note: &mention.note,
            })
        });
        group = group.elements(excerpt::excerpt(source, marks.take(shown).collect()));
    }
    if let Some(model) = &report.model
        && let Some(story) = Story::of_finding(model, finding)
    {
        for line in story.lines(model) {
            let text = run::wrapped(&line, WIDTH - NOTE_INDENT);
            group = group.element(Level::NOTE.with_name(line.label).message(text));
        }
    }
    let wrapped = |text: &str| {
        bullet(&" ".repeat(NOTE_INDENT), text)
            .lines()
            .map(str::trim_start)
            .collect::<Vec<_>>()
            .join("\n")
    };
    group = group.elements(details(finding).map(|detail| Level::NOTE.message(wrapped(detail))));
    group = group.elements(
        finding
            .help
            .iter()
            .map(|help| Level::HELP.message(wrapped(help))),
    );
    Renderer::styled().term_width(WIDTH).render(&[group])
}

fn details(finding: &Finding) -> impl Iterator<Item = &str> {
    let mut length = 0;
    let fits = |detail: &&String| {
        length += detail.len();
        finding.kind != Kind::Structure || length <= LONGEST_CLUES
    };
    let (shown, hidden) =
        (finding.details).split_at(finding.details.iter().take_while(fits).count());
    let pointer = hidden
        .first()
        .map(|_| "--format json or html has every clue");
    shown.iter().map(String::as_str).chain(pointer)
}
