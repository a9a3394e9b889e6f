//! Shortest runs, rebuilt from the transition by which each state was first reached.

use std::collections::VecDeque;

use hashbrown::HashMap;
use joinwise_net::{Budget, Limit, Run, TransitionId};

use super::edges::Scratch;
use super::{StateSet, StateSpace};
use crate::packed::Clause;
use crate::store::hash;

impl StateSpace {
    /// A shortest run from a start to `state`, the same every time.
    pub fn run_to(&self, state: usize, budget: &Budget) -> Result<Run, Limit> {
        Ok(self.run_along(&self.ancestry(state, budget)?))
    }

    /// The states of [`StateSpace::run_to`], from the start to `state`.
    pub(crate) fn ancestry(&self, mut state: usize, budget: &Budget) -> Result<Vec<usize>, Limit> {
        let mut states = vec![state];
        let mut marking = vec![0; self.layout.words()];
        for depth in (0..self.depth(state)).rev() {
            if depth % 256 == 255 {
                budget.check()?;
            }
            state = self.parent(state, depth, &mut marking, budget)?;
            states.push(state);
        }
        states.reverse();
        Ok(states)
    }

    pub(crate) fn run_along(&self, ancestry: &[usize]) -> Run {
        Run {
            start: self.start_indices[ancestry[0]],
            steps: self.steps_into(&ancestry[1..]),
        }
    }

    pub(crate) fn steps_into(&self, states: &[usize]) -> Vec<TransitionId> {
        let arrival = |&state: &usize| TransitionId::new(self.store.arrival(state) as usize);
        states.iter().map(arrival).collect()
    }

    /// A state at `depth` from which the arrival of `state` leads to it.
    fn parent(
        &self,
        state: usize,
        depth: usize,
        marking: &mut [u64],
        budget: &Budget,
    ) -> Result<usize, Limit> {
        let arrival = self.store.arrival(state);
        let clauses = self.rules.of_transition(arrival as usize);
        if self.undo(clauses, self.packed(state), marking)
            && let Some(parent) = self.store.find(marking, hash(marking))
            && parent < self.level_ends[depth]
            && !self.is_overfull(parent as usize)
        {
            return Ok(parent as usize);
        }
        // A reset has removed more than it had to, and only a look at the level shows what.
        let first = depth
            .checked_sub(1)
            .map_or(0, |above| self.level_ends[above]);
        for parent in first as usize..self.level_ends[depth] as usize {
            if parent % 4096 == 4095 {
                budget.check()?;
            }
            let before = self.packed(parent);
            if self.satisfies(clauses, before)
                && !self.is_overfull(parent)
                && (self.forward).fire::<0>(&self.layout, before, arrival, marking)
                && marking == self.packed(state)
            {
                return Ok(parent);
            }
        }
        unreachable!("every state was reached from the level before its own");
    }

    /// Writes the least marking from which the clauses lead to `after`, if it fits the layout.
    fn undo(&self, clauses: &[Clause], after: &[u64], before: &mut [u64]) -> bool {
        before.copy_from_slice(after);
        clauses.iter().all(|clause| {
            let field = self.layout.field(clause.place);
            let count = i64::from(field.read(after)) + clause.reversed().change;
            let word = &mut before[field.word as usize];
            *word = *word & !field.mask() | (count as u64) << field.shift;
            (0..=field.most() as i64).contains(&count)
        })
    }

    #[inline]
    pub(super) fn satisfies(&self, clauses: &[Clause], marking: &[u64]) -> bool {
        clauses.iter().all(|clause| {
            let count = i64::from(self.layout.field(clause.place).read(marking));
            (clause.least..=clause.most).contains(&count)
        })
    }

    /// The first of the shortest paths of at least one step from `from` to one of `targets`, with
    /// the states between them all `within`. Each step comes with the state that it leads to.
    pub fn path(
        &self,
        from: usize,
        targets: &StateSet,
        within: Option<&StateSet>,
        budget: &Budget,
    ) -> Result<Option<Vec<(TransitionId, usize)>>, Limit> {
        let mut reached_by = HashMap::new();
        let mut queue = VecDeque::from([from]);
        let mut scratch = Scratch::default();
        let mut last = None;
        while last.is_none() && !queue.is_empty() {
            budget.check()?;
            let sources: Vec<usize> = queue.drain(..queue.len().min(64)).collect();
            self.edges_from(sources, &mut scratch, |step, target| {
                if targets.contains(target) {
                    last.get_or_insert((step, target));
                } else if target != from
                    && within.is_none_or(|within| within.contains(target))
                    && reached_by.try_insert(target as u32, step).is_ok()
                {
                    queue.push_back(target);
                }
            });
        }
        let backwards = std::iter::successors(last, |(step, _)| {
            Some((*reached_by.get(&step.state)?, step.state as usize))
        });
        let mut path: Vec<_> = backwards
            .map(|(step, target)| (TransitionId::new(step.transition as usize), target))
            .collect();
        path.reverse();
        Ok(last.map(|_| path))
    }
}
