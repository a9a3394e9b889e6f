//! Predecessors, and the sets of states that are found by going backwards.
//!
//! A predecessor is found by firing a transition in reverse and looking the result up. A reset
//! forgets what it removed, so the edges on which one removes more than it must are listed, once.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use joinwise_net::{Budget, Limit};

use super::edges::Scratch;
use super::{StateSet, StateSpace};
use crate::packed::{Move, NO_TRANSITION, Program};
use crate::store::prefetch;
use crate::tasks;

/// A state, and the transition by which the backward search came to it.
type Visit = (u32, u32);

#[derive(Debug)]
pub struct Backward {
    program: Program,
    /// `(target, source)`, sorted.
    lossy_edges: Vec<(u32, u32)>,
}

impl StateSpace {
    fn backward(&self, budget: &Budget) -> Result<&Backward, Limit> {
        if let Some(backward) = self.backward.get() {
            return Ok(backward);
        }
        let rules = self.rules.reversed();
        let mut program = Program::new(&rules, &self.layout);
        if self.store.is_sharded() {
            program.tabulate(&rules, &self.layout);
        }
        let lossy_edges = self.lossy_edges(budget)?;
        Ok(self.backward.get_or_init(|| Backward {
            program,
            lossy_edges,
        }))
    }

    fn lossy_edges(&self, budget: &Budget) -> Result<Vec<(u32, u32)>, Limit> {
        if !self.rules.all().iter().any(|clause| clause.resets) {
            return Ok(Vec::new());
        }
        let is_lossy = |step: &Move| {
            let marking = self.packed(step.state as usize);
            let mut clauses = self.rules.of_transition(step.transition as usize).iter();
            clauses.any(|each| {
                each.resets && i64::from(self.layout.field(each.place).read(marking)) > each.least
            })
        };
        let task = |scratch: &mut Scratch, states: std::ops::Range<usize>| {
            let states = states.filter(|&state| self.is_expanded(state));
            let sources = states.map(|state| (state as u32, NO_TRANSITION));
            self.list_moves(&self.forward, sources, &mut scratch.moves);
            scratch.moves.list.retain(is_lossy);
            let mut edges = Vec::new();
            self.follow(&self.forward, scratch, |step, target| {
                edges.push((target as u32, step.state));
            });
            Ok(edges)
        };
        let found = tasks::map_with(0..self.len(), self.task_states(), budget, task)?;
        sort_in_buckets(found, self.len(), budget)
    }

    /// Works through `frontier` and what joins it: `admits` is asked once for each edge into it,
    /// with the edge's source, and must agree at most once to a state. If `skips`, it is not asked
    /// for edges that a search without restrictions can do without.
    fn spread(
        &self,
        mut frontier: Vec<Visit>,
        skips: bool,
        budget: &Budget,
        admits: impl Fn(usize) -> bool + Sync,
    ) -> Result<(), Limit> {
        let backward = self.backward(budget)?;
        let skips = skips && self.expanded == self.len() && self.overfull.is_empty();
        let step_back = |scratch: &mut Scratch, targets: &[Visit], next: &mut Vec<Visit>| {
            self.edges_into(backward, targets, scratch, |source, transition| {
                if admits(source) {
                    next.push((
                        source as u32,
                        if skips { transition } else { NO_TRANSITION },
                    ));
                }
            });
        };
        let (mut scratch, mut next) = (Scratch::default(), Vec::new());
        while !frontier.is_empty() {
            if frontier.len() <= self.task_states() {
                budget.check()?;
                step_back(&mut scratch, &frontier, &mut next);
            } else {
                let task = |scratch: &mut Scratch, share: std::ops::Range<usize>| {
                    let mut found = Vec::new();
                    step_back(scratch, &frontier[share], &mut found);
                    Ok(found)
                };
                let found = tasks::map_with(0..frontier.len(), self.task_states(), budget, task)?;
                found.into_iter().for_each(|found| next.extend(found));
            }
            frontier.clear();
            std::mem::swap(&mut frontier, &mut next);
        }
        Ok(())
    }

    /// Visits the source and the transition of each edge into `targets`.
    fn edges_into(
        &self,
        backward: &Backward,
        targets: &[Visit],
        scratch: &mut Scratch,
        mut visit: impl FnMut(usize, u32),
    ) {
        for &(target, _) in targets {
            prefetch(&self.packed(target as usize)[0]);
        }
        let program = &backward.program;
        self.list_moves(program, targets.iter().copied(), &mut scratch.moves);
        self.follow(program, scratch, |step, source| {
            if self.is_expanded(source) {
                visit(source, step.transition);
            }
        });
        let lossy = &backward.lossy_edges;
        for &(target, _) in targets.iter().filter(|_| !lossy.is_empty()) {
            let from_first = &lossy[lossy.partition_point(|edge| edge.0 < target)..];
            let edges = from_first.iter().take_while(|edge| edge.0 == target);
            edges.for_each(|edge| visit(edge.1 as usize, NO_TRANSITION));
        }
    }

