//! How a net fares over a set of scenarios, before an edit and after.

use joinwise_net::effort::repair::{AIMED_RUNS, RANDOM_RUNS, RUNS_ALWAYS_KEPT};
use joinwise_net::{PlaceId, TransitionId};

use super::order;
use super::run::{Patch, Player, Symptom, Trace};
use super::simulator::{Scenario, Simulator};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    pub faults: u32,
    /// Groups of transitions that must be able to fire, and did not.
    pub unfired: u32,
}

impl Score {
    /// `None` as soon as there are more than `most_faults`.
    pub fn of(
        (simulator, patch): (&Simulator<'_>, &Patch),
        scenarios: &[Scenario],
        most_faults: u32,
        effort: &mut u64,
    ) -> Option<Self> {
        let mut player = Player::new(simulator, patch);
        let mut has_fired = vec![false; simulator.net.transition_count()];
        let mut faults = 0;
        for scenario in scenarios {
            let trace = player.play(scenario, most_faults - faults, effort);
            faults += trace.faults;
            if faults > most_faults {
                return None;
            }
            mark_fired(&mut has_fired, trace);
        }
        let unfired = unfired(simulator, &has_fired).count() as u32;
        Some(Self { faults, unfired })
    }

    /// A fault counts once in each run that meets it, and a dead task only once.
    pub fn total(self) -> u32 {
        self.faults + 3 * self.unfired
    }
}

fn mark_fired(has_fired: &mut [bool], trace: &Trace) {
    for (has_fired, &count) in has_fired.iter_mut().zip(&trace.fired) {
        *has_fired |= count > 0;
    }
}

/// The first transition of each group that must be able to fire, and did not.
fn unfired(simulator: &Simulator<'_>, has_fired: &[bool]) -> impl Iterator<Item = TransitionId> {
    let groups = simulator.goal.must_fire.iter();
    let unfired = groups.filter(|group| !group.iter().any(|step| has_fired[step.index()]));
    unfired.map(|group| group[0])
}

/// How an unedited net fares, and the scenarios by which its edits are judged.
pub(crate) struct Baseline {
    /// Those with faults come first, since they refute most edits.
    pub scenarios: Vec<Scenario>,
    pub traces: Vec<Trace>,
    pub score: Score,
    pub unfired: Vec<TransitionId>,
}

impl Baseline {
    /// Plays `known`, then random scenarios, then one for each step that none of them reached.
    pub fn of(simulator: &Simulator<'_>, known: &[Scenario], effort: &mut u64) -> Self {
        let random = (0..RANDOM_RUNS).map(|seed| Scenario {
            seed,
            is_shuffled: seed % 4 == 3,
            ..Scenario::default()
        });
        let mut player = Player::new(simulator, &[]);
        let mut has_fired = vec![false; simulator.net.transition_count()];
        let mut played: Vec<(Scenario, Trace)> = Vec::new();
        for scenario in known.iter().cloned().chain(random) {
            let trace = player.play(&scenario, u32::MAX, effort);
            let differs = |(_, other): &(Scenario, Trace)| {
                (other.faults, &other.fired) != (trace.faults, &trace.fired)
            };
            if played.len() < known.len() + RUNS_ALWAYS_KEPT || played.iter().all(differs) {
                mark_fired(&mut has_fired, trace);
                played.push((scenario, trace.clone()));
            }
        }
        let previous = order::paths_from_start(simulator.net, simulator.goal, &simulator.is_flow);
        let most = played.len() + AIMED_RUNS;
        for &aim in simulator.by_rank.iter().rev() {
            if played.len() < most && !has_fired[aim.index()] {
                let path = std::iter::successors(Some(aim), |step| previous[step.index()]);
                let mut scenario = Scenario {
                    seed: simulator.keys[aim.index()],
                    script: path.map(|step| simulator.keys[step.index()]).collect(),
                    ..Scenario::default()
                };
                scenario.script.reverse();
                let trace = player.play(&scenario, u32::MAX, effort);
                mark_fired(&mut has_fired, trace);
                played.push((scenario, trace.clone()));
            }
        }
        played.sort_by_key(|(_, trace)| trace.faults == 0);
        let (scenarios, traces): (_, Vec<Trace>) = played.into_iter().unzip();
        let unfired: Vec<_> = unfired(simulator, &has_fired).collect();
        let score = Score {
            faults: traces.iter().map(|trace| trace.faults).sum(),
            unfired: unfired.len() as u32,
        };
        Self {
            scenarios,
            traces,
            score,
            unfired,
        }
    }

    /// The places of each run's first fault, upstream first and without repeats.
    pub fn first_faults(&self, simulator: &Simulator<'_>) -> Vec<Vec<(Symptom, PlaceId)>> {
        let first = |trace: &Trace| {
            let first = trace.deviations.iter().filter(|it| it.is_first);
            let mut places: Vec<_> = first.map(|it| (it.symptom, it.place)).collect();
            places.sort_unstable();
            let depth = places.iter().map(|it| simulator.depth(it.1)).max()?;
            Some((depth, places))
        };
        let mut faults: Vec<_> = self.traces.iter().filter_map(first).collect();
        faults.sort_unstable();
        faults.dedup();
        faults.into_iter().map(|(_, places)| places).collect()
    }
}
