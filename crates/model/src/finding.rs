//! One thing to tell the user about a model.

use joinwise_net::{Limit, Run, TransitionId};

use crate::{ElementId, Kind, Located, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// A place in the source that a finding points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub site: Site,
    /// A few words to print under the excerpt; may be empty.
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Element(ElementId),
    /// Text that is no element of the table, as in a file that could not be read.
    Text(Span),
}

/// A run of the model's net that shows a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Witness {
    /// From one of [`Model::starts`](crate::Model::starts).
    pub run: Run,
    /// Can be repeated for ever after `run`; empty if the finding needs none.
    pub cycle: Vec<TransitionId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    /// One plain sentence in the model's own names: lower case first, no full stop.
    pub message: String,
    /// The one to look at comes first.
    pub mentions: Vec<Mention>,
    /// The elements of other files that it concerns, each with a note. `details` tell of them too.
    pub elsewhere: Vec<(Located, String)>,
    /// It is the cause of an error of such a kind that mentions such an element.
    pub explains: Vec<(Kind, ElementId)>,
    /// Further sentences: what else is stuck, what follows from it.
    pub details: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// For a split at which no condition holds: each variable, and its value as a JSON literal.
    pub values: Vec<(String, String)>,
    pub witness: Option<Witness>,
    /// After this many steps of the witness, and no fewer, a clean end is impossible.
    pub scenario_length: Option<usize>,
    /// Stands in for the first mention in [`Finding::anchor`].
    pub anchor: Option<ElementId>,
    /// From the gate, where the user has set a level that applies.
    pub ruling: Option<crate::Ruling>,
    /// The budget ran out as the file was read, so nothing is known to be wrong with it.
    pub limit: Option<Limit>,
}

impl Finding {
    pub fn new(severity: Severity, kind: Kind, message: impl Into<String>) -> Self {
        Self {
            kind,
            severity,
            message: message.into(),
            mentions: Vec::new(),
            elsewhere: Vec::new(),
            explains: Vec::new(),
            details: Vec::new(),
            help: None,
            values: Vec::new(),
            witness: None,
            scenario_length: None,
            anchor: None,
            ruling: None,
            limit: None,
        }
    }

    pub fn error(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, kind, message)
    }

    pub fn warning(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    pub fn note(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, kind, message)
    }

    pub fn on(self, element: ElementId, note: impl Into<String>) -> Self {
        self.mentioning(Site::Element(element), note.into())
    }

    pub fn at(self, span: Span, note: impl Into<String>) -> Self {
        self.mentioning(Site::Text(span), note.into())
    }

    pub fn explaining(mut self, kind: Kind, elements: impl IntoIterator<Item = ElementId>) -> Self {
        self.explains
            .extend(elements.into_iter().map(|element| (kind, element)));
        self
    }

    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.details.push(detail.into());
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn with_run(mut self, run: Run) -> Self {
        self.witness = Some(Witness {
            run,
            cycle: Vec::new(),
        });
        self
    }

    pub fn elements(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.mentions
            .iter()
            .filter_map(|mention| match mention.site {
                Site::Element(element) => Some(element),
                Site::Text(_) => None,
            })
    }

    /// The element that tells this finding from others of its kind, whichever run shows it and in
    /// whichever order the file lists its elements.
    pub fn anchor(&self) -> Option<ElementId> {
        self.anchor.or_else(|| self.elements().next())
    }

    fn mentioning(mut self, site: Site, note: String) -> Self {
        self.mentions.push(Mention { site, note });
        self
    }
}

/// Why input cannot be read. It has no model, so its finding points at text, never at elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid(pub Box<Finding>);

impl Invalid {
    pub fn syntax(span: Span, message: impl Into<String>) -> Self {
        Finding::error(Kind::Syntax, message).at(span, "").into()
    }

    /// The input is past one of the stated limits, which `message` names.
    pub fn too_large(span: Span, message: impl Into<String>) -> Self {
        Finding::error(Kind::Limit, message).at(span, "").into()
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.0.with_help(help).into()
    }
}

impl From<Finding> for Invalid {
    fn from(finding: Finding) -> Self {
        Self(Box::new(finding))
    }
}

/// Something that the translation approximates or leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// Worded as a finding's message is; true of each of the elements.
    pub message: String,
    pub elements: Vec<ElementId>,
}
