//! A net made ready for trial runs, as it is or with a few transitions rewired.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use hashbrown::HashMap;
use joinwise_model::{Model, PlaceRole};
use joinwise_net::{Goal, Net, PlaceId, Run, Transition, TransitionId};

use super::run::Trial;
use super::{Record, Scenario, Score, order};

/// New arcs for some transitions. They may use one new place, numbered after the net's own.
pub(crate) type Patch = [(TransitionId, Transition)];

pub(crate) struct Machine<'a> {
    pub net: &'a Net,
    pub goal: &'a Goal,
    pub(super) by_rank: Vec<TransitionId>,
    pub(super) rank: Vec<usize>,
    /// A hash of each transition's origin, which an edit elsewhere does not change.
    pub(super) keys: Vec<u64>,
    pub(super) by_key: HashMap<u64, TransitionId>,
    /// Indexed by place, the new one included: a second token here is a fault.
    pub(super) is_safe: Vec<bool>,
    /// Indexed likewise: its tokens are those that a modeller sees.
    pub(super) is_flow: Vec<bool>,
    /// The transitions that need no token.
    pub(super) spontaneous: Vec<TransitionId>,
    previous: OnceLock<Vec<Option<TransitionId>>>,
}

impl<'a> Machine<'a> {
    /// With `all_safe`, a second token in any place counts as a fault at once.
    pub fn new(model: &'a Model, all_safe: bool) -> Option<Self> {
        let (net, goal) = (&model.net, model.goal.as_ref().ok()?);
        let roles = model
            .origins
            .places
            .iter()
            .map(|origin| origin.role != PlaceRole::Bookkeeping);
        let is_flow: Vec<bool> = roles.chain([true]).collect();
        let by_rank = order::upstream_first(net, goal, &is_flow);
        let mut rank = vec![0; by_rank.len()];
        for (position, step) in by_rank.iter().enumerate() {
            rank[step.index()] = position;
        }
        let keys: Vec<u64> = model
            .origins
            .steps
            .iter()
            .map(|origin| fingerprint(&origin.id))
            .collect();
        Some(Self {
            net,
            goal,
            by_rank,
            rank,
            by_key: keys.iter().copied().zip(net.transitions()).collect(),
            keys,
            is_safe: (0..is_flow.len())
                .map(|place| all_safe || goal.safe.contains(place))
                .collect(),
            is_flow,
            spontaneous: net
                .transitions()
                .filter(|&step| net[step].needs().next().is_none())
                .collect(),
            previous: OnceLock::new(),
        })
    }

    /// Where it lies between the start and the end.
    pub fn rank(&self, step: TransitionId) -> usize {
        self.rank[step.index()]
    }

    pub fn depth(&self, place: PlaceId) -> usize {
        let consumers = self.net.consumers(place).iter();
        consumers
            .map(|&step| self.rank(step))
            .min()
            .unwrap_or(usize::MAX)
    }

    pub fn downstream_first(&self) -> impl Iterator<Item = TransitionId> + '_ {
        self.by_rank.iter().rev().copied()
    }

    pub fn scenario_of(&self, run: &Run, cycle: &[TransitionId]) -> Scenario {
        let steps = run.steps.iter().chain(cycle).chain(cycle);
        Scenario {
            start: run.start,
            script: steps.map(|step| self.keys[step.index()]).collect(),
            ..Scenario::default()
        }
    }

    pub(super) fn scenario_towards(&self, step: TransitionId) -> Scenario {
        let previous = self
            .previous
            .get_or_init(|| order::paths_from_start(self.net, self.goal, &self.is_flow));
        let mut steps: Vec<_> =
            std::iter::successors(Some(step), |step| previous[step.index()]).collect();
        steps.reverse();
        Scenario {
            seed: self.keys[step.index()],
            ..self.scenario_of(&Run { start: 0, steps }, &[])
        }
    }

    pub(super) fn record(&self, scenario: &Scenario, effort: &mut u64) -> Record {
        let mut trial = Trial::new(self, &[]);
        trial.run(scenario, u32::MAX);
        *effort += trial.effort;
        trial.record
    }

    /// `None` as soon as there are more than `most_faults`.
    pub fn score(
        &self,
        patch: &Patch,
        scenarios: &[Scenario],
        most_faults: u32,
        effort: &mut u64,
    ) -> Option<Score> {
        let mut trial = Trial::new(self, patch);
        let mut has_fired = vec![false; self.net.transition_count()];
        let mut faults = 0;
        for scenario in scenarios {
            trial.run(scenario, most_faults - faults);
            *effort += std::mem::take(&mut trial.effort);
            faults += trial.record.faults;
            if faults > most_faults {
                return None;
            }
            for (has_fired, &count) in has_fired.iter_mut().zip(&trial.record.fired) {
                *has_fired |= count > 0;
            }
        }
        let is_unfired =
            |group: &&Vec<TransitionId>| !group.iter().any(|step| has_fired[step.index()]);
        Some(Score {
            faults,
            unfired: self.goal.must_fire.iter().filter(is_unfired).count() as u32,
        })
    }
}

/// The same on every run, unlike the hashes of a hash map.
pub(crate) fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
