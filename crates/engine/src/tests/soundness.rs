use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use joinwise_net::{Answer, Budget, Fault, Goal, Marking, Net, Run, replay};
use joinwise_testkit::{cases, naive::Truth};

use super::{NAIVE_STATES, depths, nets, on_any_pool};
use crate::{Survey, decide, survey};

struct Case {
    name: String,
    net: Net,
    goal: Goal,
    truth: Truth,
    depths: Vec<usize>,
}

impl Case {
    fn of(seed: u64) -> Option<Self> {
        let (net, goal) = nets::any(seed);
        let truth = Truth::of(&net, &goal, NAIVE_STATES)?;
        Some(Self {
            name: format!("seed {seed}"),
            depths: depths(&truth.graph, &goal.starts),
            net,
            goal,
            truth,
        })
    }

    /// The least depth of a state of which `holds` is true.
    fn nearest(&self, holds: impl Fn(usize, &Marking) -> bool) -> Option<usize> {
        let mut states = self.truth.graph.markings.iter().enumerate();
        let first = states.find(|&(state, marking)| holds(state, marking));
        first.map(|(state, _)| self.depths[state])
    }

    fn end_of(&self, run: &Run) -> usize {
        self.truth.graph.index[&replay::run(&self.net, &self.goal, run).unwrap()]
    }

    fn is_overfull(&self, marking: &Marking) -> bool {
        self.goal.overfull_place(marking).is_some()
    }

    fn is_improper(&self, marking: &Marking) -> bool {
        !self.is_overfull(marking) && self.goal.is_improper(&self.net, marking)
    }

    fn is_stuck(&self, marking: &Marking) -> bool {
        self.net.enabled(marking).next().is_none()
    }

    fn is_deadlock(&self, marking: &Marking) -> bool {
        let is_worse = self.is_overfull(marking) || self.is_improper(marking);
        !is_worse && self.is_stuck(marking) && !self.goal.is_final(marking)
    }

    /// Nothing that the survey says is wrong, however little of the space it has seen.
    fn assert_is_true(&self, survey: &Survey) {
        let Self { name, truth, .. } = self;
        for fault in &survey.faults {
            let answer = Answer::Unsound(fault.clone());
            truth.assert_agrees(&self.net, &self.goal, &answer, name);
        }
        let found = survey.properties;
        for (claim, is_so) in [
            (found.option_to_complete, truth.option_to_complete),
            (found.proper_completion, truth.proper_completion),
            (found.no_dead_transitions, truth.dead_groups.is_empty()),
        ] {
            let may_be_open = !survey.is_complete && claim.is_none();
            assert!(may_be_open || claim == Some(is_so), "{name}: {survey:?}");
        }
        for run in &survey.scenarios {
            assert!(!truth.can_complete[self.end_of(run)], "{name}");
            let mut before = run.clone();
            let has_step = before.steps.pop().is_some();
            assert_eq!(truth.can_complete[self.end_of(&before)], has_step, "{name}");
        }
    }

    fn assert_has_the_shortest_faults(&self, survey: &Survey) {
        let shortest = |is_kind: &dyn Fn(&Fault) -> bool| {
            let first = survey.faults.iter().find(|fault| is_kind(fault));
            first.and_then(Fault::run).map(|run| run.steps.len())
        };
        let can_stop = self.truth.graph.can_reach(|it| self.is_stuck(it));
        let is_endless = |state: usize, marking: &Marking| {
            !self.truth.can_complete[state] && !can_stop[state] && !self.is_improper(marking)
        };
        let mut pairs = vec![
            (
                shortest(&|fault| matches!(fault, Fault::Improper(_))),
                self.nearest(|_, marking| self.is_improper(marking)),
            ),
            (
                shortest(&|fault| matches!(fault, Fault::Deadlock(_))),
                self.nearest(|_, marking| self.is_deadlock(marking)),
            ),
            (
                shortest(&|fault| matches!(fault, Fault::Livelock(_))),
                self.nearest(is_endless),
            ),
        ];
        pairs.extend(self.goal.safe.ones().map(|safe| {
            (
                shortest(&|it| matches!(it, Fault::Unsafe { place, .. } if place.index() == safe)),
                self.nearest(|_, marking| marking.counts()[safe] > 1),
            )
        }));
        let (found, expected): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        assert_eq!(found, expected, "{}", self.name);
    }

