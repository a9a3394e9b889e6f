//! Findings and assumptions, and the elements that they point at.

use joinwise_model as internal;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The reason why the verdict is not sound.
    Error,
    /// Probably not what the modeller meant, but no fault.
    Warning,
    /// Worth knowing.
    Note,
}

/// What a gate makes of a finding. By default errors are denied, warnings warn, and notes are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// It is meant.
    Allow,
    /// It is shown, and the model passes.
    Warn,
    /// It makes the model fail.
    Deny,
    /// It would be denied, but a baseline accepts it.
    Baseline,
}

impl Level {
    fn of(level: internal::Level) -> Self {
        match level {
            internal::Level::Allow => Self::Allow,
            internal::Level::Warn => Self::Warn,
            internal::Level::Deny => Self::Deny,
            internal::Level::Baseline => Self::Baseline,
        }
    }
}

/// One thing that was found in a model.
///
/// ```
/// let report = &joinwise::check("examples/order.bpmn")[0];
/// let deadlock = &report.findings()[0];
/// assert_eq!(deadlock.elements[0].label.as_deref(), Some("Ship"));
/// assert_eq!(deadlock.elements[0].file, "examples/order.bpmn");
/// assert!(deadlock.trace.as_ref().is_some_and(|steps| steps.contains(&"stock".into())));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// As in the JSON report, such as `deadlock`. Later releases may add kinds.
    pub kind: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// One sentence in the model's own names. Its wording may improve in any release.
    pub message: String,
    /// Where to look, the most telling first.
    pub elements: Vec<Element>,
    /// The ids of the steps from the start to the fault, if a run shows it.
    pub trace: Option<Vec<String>>,
    /// Further sentences: what else is stuck, and what follows from it.
    pub details: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// What it is known by in other runs and releases, while its element keeps its id.
    pub fingerprint: String,
    /// What the gate makes of it.
    pub level: Level,
    /// Where no condition of a split holds: each variable, and its value as a JSON literal.
    pub values: Vec<(String, String)>,
}

/// Something that the translation approximates or leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumption {
    /// One sentence, which is true of each of the elements.
    pub message: String,
    /// Where it is assumed.
    pub elements: Vec<Element>,
}

/// A part of the input that a finding points at. Equality leaves out `file`, so that a model and its
/// copy have equal findings.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub struct Element {
    /// `None` for text that is no element, as in a file that could not be read.
    pub id: Option<String>,
    /// Its label, if it has one.
    pub label: Option<String>,
    /// The file that it stands in, which need not be the report's.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.label, self.line, self.column)
            == (&other.id, &other.label, other.line, other.column)
    }
}

impl Finding {
    pub(super) fn all_of(report: &internal::Report) -> Vec<Self> {
        let finding = |finding: &internal::Finding| Self {
            kind: finding.kind.name(),
            severity: match finding.severity {
                internal::Severity::Error => Severity::Error,
                internal::Severity::Warning => Severity::Warning,
                internal::Severity::Note => Severity::Note,
            },
            message: finding.message.clone(),
            elements: (finding.mentions.iter())
                .filter_map(|mention| Element::at(report, mention.site))
                .chain(finding.elsewhere.iter().map(|it| Element::located(&it.0)))
                .collect(),
            trace: (finding.witness.as_ref()).and_then(|it| step_ids(report, &it.run.steps)),
            details: finding.details.clone(),
            help: finding.help.clone(),
            fingerprint: report.fingerprint(finding),
            level: Level::of(finding.level()),
            values: finding.values.clone(),
        };
        report.findings.iter().map(finding).collect()
    }
}

impl Assumption {
    pub(super) fn all_of(report: &internal::Report) -> Vec<Self> {
        let assumption = |assumption: &internal::Assumption| Self {
            message: assumption.message.clone(),
            elements: (assumption.elements.iter())
                .filter_map(|&element| Element::at(report, internal::Site::Element(element)))
                .collect(),
        };
        report.assumptions.iter().map(assumption).collect()
    }
}

impl Element {
    fn located(site: &internal::Located) -> Self {
        Self {
            id: Some(site.id.to_string()),
            label: site.label.as_deref().map(str::to_owned),
            file: site.file.to_string(),
            line: site.start.line,
            column: site.start.column,
        }
    }

    fn at(report: &internal::Report, site: internal::Site) -> Option<Self> {
        let position = report.position_of(site)?;
        let element = report.element_at(site);
        Some(Self {
            id: element.map(|element| element.id.clone()),
            label: element.and_then(|element| element.label.clone()),
            file: report.source.as_ref()?.name.clone(),
            line: position.line,
            column: position.column,
        })
    }
}

pub(super) fn step_ids(
    report: &internal::Report,
    steps: &[joinwise_net::TransitionId],
) -> Option<Vec<String>> {
    let ids = report.model.as_ref()?.trace_ids(steps);
    Some(ids.into_iter().map(str::to_owned).collect())
}
