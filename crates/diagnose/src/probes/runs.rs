//! The questions that are asked of sound and unsound models alike.
//!
//! Each is put to a variant of the net, under a goal that the model's own faults do not break: any
//! place may hold several tokens, and all but a few may stay marked. So a fault that the ladder finds
//! is the very thing that was asked about.

use fixedbitset::FixedBitSet;
use joinwise_model::{ElementId, Model, Question, Race};
use joinwise_net::{
    Answer, Completion, Fault, Goal, Marking, Net, PlaceId, Rule, Run, Transition, TransitionId,
    replay,
};

use joinwise_net::effort::probes::{OPEN_QUESTIONS, TOTAL, UNREDUCED_QUESTION};

use super::Prober;
use crate::walk::Walk;

/// What proves a question true.
pub(super) enum Proof {
    Run(Run),
    Search,
}

impl Prober<'_> {
    /// `None` also for a question that only a sound model is asked.
    pub(super) fn prove(&mut self, model: &Model, question: &Question) -> Option<Proof> {
        (self.effort > 0 && self.budget.check().is_ok()).then_some(())?;
        match question {
            Question::WaitsForRescue {
                waiting,
                scope,
                rescues,
            } => {
                let mut builder = self.net.to_builder();
                for &rescue in rescues {
                    builder[rescue]
                        .inhibitors
                        .extend(waiting.iter().map(|&it| (it, 1)));
                }
                let net = builder.build();
                let (run, end) = self.stuck_for_good(&net, waiting, rescues)?;
                let moves = net.transitions().filter(|&it| lies_in(model, it, *scope));
                let is_still = self.can_fire(&net, &[end], moves.collect()) == Some(false);
                is_still.then_some(Proof::Run(run))
            }
            Question::WaitsForFailure {
                waiting,
                failures,
                rescues,
            } => {
                let mut builder = self.net.to_builder();
                let never = builder.place();
                failures
                    .iter()
                    .for_each(|&it| builder[it].reads.push((never, 1)));
                Some(Proof::Run(
                    self.stuck_for_good(&builder.build(), waiting, rescues)?.0,
                ))
            }
            Question::NeverAfter { earlier, later } => {
                let mut builder = self.net.to_builder();
                let has_fired = builder.place();
                earlier
                    .iter()
                    .for_each(|&it| set(&mut builder[it], has_fired));
                let copy = |&it: &TransitionId| {
                    let arcs = builder[it].clone().reading([has_fired]);
                    builder.transition(arcs)
                };
                let copies = later.iter().map(copy).collect();
                (!self.can_fire(&builder.build(), &self.goal.starts, copies)?)
                    .then_some(Proof::Search)
            }
            Question::ComesTooEarly(race) => self.too_early(race).map(Proof::Run),
            _ => None,
        }
    }

    /// A run of the `variant` after which some of `waiting` stays marked, though one of `rescues` can
    /// fire in the model itself; and the marking in which the run settles.
    fn stuck_for_good(
        &mut self,
        variant: &Net,
        waiting: &[PlaceId],
        rescues: &[TransitionId],
    ) -> Option<(Run, Marking)> {
        let goal = lenient(variant, &self.goal.starts, waiting);
        let Answer::Unsound(Fault::Deadlock(run) | Fault::Livelock(run)) =
            self.decide_unreduced(variant, &goal)
        else {
            return None;
        };
        let mut walk = Walk::new(variant, replay::run(variant, &goal, &run).ok()?, 0);
        walk.by_ref()
            .take(4 * variant.transition_count())
            .for_each(drop);
        let end = Marking::with(self.net.place_count(), walk.marking.marked());
        self.can_fire(self.net, std::slice::from_ref(&end), rescues.to_vec())?
            .then_some((run, end))
    }

    /// No reduction applies under a lenient goal, so each state costs as much as the net has arcs.
    fn decide_unreduced(&mut self, net: &Net, goal: &Goal) -> Answer {
        let arcs = net.rules().iter().map(Rule::size).sum::<usize>().max(1);
        let budget = self.budget.capped((UNREDUCED_QUESTION / arcs) as u64);
        let answer = joinwise_ladder::decide(net, goal, &budget).answer;
        let is_open = matches!(answer, Answer::Unknown(_));
        let cost = if is_open { TOTAL / OPEN_QUESTIONS } else { 0 };
        // Building the variant and its random runs take a few passes over it.
        self.effort = self.effort.saturating_sub(cost + 4 * arcs);
        answer
    }

    fn can_fire(
        &mut self,
        net: &Net,
        starts: &[Marking],
        steps: Vec<TransitionId>,
    ) -> Option<bool> {
        if steps.is_empty() {
            return Some(false);
        }
        let goal = Goal {
            must_fire: vec![steps],
            ..lenient(net, starts, &[])
        };
        self.effort = self.effort.saturating_sub(net.transition_count());
        if super::sample_fired(net, &goal)
            .iter()
            .any(|it| goal.must_fire[0].contains(it))
        {
            return Some(true);
        }
        match self.decide_unreduced(net, &goal) {
            Answer::Sound => Some(true),
            Answer::Unsound(Fault::Dead(_)) => Some(false),
            _ => None,
        }
    }

    /// A copy of each throw puts a token on a safe place while nothing has awaited it, and a copy of
    /// each catch doubles that token.
    fn too_early(&mut self, race: &Race) -> Option<Run> {
        let mut builder = self.net.to_builder();
        for [firsts, seconds] in race.orders.iter() {
            let has_fired = builder.place();
            firsts
                .iter()
                .for_each(|&it| set(&mut builder[it], has_fired));
            seconds
                .iter()
                .for_each(|&it| builder[it].reads.push((has_fired, 1)));
        }
        let (was_awaited, missed) = (builder.place(), builder.place());
        for &restart in &race.restarts {
            builder[restart].resets.extend([was_awaited, missed]);
        }
        for &arrival in race.awaiting.iter().flat_map(|&it| self.net.producers(it)) {
            set(&mut builder[arrival], was_awaited);
        }
        let early = Transition::between([], [missed]).inhibited_by([was_awaited, missed]);
        let late = Transition::between([], [missed]).reading([missed]);
        let throws = race.throws.iter().map(|&it| (it, &early));
        let mut originals = Vec::from_iter(self.net.transitions());
        for (step, addition) in throws.chain(race.catches.iter().map(|&it| (it, &late))) {
            let arcs = builder[step].clone().with(addition);
            builder.transition(arcs);
            originals.push(step);
        }
        let net = builder.build();
        let mut goal = lenient(&net, &self.goal.starts, &[]);
        goal.safe.insert(missed.index());
        let Answer::Unsound(Fault::Unsafe { mut run, .. }) = self.decide_unreduced(&net, &goal)
        else {
            return None;
        };
        run.steps.pop();
        run.steps
            .iter_mut()
            .for_each(|it| *it = originals[it.index()]);
        Some(run)
    }
}

/// Makes the step leave exactly one token in the place.
fn set(arcs: &mut Transition, place: PlaceId) {
    arcs.resets.push(place);
    if !arcs.outputs.contains(&(place, 1)) {
        arcs.outputs.push((place, 1));
    }
}

/// Asks only that the `transient` places can always be emptied together.
fn lenient(net: &Net, starts: &[Marking], transient: &[PlaceId]) -> Goal {
    let count = net.place_count();
    let mut places = FixedBitSet::with_capacity(count);
    places.insert_range(..);
    transient.iter().for_each(|it| places.remove(it.index()));
    Goal {
        starts: starts
            .iter()
            .map(|it| Marking::with(count, it.marked()))
            .collect(),
        completion: Completion::Resting {
            places,
            must_be_dead: false,
        },
        safe: FixedBitSet::with_capacity(count),
        must_fire: Vec::new(),
    }
}

fn lies_in(model: &Model, step: TransitionId, scope: ElementId) -> bool {
    let parent = |&inner: &ElementId| model.elements[inner].parent;
    std::iter::successors(parent(&model.origins[step].element), parent).any(|it| it == scope)
}
