//! The places that no semi-positive place invariant covers.
//!
//! An invariant weighs the places so that no transition changes the weighted sum of tokens. By
//! Farkas' lemma either some invariant gives a place a positive weight, or some combination of the
//! transitions' equations has only positive terms, one of them that place's. The simplex method finds
//! one or the other, here in whole numbers. Each answer shrinks the system: a weight that must be
//! zero is struck out, and one that can be positive needs its sign no longer, since enough of the
//! invariant that shows it can be added to any other.

use joinwise_net::effort::structure::STRUCTURE_STEPS;
use joinwise_net::{Budget, Limit, Net, PlaceId, Transition};

/// `covered` are all the places of some invariant that is already known, each named once.
pub(super) fn uncovered(
    net: &Net,
    covered: &[PlaceId],
    budget: &Budget,
) -> Result<Vec<PlaceId>, Limit> {
    if covered.len() == net.place_count() {
        return Ok(Vec::new());
    }
    let equations = net.transitions().map(|step| Equation::of(&net[step]));
    let mut system = System {
        equations: equations.collect(),
        effort: STRUCTURE_STEPS,
        budget,
    };
    let is_reset = |&place: &PlaceId| !net.resetters(place).is_empty();
    let mut uncovered: Vec<PlaceId> = net.places().filter(is_reset).collect();
    system.strike_out(&uncovered)?;
    system.lift_signs(covered)?;
    while system.complete_basis()? {
        match system.settle_some()? {
            Weights::Zero(places) => {
                system.strike_out(&places)?;
                uncovered.extend(places);
            }
            Weights::Positive(places) => system.lift_signs(&places)?,
        }
    }
    uncovered.sort_unstable();
    Ok(uncovered)
}

enum Weights {
    /// In every invariant.
    Zero(Vec<PlaceId>),
    /// In some invariant.
    Positive(Vec<PlaceId>),
}

struct System<'a> {
    equations: Vec<Equation>,
    effort: usize,
    budget: &'a Budget,
}

impl System<'_> {
    fn strike_out(&mut self, sorted: &[PlaceId]) -> Result<(), Limit> {
        let stays = |place: &PlaceId| sorted.binary_search(place).is_err();
        let mut terms = 0;
        for equation in &mut self.equations {
            terms += equation.terms.len();
            equation.terms.retain(|term| stays(&term.0));
            equation.basic = equation.basic.filter(stays);
        }
        self.spend(terms)
    }

    /// A weight of any sign can satisfy one equation, whatever the others are.
    fn lift_signs(&mut self, places: &[PlaceId]) -> Result<(), Limit> {
        for &place in places {
            self.spend(self.equations.len())?;
            let holding = self.holding(place).map(|(index, _)| index);
            if let Some(shortest) = holding.min_by_key(|&index| self.equations[index].terms.len()) {
                self.pivot(shortest, place)?;
                self.equations.swap_remove(shortest);
            }
        }
        Ok(())
    }

    /// Gives each equation a basic place. Returns whether any equation is left.
    fn complete_basis(&mut self) -> Result<bool, Limit> {
        for index in 0..self.equations.len() {
            let equation = &self.equations[index];
            if let (None, Some(&(place, _))) = (equation.basic, equation.terms.first()) {
                self.pivot(index, place)?;
            }
        }
        self.equations.retain(|equation| equation.basic.is_some());
        Ok(!self.equations.is_empty())
    }

    /// Tries to raise the first equation's basic weight. Bland's rule keeps the pivots from cycling.
    fn settle_some(&mut self) -> Result<Weights, Limit> {
        loop {
            let terms = &self.equations[0].terms;
            let Some(&(entering, _)) = terms.iter().find(|term| term.1 < 0) else {
                return Ok(Weights::Zero(terms.iter().map(|term| term.0).collect()));
            };
            let basic = |(index, _): (usize, i128)| self.equations[index].basic;
            let falling = self.holding(entering).filter(|&(_, factor)| factor > 0);
            let Some((leaving, _)) = falling.min_by_key(|&held| basic(held)) else {
                let rising = self.holding(entering).filter_map(basic);
                return Ok(Weights::Positive(rising.chain([entering]).collect()));
            };
            self.pivot(leaving, entering)?;
        }
    }

    /// The equations in which `place` occurs, and its factor in each.
    fn holding(&self, place: PlaceId) -> impl Iterator<Item = (usize, i128)> + '_ {
        let factors = self.equations.iter().map(move |row| row.factor(place));
        factors.enumerate().filter(|&(_, factor)| factor != 0)
    }

    /// Makes `place` basic in one equation, by removing it from all others.
    fn pivot(&mut self, index: usize, place: PlaceId) -> Result<(), Limit> {
        let mut pivot = std::mem::take(&mut self.equations[index]);
        let sign = pivot.factor(place).signum();
        pivot.terms.iter_mut().for_each(|term| term.1 *= sign);
        pivot.basic = Some(place);
        let mut terms = self.equations.len();
        for other in &mut self.equations {
            if other.factor(place) != 0 {
                terms += 4 * (other.terms.len() + pivot.terms.len());
                // Numbers of this size come only from nets that are too large in any case.
                other.eliminate(place, &pivot).ok_or(Limit::States)?;
            }
        }
        self.equations[index] = pivot;
        self.spend(terms)
    }

    fn spend(&mut self, effort: usize) -> Result<(), Limit> {
        self.effort = self.effort.checked_sub(effort).ok_or(Limit::States)?;
        self.budget.check()
    }
}

/// The weights of some places, each times a factor, add up to zero.
#[derive(Default)]
struct Equation {
    /// Sorted, and with no factor of zero.
    terms: Vec<(PlaceId, i128)>,
    /// It has a positive factor here, and occurs in no other equation.
    basic: Option<PlaceId>,
}

impl Equation {
    fn of(arcs: &Transition) -> Self {
        let change = |&(place, _): &(PlaceId, _)| {
            let [gives, takes] = [arcs.gives(place), arcs.takes(place)].map(i128::from);
            (place, gives - takes)
        };
        let changes = arcs.inputs.iter().chain(&arcs.outputs).map(change);
        Self {
            terms: tidy(changes.collect()),
            basic: None,
        }
    }

    fn factor(&self, place: PlaceId) -> i128 {
        let found = self.terms.binary_search_by_key(&place, |term| term.0);
        found.map_or(0, |at| self.terms[at].1)
    }

    /// `None` if a number overflows.
    fn eliminate(&mut self, place: PlaceId, pivot: &Self) -> Option<()> {
        let (own, other) = (self.factor(place), pivot.factor(place));
        let combined = |&(place, _): &(PlaceId, i128)| {
            let kept = self.factor(place).checked_mul(other)?;
            let factor = kept.checked_sub(pivot.factor(place).checked_mul(own)?)?;
            // The least number has no opposite.
            factor.checked_neg().map(|_| (place, factor))
        };
        let terms = self.terms.iter().chain(&pivot.terms).map(combined);
        self.terms = tidy(terms.collect::<Option<_>>()?);
        Some(())
    }
}

/// Sorted and in lowest terms, without repeats or zeros.
fn tidy(mut terms: Vec<(PlaceId, i128)>) -> Vec<(PlaceId, i128)> {
    terms.retain(|term| term.1 != 0);
    terms.sort();
    terms.dedup();
    let divisor = terms.iter().map(|term| term.1.abs()).fold(0, gcd);
    terms.iter_mut().for_each(|term| term.1 /= divisor);
    terms
}

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 {
        one
    } else {
        gcd(other, one % other)
    }
}
