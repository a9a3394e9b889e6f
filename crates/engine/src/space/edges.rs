//! Recomputes the edges of many states at once, so that their look-ups overlap in memory.

use std::ops::Range;

use joinwise_net::TransitionId;

use super::StateSpace;
use super::shared_set::SharedSet;
use crate::packed::{Move, Moves, Program, by_words, fixed, nth, same};
use crate::store::{hash, prefetch};

/// How many look-ups are under way together.
const GROUP: usize = 128;

/// Buffers that are kept from call to call.
#[derive(Debug, Default)]
pub struct Scratch {
    pub moves: Moves,
    /// Moves that wait for their turn, and for each state in play its range of them.
    waiting: Vec<Move>,
    turns: Vec<Range<u32>>,
    hits: Vec<u32>,
    markings: Vec<u64>,
    probes: Vec<Probe>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Probe {
    step: Move,
    hash: u64,
    /// Which of the scratch markings the step leads to.
    marking: u32,
    target: u32,
}

impl StateSpace {
    /// Each enabled transition, in order, with the state that it leads to.
    pub fn successors(&self, state: usize) -> Vec<(TransitionId, usize)> {
        let mut successors = Vec::new();
        self.edges_from([state], &mut Scratch::default(), |step, target| {
            successors.push((TransitionId::new(step.transition as usize), target));
        });
        successors
    }

    /// Visits the edges that leave `states`, in order, each with its target.
    pub(crate) fn edges_from(
        &self,
        states: impl IntoIterator<Item = usize>,
        scratch: &mut Scratch,
        visit: impl FnMut(Move, usize),
    ) {
        self.list_moves_from(states, &mut scratch.moves);
        self.follow(&self.forward, scratch, None, visit);
    }

    /// Lists all the moves of those of `states` that are expanded.
    pub(super) fn list_moves_from(
        &self,
        states: impl IntoIterator<Item = usize>,
        moves: &mut Moves,
    ) {
        let expanded = states.into_iter().filter(|&state| self.is_expanded(state));
        self.list_moves(&self.forward, expanded.map(Move::at), moves);
    }

    /// Worthwhile before the moves of scattered states are listed.
    pub(super) fn prefetch_markings(&self, states: &[Move]) {
        let (markings, words) = (self.store.markings(), self.layout.words());
        for each in states {
            prefetch(&markings[each.state as usize * words]);
        }
    }

    /// See [`Program::list_moves`].
    #[inline]
    pub(crate) fn list_moves(
        &self,
        program: &Program,
        sources: impl Iterator<Item = Move>,
        moves: &mut Moves,
    ) {
        program.list_moves(&self.layout, self.store.markings(), sources, moves);
    }

    /// Visits each listed move that leads to a stored marking, and to one of `wanted` if that is
    /// given. A move to any other state costs no look at that state's marking.
    pub(super) fn follow(
        &self,
        program: &Program,
        scratch: &mut Scratch,
        wanted: Option<&SharedSet>,
        mut visit: impl FnMut(Move, usize),
    ) {
        for start in (0..scratch.moves.list.len()).step_by(GROUP) {
            let words = self.layout.words();
            let found = by_words!(words, self.look_up(program, scratch, start, wanted));
            for probe in &scratch.probes[..found] {
                visit(probe.step, probe.target as usize);
            }
        }
    }

    /// Visits each state's first listed move that leads to one of `wanted`, and follows no later one.
    pub(super) fn follow_one_each(
        &self,
        scratch: &mut Scratch,
        wanted: &SharedSet,
        mut visit: impl FnMut(Move, usize),
    ) {
        std::mem::swap(&mut scratch.waiting, &mut scratch.moves.list);
        let (mut hits, mut end) = (std::mem::take(&mut scratch.hits), 0);
        let of_each_state = scratch
            .waiting
            .chunk_by(|one, next| one.state == next.state);
        scratch.turns.extend(of_each_state.map(|steps| {
            end += steps.len() as u32;
            end - steps.len() as u32..end
        }));
        while !scratch.turns.is_empty() {
            let firsts = scratch
                .turns
                .iter()
                .map(|turn| scratch.waiting[turn.start as usize]);
            scratch.moves.list.clear();
            scratch.moves.list.extend(firsts);
            self.follow(&self.forward, scratch, Some(wanted), |step, target| {
                hits.push(step.state);
                visit(step, target);
            });
            let mut served = hits.drain(..).peekable();
            scratch.turns.retain_mut(|turn| {
                let state = scratch.waiting[turn.start as usize].state;
                turn.start += 1;
                served.next_if_eq(&state).is_none() && turn.start < turn.end
            });
        }
        scratch.hits = hits;
    }

    /// Leaves the targets of one group of moves in `scratch.probes`, and returns their number.
    fn look_up<const W: usize>(
        &self,
        program: &Program,
        scratch: &mut Scratch,
        start: usize,
        wanted: Option<&SharedSet>,
    ) -> usize {
        let (stored, words) = (self.store.markings(), fixed::<W>(self.layout.words()));
        let steps = &scratch.moves.list[start..];
        let steps = &steps[..steps.len().min(GROUP)];
        if scratch.probes.len() < steps.len() {
            scratch.markings.resize(steps.len() * words, 0);
            scratch.probes.resize(steps.len(), Probe::default());
        }
        let (probes, markings) = (&mut scratch.probes[..], &mut scratch.markings[..]);
        let index = self.store.index();
        let mut fitting = 0;
        for (at, (&step, next)) in steps
            .iter()
            .zip(markings.chunks_exact_mut(words))
            .enumerate()
        {
            let marking = nth(stored, words, step.state as usize);
            let fits = program.fire::<W>(&self.layout, marking, step.transition, next);
            let hash = hash(next);
            index.prefetch(hash);
            probes[fitting] = Probe {
                step,
                hash,
                marking: at as u32,
                target: 0,
            };
            fitting += usize::from(fits);
        }
        let is_wanted = |state: u32| wanted.is_none_or(|set| set.contains(state as usize));
        let guessed = keep(&mut probes[..fitting], |probe| {
            let guess = index.find(probe.hash, is_wanted)?;
            prefetch(&stored[guess as usize * words]);
            Some(guess)
        });
        keep(&mut probes[..guessed], |probe| {
            let marking = nth(markings, words, probe.marking as usize);
            let is_same = |state: u32| same(nth(stored, words, state as usize), marking);
            match is_same(probe.target) {
                true => Some(probe.target),
                false => index.find(probe.hash, |state| is_wanted(state) && is_same(state)),
            }
        })
    }
}

/// Moves the probes for which `target` gives one to the front, and returns their number.
#[inline(always)]
fn keep(probes: &mut [Probe], target: impl Fn(&Probe) -> Option<u32>) -> usize {
    let mut kept = 0;
    for at in 0..probes.len() {
        if let Some(target) = target(&probes[at]) {
            probes[kept] = Probe {
                target,
                ..probes[at]
            };
            kept += 1;
        }
    }
    kept
}
