//! Reads formulas, from the command line or one a line from a file.

mod cursor;
mod grammar;

use std::sync::Arc;

use joinwise_model::{Finding, Invalid, Report, Source, Span, Verdict};

use self::cursor::Cursor;
use crate::Query;

/// A fault in a formula. Its finding points into the formula's text, not the model's.
#[derive(Clone, Debug)]
pub struct QueryError {
    source: Arc<Source>,
    finding: Box<Finding>,
}

impl QueryError {
    pub(crate) fn new(source: &Arc<Source>, Invalid(finding): Invalid) -> Self {
        let source = Arc::clone(source);
        Self { source, finding }
    }

    /// The report on the model in `file`, about which the formula was asked.
    pub fn into_report(self, file: &str) -> Report {
        Report {
            source: Some(self.source),
            findings: vec![*self.finding],
            ..Report::new(file, Verdict::Invalid)
        }
    }
}

/// The whole of `source` as one formula.
pub fn parse_formula(source: &Arc<Source>) -> Result<Query, QueryError> {
    query(source, Span::new(0, source.text.len()))
}

/// One formula a line, each with an optional `name:` before it. `#` and `--` begin comments.
pub fn parse_file(name: &str, bytes: &[u8]) -> Result<Vec<Query>, QueryError> {
    let (source, fault) = joinwise_formats::decode(name, bytes);
    let source = &Arc::new(source);
    if let Some(invalid) = fault {
        return Err(QueryError::new(source, invalid));
    }
    let text = &source.text;
    let lines = text.split(['\n', '\r']);
    let spans = lines.map(|line| Span::of_slice(text, line));
    let queries = spans
        .filter(|&line| !Cursor::new(text, line).is_at_end())
        .map(|line| query(source, line))
        .collect::<Result<Vec<_>, _>>()?;
    if queries.is_empty() {
        let invalid = Invalid::syntax(Span::at(0), "the file has no formula");
        return Err(QueryError::new(source, invalid));
    }
    Ok(queries)
}

fn query(source: &Arc<Source>, line: Span) -> Result<Query, QueryError> {
    let mut cursor = Cursor::new(&source.text, line);
    let name = cursor.title().map(str::to_owned);
    let (body, atoms, span) =
        grammar::parse(cursor).map_err(|invalid| QueryError::new(source, invalid))?;
    Ok(Query {
        name,
        source: Arc::clone(source),
        span,
        body,
        atoms,
    })
}
