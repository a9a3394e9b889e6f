//! The one expression type, and what it gives for given values.

use crate::Value;
use crate::parse::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Juel,
    Feel,
    /// Python or Groovy.
    Script,
}

/// The condition on one flow.
#[derive(Clone, Debug)]
pub struct Condition {
    pub(crate) expression: Expression,
    pub(crate) dialect: Dialect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Constant(bool),
    Test(Test),
    /// It is the same wherever its tokens recur. With no token, it is like no other.
    Opaque(Vec<Token>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    pub variable: String,
    pub predicate: Predicate,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Predicate {
    IsTrue,
    IsEmpty,
    Compares(Relation, Operand),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Variable(String),
    Literal(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub fn is_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    /// The same relation, with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    fn holds(self, left: &Value, right: &Value) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

impl Test {
    pub fn other_variable(&self) -> Option<&str> {
        match &self.predicate {
            Predicate::Compares(_, Operand::Variable(other)) => Some(other),
            _ => None,
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.variable.as_str()).chain(self.other_variable())
    }

    pub fn is_order(&self) -> bool {
        matches!(self.predicate, Predicate::Compares(relation, _) if relation.is_order())
    }

    /// `None` where null is used as a boolean, or in an order.
    fn truth<'v>(&'v self, value_of: &impl Fn(&str) -> &'v Value) -> Option<bool> {
        let value = value_of(&self.variable);
        match &self.predicate {
            Predicate::IsTrue => (*value != Value::Null).then_some(*value == Value::Boolean(true)),
            Predicate::IsEmpty => Some(*value <= Value::Text(String::new())),
            Predicate::Compares(relation, operand) => {
                let other = match operand {
                    Operand::Variable(name) => value_of(name),
                    Operand::Literal(literal) => literal,
                };
                let has_null = *value.min(other) == Value::Null;
                (!(has_null && relation.is_order())).then(|| relation.holds(value, other))
            }
        }
    }
}

impl Expression {
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// The tests, constants and opaque parts, from left to right.
    pub fn leaves(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Not(inner) => pending.push(inner),
                    Self::All(parts) | Self::Any(parts) => pending.extend(parts.iter().rev()),
                    leaf => return Some(leaf),
                }
            }
        })
    }
}

impl Condition {
    /// The variables that it reads, and every name in its opaque parts. Some may repeat.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for leaf in self.expression.leaves() {
            match leaf {
                Expression::Test(test) => names.extend(test.variables()),
                Expression::Opaque(tokens) => Token::collect_names(tokens, &mut names),
                _ => {}
            }
        }
        names
    }

    /// Whether a condition with no opaque part is true. This shares no code with the solver.
    pub(crate) fn holds<'v>(&'v self, value_of: &impl Fn(&str) -> &'v Value) -> bool {
        self.truth(&self.expression, value_of) == Some(true)
    }

    /// `None` is FEEL's null.
    fn truth<'v>(
        &self,
        expression: &'v Expression,
        value_of: &impl Fn(&str) -> &'v Value,
    ) -> Option<bool> {
        let decided_by = |parts: &'v [Expression], decisive: bool| {
            let mut truth = Some(!decisive);
            for part in parts {
                match self.truth(part, value_of) {
                    None => truth = None,
                    Some(it) if it == decisive => return Some(decisive),
                    Some(_) => {}
                }
            }
            truth
        };
        match expression {
            Expression::Constant(truth) => Some(*truth),
            Expression::Test(test) if self.dialect == Dialect::Feel => test.truth(value_of),
            Expression::Test(test) => test.truth(value_of).or(Some(false)),
            Expression::Opaque(_) => None,
            Expression::Not(inner) => self.truth(inner, value_of).map(|truth| !truth),
            Expression::All(parts) => decided_by(parts, false),
            Expression::Any(parts) => decided_by(parts, true),
        }
    }
}
