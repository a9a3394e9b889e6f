//! A net made ready for simulated runs, and the scenarios that steer them.

use std::hash::{DefaultHasher, Hash, Hasher};

use hashbrown::HashMap;
use joinwise_model::{Model, PlaceRole};
use joinwise_net::{Goal, Net, PlaceId, Run, TransitionId};

use super::order;

/// How a run makes its choices. It names steps by their origins, so it outlives an edit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scenario {
    pub seed: u64,
    /// Concurrent steps go in random order, and not upstream first.
    pub is_shuffled: bool,
    pub start: usize,
    /// Steps to fire first, or where one cannot fire yet, to prefer later.
    pub script: Vec<u64>,
}

impl Scenario {
    /// It follows `run` of the model's net, and then goes round `cycle` twice.
    pub fn along(model: &Model, run: &Run, cycle: &[TransitionId]) -> Self {
        let steps = run.steps.iter().chain(cycle).chain(cycle);
        let key = |&step: &TransitionId| fingerprint(&model.origins[step].id);
        Self {
            start: run.start,
            script: steps.map(key).collect(),
            ..Self::default()
        }
    }
}

pub(crate) struct Simulator<'a> {
    pub net: &'a Net,
    pub goal: &'a Goal,
    pub(super) by_rank: Vec<TransitionId>,
    rank: Vec<usize>,
    /// A hash of each transition's origin, which an edit elsewhere does not change.
    pub(super) keys: Vec<u64>,
    pub(super) by_key: HashMap<u64, TransitionId>,
    /// Indexed by place, with one more for a patch's new place: a second token here is a fault.
    pub(super) is_safe: Vec<bool>,
    /// Indexed likewise: its tokens are those that a modeller sees.
    pub(super) is_flow: Vec<bool>,
    /// The transitions that need no token.
    pub(super) spontaneous: Vec<TransitionId>,
}

impl<'a> Simulator<'a> {
    /// With `all_safe`, a second token in any place counts as a fault at once.
    pub fn new(model: &'a Model, all_safe: bool) -> Option<Self> {
        let (net, goal, origins) = (&model.net, model.goal.as_ref().ok()?, &model.origins);
        let shown = (origins.places.iter()).map(|it| it.role != PlaceRole::Bookkeeping);
        let is_flow: Vec<bool> = shown.chain([true]).collect();
        let by_rank = order::upstream_first(net, goal, &is_flow);
        let mut rank = vec![0; by_rank.len()];
        for (position, step) in by_rank.iter().enumerate() {
            rank[step.index()] = position;
        }
        let keys: Vec<u64> = origins.steps.iter().map(|it| fingerprint(&it.id)).collect();
        let is_safe = |place| all_safe || goal.safe.contains(place);
        let needs_nothing = |&step: &TransitionId| net[step].needs_nothing();
        Some(Self {
            net,
            goal,
            by_rank,
            rank,
            by_key: keys.iter().copied().zip(net.transitions()).collect(),
            keys,
            is_safe: (0..is_flow.len()).map(is_safe).collect(),
            is_flow,
            spontaneous: net.transitions().filter(needs_nothing).collect(),
        })
    }

    /// Where it lies between the start and the end.
    pub fn rank(&self, step: TransitionId) -> usize {
        self.rank[step.index()]
    }

    pub(super) fn depth(&self, place: PlaceId) -> usize {
        let ranks = self.net.consumers(place).iter().map(|&it| self.rank(it));
        ranks.min().unwrap_or(usize::MAX)
    }
}

/// The same on every run, unlike the hashes of a hash map.
pub(crate) fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
