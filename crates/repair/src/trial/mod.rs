//! A few trial runs of a net, which count its faults instead of stopping at the first.
//!
//! A join that is left waiting is fired anyway, and a surplus token is dropped. So faults that
//! follow one another are all counted, and an edit that mends one of them lowers the count. This
//! only screens edits: a count of zero proves nothing.

mod machine;
mod order;
mod run;

use joinwise_net::{PlaceId, Tokens, TransitionId};

pub(super) use machine::{Machine, fingerprint};

/// How a run makes its choices. It names steps by their origins, so it outlives an edit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Scenario {
    pub seed: u64,
    /// Concurrent steps go in random order, and not upstream first.
    pub is_shuffled: bool,
    pub start: usize,
    /// Steps to fire first, or where one cannot fire yet, to prefer later.
    pub script: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symptom {
    /// A join lacks this token.
    Missing,
    /// This token waits at a join that lacks another.
    Waiting,
    /// The token is one too many, or is left at the end.
    Surplus,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mishap {
    pub place: PlaceId,
    pub symptom: Symptom,
    pub tokens: Tokens,
    /// How many steps of the run had gone wrong before.
    pub earlier: u32,
}

/// One run in full.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// Indexed by transition.
    pub fired: Vec<u32>,
    pub mishaps: Vec<Mishap>,
    pub faults: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Score {
    pub faults: u32,
    /// Groups of transitions that must be able to fire, and did not.
    pub unfired: u32,
}

impl Score {
    /// A fault counts once in each run that meets it, and a dead task only once.
    pub fn total(self) -> u32 {
        self.faults + 3 * self.unfired
    }
}

/// How an unedited net fares, and the scenarios by which its edits are judged.
pub(super) struct Baseline {
    /// Those with faults come first, since they refute most edits.
    pub scenarios: Vec<Scenario>,
    pub records: Vec<Record>,
    pub score: Score,
    pub unfired: Vec<TransitionId>,
}

impl Baseline {
    /// Plays `known`, then random scenarios, then one for each step that none of them reached.
    pub fn of(machine: &Machine<'_>, known: &[Scenario], effort: &mut u64) -> Self {
        const RANDOM: u64 = 32;
        const ALWAYS_KEPT: usize = 6;
        const MOST_AIMED: usize = 48;
        let random = (0..RANDOM).map(|seed| Scenario {
            seed,
            is_shuffled: seed % 4 == 3,
            ..Scenario::default()
        });
        let mut played: Vec<(Scenario, Record)> = Vec::new();
        for scenario in known.iter().cloned().chain(random) {
            let record = machine.record(&scenario, effort);
            let is_new = |(_, other): &(Scenario, Record)| {
                (other.faults, &other.fired) != (record.faults, &record.fired)
            };
            if played.len() < known.len() + ALWAYS_KEPT || played.iter().all(is_new) {
                played.push((scenario, record));
            }
        }
        let never_fired = |played: &[(Scenario, Record)], step: TransitionId| {
            played
                .iter()
                .all(|(_, record)| record.fired[step.index()] == 0)
        };
        let most = played.len() + MOST_AIMED;
        for step in machine.downstream_first() {
            if played.len() < most && never_fired(&played, step) {
                let scenario = machine.scenario_towards(step);
                let record = machine.record(&scenario, effort);
                played.push((scenario, record));
            }
        }
        let groups = machine.goal.must_fire.iter();
        let unfired = groups.filter(|group| group.iter().all(|&step| never_fired(&played, step)));
        let unfired: Vec<TransitionId> = unfired.map(|group| group[0]).collect();
        played.sort_by_key(|(_, record)| record.faults == 0);
        let (scenarios, records): (_, Vec<Record>) = played.into_iter().unzip();
        let faults = records.iter().map(|record| record.faults).sum();
        let score = Score {
            faults,
            unfired: unfired.len() as u32,
        };
        Self {
            scenarios,
            records,
            score,
            unfired,
        }
    }

    /// The places of each run's first fault, upstream first and without repeats.
    pub fn first_faults(&self, machine: &Machine<'_>) -> Vec<Vec<(PlaceId, Symptom)>> {
        let first = |record: &Record| {
            let mishaps = record.mishaps.iter().filter(|mishap| mishap.earlier == 0);
            mishaps
                .map(|mishap| (mishap.place, mishap.symptom))
                .collect::<Vec<_>>()
        };
        let mut sites: Vec<_> = self
            .records
            .iter()
            .map(first)
            .filter(|site| !site.is_empty())
            .collect();
        sites.sort_by_cached_key(|site| {
            (
                site.iter().map(|&(place, _)| machine.depth(place)).max(),
                site.clone(),
            )
        });
        sites.dedup();
        sites
    }
}
