//! Why a call gives no result at all.

use crate::Report;

/// Why a call gives no result at all. A fault in a model is no error, but a [`Report`].
///
/// ```
/// let error = joinwise::Conversion::to("docx").unwrap_err();
/// assert!(error.to_string().contains("pnml"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for cannot be done, for the reason that the sentence gives.
    #[error("{0}")]
    Refused(String),
    /// The model or a formula could not be read, or a limit was reached, as the report tells.
    #[error("{0}")]
    Unusable(Box<Report>),
}

impl Error {
    pub(crate) fn refused(reason: impl ToString) -> Self {
        Self::Refused(reason.to_string())
    }
}
