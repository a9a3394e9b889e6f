//! Decides whether every case of a workflow can finish cleanly, and tells where and why not.
//!
//! It reads XRL routes, PNML and `.tpn` nets, AND/XOR graphs (JSON and DOT), BPMN models and UML
//! activities.
//!
//! ```
//! for report in joinwise::check("examples/order.bpmn") {
//!     assert_eq!(report.verdict(), joinwise::Verdict::Unsound);
//!     println!("{report}");
//! }
//! ```
//!
//! [`check`] uses the default limits, and a [`Checker`] sets others. Input that cannot be read is no
//! error, but a [`Report`] whose verdict is [`Verdict::Invalid`].

#![warn(missing_docs)]

mod checker;
mod report;

pub use checker::{Checker, Notion};
pub use report::{Element, Finding, Report, Severity, Verdict};

/// Checks a file, or every model in a folder, as `joinwise check` does.
///
/// ```
/// let reports = joinwise::check("examples/atm.bpmn");
/// assert_eq!(reports[0].verdict(), joinwise::Verdict::Sound);
/// ```
pub fn check(path: impl AsRef<std::path::Path>) -> Vec<Report> {
    Checker::new().check(path)
}
