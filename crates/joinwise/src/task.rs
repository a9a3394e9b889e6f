//! What is to be done with each model.

use std::sync::Arc;

use joinwise_model::Source;
use joinwise_query::{Query, QueryError, parse_file, parse_formula};

/// A command, for [`Checker::stream`](crate::Checker::stream).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Task {
    /// As [`Checker::check`](crate::Checker::check).
    Check,
    /// As [`Checker::explain`](crate::Checker::explain).
    Explain,
    /// As [`Checker::explore`](crate::Checker::explore).
    Explore,
    /// As [`Checker::query`](crate::Checker::query).
    Query(Formulas),
}

/// CTL formulas and business rules. A fault in one makes the report on the model invalid.
///
/// ```
/// use joinwise::{Checker, Formulas};
///
/// let formulas = Formulas::new().file("rules.ctl", "ends: AG EF final").formula("always(pin)");
/// let report = &Checker::new().query("examples/atm.bpmn", &formulas)[0];
/// assert_eq!(report.answers()[0].name.as_deref(), Some("ends"));
/// assert_eq!(report.answers().len(), 2);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Formulas {
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Formula(String),
    File { name: String, content: Arc<[u8]> },
}

impl Formulas {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one formula.
    pub fn formula(mut self, text: impl Into<String>) -> Self {
        self.parts.push(Part::Formula(text.into()));
        self
    }

    /// Adds the formulas of a file: one a line, as `name: formula`, with `#` for comments.
    pub fn file(mut self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.parts.push(Part::File {
            name: name.to_owned(),
            content: content.as_ref().into(),
        });
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(crate) fn parse(&self) -> Result<Vec<Query>, QueryError> {
        let (mut queries, mut typed) = (Vec::new(), 0);
        for part in &self.parts {
            match part {
                Part::File { name, content } => queries.extend(parse_file(name, content)?),
                Part::Formula(text) => {
                    typed += 1;
                    let source = Source::new(format!("formula {typed}"), text);
                    queries.push(parse_formula(&Arc::new(source))?);
                }
            }
        }
        Ok(queries)
    }
}
