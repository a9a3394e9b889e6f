//! What the other files of a run need to know of a model. It is small, and holds on to nothing of
//! the model, so that a run can keep one for each of its files.

use std::sync::Arc;

use crate::{ElementId, Elements, Fact, Implications, Position, Source, wording};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    pub processes: Vec<Process>,
    /// The ids of whatever else a call may name.
    pub callable_tasks: Vec<Box<str>>,
    /// Which processes complete, given the calls that return.
    pub ways: Implications,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub site: Located,
    pub is_executable: bool,
    pub calls: Vec<Call>,
    /// The throws of errors that nothing in the process catches.
    pub escapes: Vec<Escape>,
    pub thrown_signals: Vec<Box<str>>,
    /// The catches that may miss a signal unless another process throws it too.
    pub awaited_signals: Vec<(Box<str>, ElementId)>,
    /// `None` if its calls make no difference to that.
    pub completes: Option<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub site: Located,
    pub target: Box<str>,
    /// The index of the called process, if that lies in the same file.
    pub callee: Option<usize>,
    /// What the catchers on it and around it await.
    pub catches: Vec<Arc<ErrorName>>,
    /// `None` if that is not for other files to decide.
    pub returns: Option<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    pub site: Located,
    pub error: ErrorName,
    /// It is thrown in a subprocess or event subprocess.
    pub is_nested: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ErrorName {
    pub id: Option<Box<str>>,
    pub code: Option<Box<str>>,
    /// Its own file declares it, and with no code.
    pub lacks_code: bool,
}

/// An element, with all that a report on another file shows of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    pub file: Box<str>,
    /// In the model of that file.
    pub element: ElementId,
    pub id: Box<str>,
    pub label: Option<Box<str>>,
    /// As a sentence calls it: "the call activity 'Pay'".
    pub description: Box<str>,
    pub start: Position,
    pub end: Position,
}

impl Interface {
    /// Whether the other files can change the report on this one.
    pub fn is_open(&self) -> bool {
        self.processes.iter().any(|it| {
            !it.calls.is_empty()
                || !it.awaited_signals.is_empty()
                || it.escapes.iter().any(|it| it.is_nested)
        })
    }
}

impl Located {
    pub fn of(elements: &Elements, source: &Source, element: ElementId) -> Self {
        let found = &elements[element];
        Self {
            file: source.name.as_str().into(),
            element,
            id: found.id.as_str().into(),
            label: found.label.as_deref().map(Into::into),
            description: wording::describe(elements, source, element).into(),
            start: source.position(found.head.start),
            end: source.position(found.head.end),
        }
    }
}
