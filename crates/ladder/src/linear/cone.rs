//! The variables that are zero in every non-negative solution of homogeneous equations.
//!
//! By Farkas' lemma either some solution makes a variable positive, or some combination of the
//! equations has only positive terms, one of them that variable's. The simplex method finds one or
//! the other. Each answer shrinks the system: a variable that must be zero is struck out, and one
//! that can be positive needs its sign no longer, since enough of the solution that shows it can be
//! added to any other.

use joinwise_net::Limit;
use joinwise_net::effort::Effort;

use super::Row;

/// Sorted. `positive` are all the positive variables of some solution that is already known, each
/// named once.
pub fn always_zero(
    equations: Vec<Row>,
    positive: &[usize],
    effort: &mut Effort,
) -> Result<Vec<usize>, Limit> {
    let equations = equations.into_iter().map(|row| (row, None)).collect();
    let mut system = System { equations, effort };
    let mut zero = Vec::new();
    system.lift_signs(positive)?;
    while system.complete_basis()? {
        match system.settle_some()? {
            Settled::Zero(variables) => {
                system.strike_out(&variables)?;
                zero.extend(variables);
            }
            Settled::Positive(variables) => system.lift_signs(&variables)?,
        }
    }
    zero.sort_unstable();
    Ok(zero)
}

enum Settled {
    /// In every solution.
    Zero(Vec<usize>),
    /// In some solution.
    Positive(Vec<usize>),
}

struct System<'a, 'b> {
    /// Each with its basic variable, which has a positive factor there and occurs in no other.
    equations: Vec<(Row, Option<usize>)>,
    effort: &'a mut Effort<'b>,
}

impl System<'_, '_> {
    fn strike_out(&mut self, sorted: &[usize]) -> Result<(), Limit> {
        let stays = |variable| sorted.binary_search(&variable).is_err();
        for (row, basic) in &mut self.equations {
            self.effort.spend(row.len())?;
            row.retain(stays);
            *basic = basic.filter(|&basic| stays(basic));
        }
        Ok(())
    }

    /// A variable of any sign can satisfy one equation, whatever the others are.
    fn lift_signs(&mut self, variables: &[usize]) -> Result<(), Limit> {
        for &variable in variables {
            self.effort.spend(self.equations.len())?;
            let holding = self.holding(variable).map(|(index, _)| index);
            if let Some(shortest) = holding.min_by_key(|&index| self.equations[index].0.len()) {
                self.pivot(shortest, variable)?;
                self.equations.swap_remove(shortest);
            }
        }
        Ok(())
    }

    /// Gives each equation a basic variable. Returns whether any equation is left.
    fn complete_basis(&mut self) -> Result<bool, Limit> {
        for index in 0..self.equations.len() {
            let (row, basic) = &self.equations[index];
            if let (None, Some(&(first, _))) = (basic, row.terms().first()) {
                self.pivot(index, first)?;
            }
        }
        self.equations.retain(|(_, basic)| basic.is_some());
        Ok(!self.equations.is_empty())
    }

    /// Tries to raise the first equation's basic variable. Bland's rule keeps the pivots from cycling.
    fn settle_some(&mut self) -> Result<Settled, Limit> {
        loop {
            let row = &self.equations[0].0;
            let Some(&(entering, _)) = row.terms().iter().find(|term| term.1 < 0) else {
                return Ok(Settled::Zero(row.variables().collect()));
            };
            let basic = |(index, _): (usize, i128)| self.equations[index].1;
            let falling = self.holding(entering).filter(|&(_, factor)| factor > 0);
            let Some((leaving, _)) = falling.min_by_key(|&held| basic(held)) else {
                let rising = self.holding(entering).filter_map(basic);
                return Ok(Settled::Positive(rising.chain([entering]).collect()));
            };
            self.pivot(leaving, entering)?;
        }
    }

    /// The equations in which `variable` occurs, and its factor in each.
    fn holding(&self, variable: usize) -> impl Iterator<Item = (usize, i128)> + '_ {
        let factors = self.equations.iter().map(move |it| it.0.factor(variable));
        factors.enumerate().filter(|&(_, factor)| factor != 0)
    }

    /// Makes `variable` basic in one equation, by removing it from all others.
    fn pivot(&mut self, index: usize, variable: usize) -> Result<(), Limit> {
        let (mut pivot, _) = std::mem::take(&mut self.equations[index]);
        pivot.orient(variable);
        for (other, _) in &mut self.equations {
            self.effort.spend(other.eliminate(variable, &pivot)?)?;
        }
        self.equations[index] = (pivot, Some(variable));
        Ok(())
    }
}
