//! Fires the moves of one batch of states, and stores the markings that they lead to.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use joinwise_net::{Budget, Limit};
use rayon::prelude::*;

use super::Search;
use crate::packed::{Move, Moves, NO_TRANSITION, by_words, fixed, nth};
use crate::space::StateSpace;
use crate::store::{Candidates, NewStates};
use crate::tuning::{BATCH_TASKS, TASK_WORDS};

/// Moves after which a count does not fit its field.
pub type Overflows = Vec<Move>;

/// Buffers that are kept from batch to batch.
pub struct Workspace {
    pub fired: FixedBitSet,
    moves: Moves,
    marking: Vec<u64>,
    tasks: Vec<Task>,
    new_states: Vec<NewStates>,
    /// The moves a state had in the last batch, by which the next is sized.
    fan_out: usize,
}

#[derive(Default)]
#[repr(align(128))]
struct Task {
    moves: Moves,
    candidates: Candidates,
    overflow: Option<Move>,
}

impl Workspace {
    pub fn new(transitions: usize) -> Self {
        Self {
            fired: FixedBitSet::with_capacity(transitions),
            moves: Moves::default(),
            marking: Vec::new(),
            tasks: Vec::new(),
            new_states: Vec::new(),
            fan_out: 1,
        }
    }
}

impl Search<'_> {
    /// Expands some of the first `waiting` states. After an overflow it must be called again.
    pub(super) fn expand(&mut self, waiting: Range<usize>) -> Result<Option<Overflows>, Limit> {
        let words = self.space.layout.words();
        let task_states = (TASK_WORDS / ((words + 1) * self.workspace.fan_out)).max(1);
        // Buffers stay a small part of the store.
        let affordable = self.space.len() * words / (64 * TASK_WORDS);
        let affordable = affordable.clamp(BATCH_TASKS / 4, BATCH_TASKS);
        let is_parallel = waiting.len() > task_states && self.space.store.is_sharded();
        let tasks = if is_parallel { affordable } else { 1 };
        self.batch.states = waiting.start..waiting.end.min(waiting.start + tasks * task_states);
        self.batch.stuck.clear();
        self.space.tabulate_if_large();
        if is_parallel {
            self.expand_in_tasks(task_states)
        } else {
            Ok(by_words!(words, self.expand_here())?.map(|step| vec![step]))
        }
    }

    fn expand_here<const W: usize>(&mut self) -> Result<Option<Move>, Limit> {
        let (space, work) = (&mut self.space, &mut self.workspace);
        let words = fixed::<W>(space.layout.words());
        let states = self.batch.states.clone();
        list_moves(space, states, self.skips_redundant_moves, &mut work.moves);
        work.marking.resize(words, 0);
        let next = &mut work.marking[..words];
        for (count, &step) in work.moves.list.iter().enumerate() {
            if count % 256 == 255 {
                self.budget.check()?;
            }
            let marking = nth(space.store.markings(), words, step.state as usize);
            if !(space.forward).fire::<W>(&space.layout, marking, step.transition, next) {
                return Ok(Some(step));
            }
            space.store.insert(next, step.transition, self.budget)?;
        }
        space.edges += work.moves.edges;
        work.moves.add_enabled_to(&mut work.fired);
        self.batch.stuck.extend(&work.moves.stuck);
        work.fan_out = work.moves.list.len() / self.batch.states.len() + 1;
        Ok(None)
    }

    fn expand_in_tasks(&mut self, task_states: usize) -> Result<Option<Overflows>, Limit> {
        let (space, work, states) = (&self.space, &mut self.workspace, &self.batch.states);
        let count = states.len().div_ceil(task_states);
        if work.tasks.len() < count {
            work.tasks.resize_with(count, Task::default);
        }
        let tasks = &mut work.tasks[..count];
        let (skips, budget) = (self.skips_redundant_moves, self.budget);
        tasks
            .par_iter_mut()
            .enumerate()
            .try_for_each(|(at, task)| {
                let start = states.start + at * task_states;
                let share = start..states.end.min(start + task_states);
                list_moves(space, share, skips, &mut task.moves);
                by_words!(space.layout.words(), task.fire_all(space, budget))
            })?;
        let overflows: Overflows = tasks.iter().filter_map(|task| task.overflow).collect();
        if !overflows.is_empty() {
            return Ok(Some(overflows));
        }
        let mut moves = 0;
        for task in &*tasks {
            self.space.edges += task.moves.edges;
            task.moves.add_enabled_to(&mut work.fired);
            self.batch.stuck.extend(&task.moves.stuck);
            moves += task.moves.list.len();
        }
        work.fan_out = moves / self.batch.states.len() + 1;
        let candidates: Vec<_> = tasks.iter().map(|task| &task.candidates).collect();
        (self.space.store).insert_all(&candidates, &mut work.new_states, budget)?;
        Ok(None)
    }
}

impl Task {
    fn fire_all<const W: usize>(
        &mut self,
        space: &StateSpace,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let words = fixed::<W>(space.layout.words());
        let markings = space.store.markings();
        let (mut narrow, mut wide) = ([0; W], vec![0; if W == 0 { words } else { 0 }]);
        let next = if W == 0 { &mut wide[..] } else { &mut narrow };
        self.candidates.clear();
        self.overflow = None;
        for steps in self.moves.list.chunks((8 * TASK_WORDS).div_ceil(words)) {
            budget.check()?;
            for &step in steps {
                let marking = nth(markings, words, step.state as usize);
                if !(space.forward).fire::<W>(&space.layout, marking, step.transition, next) {
                    self.overflow = Some(step);
                    return Ok(());
                }
                self.candidates.push(next, step.transition);
            }
        }
        Ok(())
    }
}

fn list_moves(space: &StateSpace, states: Range<usize>, skips: bool, moves: &mut Moves) {
    let sources = states.map(|state| Move {
        state: state as u32,
        transition: if skips {
            space.store.arrival(state)
        } else {
            NO_TRANSITION
        },
    });
    let sources = sources.filter(|source| !space.is_overfull(source.state as usize));
    space.list_moves(&space.forward, sources, moves);
}
