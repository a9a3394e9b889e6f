//! Answers a translator's side questions.
//!
//! Each becomes a question of soundness about a slightly different net or goal, so that the ladder
//! answers it. The effort is capped, and a question that stays open adds nothing to the report.

mod runs;
mod termination;

use std::cell::OnceCell;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Finding, Model, Question, Remark, Report};
use joinwise_net::effort::probes::{SAMPLE_RUNS, STATES_PER_QUESTION, TOTAL};
use joinwise_net::{
    Answer, Budget, Completion, Fault, Goal, Marking, Net, PlaceId, Run, TransitionId, replay,
};

use crate::walk::Walk;
use runs::Proof;

/// The model is sound.
pub(crate) fn add_remarks(model: &Model, goal: &Goal, budget: &Budget, report: &mut Report) {
    let mut prober = Prober::new(model, goal, budget);
    let firing_questions = model
        .probes
        .iter()
        .filter_map(|probe| match &probe.question {
            Question::NeverFires(steps) | Question::CanFire(steps) => Some(steps.as_slice()),
            _ => None,
        });
    let firing = prober.firing(firing_questions.collect());
    let leftovers = model
        .probes
        .iter()
        .filter_map(|probe| match probe.question {
            Question::LeftMarked(place) => Some(place),
            _ => None,
        });
    let mut left_marked = prober.leaving_marked(leftovers.collect());
    let every_run_ends = OnceCell::new();
    let every_run_ends =
        || *every_run_ends.get_or_init(|| termination::every_run_ends(&model.net, goal, budget));
    for probe in &model.probes {
        let mut witness = None;
        let holds = match &probe.question {
            Question::NeverFires(steps) => firing.never.contains(steps.as_slice()),
            Question::CanFire(steps) => firing.sometimes.contains(steps.as_slice()),
            Question::Always => true,
            Question::EveryRunEnds => every_run_ends() == Some(true),
            Question::SomeRunIsEndless => every_run_ends() == Some(false),
            Question::CanFireTwice { steps, restarts } => {
                witness = prober.firing_twice(steps, restarts);
                witness.is_some()
            }
            Question::LeftMarked(place) => {
                witness = left_marked.remove(place);
                witness.is_some()
            }
            _ => false,
        };
        if holds {
            add(&probe.remark, witness, report);
        }
    }
}

/// Answers the questions that are asked of any model, sound or not.
pub(crate) fn add_warnings(model: &Model, goal: &Goal, budget: &Budget, report: &mut Report) {
    let mut prober = Prober::new(model, goal, budget);
    for probe in &model.probes {
        match prober.prove(model, &probe.question) {
            Some(Proof::Run(run)) => add(&probe.remark, Some(run), report),
            Some(Proof::Search) => add(&probe.remark, None, report),
            None => {}
        }
    }
}

fn add(remark: &Remark, witness: Option<Run>, report: &mut Report) {
    match remark.clone() {
        Remark::Assumption(assumption) => report.assumptions.push(assumption),
        Remark::Finding(finding) => report
            .findings
            .push(witness.into_iter().fold(finding, Finding::with_run)),
    }
}

/// An unsound model is not probed, but its faults may rest on a step that is only assumed.
pub(crate) fn add_assumptions_of_witnesses(model: &Model, report: &mut Report) {
    let witnesses = report
        .findings
        .iter()
        .filter_map(|finding| finding.witness.as_ref());
    let fired: HashSet<&TransitionId> = witnesses.flat_map(|witness| &witness.run.steps).collect();
    for probe in &model.probes {
        if let (Question::CanFire(steps), Remark::Assumption(assumption)) =
            (&probe.question, &probe.remark)
            && steps.iter().any(|step| fired.contains(step))
        {
            report.assumptions.push(assumption.clone());
        }
    }
}

struct Prober<'a> {
    net: &'a Net,
    goal: &'a Goal,
    budget: Budget,
    effort: usize,
}

/// Groups of transitions, by what is proved of them.
#[derive(Default)]
struct Firing<'a> {
    never: HashSet<&'a [TransitionId]>,
    sometimes: HashSet<&'a [TransitionId]>,
}

