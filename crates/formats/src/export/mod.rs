//! What the writers share. Each writes a model's net for other tools, whatever language the model
//! is in.
//!
//! A format gets the net exactly or refuses it. What it cannot say of the goal is a note.

pub(crate) mod arcs;
mod circuit;
pub(crate) mod names;
pub(crate) mod plain;

pub use crate::graph::dot::write::state_graph;
pub use circuit::short_circuited;

use joinwise_model::{Model, Point};
use joinwise_net::{Marking, Net};

#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    /// Gives a centre to each place and then each transition, for those that the model does not
    /// draw itself. Without it they get no position.
    pub layout: Option<fn(&Net) -> Vec<Point>>,
    /// For PNML: only what the grammar of ISO/IEC 15909-2 allows.
    pub iso: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub text: String,
    /// What the user should know about the file, each worded as a finding's message is.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("{format} has no {feature}, which {user} needs; convert to PNML instead")]
    Inexpressible {
        format: &'static str,
        feature: &'static str,
        user: String,
    },
    #[error(
        "{format} repeats a place for each token on an arc, so this net's file would be past the size limit"
    )]
    TooLarge { format: &'static str },
    #[error("there is no short-circuited net, since {reason}")]
    NoCircuit { reason: String },
    #[error("there is nothing to assert, since {reason}")]
    NoGoal { reason: String },
}

/// The one marking that a file can store: the one that `explore` starts from.
pub(crate) fn initial_marking(model: &Model) -> Marking {
    let start = model
        .goal
        .as_ref()
        .ok()
        .and_then(|goal| goal.starts.first());
    let known = model.stored_marking.as_ref().or(start).cloned();
    known.unwrap_or_else(|| Marking::empty(model.net.place_count()))
}

/// Appends a formatted line to a `String`, which cannot fail.
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $text, format_args!($($format)*));
        $text.push('\n');
    }};
}
pub(crate) use put;

#[cfg(test)]
mod tests;
