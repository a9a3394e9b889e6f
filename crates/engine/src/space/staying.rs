//! The states from which a path can stay in a set.
//!
//! Each state relies on one edge that stays within, and looks for a later one only when that edge's
//! target drops out. So most edges are never followed, and none twice.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use joinwise_net::{Budget, Limit};

use super::edges::Scratch;
use super::shared_set::SharedSet;
use super::{StateSet, StateSpace};
use crate::packed::Move;
use crate::tuning::TESTS_PER_EXPANSION;

/// The state relies on no edge: it enables nothing, or is between two choices.
const NOWHERE: u32 = u32::MAX;

impl StateSpace {
    /// The states with a path that stays `within` for ever, or until nothing is enabled.
    pub fn can_stay(&self, within: &StateSet, budget: &Budget) -> Result<StateSet, Limit> {
        if within.is_clear() {
            return Ok(within.clone());
        }
        budget.check_room_for(self.len() * size_of::<Reliance>())?;
        let staying = Staying {
            space: self,
            members: SharedSet::of(within),
            reliances: (0..self.len()).map(|_| Reliance::default()).collect(),
        };
        let choose_again = |scratch: &mut Scratch, states: &[Move], cornered: &mut Vec<Move>| {
            cornered.extend(states);
            staying.keep_cornered(cornered, scratch);
        };
        let mut cornered = self.visit_members(&|state| within[state], budget, &choose_again)?;
        while !cornered.is_empty() {
            for dropped in &cornered {
                staying.members.remove(dropped.state as usize);
            }
            cornered = match cornered.len() * TESTS_PER_EXPANSION > self.len() {
                true => self.visit_members(&|it| staying.is_let_down(it), budget, &choose_again)?,
                false => staying.cornered_by(&cornered, budget)?,
            };
        }
        Ok(staying.members.to_set())
    }
}

/// The edge by which a state stays, for all that is known so far.
#[derive(Default)]
struct Reliance {
    target: AtomicU32,
    /// The transitions before this one have been tried.
    untried: AtomicU32,
}

struct Staying<'a> {
    space: &'a StateSpace,
    members: SharedSet,
    reliances: Vec<Reliance>,
}

impl Staying<'_> {
    #[inline]
    fn is_let_down(&self, state: usize) -> bool {
        let target = self.reliances[state].target.load(Relaxed);
        self.members.contains(state) && target != NOWHERE && !self.members.contains(target as usize)
    }

    /// The members that relied on one of `dropped`, and have no other edge.
    fn cornered_by(&self, dropped: &[Move], budget: &Budget) -> Result<Vec<Move>, Limit> {
        let (space, backward) = (self.space, self.space.backward(budget)?);
        space.visit(dropped, budget, &|scratch, targets, next| {
            space.edges_into(backward, targets, &self.members, scratch, |step, target| {
                let relied_on = &self.reliances[step.state as usize].target;
                if relied_on.load(Relaxed) == target {
                    relied_on.store(NOWHERE, Relaxed);
                    next.push(Move::at(step.state as usize));
                }
            });
            self.keep_cornered(next, scratch);
        })
    }

    /// Finds each of `states` another edge to a member, and keeps those that have run out of them.
    fn keep_cornered(&self, states: &mut Vec<Move>, scratch: &mut Scratch) {
        let reliance = |step: &Move| &self.reliances[step.state as usize];
        (states.iter()).for_each(|it| reliance(it).target.store(NOWHERE, Relaxed));
        let numbers = states.iter().map(|it| it.state as usize);
        self.space.list_moves_from(numbers, &mut scratch.moves);
        let is_untried = |step: &Move| step.transition >= reliance(step).untried.load(Relaxed);
        scratch.moves.list.retain(is_untried);
        (self.space).follow_one_each(scratch, &self.members, |step, target| {
            reliance(&step).target.store(target as u32, Relaxed);
            reliance(&step).untried.store(step.transition + 1, Relaxed);
        });
        let mut stuck = scratch.moves.stuck.iter().peekable();
        states.retain(|it| {
            stuck.next_if_eq(&&it.state).is_none() && reliance(it).target.load(Relaxed) == NOWHERE
        });
    }
}
