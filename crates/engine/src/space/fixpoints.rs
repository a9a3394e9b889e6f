//! The states that lead to others, or from them, each set in time linear in the edges.
//!
//! A pass goes round by round from a frontier. Where the frontier is large, it is cheaper to sweep
//! the states that are left, and ask each for one edge to a state that is reached. Most edges lead
//! to a later state, so a sweep from the last state to the first does the work of many rounds.

use std::ops::Range;

use joinwise_net::{Budget, Limit};

use super::edges::Scratch;
use super::shared_set::SharedSet;
use super::{StateSet, StateSpace, complement};
use crate::packed::{Move, NO_TRANSITION};
use crate::tasks;
use crate::tuning::TESTS_PER_EXPANSION;

/// Works on some states, and lists those to go on with.
pub(super) type Visit<'a> = dyn Fn(&mut Scratch, &[Move], &mut Vec<Move>) + Sync + 'a;

impl StateSpace {
    /// The states with an edge into `targets`. A state that enables nothing has no edge.
    pub fn pre_image(&self, targets: &StateSet, budget: &Budget) -> Result<StateSet, Limit> {
        let others = SharedSet::of(&self.all());
        if 3 * targets.count_ones(..) > self.len() {
            self.sweep(&others, &SharedSet::of(targets), false, budget)?;
        } else {
            let take = self.taking_sources(&others, budget)?;
            self.visit_members(&|state| targets[state], budget, &take)?;
        }
        Ok(complement(&others.to_set()))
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
        let (mut left, mut newest) = (candidates.count_ones(..), targets.count_ones(..));
        let unreached = SharedSet::of(&candidates);
        let reached = || &(&candidates ^ &unreached.to_set()) | targets;
        let mut frontier: Option<Vec<Move>> = None;
        let mut sweeps_pay = true;
        while left > 0 && newest > 0 {
            let mut next = if sweeps_pay && left + self.len() / TESTS_PER_EXPANSION < 8 * newest {
                let taken = self.sweep(&unreached, &SharedSet::of(&reached()), true, budget)?;
                sweeps_pay = 2 * taken.len() > left;
                taken
            } else {
                let take = self.taking_sources(&unreached, budget)?;
                match &frontier {
                    None => self.visit_members(&|state| targets[state], budget, &take)?,
                    Some(frontier) => self.visit(frontier, budget, &take)?,
                }
            };
            // The run that stands in for a redundant move may pass through any state.
            if within.is_some() || !self.is_whole() {
                next.iter_mut().for_each(|it| it.transition = NO_TRANSITION);
            }
            // A round that can skip redundant moves is cheaper than a sweep.
            sweeps_pay &= next.iter().all(|it| it.transition == NO_TRANSITION);
            (left, newest) = (left - next.len(), next.len());
            frontier = Some(next);
        }
        Ok(reached())
    }

    /// The states that `first` has a path to, and itself. The space must be [whole](Self::is_whole).
    pub(super) fn reachable_from(&self, first: usize, budget: &Budget) -> Result<StateSet, Limit> {
        let unreached = SharedSet::of(&self.all());
        unreached.remove(first);
        let mut frontier = vec![Move::at(first)];
        while !frontier.is_empty() {
            frontier = self.visit(&frontier, budget, &|scratch, sources, next| {
                self.prefetch_markings(sources);
                self.list_moves(&self.forward, sources.iter().copied(), &mut scratch.moves);
                self.follow(&self.forward, scratch, Some(&unreached), |step, target| {
                    let state = target as u32;
                    next.extend(unreached.remove(target).then_some(Move { state, ..step }));
                });
            })?;
        }
        Ok(complement(&unreached.to_set()))
    }

    /// Moves the sources of the edges into some states out of `others`, and lists those edges.
    fn taking_sources<'a>(
        &'a self,
        others: &'a SharedSet,
        budget: &Budget,
    ) -> Result<impl Fn(&mut Scratch, &[Move], &mut Vec<Move>) + Sync + 'a, Limit> {
        let backward = self.backward(budget)?;
        Ok(
            move |scratch: &mut Scratch, targets: &[Move], taken: &mut Vec<Move>| {
                self.edges_into(backward, targets, others, scratch, |step, _| {
                    taken.extend(others.remove(step.state as usize).then_some(step));
                });
            },
        )
    }

    /// Moves those of `others` that have an edge into `targets` out of it, and lists them. If
    /// `targets_grow`, each becomes a target at once.
    fn sweep(
        &self,
        others: &SharedSet,
        targets: &SharedSet,
        targets_grow: bool,
        budget: &Budget,
    ) -> Result<Vec<Move>, Limit> {
        let take = |scratch: &mut Scratch, states: &[Move], taken: &mut Vec<Move>| {
            let numbers = states.iter().map(|it| it.state as usize);
            self.list_moves_from(numbers, &mut scratch.moves);
            self.follow_one_each(scratch, targets, |step, _| {
                let state = step.state as usize;
                others.remove(state);
                if targets_grow {
                    targets.insert(state);
                }
                taken.push(Move::at(state));
            });
        };
        self.visit_members(&|state| others.contains(state), budget, &take)
    }

    pub(super) fn all(&self) -> StateSet {
        complement(&StateSet::with_capacity(self.len()))
    }

    /// [`Self::visit`], for the states of which `is_member` is true, from the last to the first.
    pub(super) fn visit_members(
        &self,
        is_member: &(impl Fn(usize) -> bool + Sync),
        budget: &Budget,
        visit: &Visit<'_>,
    ) -> Result<Vec<Move>, Limit> {
        self.in_pieces(self.len(), budget, &|scratch, piece, next| {
            let states = piece.map(|index| self.len() - 1 - index);
            let members = states.filter(|&state| is_member(state));
            visit(scratch, &members.map(Move::at).collect::<Vec<_>>(), next);
        })
    }

    /// What `visit` lists, when it is given `states` piece by piece on all threads.
    pub(super) fn visit(
        &self,
        states: &[Move],
        budget: &Budget,
        visit: &Visit<'_>,
    ) -> Result<Vec<Move>, Limit> {
        self.in_pieces(states.len(), budget, &|scratch, piece, next| {
            visit(scratch, &states[piece], next);
        })
    }

    fn in_pieces(&self, len: usize, budget: &Budget, work: &Piece<'_>) -> Result<Vec<Move>, Limit> {
        let task = |scratch: &mut Scratch, piece| {
            let mut listed = Vec::new();
            work(scratch, piece, &mut listed);
            Ok(listed)
        };
        let pieces = tasks::map_with(0..len, self.task_states(), budget, task)?;
        let bytes = pieces.iter().map(|piece| size_of_val(&piece[..])).sum();
        if bytes > 1 << 20 {
            budget.check_room_for(bytes)?;
        }
        Ok(pieces.concat())
    }
}

type Piece<'a> = dyn Fn(&mut Scratch, Range<usize>, &mut Vec<Move>) + Sync + 'a;
