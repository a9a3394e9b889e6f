//! The sets of states that are found by going backwards, each in time linear in the edges.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use joinwise_net::{Budget, Limit};

use super::edges::Scratch;
use super::shared_set::SharedSet;
use super::{StateSet, StateSpace, complement};
use crate::packed::{Move, NO_TRANSITION};
use crate::tasks;

/// The state relies on no edge: it enables nothing, or is between two choices.
const NOWHERE: u32 = u32::MAX;

/// Goes back from some states, and lists those to go back from next.
type Visit<'a> = dyn Fn(&mut Scratch, &[Move], &mut Vec<Move>) + Sync + 'a;

impl StateSpace {
    /// The states with an edge into `targets`. A state that enables nothing has no edge.
    pub fn pre_image(&self, targets: &StateSet, budget: &Budget) -> Result<StateSet, Limit> {
        let others = SharedSet::of(&self.all());
        if 2 * targets.count_ones(..) > self.len() {
            let targets = SharedSet::of(targets);
            let task = |scratch: &mut Scratch, states: Range<usize>| {
                self.list_moves_from(states, &mut scratch.moves);
                self.follow_one_each(scratch, &targets, |step, _| {
                    others.remove(step.state as usize);
                });
                Ok(())
            };
            tasks::map_with(0..self.len(), self.task_states(), budget, task)?;
        } else {
            let backward = self.backward(budget)?;
            self.spread(targets, budget, &|scratch, targets, _| {
                self.edges_into(backward, targets, &others, scratch, |step, _| {
                    others.remove(step.state as usize);
                });
            })?;
        }
        Ok(complement(&others.into_set()))
    }

    /// `targets`, and the states with a path to one on which all earlier states lie `within`.
    pub fn can_reach(
        &self,
        targets: &StateSet,
        within: Option<&StateSet>,
        budget: &Budget,
    ) -> Result<StateSet, Limit> {
        let mut candidates = within.map_or_else(|| self.all(), StateSet::clone);
        candidates.difference_with(targets);
        if targets.is_clear() || candidates.is_clear() {
            return Ok(targets.clone());
        }
        // The run that stands in for a redundant move may pass through any state.
        let skips = within.is_none() && self.expanded == self.len() && self.overfull.is_empty();
        let (backward, unreached) = (self.backward(budget)?, SharedSet::of(&candidates));
        self.spread(targets, budget, &|scratch, targets, next| {
            self.edges_into(backward, targets, &unreached, scratch, |step, _| {
                if unreached.remove(step.state as usize) {
                    let transition = if skips {
                        step.transition
                    } else {
                        NO_TRANSITION
                    };
                    next.push(Move { transition, ..step });
                }
            });
        })?;
        candidates.difference_with(&unreached.into_set());
        candidates.union_with(targets);
        Ok(candidates)
    }

    /// The states with a path that stays `within` for ever, or until nothing is enabled.
    ///
    /// Each state relies on one edge that stays within, and looks for a later one only when that
    /// edge's target drops out. So most edges are never followed, and none twice.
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
        let task = |scratch: &mut Scratch, states: Range<usize>| {
            let mut members: Vec<_> = states.filter(|&it| within[it]).map(Move::at).collect();
            staying.keep_cornered(&mut members, scratch);
            Ok(members)
        };
        let mut cornered =
            tasks::map_with(0..self.len(), self.task_states(), budget, task)?.concat();
        while !cornered.is_empty() {
            let backward = self.backward(budget)?;
            for state in &cornered {
                staying.members.remove(state.state as usize);
            }
            cornered = self.step(&cornered, budget, &|scratch, targets, next| {
                self.edges_into(
                    backward,
                    targets,
                    &staying.members,
                    scratch,
                    |step, target| {
                        let relied_on = &staying.reliances[step.state as usize].target;
                        if relied_on.load(Relaxed) == target {
                            relied_on.store(NOWHERE, Relaxed);
                            next.push(Move::at(step.state as usize));
                        }
                    },
                );
                staying.keep_cornered(next, scratch);
            })?;
        }
        Ok(staying.members.into_set())
    }

    fn all(&self) -> StateSet {
        complement(&StateSet::with_capacity(self.len()))
    }

    /// Works through `first`, and then round by round through the states that `visit` lists.
    fn spread(&self, first: &StateSet, budget: &Budget, visit: &Visit<'_>) -> Result<(), Limit> {
        let task = |scratch: &mut Scratch, states: Range<usize>| {
            let members: Vec<_> = states.filter(|&it| first[it]).map(Move::at).collect();
            let mut next = Vec::new();
            visit(scratch, &members, &mut next);
            Ok(next)
        };
        let mut frontier =
            tasks::map_with(0..self.len(), self.task_states(), budget, task)?.concat();
        while !frontier.is_empty() {
            frontier = self.step(&frontier, budget, visit)?;
        }
        Ok(())
    }

    /// What `visit` lists, when it is given `frontier` piece by piece.
    fn step(
        &self,
        frontier: &[Move],
        budget: &Budget,
        visit: &Visit<'_>,
    ) -> Result<Vec<Move>, Limit> {
        let task = |scratch: &mut Scratch, share: Range<usize>| {
            let mut next = Vec::new();
            visit(scratch, &frontier[share], &mut next);
            Ok(next)
        };
        Ok(tasks::map_with(0..frontier.len(), self.task_states(), budget, task)?.concat())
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
