//! The edges into a state.
//!
//! A predecessor is found by firing a transition in reverse and looking the result up. A reset
//! forgets what it removed, so the edges on which one removes more than it must are listed, once.

use joinwise_net::{Budget, Limit};

use super::StateSpace;
use super::edges::Scratch;
use super::shared_set::SharedSet;
use crate::packed::{Move, Program};
use crate::tasks;

#[derive(Debug)]
pub struct Backward {
    program: Program,
    /// `(target, source)`, sorted.
    lossy_edges: Vec<(u32, u32)>,
}

impl StateSpace {
    pub(super) fn backward(&self, budget: &Budget) -> Result<&Backward, Limit> {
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
            self.list_moves_from(states, &mut scratch.moves);
            scratch.moves.list.retain(is_lossy);
            let mut edges = Vec::new();
            self.follow(&self.forward, scratch, None, |step, target| {
                edges.push((target as u32, step.state));
            });
            Ok(edges)
        };
        let found = tasks::map_with(0..self.len(), self.task_states(), budget, task)?;
        sort_in_buckets(found, self.len(), budget)
    }

    /// Visits each edge from one of `sources` into one of `targets`, as the move that it is, with
    /// its target. A lossy edge has no transition.
    pub(super) fn edges_into(
        &self,
        backward: &Backward,
        targets: &[Move],
        sources: &SharedSet,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Move, u32),
    ) {
        self.prefetch_markings(targets);
        let program = &backward.program;
        self.list_moves(program, targets.iter().copied(), &mut scratch.moves);
        self.follow(program, scratch, Some(sources), |back, source| {
            if self.is_expanded(source) {
                let state = source as u32;
                visit(Move { state, ..back }, back.state);
            }
        });
        let lossy = &backward.lossy_edges;
        for target in targets.iter().filter(|_| !lossy.is_empty()) {
            let from_first = &lossy[lossy.partition_point(|edge| edge.0 < target.state)..];
            let edges = from_first.iter().take_while(|edge| edge.0 == target.state);
            for source in edges.map(|edge| edge.1 as usize) {
                if sources.contains(source) {
                    visit(Move::at(source), target.state);
                }
            }
        }
    }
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
