//! What the library tells about a model. These are copies, so that the internal types can change.

use std::fmt;

use joinwise_model as internal;

/// The answer on one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Proved: every case can finish cleanly, and every task can run.
    Sound,
    /// A finding shows why.
    Unsound,
    /// The input could not be read as a workflow.
    Invalid,
    /// A limit was reached, which a finding names.
    Unknown,
}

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

/// One thing that was found in a model.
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
}

/// A part of the input that a finding points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element {
    /// `None` for text that is no element, as in a file that could not be read.
    pub id: Option<String>,
    /// Its label, if it has one.
    pub label: Option<String>,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

/// The verdict and the findings on one model. It displays as the text report, without colour.
///
/// ```
/// let report = &joinwise::check("examples/order.bpmn")[0];
/// let finding = &report.findings()[0];
/// assert_eq!(finding.kind, "deadlock");
/// assert!(report.to_string().contains(&finding.message));
/// assert!(report.to_json().starts_with(r#"{"file":"examples/order.bpmn""#));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    file: String,
    model: Option<String>,
    verdict: Verdict,
    findings: Vec<Finding>,
    text: String,
    json: String,
}

impl Report {
    pub(crate) fn new(report: &internal::Report) -> Self {
        Self {
            file: report.file.clone(),
            model: report.model.as_ref().map(|model| model.name.clone()),
            verdict: match report.verdict {
                internal::Verdict::Sound => Verdict::Sound,
                internal::Verdict::Unsound => Verdict::Unsound,
                internal::Verdict::Invalid => Verdict::Invalid,
                internal::Verdict::Unknown => Verdict::Unknown,
            },
            findings: report
                .findings
                .iter()
                .map(|each| finding(report, each))
                .collect(),
            text: anstream::adapter::strip_str(&joinwise_report::text::report(report)).to_string(),
            json: joinwise_report::json::report(report),
        }
    }

    /// The path or name as it was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The model's own name, if it could be read.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Errors first, and the root cause first among them.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The whole report, as one line of `--format json`.
    pub fn to_json(&self) -> String {
        self.json.clone()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

fn finding(report: &internal::Report, finding: &internal::Finding) -> Finding {
    let run = report.model.as_ref().zip(finding.witness.as_ref());
    Finding {
        kind: finding.kind.name(),
        severity: match finding.severity {
            internal::Severity::Error => Severity::Error,
            internal::Severity::Warning => Severity::Warning,
            internal::Severity::Note => Severity::Note,
        },
        message: finding.message.clone(),
        elements: finding
            .mentions
            .iter()
            .filter_map(|mention| element(report, mention.site))
            .collect(),
        trace: run.map(|(model, witness)| {
            model
                .trace_ids(&witness.run.steps)
                .into_iter()
                .map(str::to_owned)
                .collect()
        }),
    }
}

fn element(report: &internal::Report, site: internal::Site) -> Option<Element> {
    let position = report.position_of(site)?;
    let element = report.element_at(site);
    Some(Element {
        id: element.map(|element| element.id.clone()),
        label: element.and_then(|element| element.label.clone()),
        line: position.line,
        column: position.column,
    })
}
