//! The fewest firings that the state equation allows, from a marking into a region.
//!
//! A run that must fire some transition on the way, its *waypoint*, is cut in two there. Each part
//! has its own numbers of firings, and the first must leave the tokens that the waypoint needs. That
//! rules out the solutions in which the waypoint lies on a cycle that no token enters.

use joinwise_net::effort::Effort;
use joinwise_net::{Guard, Limit, Marking, PlaceId};

use super::equation::{Column, Equation};
use crate::linear::{Relation, Row, Simplex, Solution};

pub(super) struct Distance {
    simplex: Simplex,
    limits: Vec<(PlaceId, Side)>,
    columns: usize,
}

/// What one constraint says of its place.
enum Side {
    EndsAtLeast(i128),
    EndsAtMost(i128),
    EnablesWaypoint,
}

pub(super) enum Plan {
    /// How often to fire which column, rounded up. A column may be listed twice.
    Firings(Vec<(usize, i128)>),
    /// The counts of these places cannot all come out right.
    Impossible(Vec<PlaceId>),
}

impl Distance {
    pub fn new(equation: &Equation, has_waypoint: bool) -> Self {
        let columns = equation.columns.len();
        let parts = 1 + usize::from(has_waypoint);
        let (mut constraints, mut limits) = (Vec::new(), Vec::new());
        for (effects, range) in equation.effects_by_place().iter().zip(&equation.ranges) {
            let mut add = |parts: usize, sign: i128, relation, side| {
                let part = |part| {
                    let terms = effects.terms().iter();
                    terms.map(move |term| (part * columns + term.0, sign * term.1))
                };
                constraints.push(((0..parts).flat_map(part).collect::<Row>(), relation));
                limits.push((range.place, side));
            };
            let Guard { least, most, .. } = *range;
            if least == most {
                add(parts, 1, Relation::Equal, Side::EndsAtLeast(least.into()));
            } else {
                add(parts, 1, Relation::AtLeast, Side::EndsAtLeast(least.into()));
                if range.has_ceiling() {
                    add(parts, -1, Relation::AtLeast, Side::EndsAtMost(most.into()));
                }
            }
            if has_waypoint {
                add(1, 1, Relation::AtLeast, Side::EnablesWaypoint);
            }
        }
        Self {
            simplex: Simplex::new(parts * columns, constraints),
            limits,
            columns,
        }
    }

    /// The waypoint itself is no part of the plan.
    pub fn plan(
        &mut self,
        from: &Marking,
        waypoint: Option<&Column>,
        effort: &mut Effort,
    ) -> Result<Plan, Limit> {
        let side = |(place, side): &(PlaceId, Side)| {
            let (now, index) = (i128::from(from[*place]), place.index());
            let given = now + waypoint.map_or(0, |it| it.effect.factor(index));
            match side {
                Side::EndsAtLeast(least) => least - given,
                Side::EndsAtMost(most) => given - most,
                Side::EnablesWaypoint => waypoint.map_or(0, |it| it.needs.factor(index)) - now,
            }
        };
        let sides: Vec<i128> = self.limits.iter().map(side).collect();
        Ok(match self.simplex.solve(&sides, effort)? {
            Solution::Least(mut firings) => {
                firings.iter_mut().for_each(|it| it.0 %= self.columns);
                Plan::Firings(firings)
            }
            Solution::Conflict(constraints) => {
                Plan::Impossible(constraints.iter().map(|&it| self.limits[it].0).collect())
            }
        })
    }
}