    /// The sources of the edges into `state`, in order, once for each edge.
    pub fn predecessors(&self, state: usize, budget: &Budget) -> Result<Vec<usize>, Limit> {
        let (backward, targets) = (self.backward(budget)?, [(state as u32, NO_TRANSITION)]);
        let mut sources = Vec::new();
        self.edges_into(backward, &targets, &mut Scratch::default(), |source, _| {
            sources.push(source);
        });
        sources.sort_unstable();
        Ok(sources)
    }

    /// The states with an edge into `targets`. A state that enables nothing has no edge.
    pub fn pre_image(&self, targets: &StateSet, budget: &Budget) -> Result<StateSet, Limit> {
        let sources = SharedSet::of(&StateSet::with_capacity(self.len()));
        self.spread(visits(targets.ones(), budget)?, false, budget, |source| {
            sources.insert(source);
            false
        })?;
        Ok(sources.into_set(self.len()))
    }

    /// `targets`, and the states with a path to one on which all earlier states lie `within`.
    pub fn can_reach(
        &self,
        targets: &StateSet,
        within: Option<&StateSet>,
        budget: &Budget,
    ) -> Result<StateSet, Limit> {
        if targets.is_clear() || targets.is_full() {
            return Ok(targets.clone());
        }
        let reached = SharedSet::of(targets);
        let frontier = visits(targets.ones(), budget)?;
        self.spread(frontier, within.is_none(), budget, |source| {
            within.is_none_or(|within| within.contains(source)) && reached.insert(source)
        })?;
        Ok(reached.into_set(self.len()))
    }

    /// The states with a path that stays `within` for ever, or until nothing is enabled.
    pub fn can_stay(&self, within: &StateSet, budget: &Budget) -> Result<StateSet, Limit> {
        budget.check_room_for(self.len() * size_of::<AtomicU32>())?;
        let ways_on: Vec<AtomicU32> = (0..self.len()).map(|_| AtomicU32::new(0)).collect();
        let task = |scratch: &mut Scratch, share: std::ops::Range<usize>| {
            let members = share.filter(|&state| within.contains(state));
            let add_way = |state: u32| {
                let ways = &ways_on[state as usize];
                ways.store(ways.load(Relaxed) + 1, Relaxed);
            };
            self.edges_from(members.clone(), scratch, |step, target| {
                if within.contains(target) {
                    add_way(step.state);
                }
            });
            scratch.moves.stuck.iter().copied().for_each(add_way);
            let cornered = members.filter(|&state| ways_on[state].load(Relaxed) == 0);
            Ok(cornered.collect::<Vec<_>>())
        };
        let cornered = tasks::map_with(0..self.len(), self.task_states(), budget, task)?;
        let frontier = visits(cornered.into_iter().flatten(), budget)?;
        self.spread(frontier, false, budget, |source| {
            within.contains(source) && ways_on[source].fetch_sub(1, Relaxed) == 1
        })?;
        self.filter(budget, |state| ways_on[state.number()].load(Relaxed) > 0)
    }
}

fn visits(states: impl Iterator<Item = usize>, budget: &Budget) -> Result<Vec<Visit>, Limit> {
    let mut visits = Vec::new();
    for state in states {
        if visits.len() % (1 << 16) == (1 << 16) - 1 {
            budget.check()?;
        }
        visits.push((state as u32, NO_TRANSITION));
    }
    Ok(visits)
}

/// Sorts edges by their first state, in time linear in their number, heeding the budget.
fn sort_in_buckets(
    groups: Vec<Vec<(u32, u32)>>,
    states: usize,
    budget: &Budget,
) -> Result<Vec<(u32, u32)>, Limit> {
    let edges: usize = groups.iter().map(Vec::len).sum();
    if edges + states > 1 << 16 {
        budget.check_room_for(8 * (edges + states))?;
    }
    let mut next_free = vec![0_usize; states + 1];
    for group in &groups {
        budget.check()?;
        group
            .iter()
            .for_each(|edge| next_free[edge.0 as usize + 1] += 1);
    }
    for state in 0..states {
        next_free[state + 1] += next_free[state];
    }
    let mut sorted = vec![(0, 0); edges];
    for group in groups {
        budget.check()?;
        for edge in group {
            sorted[next_free[edge.0 as usize]] = edge;
            next_free[edge.0 as usize] += 1;
        }
    }
    Ok(sorted)
}

/// A set of states that many threads add to.
struct SharedSet(Vec<AtomicUsize>);

impl SharedSet {
    fn of(set: &StateSet) -> Self {
        Self(set.as_slice().iter().map(|&block| block.into()).collect())
    }

    /// True for the one caller that adds the state.
    #[inline]
    fn insert(&self, state: usize) -> bool {
        let bits = usize::BITS as usize;
        let (block, bit) = (&self.0[state / bits], 1 << (state % bits));
        block.load(Relaxed) & bit == 0 && block.fetch_or(bit, Relaxed) & bit == 0
    }

    fn into_set(self, len: usize) -> StateSet {
        StateSet::with_capacity_and_blocks(len, self.0.into_iter().map(AtomicUsize::into_inner))
    }
}
