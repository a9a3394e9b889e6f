//! What the library tells about a model. The public types are copies, so that the internal can change.

mod answers;
mod finding;
mod repair;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use joinwise_model as internal;
use joinwise_report::{html, json, svg, text};

pub use answers::{Answer, Census, Count};
pub use finding::{Assumption, Element, Finding, Level, Severity};
pub use repair::{Edit, Repair};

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

impl Verdict {
    pub(crate) fn of(verdict: internal::Verdict) -> Self {
        match verdict {
            internal::Verdict::Sound => Self::Sound,
            internal::Verdict::Unsound => Self::Unsound,
            internal::Verdict::Invalid => Self::Invalid,
            internal::Verdict::Unknown => Self::Unknown,
        }
    }
}

/// The verdict and the findings on one model. It displays as the text report, without colour.
///
/// ```
/// let report = &joinwise::check("examples/order.bpmn")[0];
/// let finding = &report.findings()[0];
/// assert_eq!(finding.kind, "deadlock");
/// assert!(report.to_string().contains(&finding.message));
/// assert!(report.to_json().starts_with(r#"{"file":"examples/order.bpmn""#));
/// assert!(report.to_svg().is_some_and(|drawing| drawing.contains("Ship")));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Report {
    /// Nothing in it changes once it is made.
    shared: Arc<AssertUnwindSafe<Shared>>,
    /// If not, the call was cancelled before it came to this file.
    pub(crate) is_started: bool,
}

struct Shared {
    inner: internal::Report,
    /// Made when first asked for, since printing needs none of it.
    details: OnceLock<Details>,
    /// The styled text and the JSON, if the model that they are made from is gone.
    printed: Option<(String, String)>,
}

#[derive(Clone)]
struct Details {
    model: Option<String>,
    cases: Option<u32>,
    findings: Vec<Finding>,
    assumptions: Vec<Assumption>,
    repairs: Vec<Repair>,
    answers: Vec<Answer>,
    census: Option<Census>,
}

impl Report {
    pub(crate) fn new(inner: internal::Report) -> Self {
        Self::sharing(Shared {
            inner,
            details: OnceLock::new(),
            printed: None,
        })
    }

    fn sharing(shared: Shared) -> Self {
        Self {
            shared: Arc::new(AssertUnwindSafe(shared)),
            is_started: true,
        }
    }

    /// All that it tells but the drawing, in a small part of the memory.
    pub(crate) fn without_model(self) -> Self {
        let inner = self.inner();
        let unplaced = |finding: &internal::Finding| internal::Finding {
            ruling: finding.ruling.clone(),
            ..internal::Finding::new(finding.severity, finding.kind, &finding.message)
        };
        let shared = Shared {
            inner: internal::Report {
                findings: inner.findings.iter().map(unplaced).collect(),
                limit: inner.limit,
                ..internal::Report::new(&inner.file, inner.verdict)
            },
            details: self.details().clone().into(),
            printed: Some((self.styled_text(), self.to_json())),
        };
        Self {
            is_started: self.is_started,
            ..Self::sharing(shared)
        }
    }

    pub(crate) fn inner(&self) -> &internal::Report {
        &self.shared.inner
    }

    pub(crate) fn styled_text(&self) -> String {
        let printed = self.shared.printed.as_ref();
        printed.map_or_else(|| text::report(self.inner()), |(text, _)| text.clone())
    }

    fn details(&self) -> &Details {
        let report = self.inner();
        self.shared.details.get_or_init(|| Details {
            model: report.model.as_ref().map(|model| model.name.clone()),
            cases: report.model.as_ref().and_then(|model| model.cases),
            findings: Finding::all_of(report),
            assumptions: Assumption::all_of(report),
            repairs: Repair::all_of(report),
            answers: Answer::all_of(report),
            census: Census::of(report),
        })
    }

    /// The path or name as it was given.
    pub fn file(&self) -> &str {
        &self.inner().file
    }

    /// The model's own name, if it could be read.
    pub fn model(&self) -> Option<&str> {
        self.details().model.as_deref()
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.inner().verdict)
    }

    /// Whether the model has a verdict, and no finding that is [denied](Level::Deny). Without a gate
    /// that is whether it is sound.
    pub fn passed(&self) -> bool {
        self.inner().passed()
    }

    /// Errors first, and the root cause first among them.
    pub fn findings(&self) -> &[Finding] {
        &self.details().findings
    }

    /// What the translation approximates.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.details().assumptions
    }

    /// From [`Checker::explain`](crate::Checker::explain), the best first.
    pub fn repairs(&self) -> &[Repair] {
        &self.details().repairs
    }

    /// From [`Checker::query`](crate::Checker::query), one for each formula.
    pub fn answers(&self) -> &[Answer] {
        &self.details().answers
    }

    /// From [`Checker::explore`](crate::Checker::explore), if the state space could be counted.
    pub fn census(&self) -> Option<&Census> {
        self.details().census.as_ref()
    }

    /// How many cases the net started with, if that was [asked for](crate::Checker::cases), or is
    /// what a fault of [generalised](crate::Notion::Generalised) soundness needs.
    pub fn cases(&self) -> Option<u32> {
        self.details().cases
    }

    /// For Graphviz, from [`Checker::explore`](crate::Checker::explore): the reachability graph, or
    /// the coverability graph of an unbounded net.
    ///
    /// ```
    /// let report = &joinwise::Checker::new().state_graph(true).explore("pnml/deadlock.pnml")[0];
    /// assert!(report.state_graph_dot().is_some_and(|graph| graph.contains("(dead)")));
    /// ```
    pub fn state_graph_dot(&self) -> Option<String> {
        let graph = self.inner().state_graph.as_ref()?;
        Some(joinwise_formats::export::state_graph(self.model()?, graph))
    }

    /// The same graph, drawn.
    pub fn state_graph_svg(&self) -> Option<String> {
        let report = self.inner();
        Some(svg::state_graph(
            report.model.as_ref()?,
            report.state_graph.as_ref()?,
        ))
    }

    /// The whole report, as one line of `--format json`; for a query, one for each formula.
    pub fn to_json(&self) -> String {
        let printed = self.shared.printed.as_ref();
        printed.map_or_else(|| json::report(self.inner()), |(_, json)| json.clone())
    }

    /// The model with its first fault. `None` if it could not be read, or was one of so many that
    /// they did not fit the memory limit together.
    pub fn to_svg(&self) -> Option<String> {
        svg::report(self.inner())
    }

    /// The interactive page, as one file that works offline.
    pub fn to_html(&self) -> String {
        html::page(std::slice::from_ref(self.inner()))
    }

    /// The markup that joinwise's own editor shows. No stable interface.
    #[doc(hidden)]
    pub fn to_html_fragment(&self, is_drawn: bool) -> String {
        html::fragment(self.inner(), is_drawn)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", anstream::adapter::strip_str(&self.styled_text()))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Report")
            .field("file", &self.file())
            .field("model", &self.model())
            .field("verdict", &self.verdict())
            .field("findings", &self.findings())
            .finish_non_exhaustive()
    }
}
