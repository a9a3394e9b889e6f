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
//! | type | job |
//! | --- | --- |
//! | [`Input`] | Files, folders, bytes, or a [`Net`] that is built in code. |
//! | [`Checker`] | The options, and a call for each command: check, explain, query, explore, convert. |
//! | [`Report`] | What was found in one model. Input that cannot be read is no error, but a report whose verdict is [`Verdict::Invalid`]. |
//! | [`Document`] | Many reports as text, JSON, SARIF or a page. |
//! | [`Control`] | Cancels a call from another thread, and tells how far it is. |
//!
//! # Features
//!
//! - `host`: spreads work over threads of its own, asks the system how much memory there is, and has
//!   `Gate`, which decides by settings and a baseline which findings make a model fail.
//! - `cli`, the default: `host`, and the `joinwise` command.
//!
//! With neither, a call runs on its caller's thread, and the crate builds for
//! `wasm32-unknown-unknown`. There it has no time limit until it is given a [`Checker::clock`].

#![warn(missing_docs)]

mod checker;
#[cfg(feature = "cli")]
mod cli;
mod control;
mod convert;
mod document;
mod error;
#[cfg(feature = "host")]
mod gate;
mod input;
mod net;
mod options;
#[cfg(feature = "host")]
mod quantities;
mod report;
mod run;
mod task;

#[cfg(feature = "cli")]
pub use cli::command_line;
pub use control::Control;
pub use convert::{Conversion, Export};
pub use document::{Document, Format};
pub use error::Error;
#[cfg(feature = "host")]
pub use gate::{Baseline, Gate};
pub use input::Input;
pub use net::Net;
pub use options::{Checker, Notion};
pub use report::{
    Answer, Assumption, Census, Count, Edit, Element, Finding, Level, Repair, Report, Severity,
    Verdict,
};
pub use task::{Formulas, Task};

/// Checks a file, or every model in a folder, as `joinwise check` does.
///
/// ```
/// let reports = joinwise::check("examples/atm.bpmn");
/// assert_eq!(reports[0].verdict(), joinwise::Verdict::Sound);
/// ```
pub fn check(path: impl AsRef<std::path::Path>) -> Vec<Report> {
    Checker::new().check(path)
}

/// The manual's Rust examples are doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
