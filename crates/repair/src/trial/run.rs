//! One trial run.

use fixedbitset::FixedBitSet;
use joinwise_net::{Completion, PlaceId, Tokens, Transition, TransitionId};

use super::machine::{Machine, Patch};
use super::{Mishap, Record, Scenario, Symptom};

/// Past this many, a run tells no more about a net.
const MOST_FAULTS: u32 = 200;

pub(super) struct Trial<'a> {
    machine: &'a Machine<'a>,
    patch: &'a Patch,
    marking: Vec<Tokens>,
    /// By rank: the transitions that may be enabled.
    open: FixedBitSet,
    preferred: FixedBitSet,
    steps_gone_wrong: u32,
    pub record: Record,
    pub effort: u64,
}

impl<'a> Trial<'a> {
    pub fn new(machine: &'a Machine<'a>, patch: &'a Patch) -> Self {
        let transitions = machine.net.transition_count();
        Self {
            machine,
            patch,
            marking: vec![0; machine.net.place_count() + 1],
            open: FixedBitSet::with_capacity(transitions),
            preferred: FixedBitSet::with_capacity(transitions),
            steps_gone_wrong: 0,
            record: Record {
                fired: vec![0; transitions],
                ..Record::default()
            },
            effort: 0,
        }
    }

    /// Plays until the case is over, or has more than `most_faults`.
    pub fn run(&mut self, scenario: &Scenario, most_faults: u32) {
        self.start(scenario);
        let mut dice = fastrand::Rng::with_seed(scenario.seed);
        let mut steps_left = 6 * self.open.len() + 200;
        while self.record.faults <= most_faults.min(MOST_FAULTS) {
            let from = if scenario.is_shuffled {
                dice.usize(..=self.open.len())
            } else {
                0
            };
            let next = self.enabled_from(from).or_else(|| self.enabled_from(0));
            let step = match next {
                Some(step) if steps_left > 0 => self.choose_among_rivals(step, scenario.seed),
                None if steps_left > 0
                    && let Some(join) = self.starved_join() =>
                {
                    self.supply(join)
                }
                _ => return self.count_leftovers(),
            };
            self.fire(step);
            steps_left -= 1;
        }
    }

    fn start(&mut self, scenario: &Scenario) {
        let machine = self.machine;
        self.record.fired.fill(0);
        self.record.mishaps.clear();
        (self.record.faults, self.steps_gone_wrong) = (0, 0);
        self.open.clear();
        self.preferred.clear();
        self.marking.fill(0);
        self.effort += 8 + self.marking.len() as u64 / 16;
        let starts = &machine.goal.starts;
        for (place, tokens) in starts[scenario.start % starts.len()].marked() {
            self.marking[place.index()] = tokens;
            self.wake(machine.net.consumers(place));
            self.wake(machine.net.readers(place));
        }
        self.wake_the_unwatched();
        for &step in scenario
            .script
            .iter()
            .filter_map(|key| machine.by_key.get(key))
        {
            match self.is_enabled(step) {
                true => self.fire(step),
                false => self.preferred.insert(step.index()),
            }
        }
    }

