//! The least sum of non-negative variables that meets linear constraints: the dual simplex method.
//!
//! Each constraint gets a slack variable that equals its left side, and whose lower bound is its
//! right side. Each row of the tableau defines one *basic* variable by the others, which stand at
//! their bounds. No pivot lets the sum fall when one of those rises, so the sum is least as soon as
//! every basic variable is within its bound too. If a row's is not, and none of the others can move
//! so as to help, that row proves that there is no solution.
//!
//! Neither argument depends on the right sides. So they can be changed between two solutions, and
//! the second then takes few pivots. The shortest row goes first, which keeps the others short; after
//! many pivots Bland's rule takes over, which cannot cycle.

use joinwise_net::Limit;
use joinwise_net::effort::Effort;

use super::Row;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    AtLeast,
    Equal,
}

pub(crate) struct Simplex {
    /// The slack variables are numbered from here.
    variables: usize,
    relations: Vec<Relation>,
    rows: Vec<Row>,
    basic: Vec<usize>,
    /// A multiple of the sum, less a constant. It has no basic variable, and only that of an
    /// equation can have a negative factor.
    cost: Row,
}

pub(crate) enum Solution {
    /// The positive variables, each rounded up.
    Least(Vec<(usize, i128)>),
    /// These constraints contradict each other.
    Conflict(Vec<usize>),
}

impl Simplex {
    pub fn new(variables: usize, constraints: Vec<(Row, Relation)>) -> Self {
        let basic: Vec<usize> = (variables..variables + constraints.len()).collect();
        let defining = |((left, _), &slack): (&(Row, Relation), &usize)| {
            let terms = left.terms().iter().map(|term| (term.0, -term.1));
            terms.chain([(slack, 1)]).collect()
        };
        Self {
            variables,
            rows: constraints.iter().zip(&basic).map(defining).collect(),
            relations: constraints.iter().map(|it| it.1).collect(),
            basic,
            cost: (0..variables).map(|variable| (variable, 1)).collect(),
        }
    }

    /// `sides` has the right side of each constraint. After an error the tableau is still of use.
    pub fn solve(&mut self, sides: &[i128], effort: &mut Effort) -> Result<Solution, Limit> {
        let mut deficits = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            deficits.push(self.deficit(row, sides, effort)?);
        }
        let mut free_pivots = self.rows.len();
        loop {
            free_pivots = free_pivots.saturating_sub(1);
            let rank = |&index: &usize| {
                (
                    self.rows[index].len() * free_pivots.min(1),
                    self.basic[index],
                )
            };
            let is_violated = |&index: &usize| {
                deficits[index] > 0 || (deficits[index] < 0 && self.is_fixed(self.basic[index]))
            };
            let violated = (0..self.rows.len()).filter(is_violated);
            let Some(leaving) = violated.min_by_key(rank) else {
                return Ok(Solution::Least(self.values(&deficits)));
            };
            let Some(entering) = self.entering(leaving, deficits[leaving].signum())? else {
                let slacks = self.rows[leaving].variables();
                let constraints = slacks.filter_map(|slack| slack.checked_sub(self.variables));
                return Ok(Solution::Conflict(constraints.collect()));
            };
            for index in self.pivot(leaving, entering, effort)? {
                deficits[index] = self.deficit(&self.rows[index], sides, effort)?;
            }
        }
    }

    /// How far the row's basic variable is below its bound, times its factor.
    fn deficit(&self, row: &Row, sides: &[i128], effort: &mut Effort) -> Result<i128, Limit> {
        let terms = row.terms();
        let slacks = &terms[terms.partition_point(|term| term.0 < self.variables)..];
        effort.spend(4 + slacks.len())?;
        let add = |sum: i128, &(slack, factor): &(usize, i128)| {
            sum.checked_add(factor.checked_mul(sides[slack - self.variables])?)
        };
        let sum = slacks.iter().try_fold(0, add);
        sum.filter(|&sum| sum != i128::MIN).ok_or(Limit::States)
    }

    fn is_fixed(&self, variable: usize) -> bool {
        let constraint = variable.checked_sub(self.variables);
        constraint.is_some_and(|it| self.relations[it] == Relation::Equal)
    }

    /// The variable that moves the row's basic one in `direction` at the least cost.
    fn entering(&self, row: usize, direction: i128) -> Result<Option<usize>, Limit> {
        let mut best: Option<(usize, i128, i128)> = None;
        for &(variable, factor) in self.rows[row].terms() {
            let help = -factor * direction;
            if help <= 0 || self.is_fixed(variable) {
                continue;
            }
            let cost = self.cost.factor(variable);
            if let Some((_, best_cost, best_help)) = best {
                let products = cost.checked_mul(best_help).zip(best_cost.checked_mul(help));
                let (ours, theirs) = products.ok_or(Limit::States)?;
                if ours >= theirs {
                    continue;
                }
            }
            best = Some((variable, cost, help));
        }
        Ok(best.map(|(variable, ..)| variable))
    }

    /// Returns the rows that have changed. Either all of it happens, or none.
    fn pivot(
        &mut self,
        leaving: usize,
        entering: usize,
        effort: &mut Effort,
    ) -> Result<Vec<usize>, Limit> {
        let mut pivot = self.rows[leaving].clone();
        pivot.orient(entering);
        effort.spend(4 * self.rows.len())?;
        let mut changed = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            if index != leaving && row.factor(entering) != 0 {
                effort.spend(4 * (row.len() + pivot.len()))?;
                changed.push((index, row.without(entering, &pivot)?));
            }
        }
        self.cost = self.cost.without(entering, &pivot)?;
        self.basic[leaving] = entering;
        changed.push((leaving, pivot));
        let store = |(index, row)| {
            self.rows[index] = row;
            index
        };
        Ok(changed.into_iter().map(store).collect())
    }

    fn values(&self, deficits: &[i128]) -> Vec<(usize, i128)> {
        let rows = self.rows.iter().zip(&self.basic).zip(deficits);
        rows.filter(|&((_, &basic), &deficit)| basic < self.variables && deficit < 0)
            .map(|((row, &basic), deficit)| (basic, -deficit.div_euclid(row.factor(basic))))
            .collect()
    }
}
