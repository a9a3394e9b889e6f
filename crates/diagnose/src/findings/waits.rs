//! Who waits for what at the end of a run, and why it does not come.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Block, ElementId, PlaceRole, StepRole};
use joinwise_net::effort::diagnose::CAUSE_SEARCH_PLACES;
use joinwise_net::{PlaceId, Tokens, TransitionId};

use super::history::History;

pub(super) struct Wait {
    pub waiter: ElementId,
    /// What it lacks, with the one whose absence is best explained first.
    pub missing: Vec<(PlaceId, Tokens)>,
    /// Marked places that hold it back through an inhibitor arc or a capacity.
    pub obstacles: Vec<PlaceId>,
    /// Several steps could end the wait, so any one of `missing` may do.
    pub has_alternatives: bool,
    pub cause: Cause,
    pub steps: Vec<TransitionId>,
}

/// In order of how much they tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    /// The step at this position of the run ended the awaited path.
    Stopped(usize),
    /// The step at this position of the run sent the token elsewhere.
    Diverted(usize),
    Unknown,
    /// The token would have to pass the wait with this index.
    HeldUp(usize),
}

/// One wait for each element at which a token is stuck, in the order of the net.
pub(super) fn waits(history: &History) -> Vec<Wait> {
    let mut waits = Vec::<Wait>::new();
    let mut seen_steps = HashSet::new();
    let mut by_waiter = HashMap::new();
    let net = &history.model.net;
    for place in history.stuck_places() {
        for &step in net.consumers(place).iter().chain(net.readers(place)) {
            let Some(wait) = seen_steps
                .insert(step)
                .then(|| wait_of(history, step))
                .flatten()
            else {
                continue;
            };
            let index = *by_waiter.entry(wait.waiter).or_insert(waits.len());
            match waits.get_mut(index) {
                Some(earlier) => earlier.merge(wait),
                None => waits.push(wait),
            }
        }
    }
    find_causes(history, &mut waits);
    waits
}

/// `None` for a step that is enabled, or that lacks only what a user cannot see.
fn wait_of(history: &History, step: TransitionId) -> Option<Wait> {
    let History { model, end, .. } = history;
    let arcs = &model.net[step];
    let is_visible = |place: PlaceId| model.origins[place].role != PlaceRole::Bookkeeping;
    let missing: Vec<_> = arcs
        .needs()
        .filter(|&(place, weight)| end[place] < weight && is_visible(place))
        .map(|(place, weight)| (place, weight - end[place]))
        .collect();
    let obstacles: Vec<_> = (model.net.rule(step).guards.iter())
        .filter(|guard| end[guard.place] > guard.most)
        .map(|guard| guard.place)
        .filter(|&place| is_visible(place))
        .collect();
    (!missing.is_empty() || !obstacles.is_empty()).then(|| Wait {
        waiter: model.origins[step].element,
        missing,
        obstacles,
        has_alternatives: false,
        cause: Cause::Unknown,
        steps: vec![step],
    })
}

impl Wait {
    fn merge(&mut self, other: Self) {
        self.has_alternatives |=
            !other.missing.is_empty() && !self.missing.starts_with(&other.missing);
        self.missing.extend(other.missing);
        self.obstacles.extend(other.obstacles);
        self.steps.extend(other.steps);
    }
}

fn find_causes(history: &History, waits: &mut [Wait]) {
    let waiting_steps = waits
        .iter()
        .enumerate()
        .flat_map(|(index, wait)| wait.steps.iter().map(move |&step| (step, index)));
    let mut search = CauseSearch {
        history,
        wait_at: waiting_steps.collect(),
        stopped_branches: stopped_branches(history),
        effort: CAUSE_SEARCH_PLACES,
    };
    for wait in waits {
        wait.missing.sort_unstable();
        wait.missing.dedup_by_key(|missing| missing.0);
        let causes = wait
            .missing
            .iter()
            .map(|&(place, _)| search.cause(place, &wait.steps));
        if let Some((cause, best)) = causes.zip(0..).min() {
            wait.missing[..=best].rotate_right(1);
            wait.cause = cause;
        } else if let Some(holder) = search.holder_of(&wait.obstacles) {
            wait.cause = Cause::HeldUp(holder);
        }
    }
}

/// For each XRL element around a `stop` of the run, that step's position.
fn stopped_branches(history: &History) -> HashMap<ElementId, usize> {
    let elements = &history.model.elements;
    let mut stopped = HashMap::new();
    for (position, &step) in history.steps.iter().enumerate() {
        let origin = &history.model.origins[step];
        let element = &elements[origin.element];
        if origin.role == StepRole::Occurs && element.block() == Some(Block::Stop) {
            let around =
                std::iter::successors(Some(origin.element), |&inner| elements[inner].parent);
            stopped.extend(around.map(|element| (element, position)));
        }
    }
    stopped
}

struct CauseSearch<'a> {
    history: &'a History<'a>,
    wait_at: HashMap<TransitionId, usize>,
    stopped_branches: HashMap<ElementId, usize>,
    effort: usize,
}

impl CauseSearch<'_> {
    /// Walks back from an empty place, breadth-first, to the nearest spot where a token was.
    fn cause(&mut self, missing: PlaceId, waiting_steps: &[TransitionId]) -> Cause {
        let History { model, steps, .. } = self.history;
        let origin = &model.origins[missing];
        let stop = self.stopped_branches.get(&origin.element).copied();
        if let Some(position) =
            stop.filter(|_| matches!(origin.role, PlaceRole::Finished | PlaceRole::Holds))
        {
            return Cause::Stopped(position);
        }
        let mut seen = HashSet::<PlaceId>::from([missing]);
        let mut queue = VecDeque::from([(missing, waiting_steps[0])]);
        while let Some((place, wanted_by)) = queue.pop_front().filter(|_| self.effort > 0) {
            self.effort -= 1;
            let went_elsewhere = |&taker: &usize| {
                // A lock that is taken comes back when its holder goes on.
                model.origins[place].role != PlaceRole::Bookkeeping
                    && steps[taker] != wanted_by
                    && !waiting_steps.contains(&steps[taker])
            };
            if let Some(taker) = self.history.last_taker(place).filter(went_elsewhere) {
                return Cause::Diverted(taker);
            }
            let adds = |step: &&TransitionId| {
                model.net[**step].gives(place) > model.net[**step].takes(place)
            };
            for &producer in model.net.producers(place).iter().filter(adds) {
                if let Some(&wait) = self.wait_at.get(&producer) {
                    return Cause::HeldUp(wait);
                }
                let lacking = model.net[producer]
                    .needs()
                    .filter(|&(input, weight)| self.history.end[input] < weight);
                queue.extend(
                    lacking
                        .filter(|&(input, _)| seen.insert(input))
                        .map(|(input, _)| (input, producer)),
                );
            }
        }
        Cause::Unknown
    }

    fn holder_of(&self, obstacles: &[PlaceId]) -> Option<usize> {
        let mut takers = obstacles
            .iter()
            .flat_map(|&place| self.history.model.net.consumers(place));
        takers.find_map(|step| self.wait_at.get(step).copied())
    }
}