    fn arcs(&self, step: TransitionId) -> &'a Transition {
        let patched = self.patch.iter().find(|(patched, _)| *patched == step);
        patched.map_or(&self.machine.net[step], |(_, arcs)| arcs)
    }

    fn is_enabled(&self, step: TransitionId) -> bool {
        let (arcs, net) = (self.arcs(step), self.machine.net);
        let tokens = |place: PlaceId| self.marking[place.index()];
        let fits = |&(place, weight): &(PlaceId, Tokens)| {
            let capacity = (place.index() < net.place_count())
                .then(|| net.capacity(place))
                .flatten();
            capacity.is_none_or(|most| {
                (tokens(place) - arcs.takes(place)).saturating_add(weight) <= most
            })
        };
        arcs.needs().all(|(place, weight)| tokens(place) >= weight)
            && arcs
                .inhibitors
                .iter()
                .all(|&(place, weight)| tokens(place) < weight)
            && arcs.outputs.iter().all(fits)
    }

    fn enabled_from(&mut self, first_rank: usize) -> Option<TransitionId> {
        loop {
            let rank = self.open.ones().find(|&rank| rank >= first_rank)?;
            let step = self.machine.by_rank[rank];
            self.effort += 1;
            if self.is_enabled(step) {
                return Some(step);
            }
            self.open.remove(rank);
        }
    }

    /// The rival that has fired least goes first, so that every loop is soon left.
    fn choose_among_rivals(&mut self, step: TransitionId, seed: u64) -> TransitionId {
        let net = self.machine.net;
        let inputs = &self.arcs(step).inputs;
        let old = inputs
            .iter()
            .filter(|arc| arc.0.index() < net.place_count());
        let patched = self.patch.iter().map(|(rival, _)| rival);
        let shares_input = |rival| inputs.iter().any(|arc| self.arcs(rival).takes(arc.0) > 0);
        let priority = |rival: TransitionId| {
            let fired = self.record.fired[rival.index()];
            let luck = fastrand::Rng::with_seed(
                seed ^ self.machine.keys[rival.index()] ^ u64::from(fired) << 32,
            )
            .u64(..);
            (fired, !self.preferred.contains(rival.index()), luck)
        };
        let (mut chosen, mut rivals) = (step, 0);
        for &rival in old.flat_map(|arc| net.consumers(arc.0)).chain(patched) {
            if rival != step && shares_input(rival) {
                rivals += 1;
                if self.is_enabled(rival) && priority(rival) < priority(chosen) {
                    chosen = rival;
                }
            }
        }
        self.effort += rivals;
        chosen
    }

    fn fire(&mut self, step: TransitionId) {
        let (arcs, net) = (self.arcs(step), self.machine.net);
        let is_old = |place: PlaceId| place.index() < net.place_count();
        let faults = self.record.faults;
        self.record.fired[step.index()] += 1;
        self.effort += 1 + (arcs.resets.len() + arcs.outputs.len()) as u64 / 2;
        let emptied = arcs.resets.iter().map(|&place| (place, Tokens::MAX));
        for (place, weight) in arcs.inputs.iter().copied().chain(emptied) {
            self.marking[place.index()] = self.marking[place.index()].saturating_sub(weight);
            if is_old(place) {
                self.wake(net.inhibited(place));
                self.wake(net.capacity(place).map_or(&[], |_| net.producers(place)));
            }
        }
        for &(place, weight) in &arcs.outputs {
            let mut tokens = self.marking[place.index()].saturating_add(weight);
            if tokens > 1 && self.machine.is_safe[place.index()] {
                self.note(
                    place,
                    Symptom::Surplus,
                    std::mem::replace(&mut tokens, 1) - 1,
                );
            }
            self.marking[place.index()] = tokens;
            if is_old(place) {
                self.wake(net.consumers(place));
                self.wake(net.readers(place));
            }
        }
        self.steps_gone_wrong += u32::from(self.record.faults > faults);
        self.wake_the_unwatched();
    }

    fn wake(&mut self, steps: &[TransitionId]) {
        for &step in steps {
            self.open.insert(self.machine.rank(step));
        }
    }

    /// The net's tables do not say which tokens these wait for.
    fn wake_the_unwatched(&mut self) {
        self.wake(&self.machine.spontaneous);
        for &(step, _) in self.patch {
            self.wake(&[step]);
        }
    }

    /// The first transition that has some of the tokens it needs, while the case is incomplete.
    fn starved_join(&mut self) -> Option<TransitionId> {
        let (machine, net) = (self.machine, self.machine.net);
        self.effort += self.marking.len() as u64 / 16;
        let is_waiting = |place: PlaceId| {
            self.marking[place.index()] > 0
                && machine.is_flow[place.index()]
                && !self.may_rest_in(place)
        };
        let is_starved = |step: &TransitionId| {
            let arcs = self.arcs(*step);
            let lacks = |(place, weight): (PlaceId, Tokens)| self.marking[place.index()] < weight;
            arcs.inputs.iter().any(|arc| is_waiting(arc.0))
                && arcs.needs().any(lacks)
                && arcs
                    .needs()
                    .all(|arc| machine.is_flow[arc.0.index()] || !lacks(arc))
        };
        let consumers = net
            .places()
            .filter(|&place| is_waiting(place))
            .flat_map(|place| net.consumers(place));
        let patched = self.patch.iter().map(|(step, _)| step);
        consumers
            .chain(patched)
            .copied()
            .filter(is_starved)
            .min_by_key(|&step| machine.rank(step))
    }

    fn may_rest_in(&self, place: PlaceId) -> bool {
        place.index() < self.machine.net.place_count() && self.machine.goal.may_rest_in(place)
    }

    fn supply(&mut self, join: TransitionId) -> TransitionId {
        for (place, weight) in self.arcs(join).needs() {
            let tokens = self.marking[place.index()];
            if tokens > 0 {
                self.note(place, Symptom::Waiting, tokens.min(weight));
            }
            if tokens < weight {
                self.note(place, Symptom::Missing, weight - tokens);
                self.marking[place.index()] = weight;
            }
        }
        self.steps_gone_wrong += 1;
        join
    }

    fn count_leftovers(&mut self) {
        let distance = |end: &&joinwise_net::Marking| {
            end.counts()
                .iter()
                .zip(&self.marking)
                .filter(|(a, b)| a != b)
                .count()
        };
        let nearest_end = match &self.machine.goal.completion {
            Completion::Exactly(finals) => finals.iter().min_by_key(distance),
            Completion::Resting { .. } => None,
        };
        for place in (0..self.marking.len()).map(PlaceId::new) {
            let tokens = self.marking[place.index()];
            let wanted = match nearest_end {
                Some(end) => end.counts().get(place.index()).copied().unwrap_or(0),
                None if tokens > 0 && self.may_rest_in(place) => tokens,
                None => 0,
            };
            if tokens != wanted {
                let symptom = if tokens > wanted {
                    Symptom::Surplus
                } else {
                    Symptom::Missing
                };
                self.note(place, symptom, tokens.abs_diff(wanted));
            }
        }
    }

    fn note(&mut self, place: PlaceId, symptom: Symptom, tokens: Tokens) {
        self.record.faults += u32::from(symptom != Symptom::Waiting);
        self.record.mishaps.push(Mishap {
            place,
            symptom,
            tokens,
            earlier: self.steps_gone_wrong,
        });
    }
}