impl<'a> Prober<'a> {
    fn new(model: &'a Model, goal: &'a Goal, budget: &Budget) -> Self {
        Self {
            net: &model.net,
            goal,
            budget: budget.capped(STATES_PER_QUESTION),
            effort: TOTAL,
        }
    }

    fn firing<'g>(&mut self, mut open: Vec<&'g [TransitionId]>) -> Firing<'g> {
        let mut firing = Firing::default();
        firing
            .never
            .extend(open.extract_if(.., |group| group.is_empty()));
        if open.is_empty() {
            return firing;
        }
        let fired = sample_fired(self.net, self.goal);
        firing
            .sometimes
            .extend(open.extract_if(.., |group| group.iter().any(|step| fired.contains(step))));
        while !open.is_empty() {
            let goal = Goal {
                must_fire: open.iter().map(|group| group.to_vec()).collect(),
                ..self.goal.clone()
            };
            match self.decide(self.net, &goal) {
                Some(Answer::Sound) => firing.sometimes.extend(open.drain(..)),
                Some(Answer::Unsound(Fault::Dead(groups))) => {
                    firing.never.extend(groups.iter().map(|&group| open[group]));
                    open.retain(|group| !firing.never.contains(group));
                }
                _ => break,
            }
        }
        firing
    }

    /// Counts the firings in a new safe place: only that place can make the sound net unsound.
    fn firing_twice(&mut self, steps: &[TransitionId], restarts: &[TransitionId]) -> Option<Run> {
        let mut builder = self.net.to_builder();
        let counter = builder.place();
        for &step in steps {
            builder[step].outputs.push((counter, 1));
        }
        for &restart in restarts {
            builder[restart].resets.push(counter);
        }
        let mut goal = self.goal_without_groups();
        let Completion::Resting { places, .. } = &mut goal.completion else {
            return None;
        };
        places.grow_and_insert(counter.index());
        goal.safe.grow_and_insert(counter.index());
        for start in &mut goal.starts {
            *start = Marking::with(counter.index() + 1, start.marked());
        }
        match self.decide(&builder.build(), &goal)? {
            Answer::Unsound(Fault::Unsafe { run, .. }) => Some(run),
            _ => None,
        }
    }

    /// For those of the `open` places that can be left marked, a run that does so. Tokens are forbidden
    /// to rest there, so that the sound net gets stuck only by leaving one.
    fn leaving_marked(&mut self, mut open: Vec<PlaceId>) -> HashMap<PlaceId, Run> {
        let mut runs = HashMap::new();
        while !open.is_empty() {
            let mut goal = self.goal_without_groups();
            if let Completion::Resting { places, .. } = &mut goal.completion {
                open.iter().for_each(|place| places.remove(place.index()));
            }
            let Some(Answer::Unsound(Fault::Deadlock(run))) = self.decide(self.net, &goal) else {
                break;
            };
            let Ok(end) = replay::run(self.net, &goal, &run) else {
                break;
            };
            runs.extend(
                open.extract_if(.., |place| end[*place] > 0)
                    .map(|place| (place, run.clone())),
            );
        }
        runs
    }

    fn goal_without_groups(&self) -> Goal {
        let Goal {
            starts,
            completion,
            safe,
            ..
        } = self.goal;
        Goal {
            starts: starts.clone(),
            completion: completion.clone(),
            safe: safe.clone(),
            must_fire: Vec::new(),
        }
    }

    fn decide(&mut self, net: &Net, goal: &Goal) -> Option<Answer> {
        if self.effort == 0 {
            return None;
        }
        let decision = joinwise_ladder::decide(net, goal, &self.budget);
        self.effort = self
            .effort
            .saturating_sub(net.transition_count() + decision.states as usize);
        Some(decision.answer)
    }
}

fn sample_fired(net: &Net, goal: &Goal) -> HashSet<TransitionId> {
    let starts = goal.starts.iter().cycle();
    let walks = (0..SAMPLE_RUNS)
        .zip(starts)
        .map(|(seed, start)| Walk::new(net, start.clone(), seed));
    walks
        .flat_map(|walk| walk.take(2 * net.transition_count()))
        .collect()
}
