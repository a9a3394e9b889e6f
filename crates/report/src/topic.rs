//! The things in a report that can be shown on a drawing: findings, formulas, repairs, assumptions.

use hashbrown::HashSet;
use joinwise_model::{
    Assumption, ElementId, Finding, FormulaAnswer, Mention, Model, Repair, Report, Severity, Site,
    Witness,
};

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
    pub witness: Option<&'a Witness>,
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
    (report.formulas.iter().map(Topic::of_formula))
        .chain(report.findings.iter().map(Topic::of_finding))
        .chain((1..).zip(repairs).map(Topic::of_repair))
        .chain(report.assumptions.iter().map(Topic::of_assumption))
        .collect()
}

/// The one to show first: the first error, or else the first that has a run.
pub fn leading(topics: &[Topic]) -> Option<usize> {
    let error = topics.iter().position(|topic| topic.tone == Tone::Error);
    error.or_else(|| topics.iter().position(|topic| topic.witness.is_some()))
}

/// What a drawing must not leave out, most important first.
pub fn focus(model: &Model, topics: &[Topic]) -> Vec<ElementId> {
    let first = leading(topics).map(|index| &topics[index]);
    let mut focus = Vec::from_iter(first.into_iter().flat_map(Topic::elements));
    if let Some(witness) = first.and_then(|topic| topic.witness) {
        let end = model.marking_after(&witness.run);
        focus.extend(
            end.iter()
                .flat_map(|end| model.tokens(end))
                .map(|(element, _)| element),
        );
        let last_step = witness.cycle.first().or(witness.run.steps.last());
        focus.extend(last_step.map(|&step| model.origins[step].element));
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
            witness: None,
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

    fn of_finding(finding: &'a Finding) -> Self {
        let kind = finding.kind.name().replace('_', " ");
        let (tone, title) = match finding.severity {
            Severity::Error => (Tone::Error, kind),
            Severity::Warning => (Tone::Warning, format!("warning: {kind}")),
            Severity::Note => (Tone::Note, format!("note: {kind}")),
        };
        let topic = Self {
            details: &finding.details,
            help: finding.help.as_deref(),
            witness: finding.witness.as_ref(),
            ..Self::new(Group::Findings, tone, title, &finding.message)
        };
        topic.mentioning(finding.mentions.iter().cloned())
    }

    fn of_formula(answer: &'a FormulaAnswer) -> Self {
        let (tone, outcome) = match answer.holds {
            Some(true) => (Tone::Good, "holds"),
            Some(false) => (Tone::Error, "fails"),
            None => (Tone::Warning, "undecided"),
        };
        let title = match &answer.name {
            Some(name) => format!("{outcome}: {name}"),
            None => outcome.to_owned(),
        };
        Self {
            details: &answer.notes,
            witness: answer.witness.as_ref(),
            ..Self::new(Group::Formulas, tone, title, &answer.formula)
        }
    }

    fn of_repair((number, repair): (usize, &'a Repair)) -> Self {
        let title = format!("repair {number}, checked to be sound");
        Self::new(Group::Repairs, Tone::Good, title, &repair.description).about(&repair.elements)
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
