//! A user's model: its source text, its elements, the net that it translates to, and what was found
//! in it. Readers make these types, analyses fill them in, and reports print them.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod element;
mod explanation;
mod finding;
mod model;
mod origin;
mod probe;
mod report;
mod source;
mod trace;
mod translation;
pub mod wording;

pub use element::{
    ArcKind, Bounds, Connector, Element, ElementId, Elements, Geometry, Link, LinkStyle, Point,
    Repetition, Routing, Shape, Trigger,
};
pub use explanation::{
    CorrespondingPair, Edit, Explanation, FaultyJoin, GraphDiagnosis, Nesting, Repair, Structure,
};
pub use finding::{Assumption, Finding, Invalid, Kind, Mention, Severity, Site, Witness};
pub use model::{Language, Model, Notion, Rounds, Settled};
pub use origin::{Origins, PlaceOrigin, PlaceRole, StepOrigin, StepRole};
pub use probe::{Probe, Question, Remark};
pub use report::{FormulaAnswer, Report, Verdict};
pub use source::{Position, Source, Span};
pub use trace::TraceStep;
pub use translation::Translation;
