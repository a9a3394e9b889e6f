//! Conditions as literals of a circuit.
//!
//! A variable has a literal for "at least this value" for each value in its list, so an order with
//! a constant is one literal, and an order between variables passes bounds on by unit propagation.
//! FEEL has three truth values, so "is false" is a literal of its own, not the negation of "is true".

use hashbrown::HashMap;
use joinwise_net::Budget;

use crate::circuit::{Circuit, Lit};
use crate::domains::Domains;
use crate::expression::{Condition, Dialect, Expression, Operand, Predicate, Relation, Test};
use crate::parse::Token;
use crate::{TooHard, Value};

/// What the truth of a condition depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Unknown<'a> {
    Class(usize),
    OpaqueText(&'a [Token]),
    OpaqueTest(&'a Test),
}

pub(crate) struct Encoder<'a> {
    pub circuit: Circuit,
    pub domains: Domains<'a>,
    pub has_opaque_part: bool,
    /// By variable, then by position in its list. One more at the end never holds.
    at_least: Vec<Vec<Lit>>,
    opaque: HashMap<Unknown<'a>, Lit>,
    orders: HashMap<(usize, usize), Lit>,
}

impl<'a> Encoder<'a> {
    pub fn new(domains: Domains<'a>, budget: &Budget) -> Self {
        let mut circuit = Circuit::new(budget);
        let ladder = |variable| {
            let mut rungs = vec![circuit.truth];
            for _ in 1..domains.values(variable).len() {
                let rung = circuit.fresh();
                circuit.require([!rung, rungs[rungs.len() - 1]]);
                rungs.push(rung);
            }
            rungs.push(!circuit.truth);
            rungs
        };
        Self {
            at_least: (0..domains.variables.len()).map(ladder).collect(),
            circuit,
            domains,
            has_opaque_part: false,
            opaque: HashMap::new(),
            orders: HashMap::new(),
        }
    }

    /// The literal for "the condition is true".
    pub fn condition(&mut self, condition: &'a Condition) -> Result<Lit, TooHard> {
        self.gives(&condition.expression, true, condition.dialect)
    }

    /// `None` for a leaf that shares nothing with any other.
    pub fn unknown(&self, leaf: &'a Expression) -> Option<Unknown<'a>> {
        match leaf {
            Expression::Opaque(tokens) if !tokens.is_empty() => Some(Unknown::OpaqueText(tokens)),
            Expression::Test(test) if self.domains.is_opaque(test) => {
                Some(Unknown::OpaqueTest(test))
            }
            Expression::Test(test) => {
                let variable = self.domains.index(&test.variable);
                Some(Unknown::Class(self.domains.variables[variable].class))
            }
            _ => None,
        }
    }

    /// The two literals that together say that the variable has the value at this position.
    pub fn bounds(&self, variable: usize, position: usize) -> [Lit; 2] {
        let rungs = &self.at_least[variable];
        [rungs[position], !rungs[position + 1]]
    }

    pub fn is_set(&self, variable: usize) -> Lit {
        self.at_least[variable][1]
    }

    /// Of the variable's value in the last solution.
    pub fn position(&self, variable: usize) -> usize {
        self.at_least[variable].partition_point(|&rung| self.circuit.holds(rung)) - 1
    }

    fn gives(
        &mut self,
        expression: &'a Expression,
        truth: bool,
        dialect: Dialect,
    ) -> Result<Lit, TooHard> {
        self.circuit.check_effort()?;
        let signed = |literal: Lit| if truth { literal } else { !literal };
        Ok(match expression {
            Expression::Constant(true) => signed(self.circuit.truth),
            Expression::Constant(false) => signed(!self.circuit.truth),
            Expression::Not(inner) => self.gives(inner, !truth, dialect)?,
            Expression::All(parts) | Expression::Any(parts) => {
                let parts = parts.iter().map(|part| self.gives(part, truth, dialect));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                match matches!(expression, Expression::All(_)) == truth {
                    true => self.circuit.all(&parts),
                    false => self.circuit.any(&parts),
                }
            }
            Expression::Test(test) if !self.domains.is_opaque(test) => {
                let (holds, mut needs) = self.test(test);
                if truth || dialect == Dialect::Feel {
                    needs.push(signed(holds));
                    self.circuit.all(&needs)
                } else {
                    needs.push(holds);
                    !self.circuit.all(&needs)
                }
            }
            Expression::Test(_) | Expression::Opaque(_) => {
                self.has_opaque_part = true;
                signed(match self.unknown(expression) {
                    Some(key) => *self
                        .opaque
                        .entry(key)
                        .or_insert_with(|| self.circuit.fresh()),
                    None => self.circuit.fresh(),
                })
            }
        })
    }

    /// The literal for the test, and those without which it meets a null that it cannot use.
    fn test(&mut self, test: &Test) -> (Lit, Vec<Lit>) {
        let variable = self.domains.index(&test.variable);
        let is_set = self.is_set(variable);
        let (relation, operand) = match &test.predicate {
            Predicate::IsTrue => {
                return (self.above(variable, &Value::Boolean(false)), vec![is_set]);
            }
            Predicate::IsEmpty => {
                return (
                    !self.above(variable, &Value::Text(String::new())),
                    Vec::new(),
                );
            }
            Predicate::Compares(relation, operand) => (*relation, operand),
        };
        let (at_most, at_least, other_is_set) = match operand {
            Operand::Variable(other) => {
                let other = self.domains.index(other);
                let (below, above) = (self.order(variable, other), self.order(other, variable));
                (below, above, self.is_set(other))
            }
            Operand::Literal(literal) => {
                let position = self
                    .domains
                    .values(variable)
                    .partition_point(|it| it < literal);
                let [at_least, at_most] = self.bounds(variable, position);
                let truth = self.circuit.truth;
                (at_most, at_least, if position > 0 { truth } else { !truth })
            }
        };
        let holds = match relation {
            Relation::Equal => return (self.circuit.all(&[at_most, at_least]), Vec::new()),
            Relation::Unequal => return (!self.circuit.all(&[at_most, at_least]), Vec::new()),
            Relation::Less => !at_least,
            Relation::AtMost => at_most,
            Relation::Greater => !at_most,
            Relation::AtLeast => at_least,
        };
        (holds, vec![is_set, other_is_set])
    }

    fn above(&self, variable: usize, value: &Value) -> Lit {
        self.at_least[variable][self
            .domains
            .values(variable)
            .partition_point(|it| it <= value)]
    }

    /// The literal for `low <= high`.
    fn order(&mut self, low: usize, high: usize) -> Lit {
        *self.orders.entry((low, high)).or_insert_with(|| {
            let holds = self.circuit.fresh();
            let (low, high) = (&self.at_least[low], &self.at_least[high]);
            for position in 0..low.len() - 1 {
                self.circuit
                    .require([!holds, !low[position], high[position]]);
                self.circuit
                    .require([holds, !high[position], low[position + 1]]);
            }
            holds
        })
    }
}
