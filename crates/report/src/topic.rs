//! The things in a report that can be shown on a drawing: findings, formulas, repairs, assumptions.

use hashbrown::HashSet;
use joinwise_model::{
    Assumption, Edit, ElementId, Finding, FormulaAnswer, Mention, Model, Repair, Report, Severity,
    Site, Verdict, wording,
};

use crate::phrases;
use crate::story::Story;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Formulas,
    Findings,
    Repairs,
    Assumptions,
}

/// Decides the colour and the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Error,
    Warning,
    Note,
    Good,
}

pub struct Topic<'a> {
    pub group: Group,
    pub tone: Tone,
    pub title: String,
    pub message: &'a str,
    pub details: &'a [String],
    pub help: Option<&'a str>,
    /// One for each site, the elements first, as the drawing numbers them.
    pub mentions: Vec<Mention>,
    pub story: Option<Story>,
    pub repair: Option<&'a Repair>,
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Formulas => "Formulas",
            Self::Findings => "Findings",
            Self::Repairs => "Repairs",
            Self::Assumptions => "Assumptions",
        }
    }
}

impl Tone {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Good => "good",
        }
    }
}

/// Group by group, in the order in which a page lists them.
pub fn topics(report: &Report) -> Vec<Topic<'_>> {
    let repairs = report.explanation.iter().flat_map(|it| &it.repairs);
    let model = report.model.as_deref();
    (report
        .formulas
        .iter()
        .map(|it| Topic::of_formula(model, it)))
    .chain(
        report
            .findings
            .iter()
            .map(|it| Topic::of_finding(model, it)),
    )
    .chain((1..).zip(repairs).map(Topic::of_repair))
    .chain(report.assumptions.iter().map(Topic::of_assumption))
    .collect()
}

/// The one to show first: the first error, or else the first that has a run.
pub fn leading(topics: &[Topic]) -> Option<usize> {
    let error = topics.iter().position(|topic| topic.tone == Tone::Error);
    error.or_else(|| topics.iter().position(|topic| topic.story.is_some()))
}

/// What a drawing must not leave out, most important first.
pub fn focus(model: &Model, topics: &[Topic]) -> Vec<ElementId> {
    let first = leading(topics).map(|index| &topics[index]);
    let mut focus = Vec::from_iter(first.into_iter().flat_map(Topic::elements));
    if let Some(story) = first.and_then(|topic| topic.story.as_ref()) {
        let end = story.end(model);
        focus.extend(
            end.iter()
                .flat_map(|end| model.tokens(end))
                .map(|(element, _)| element),
        );
        let last_step = story.run.iter().rfind(|step| !step.is_folded);
        focus.extend(story.cycle.first().or(last_step).map(|step| step.element));
    }
    let serious = topics
        .iter()
        .filter(|topic| topic.tone == Tone::Error || topic.group == Group::Repairs);
    focus.extend(serious.flat_map(Topic::elements));
    if focus.is_empty() {
        let starts = model.starts();
        focus.extend(
            starts
                .iter()
                .flat_map(|start| model.tokens(start))
                .map(|(element, _)| element),
        );
    }
    focus
}

/// The nodes without a label that these topics call by their id. A drawing must show those ids.
pub fn named_by_id(model: &Model, topics: &[Topic]) -> HashSet<ElementId> {
    let ends = |id: ElementId| (model.elements[id].link()).map_or([id; 2], |it| [it.from, it.to]);
    let mentioned = topics.iter().flat_map(Topic::elements).flat_map(ends);
    let mentioned =
        mentioned.filter(|&id| model.quote(id) == wording::quote(&model.elements[id].id));
    let stories = topics.iter().filter_map(|topic| topic.story.as_ref());
    let steps = stories.flat_map(|story| story.run.iter().chain(&story.cycle));
    let passed = steps
        .filter(|step| !step.is_folded)
        .map(|step| step.element);
    let passed = passed.filter(|&id| model.short_name(id) == model.elements[id].id);
    let is_blank = |&id: &ElementId| model.elements[id].label.is_none();
    mentioned.chain(passed).filter(is_blank).collect()
}

impl<'a> Topic<'a> {
    pub fn elements(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.mentions
            .iter()
            .filter_map(|mention| match mention.site {
                Site::Element(element) => Some(element),
                Site::Text(_) => None,
            })
    }

    fn new(group: Group, tone: Tone, title: String, message: &'a str) -> Self {
        Self {
            group,
            tone,
            title,
            message,
            details: &[],
            help: None,
            mentions: Vec::new(),
            story: None,
            repair: None,
        }
    }

    fn mentioning(mut self, mentions: impl IntoIterator<Item = Mention>) -> Self {
        let mut seen = HashSet::new();
        self.mentions
            .extend(mentions.into_iter().filter(|mention| match mention.site {
                Site::Element(element) => seen.insert(element),
                Site::Text(_) => true,
            }));
        self.mentions
            .sort_by_key(|mention| matches!(mention.site, Site::Text(_)));
        self
    }

    fn about(self, elements: &[ElementId]) -> Self {
        self.mentioning(elements.iter().map(|&element| Mention {
            site: Site::Element(element),
            note: String::new(),
        }))
    }

    fn of_finding(model: Option<&Model>, finding: &'a Finding) -> Self {
        let kind = finding.kind.name().replace('_', " ");
        let (tone, title) = match finding.severity {
            Severity::Error => (Tone::Error, kind),
            Severity::Warning => (Tone::Warning, format!("warning: {kind}")),
            Severity::Note => (Tone::Note, format!("note: {kind}")),
        };
        let topic = Self {
            details: &finding.details,
            help: finding.help.as_deref(),
            story: model.and_then(|model| Story::of_finding(model, finding)),
            ..Self::new(Group::Findings, tone, title, &finding.message)
        };
        topic.mentioning(finding.mentions.iter().cloned())
    }

    fn of_formula(model: Option<&Model>, answer: &'a FormulaAnswer) -> Self {
        let (outcome, colour) = phrases::outcome(answer);
        let tone = match colour {
            Verdict::Sound => Tone::Good,
            Verdict::Unsound => Tone::Error,
            Verdict::Unknown | Verdict::Invalid => Tone::Warning,
        };
        let title = match &answer.name {
            Some(name) => format!("{outcome}: {name}"),
            None => outcome.to_owned(),
        };
        let topic = Self {
            details: &answer.notes,
            story: (model.zip(answer.witness.as_ref())).map(|(model, it)| Story::of(model, it)),
            ..Self::new(Group::Formulas, tone, title, &answer.formula)
        };
        topic.about(&answer.elements)
    }

    fn of_repair((number, repair): (usize, &'a Repair)) -> Self {
        let title = format!("repair {number}, checked to be sound");
        let changed = |edit: &'a Edit| edit.changed.iter().map(|&(original, _)| original);
        let touched = |edit: &'a Edit| edit.removed.iter().copied().chain(changed(edit));
        let topic = Self {
            repair: Some(repair),
            ..Self::new(Group::Repairs, Tone::Good, title, &repair.description)
        };
        topic.about(&Vec::from_iter(repair.edits.iter().flat_map(touched)))
    }

    fn of_assumption(assumption: &'a Assumption) -> Self {
        let title = "assumption".to_owned();
        Self::new(Group::Assumptions, Tone::Note, title, &assumption.message)
            .about(&assumption.elements)
    }
}

/// A message as a sentence of its own.
pub fn capitalized(message: &str) -> String {
    let mut characters = message.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}
