//! Empties the resting places that nothing will ever test again: an event that nobody can still wait
//! for, a message whose reader has gone. No clause of the goal and no later step depends on them, and
//! markings that differ only there become one.

use fixedbitset::FixedBitSet;
use joinwise_net::{Guard, PlaceId, TransitionId};

use crate::search::cursor::Cursor;
use crate::search::outlook;
use crate::search::problem::Problem;

pub(super) struct Forgetter {
    forgettable: FixedBitSet,
}

impl Forgetter {
    pub fn new(problem: &Problem) -> Self {
        let mut forgettable = problem.resting.clone();
        forgettable.difference_with(&problem.goal.safe);
        if problem.finals().is_some() {
            forgettable.clear();
        }
        Self { forgettable }
    }

    /// The marked places that no longer matter.
    pub fn stale_places(&self, problem: &Problem, cursor: &mut Cursor) -> Vec<PlaceId> {
        let mut stale: Vec<PlaceId> = self
            .forgettable
            .intersection(cursor.marked())
            .map(PlaceId::new)
            .collect();
        let testers = |place: &PlaceId| problem.rules[*place].guards.iter().map(|it| it.0);
        stale.retain(|place| !testers(place).any(|step| cursor.is_enabled(step)));
        if !stale.is_empty() {
            cursor.add_work(problem.rules.size());
            let firing = outlook::may_fire(&problem.rules, cursor.marking());
            // A place that holds a transition back is still doing its job.
            let matters = |&(step, guard): &(TransitionId, Guard)| {
                firing.contains(step.index())
                    || (guard.has_ceiling() && !is_out_of_reach(problem, cursor, &firing, step))
            };
            stale.retain(|&place| !problem.rules[place].guards.iter().any(matters));
        }
        stale
    }
}

/// Whether the transition needs more tokens in some place than it will ever get.
fn is_out_of_reach(
    problem: &Problem,
    cursor: &Cursor,
    firing: &FixedBitSet,
    step: TransitionId,
) -> bool {
    problem.rules[step].guards.iter().any(|guard| {
        let mut raisers = problem.rules[guard.place].raisers.iter();
        cursor.marking()[guard.place] < guard.least
            && !raisers.any(|it| firing.contains(it.index()))
    })
}
