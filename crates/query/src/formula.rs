//! A question as the user wrote it, before its names mean anything.

use std::sync::Arc;

use joinwise_model::{Source, Span};
use joinwise_net::Tokens;

#[derive(Clone, Debug)]
pub struct Query {
    /// Its name in a formula file.
    pub(crate) name: Option<String>,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
    pub(crate) body: Body,
    pub(crate) atoms: Vec<Atom>,
}

impl Query {
    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Ctl(Formula),
    /// Its arguments are the query's atoms, each a `done`.
    Rule(Rule),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    Constant(bool),
    Initial,
    Final,
    Deadlock,
    /// An index into the query's atoms.
    Atom(usize),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    AtLeastTwo(Vec<Formula>),
    Iff(Box<[Formula; 2]>),
    Next(Paths, Box<Formula>),
    Finally(Paths, Box<Formula>),
    Globally(Paths, Box<Formula>),
    Until(Paths, Box<[Formula; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paths {
    Some,
    All,
}

impl Formula {
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn implies(self, consequence: Self) -> Self {
        Self::Any(vec![self.negated(), consequence])
    }

    /// It speaks of one state alone.
    pub fn is_propositional(&self) -> bool {
        let is_temporal = matches!(
            self,
            Self::Next(..) | Self::Finally(..) | Self::Globally(..) | Self::Until(..)
        );
        !is_temporal && self.parts().iter().all(Self::is_propositional)
    }

    /// It has no operator but negation.
    pub fn is_literal(&self) -> bool {
        match self {
            Self::Not(inner) => inner.is_literal(),
            _ => self.parts().is_empty(),
        }
    }

    pub fn mentions_final(&self) -> bool {
        *self == Self::Final || self.parts().iter().any(Self::mentions_final)
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Initial | Self::Final | Self::Deadlock | Self::Atom(_) => &[],
            Self::Not(inner)
            | Self::Next(_, inner)
            | Self::Finally(_, inner)
            | Self::Globally(_, inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) | Self::AtLeastTwo(parts) => parts,
            Self::Iff(sides) | Self::Until(_, sides) => sides.as_slice(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Always,
    Never,
    Together,
    Exclusive,
    Requires,
    OneOf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Atom {
    pub predicate: Predicate,
    pub name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predicate {
    /// `marked` too.
    Tokens(Comparison),
    Enabled,
    Running,
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub text: String,
    pub is_quoted: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub relation: Relation,
    pub bound: Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    AtLeast,
    AtMost,
    Differs,
    Above,
    Below,
    Equals,
}

impl Relation {
    /// No symbol comes after one that it starts with.
    pub const ALL: [Self; 6] = [
        Self::AtLeast,
        Self::AtMost,
        Self::Differs,
        Self::Above,
        Self::Below,
        Self::Equals,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::Differs => "!=",
            Self::Above => ">",
            Self::Below => "<",
            Self::Equals => "=",
        }
    }
}

impl Comparison {
    pub const MARKED: Self = Self {
        relation: Relation::Above,
        bound: 0,
    };

    /// No count outside these bounds gives the comparison this value. The upper one may stand for
    /// a sum that is larger still.
    pub fn bounds(self, value: bool) -> (Tokens, Tokens) {
        let (bound, all) = (self.bound, Tokens::MAX);
        match (self.relation, value) {
            (Relation::AtLeast, true) | (Relation::Below, false) => (bound, all),
            (Relation::Above, true) | (Relation::AtMost, false) => (bound.saturating_add(1), all),
            (Relation::AtMost, true) | (Relation::Above, false) => (0, bound),
            (Relation::Below, true) | (Relation::AtLeast, false) => (0, bound.saturating_sub(1)),
            (Relation::Equals, true) | (Relation::Differs, false) => (bound, bound),
            (Relation::Differs, true) | (Relation::Equals, false) => {
                (Tokens::from(bound == 0), all)
            }
        }
    }

    #[inline]
    pub fn admits(self, tokens: u64) -> bool {
        let bound = u64::from(self.bound);
        match self.relation {
            Relation::AtLeast => tokens >= bound,
            Relation::AtMost => tokens <= bound,
            Relation::Differs => tokens != bound,
            Relation::Above => tokens > bound,
            Relation::Below => tokens < bound,
            Relation::Equals => tokens == bound,
        }
    }
}
