//! Recomputes the edges of many states at once, so that their look-ups overlap in memory.

use joinwise_net::TransitionId;

use super::StateSpace;
use crate::packed::{Move, Moves, NO_TRANSITION, Program, by_words, fixed, nth};
use crate::store::{hash, prefetch};

/// How many look-ups are under way together.
const GROUP: usize = 128;

/// Buffers that are kept from call to call.
#[derive(Debug, Default)]
pub struct Scratch {
    pub moves: Moves,
    markings: Vec<u64>,
    probes: Vec<Probe>,
}

#[derive(Debug)]
struct Probe {
    step: Move,
    hash: u64,
    guess: Option<u32>,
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
        let expanded = states.into_iter().filter(|&state| self.is_expanded(state));
        let sources = expanded.map(|state| (state as u32, NO_TRANSITION));
        self.list_moves(&self.forward, sources, &mut scratch.moves);
        self.follow(&self.forward, scratch, visit);
    }

    /// Lists the moves of each `(state, arrival)`, as [`Program::list_moves`] does.
    pub(super) fn list_moves(
        &self,
        program: &Program,
        sources: impl Iterator<Item = (u32, u32)>,
        moves: &mut Moves,
    ) {
        let (markings, words) = (self.store.markings(), self.layout.words());
        let mut sources =
            sources.map(|(state, arrival)| (state, nth(markings, words, state as usize), arrival));
        // One copy of the listing code serves every caller.
        let sources: &mut dyn Iterator<Item = _> = &mut sources;
        moves.clear();
        program.list_moves(&self.layout, sources, moves);
    }

    /// Visits each listed move that leads to a stored marking.
    pub(super) fn follow(
        &self,
        program: &Program,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Move, usize),
    ) {
        for start in (0..scratch.moves.list.len()).step_by(GROUP) {
            by_words!(self.layout.words(), self.look_up(program, scratch, start));
            for probe in &scratch.probes {
                if let Some(target) = probe.guess {
                    visit(probe.step, target as usize);
                }
            }
        }
    }

    /// Leaves in `scratch.probes` the targets of one group of moves.
    fn look_up<const W: usize>(&self, program: &Program, scratch: &mut Scratch, start: usize) {
        let (stored, words) = (self.store.markings(), fixed::<W>(self.layout.words()));
        let steps = &scratch.moves.list[start..];
        let steps = &steps[..steps.len().min(GROUP)];
        scratch.markings.resize(steps.len() * words, 0);
        scratch.probes.clear();
        for &step in steps {
            let next = &mut scratch.markings[scratch.probes.len() * words..][..words];
            let marking = nth(stored, words, step.state as usize);
            if program.fire::<W>(&self.layout, marking, step.transition, next) {
                let (hash, guess) = (hash(next), None);
                self.store.prefetch_slot(hash);
                scratch.probes.push(Probe { step, hash, guess });
            }
        }
        for probe in &mut scratch.probes {
            probe.guess = self.store.guess(probe.hash);
            if let Some(state) = probe.guess {
                prefetch(&stored[state as usize * words]);
            }
        }
        let markings = scratch.markings.chunks_exact(words);
        for (probe, marking) in scratch.probes.iter_mut().zip(markings) {
            let is_wrong = |state| nth(stored, words, state as usize) != marking;
            if probe.guess.is_some_and(is_wrong) {
                probe.guess = self.store.find(marking, probe.hash);
            }
        }
    }
}
