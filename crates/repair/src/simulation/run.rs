//! One simulated run, of a net as it is or with a few transitions rewired.

use fixedbitset::FixedBitSet;
use joinwise_net::effort::repair::FAULTS_PER_RUN;
use joinwise_net::{Completion, Marking, PlaceId, Rule, Tokens, Transition, TransitionId};

use super::simulator::{Scenario, Simulator};

/// New arcs for some transitions. They may use one new place, numbered after the net's own.
pub(crate) type Patch = [(TransitionId, Transition)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Symptom {
    /// A join lacks this token.
    Missing,
    /// This token waits at a join that lacks another.
    Waiting,
    /// The token is one too many, or is left at the end.
    Surplus,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Deviation {
    pub place: PlaceId,
    pub symptom: Symptom,
    pub tokens: Tokens,
    /// No earlier step of the run had gone wrong.
    pub is_first: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// How often each transition fired.
    pub fired: Vec<u32>,
    pub deviations: Vec<Deviation>,
    pub faults: u32,
}

impl Trace {
    pub fn has_fired(&self, step: TransitionId) -> bool {
        self.fired[step.index()] > 0
    }
}

pub(super) struct Player<'a> {
    simulator: &'a Simulator<'a>,
    patch: &'a Patch,
    /// In step with the patch.
    rules: Vec<Rule>,
    marking: Marking,
    /// By rank: the transitions that may be enabled.
    open: FixedBitSet,
    preferred: FixedBitSet,
    has_gone_wrong: bool,
    trace: Trace,
    effort: u64,
}

impl<'a> Player<'a> {
    pub fn new(simulator: &'a Simulator<'a>, patch: &'a Patch) -> Self {
        let net = simulator.net;
        Self {
            simulator,
            patch,
            rules: patch.iter().map(|(_, arcs)| Rule::of(net, arcs)).collect(),
            marking: Marking::empty(net.place_count() + 1),
            open: FixedBitSet::with_capacity(net.transition_count()),
            preferred: FixedBitSet::with_capacity(net.transition_count()),
            has_gone_wrong: false,
            trace: Trace {
                fired: vec![0; net.transition_count()],
                ..Trace::default()
            },
            effort: 0,
        }
    }

    /// Plays until the case is over, or has more than `most_faults`.
    pub fn play(&mut self, scenario: &Scenario, most_faults: u32, effort: &mut u64) -> &Trace {
        self.start(scenario);
        let mut dice = fastrand::Rng::with_seed(scenario.seed);
        let mut steps_left = 6 * self.open.len() + 200;
        while self.trace.faults <= most_faults.min(FAULTS_PER_RUN) {
            // A `usize` would be drawn otherwise in WebAssembly.
            let from =
                dice.u64(..=self.open.len() as u64) as usize * usize::from(scenario.is_shuffled);
            let step = match self.enabled_from(from).or_else(|| self.enabled_from(0)) {
                _ if steps_left == 0 => None,
                Some(step) => Some(self.choose_among_rivals(step, scenario.seed)),
                None => self.starved_join().inspect(|&join| self.supply(join)),
            };
            let Some(step) = step else {
                self.count_leftovers();
                break;
            };
            self.fire(step);
            steps_left -= 1;
        }
        *effort += std::mem::take(&mut self.effort);
        &self.trace
    }

    fn start(&mut self, scenario: &Scenario) {
        let Simulator { net, goal, .. } = self.simulator;
        self.trace.fired.fill(0);
        self.trace.deviations.clear();
        (self.trace.faults, self.has_gone_wrong) = (0, false);
        self.open.clear();
        self.preferred.clear();
        self.marking.counts_mut().fill(0);
        self.effort += 8 + net.place_count() as u64 / 16;
        for (place, tokens) in goal.starts[scenario.start % goal.starts.len()].marked() {
            self.marking[place] = tokens;
            let users = net.consumers(place).iter().chain(net.readers(place));
            self.wake(users.copied());
        }
        let by_key = &self.simulator.by_key;
        for &step in scenario.script.iter().filter_map(|key| by_key.get(key)) {
            match self.is_enabled(step) {
                true => self.fire(step),
                false => self.preferred.insert(step.index()),
            }
        }
    }

    fn in_patch(&self, step: TransitionId) -> Option<usize> {
        self.patch.iter().position(|(patched, _)| *patched == step)
    }

    fn arcs(&self, step: TransitionId) -> &'a Transition {
        (self.in_patch(step)).map_or(&self.simulator.net[step], |at| &self.patch[at].1)
    }

    fn is_enabled(&self, step: TransitionId) -> bool {
        let patched = self.in_patch(step).map(|at| &self.rules[at]);
        let rule = patched.unwrap_or_else(|| self.simulator.net.rule(step));
        rule.is_enabled(&self.marking)
    }

    fn enabled_from(&mut self, first_rank: usize) -> Option<TransitionId> {
        loop {
            let rank = self.open.ones().find(|&rank| rank >= first_rank)?;
            let step = self.simulator.by_rank[rank];
            self.effort += 1;
            if self.is_enabled(step) {
                return Some(step);
            }
            self.open.remove(rank);
        }
    }

    /// The rival that has fired least goes first, so that every loop is soon left.
    fn choose_among_rivals(&mut self, step: TransitionId, seed: u64) -> TransitionId {
        let net = self.simulator.net;
        let inputs = &self.arcs(step).inputs;
        let old = (inputs.iter()).filter(|arc| arc.0.index() < net.place_count());
        let patched = self.patch.iter().map(|(rival, _)| rival);
        let shares_input = |rival| inputs.iter().any(|arc| self.arcs(rival).takes(arc.0) > 0);
        let priority = |rival: TransitionId| {
            let fired = self.trace.fired[rival.index()];
            let seed = seed ^ self.simulator.keys[rival.index()] ^ u64::from(fired) << 32;
            let luck = fastrand::Rng::with_seed(seed).u64(..);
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
        let (arcs, net) = (self.arcs(step), self.simulator.net);
        self.trace.fired[step.index()] += 1;
        self.effort += 1 + (arcs.resets.len() + arcs.outputs.len()) as u64 / 2;
        let patched = self.in_patch(step).map(|at| &self.rules[at]);
        let rule = patched.unwrap_or_else(|| net.rule(step));
        let overflows = rule.fire(&mut self.marking, |_, _, _| ()).is_err();
        self.trace.faults += u32::from(overflows);
        for &(place, _) in &arcs.outputs {
            if self.marking[place] > 1 && self.simulator.is_safe[place.index()] {
                self.note(place, Symptom::Surplus, self.marking[place] - 1);
                self.marking[place] = 1;
            }
        }
        self.has_gone_wrong = self.trace.faults > 0;
        self.wake(net.may_enable(arcs));
    }

    /// With `steps`, those of which the net's tables do not say which tokens they wait for.
    fn wake(&mut self, steps: impl Iterator<Item = TransitionId>) {
        let simulator = self.simulator;
        let patched = self.patch.iter().map(|(step, _)| step);
        let unwatched = patched.chain(&simulator.spontaneous).copied();
        (steps.chain(unwatched)).for_each(|step| self.open.insert(simulator.rank(step)));
    }

    /// The first transition that has some of the tokens it needs, while the case is incomplete.
    fn starved_join(&mut self) -> Option<TransitionId> {
        let (simulator, net) = (self.simulator, self.simulator.net);
        self.effort += net.place_count() as u64 / 16;
        let is_flow = |place: PlaceId| simulator.is_flow[place.index()];
        let is_waiting = |place| self.marking[place] > 0 && is_flow(place) && !self.rests(place);
        let is_starved = |step: &TransitionId| {
            let arcs = self.arcs(*step);
            let lacks = |(place, weight): (PlaceId, Tokens)| self.marking[place] < weight;
            arcs.inputs.iter().any(|arc| is_waiting(arc.0))
                && arcs.needs().any(lacks)
                && arcs.needs().all(|arc| is_flow(arc.0) || !lacks(arc))
        };
        let waiting = net.places().filter(|&place| is_waiting(place));
        let consumers = waiting.flat_map(|place| net.consumers(place));
        let joins = consumers.chain(self.patch.iter().map(|(step, _)| step));
        (joins.copied().filter(is_starved)).min_by_key(|&step| simulator.rank(step))
    }

    fn rests(&self, place: PlaceId) -> bool {
        place.index() < self.simulator.net.place_count() && self.simulator.goal.may_rest_in(place)
    }

    fn supply(&mut self, join: TransitionId) {
        for (place, weight) in self.arcs(join).needs() {
            let tokens = self.marking[place];
            if tokens > 0 {
                self.note(place, Symptom::Waiting, tokens.min(weight));
            }
            if tokens < weight {
                self.note(place, Symptom::Missing, weight - tokens);
                self.marking[place] = weight;
            }
        }
        self.has_gone_wrong = true;
    }

    fn count_leftovers(&mut self) {
        let distance = |end: &&Marking| {
            let pairs = end.counts().iter().zip(self.marking.counts());
            pairs.filter(|(wanted, tokens)| wanted != tokens).count()
        };
        let nearest_end = match &self.simulator.goal.completion {
            Completion::Exactly(finals) => finals.iter().min_by_key(distance),
            Completion::Resting { .. } => None,
        };
        for place in (0..self.marking.counts().len()).map(PlaceId::new) {
            let tokens = self.marking[place];
            let wanted = match nearest_end {
                Some(end) => end.counts().get(place.index()).copied().unwrap_or(0),
                None if tokens > 0 && self.rests(place) => tokens,
                None => 0,
            };
            if tokens > wanted {
                self.note(place, Symptom::Surplus, tokens - wanted);
            } else if tokens < wanted {
                self.note(place, Symptom::Missing, wanted - tokens);
            }
        }
    }

    fn note(&mut self, place: PlaceId, symptom: Symptom, tokens: Tokens) {
        self.trace.faults += u32::from(symptom != Symptom::Waiting);
        self.trace.deviations.push(Deviation {
            place,
            symptom,
            tokens,
            is_first: !self.has_gone_wrong,
        });
    }
}
