//! The questions about the conditions of one split. Flows are named by their position.

use joinwise_net::Budget;

use crate::circuit::{Lit, negated};
use crate::domains::Domains;
use crate::encode::Encoder;
use crate::expression::{Condition, Expression};
use crate::{TooHard, Value};

pub struct Split<'a> {
    pub(crate) conditions: &'a [Condition],
    pub(crate) encoder: Encoder<'a>,
    /// By flow: its condition is true.
    pub(crate) is_true: Vec<Lit>,
}

/// Values for which no condition is true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// For every variable of the split, in the order of their first use.
    pub values: Vec<(String, Value)>,
    /// The positions of those that make the gap, whichever expected values the others have.
    pub decisive: Vec<usize>,
}

impl<'a> Split<'a> {
    pub fn of(conditions: &'a [Condition], budget: &Budget) -> Result<Self, TooHard> {
        let leaves = conditions.iter().flat_map(|it| it.expression.leaves());
        let tests = leaves.filter_map(|leaf| match leaf {
            Expression::Test(test) => Some(test),
            _ => None,
        });
        let mut encoder = Encoder::new(Domains::of(&tests.collect::<Vec<_>>())?, budget);
        let is_true = conditions.iter().map(|it| encoder.condition(it));
        Ok(Self {
            is_true: is_true.collect::<Result<_, _>>()?,
            conditions,
            encoder,
        })
    }

    pub fn has_opaque_part(&self) -> bool {
        self.encoder.has_opaque_part
    }

    /// Whether some values, of any kind, make the flow's condition true.
    pub fn can_hold(&mut self, flow: usize) -> Result<bool, TooHard> {
        self.encoder.circuit.allows(&[self.is_true[flow]])
    }

    /// If the flow's condition is true only when an earlier one is, then the earlier flows that it
    /// takes for that. They are none if it is never true.
    pub fn shadows(&mut self, flow: usize) -> Result<Option<Vec<usize>>, TooHard> {
        let (own, earlier) = ([self.is_true[flow]], negated(&self.is_true[..flow]));
        let circuit = &mut self.encoder.circuit;
        if circuit.allows(&[&own, &earlier[..]].concat())? {
            return Ok(None);
        }
        circuit.least_conflict(&own, &earlier).map(Some)
    }

    /// Looks only among the values that the conditions expect, and not at all past an opaque part.
    pub fn gap(&mut self) -> Result<Option<Gap>, TooHard> {
        if self.has_opaque_part() {
            return Ok(None);
        }
        let is_expected = self.expected_values_only();
        let takes_a_flow = self.encoder.circuit.any(&self.is_true);
        let Some(positions) = self.telling_solution(vec![is_expected, !takes_a_flow])? else {
            return Ok(None);
        };
        let encoder = &mut self.encoder;
        let (mut values, mut has_value) = (Vec::new(), Vec::new());
        for (variable, position) in positions.into_iter().enumerate() {
            let name = encoder.domains.variables[variable].name.to_owned();
            values.push((name, encoder.domains.values(variable)[position].clone()));
            has_value.push(encoder.circuit.all(&encoder.bounds(variable, position)));
        }
        let given = [is_expected, takes_a_flow];
        let decisive = encoder.circuit.least_conflict(&given, &has_value)?;
        let value_of = |name: &str| &values[encoder.domains.index(name)].1;
        let is_confirmed = !self.conditions.iter().any(|it| it.holds(&value_of));
        debug_assert!(is_confirmed, "the solver and the evaluator disagree");
        (is_confirmed.then_some(Some(Gap { values, decisive }))).ok_or(TooHard)
    }

    fn expected_values_only(&mut self) -> Lit {
        let encoder = &mut self.encoder;
        let is_expected = encoder.circuit.fresh();
        for variable in 0..encoder.domains.variables.len() {
            for (position, value) in encoder.domains.values(variable).iter().enumerate() {
                if !encoder.domains.is_expected(variable, value) {
                    let [at_least, at_most] = encoder.bounds(variable, position);
                    encoder.circuit.require([!is_expected, !at_least, !at_most]);
                }
            }
        }
        is_expected
    }

    /// The position of each variable's value. A reader knows the literals, so where there is a choice
    /// a variable gets one of them, or at least no null.
    fn telling_solution(&mut self, mut given: Vec<Lit>) -> Result<Option<Vec<usize>>, TooHard> {
        let encoder = &mut self.encoder;
        if !encoder.circuit.allows(&given)? {
            return Ok(None);
        }
        let variables = 0..encoder.domains.variables.len();
        for variable in variables.clone() {
            let mut literals = Vec::new();
            for (position, value) in encoder.domains.values(variable).iter().enumerate() {
                if encoder.domains.is_literal(variable, value) {
                    literals.push(encoder.circuit.all(&encoder.bounds(variable, position)));
                }
            }
            for wish in [encoder.circuit.any(&literals), encoder.is_set(variable)] {
                given.push(wish);
                if encoder.circuit.allows(&given)? {
                    break;
                }
                given.pop();
            }
        }
        let is_solved = encoder.circuit.allows(&given)?;
        Ok(is_solved.then(|| variables.map(|it| encoder.position(it)).collect()))
    }
}
