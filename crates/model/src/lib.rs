//! A user's model: its source text, its elements, the net that it translates to, and what was found
//! in it. Readers make these types, analyses fill them in, and reports print them.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod causes;
mod element;
mod explanation;
mod finding;
mod fingerprint;
mod flow;
mod implications;
mod interface;
mod kind;
mod level;
mod model;
mod notation;
mod origin;
mod probe;
mod report;
mod silent;
mod source;
mod state_graph;
mod subtype;
mod trace;
mod translation;
pub mod wording;

pub use element::{
    ArcKind, Bounds, Connector, Element, ElementId, Elements, Geometry, Link, LinkStyle, Point,
    Repetition, Routing, Shape, Trigger,
};
pub use explanation::{
    CorrespondingPair, Edit, Explanation, FaultyJoin, GraphDiagnosis, Nesting, Notions, Repair,
    ShortCircuit, Structure, TransitionInvariant,
};
pub use finding::{Assumption, Finding, Invalid, Mention, Severity, Site, Witness};
pub use fingerprint::fnv_1a;
pub use flow::{FlowGraph, Jump, Side};
pub use implications::{Fact, Implications};
pub use interface::{Call, ErrorName, Escape, Interface, Located, Process};
pub use kind::Kind;
pub use level::{Level, Ruling};
pub use model::{Loop, Model, Notion, Rounds, Settled};
pub use notation::{Form, Notation, Symbols};
pub use origin::{Origins, PlaceOrigin, PlaceRole, StepOrigin, StepRole};
pub use probe::{Probe, Question, Race, Remark};
pub use report::{FormulaAnswer, Report, Verdict};
pub use source::{Position, Source, Span};
pub use state_graph::{Fate, GraphState, StateGraph};
pub use subtype::{Block, Subtype};
pub use trace::TraceStep;
pub use translation::Translation;
