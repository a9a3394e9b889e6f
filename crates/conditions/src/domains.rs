//! For each variable of a split, a finite list of values that stands for all that it can hold.
//!
//! Variables that are compared with each other form a *class*, and share a type and a list. The
//! tests see only how a class's values lie among its literals and among each other. So for a class
//! of `k` variables it is enough to list the literals and `k` values in each stretch between them.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use joinwise_net::effort::formats as effort;
use petgraph::unionfind::UnionFind;

use crate::expression::{Operand, Predicate, Test};
use crate::value::{Number, whole};
use crate::{TooHard, Value};

#[derive(Default)]
pub(crate) struct Domains<'a> {
    /// In the order of their first use.
    pub variables: Vec<Variable<'a>>,
    indexes: HashMap<&'a str, usize>,
    /// By the index of one of its variables.
    classes: Vec<Class<'a>>,
}

#[derive(Default)]
pub(crate) struct Variable<'a> {
    pub name: &'a str,
    pub class: usize,
    names_null: bool,
    has_fraction: bool,
}

#[derive(Default)]
struct Class<'a> {
    size: usize,
    fractional_variables: usize,
    types: BTreeSet<Type>,
    literals: BTreeSet<&'a Value>,
    is_tested_for_empty: bool,
    /// Sorted, so null comes first.
    values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Type {
    Boolean,
    Number,
    Text,
}

impl<'a> Domains<'a> {
    pub fn of(tests: &[&'a Test]) -> Result<Self, TooHard> {
        let mut domains = Self::default();
        for name in tests.iter().flat_map(|test| test.variables()) {
            domains.indexes.entry(name).or_insert_with(|| {
                domains.variables.push(Variable {
                    name,
                    ..Variable::default()
                });
                domains.classes.push(Class::default());
                domains.variables.len() - 1
            });
        }
        let mut compared = UnionFind::new(domains.variables.len());
        for test in tests {
            if let Some(other) = test.other_variable() {
                compared.union(domains.index(&test.variable), domains.index(other));
            }
        }
        for (variable, class) in domains.variables.iter_mut().zip(compared.into_labeling()) {
            variable.class = class;
            domains.classes[class].size += 1;
        }
        tests.iter().for_each(|test| domains.note(test));
        let mut room = effort::CONDITION_CLAUSES;
        for class in domains.classes.iter_mut().filter(|class| class.size > 0) {
            class.list_values(room / class.size)?;
            room -= class.values.len() * class.size;
        }
        Ok(domains)
    }

    pub fn index(&self, name: &str) -> usize {
        self.indexes[name]
    }

    pub fn values(&self, variable: usize) -> &[Value] {
        &self.class(variable).values
    }

    /// A variable of two types is compared in ways that engines differ on, and so are strings by `<`.
    pub fn is_opaque(&self, test: &Test) -> bool {
        let types = &self.class(self.index(&test.variable)).types;
        types.len() > 1 || (test.is_order() && types.iter().any(|&it| it != Type::Number))
    }

    pub fn is_literal(&self, variable: usize, value: &Value) -> bool {
        self.class(variable).literals.contains(value)
    }

    /// Whether the conditions show that their author reckons with this value.
    pub fn is_expected(&self, index: usize, value: &Value) -> bool {
        let (variable, class) = (&self.variables[index], self.class(index));
        match value {
            Value::Null => variable.names_null,
            Value::Boolean(_) => true,
            Value::Number(number) => variable.has_fraction || number.is_integer(),
            Value::Text(text) if text.is_empty() => class.types.contains(&Type::Text),
            Value::Text(_) => class.literals.contains(value),
        }
    }

    fn class(&self, variable: usize) -> &Class<'a> {
        &self.classes[self.variables[variable].class]
    }

    fn note(&mut self, test: &'a Test) {
        let variable = &mut self.variables[self.indexes[test.variable.as_str()]];
        let class = &mut self.classes[variable.class];
        let literal = match &test.predicate {
            Predicate::IsTrue => &Value::Boolean(true),
            Predicate::IsEmpty => {
                class.is_tested_for_empty = true;
                &Value::Null
            }
            Predicate::Compares(_, Operand::Literal(literal)) => literal,
            Predicate::Compares(_, Operand::Variable(_)) => return,
        };
        let used_as = match literal {
            Value::Null => return variable.names_null = true,
            Value::Boolean(_) => Type::Boolean,
            Value::Text(_) => Type::Text,
            Value::Number(number) => {
                if !number.is_integer() && !std::mem::replace(&mut variable.has_fraction, true) {
                    class.fractional_variables += 1;
                }
                Type::Number
            }
        };
        class.types.insert(used_as);
        class.literals.insert(literal);
    }
}

impl Class<'_> {
    fn list_values(&mut self, most: usize) -> Result<(), TooHard> {
        let mut values = vec![Value::Null];
        let only_type = self.types.first().copied();
        match only_type {
            _ if self.types.len() > 1 => {}
            Some(Type::Boolean) => values.extend([false, true].map(Value::Boolean)),
            Some(Type::Text) => {
                let others = (0..).map(|number| Value::Text(format!("other {number}")));
                let others = others.filter(|other| !self.literals.contains(other));
                values.extend(others.take(self.size));
                values.extend(self.literals.iter().copied().cloned());
            }
            // All that the split asks is whether it is set.
            None if self.size == 1 => values.push(Value::Boolean(true)),
            None | Some(Type::Number) => {
                values.extend(self.numbers(most)?.into_iter().map(Value::Number));
            }
        }
        if self.is_tested_for_empty && matches!(only_type, None | Some(Type::Text)) {
            values.push(Value::Text(String::new()));
        }
        values.sort_unstable();
        values.dedup();
        self.values = values;
        (self.values.len() <= most).then_some(()).ok_or(TooHard)
    }

    /// Whole numbers where a stretch has enough, and fractions too where it has not.
    fn numbers(&self, most: usize) -> Result<Vec<Number>, TooHard> {
        let literals = self.literals.iter().filter_map(|literal| match literal {
            Value::Number(number) => Some(number.clone()),
            _ => None,
        });
        let mut cuts: Vec<Number> = literals.collect();
        if cuts.is_empty() {
            cuts.push(whole(0));
        }
        let steps = || (1..=self.size).map(whole);
        let mut numbers = cuts.clone();
        numbers.extend(steps().map(|step| cuts[0].ceil() - step));
        numbers.extend(steps().map(|step| cuts[cuts.len() - 1].floor() + step));
        for stretch in cuts.windows(2) {
            let wholes = steps().map(|step| stretch[0].floor() + step);
            let wholes: Vec<Number> = wholes.take_while(|it| *it < stretch[1]).collect();
            if wholes.len() < self.size {
                // A variable with fractions may have to lie between two whole ones.
                let is_mixed = (1..self.size).contains(&self.fractional_variables);
                let mut low = &stretch[0];
                for high in wholes.iter().filter(|_| is_mixed).chain([&stretch[1]]) {
                    numbers.extend(fractions(low, high, self.size));
                    low = high;
                    (numbers.len() <= most).then_some(()).ok_or(TooHard)?;
                }
            }
            numbers.extend(wholes);
            (numbers.len() <= most).then_some(()).ok_or(TooHard)?;
        }
        Ok(numbers)
    }
}

/// `count` decimal numbers strictly between the two.
fn fractions(low: &Number, high: &Number, count: usize) -> impl Iterator<Item = Number> {
    let (mut step, widest) = (whole(1), (high - low) / whole(count));
    while step >= widest {
        step /= whole(10);
    }
    (1..=count).map(move |position| low + &step * whole(position))
}
