//! Everything that is known about one model, ready to print in any format.

use std::sync::Arc;
use std::time::Duration;

use joinwise_net::{Census, Limit, Method, Phase, Properties};

use crate::{
    Assumption, Element, ElementId, Explanation, Finding, Model, Position, Site, Source, Span,
    StateGraph, Witness,
};

/// Ordered by precedence: the verdict on several models is the least of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Invalid,
    Unsound,
    Unknown,
    Sound,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Unsound => "unsound",
            Self::Unknown => "unknown",
            Self::Sound => "sound",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    /// The path as the user gave it.
    pub file: String,
    /// `None` if the file could not be opened or decoded.
    pub source: Option<Arc<Source>>,
    /// `None` if the text could not be read as a model.
    pub model: Option<Arc<Model>>,
    pub verdict: Verdict,
    pub method: Option<Method>,
    /// Why the verdict is unknown, or the search behind accepted faults is unfinished.
    pub limit: Option<Limit>,
    pub properties: Properties,
    /// Errors first, the root cause first among them.
    pub findings: Vec<Finding>,
    pub assumptions: Vec<Assumption>,
    /// The findings were held against a baseline.
    pub has_baseline: bool,
    pub states: u64,
    pub elapsed: Duration,
    /// Only with `--stats`.
    pub stats: Vec<Phase>,
    /// Only from `explain`.
    pub explanation: Option<Explanation>,
    /// Only from `explore`, where the verdict is sound if the state space was counted.
    pub census: Option<Census>,
    /// Only from `explore`, if it was asked for.
    pub state_graph: Option<StateGraph>,
    /// Only from `query`, where the verdict is theirs taken together.
    pub formulas: Vec<FormulaAnswer>,
}

impl Report {
    /// A report with nothing in it yet.
    pub fn new(file: impl Into<String>, verdict: Verdict) -> Self {
        Self {
            file: file.into(),
            source: None,
            model: None,
            verdict,
            method: None,
            limit: None,
            properties: Properties::default(),
            findings: Vec::new(),
            assumptions: Vec::new(),
            has_baseline: false,
            states: 0,
            elapsed: Duration::ZERO,
            stats: Vec::new(),
            explanation: None,
            census: None,
            state_graph: None,
            formulas: Vec::new(),
        }
    }

    /// A report on `model`, with its assumptions and no finding yet.
    pub fn on(model: &Arc<Model>, verdict: Verdict) -> Self {
        Self {
            source: Some(Arc::clone(&model.source)),
            model: Some(Arc::clone(model)),
            assumptions: model.assumptions.clone(),
            ..Self::new(&model.source.name, verdict)
        }
    }

    pub fn element_at(&self, site: Site) -> Option<&Element> {
        match site {
            Site::Element(element) => Some(&self.model.as_ref()?.elements[element]),
            Site::Text(_) => None,
        }
    }

    pub fn position_of(&self, site: Site) -> Option<Position> {
        Some(self.source.as_ref()?.position(self.span_of(site)?.start))
    }

    /// The text to underline for a site of one of its findings.
    pub fn span_of(&self, site: Site) -> Option<Span> {
        match site {
            Site::Element(element) => Some(self.model.as_ref()?.elements[element].head),
            Site::Text(span) => Some(span),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct FormulaAnswer {
    /// Its name in a formula file.
    pub name: Option<String>,
    pub formula: String,
    /// Those that the formula names.
    pub elements: Vec<ElementId>,
    /// `None` if a limit was reached.
    pub holds: Option<bool>,
    /// A rule that holds only because no run completes.
    pub is_vacuous: bool,
    /// A counterexample, or a witness of a true existential formula.
    pub witness: Option<Witness>,
    pub notes: Vec<String>,
    pub method: Option<Method>,
    pub states: u64,
}