    fn assert_has_every_scenario(&self, survey: &Survey) {
        let (graph, hope) = (&self.truth.graph, &self.truth.can_complete);
        let mut expected = BTreeMap::new();
        for (state, edges) in graph.edges.iter().enumerate() {
            for &(step, _) in edges.iter().filter(|edge| hope[state] && !hope[edge.1]) {
                expected.entry(step).or_insert(self.depths[state] + 1);
            }
        }
        let runs = survey.scenarios.iter();
        let found = runs.filter_map(|run| Some((*run.steps.last()?, run.steps.len())));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{}", self.name);
    }
}

#[test]
fn decide_gives_the_true_verdict_and_the_nearest_fault() {
    let mut kinds = HashSet::new();
    for (seed, case) in cases(1500).filter_map(|seed| Some((seed, Case::of(seed)?))) {
        let Case { net, goal, .. } = &case;
        let answer = on_any_pool(seed, || decide(net, goal, &Budget::unlimited())).answer;
        case.truth.assert_agrees(net, goal, &answer, &case.name);
        let Answer::Unsound(fault) = answer else {
            kinds.insert(None);
            continue;
        };
        let nearest = case
            .nearest(|_, it| case.is_overfull(it) || case.is_improper(it) || case.is_deadlock(it))
            .or(case.nearest(|state, _| !case.truth.can_complete[state]));
        let length = fault.run().map(|run| run.steps.len());
        assert_eq!(length, nearest, "{}", case.name);
        kinds.insert(Some(discriminant(&fault)));
    }
    assert_eq!(kinds.len(), 6, "sound, and every finite kind of fault");
}

#[test]
fn a_survey_finds_every_kind_of_fault_and_every_fatal_step() {
    for (seed, case) in cases(1000).filter_map(|seed| Some((seed, Case::of(seed)?))) {
        let found = on_any_pool(seed, || survey(&case.net, &case.goal, &Budget::unlimited()));
        case.assert_is_true(&found);
        case.assert_has_the_shortest_faults(&found);
        let truth = &case.truth;
        assert_eq!(
            (found.states as usize, found.is_complete, &found.fired),
            (truth.graph.markings.len(), truth.is_safe, &truth.fires),
            "seed {seed}"
        );
        assert_eq!(found.faults.is_empty(), truth.is_sound(), "seed {seed}");
        if truth.is_safe {
            case.assert_has_every_scenario(&found);
        }
    }
}

#[test]
fn a_survey_that_is_cut_short_claims_only_what_is_so() {
    let mut with_faults = 0;
    for (seed, case) in cases(1000).filter_map(|seed| Some((seed, Case::of(seed)?))) {
        let budget = Budget::unlimited().capped(case.depths.len() as u64 * 2 / 3);
        let found = on_any_pool(seed, || survey(&case.net, &case.goal, &budget));
        assert!(!found.is_complete, "seed {seed}");
        case.assert_is_true(&found);
        with_faults += usize::from(!found.faults.is_empty());
    }
    assert!(with_faults > 50, "{with_faults}");
}

#[test]
fn an_infinite_space_is_never_sound_and_its_faults_replay() {
    let mut unbounded = 0;
    for seed in cases(1500) {
        let (net, goal) = nets::any(seed);
        if Truth::of(&net, &goal, NAIVE_STATES).is_some() {
            continue;
        }
        let budget = Budget::unlimited().capped(2 * NAIVE_STATES as u64);
        let decision = on_any_pool(seed, || decide(&net, &goal, &budget));
        let mut faults = on_any_pool(seed, || survey(&net, &goal, &budget)).faults;
        match decision.answer {
            Answer::Sound => {
                let truth = Truth::of(&net, &goal, decision.states as usize);
                assert!(truth.is_some_and(|truth| truth.is_sound()), "seed {seed}");
            }
            Answer::Unsound(fault) => faults.push(fault),
            Answer::Unknown(_) => {}
        }
        for fault in faults {
            assert_eq!(replay::fault(&net, &goal, &fault), Ok(()), "seed {seed}");
            unbounded += usize::from(matches!(fault, Fault::Unbounded { .. }));
        }
    }
    assert!(unbounded > 50, "{unbounded}");
}
