//! Follows a run and notices the first marking that is a fault in itself, at a cost per step that
//! does not depend on the size of the net.

use std::collections::VecDeque;

use joinwise_net::{
    Budget, Completion, Fault, Goal, Limit, Marking, Net, PlaceId, Run, Tokens, TransitionId,
};

/// The budget is checked once in this many steps.
const CHECK_EVERY: usize = 1_024;

pub struct Walk<'a> {
    net: &'a Net,
    goal: &'a Goal,
    budget: &'a Budget,
    pub marking: Marking,
    pub run: Run,
    /// For each exact final marking, in how many places we have fewer tokens, and more.
    distances: Vec<(usize, usize)>,
    /// How many marked places are not resting places.
    restless: usize,
    overfull: Option<PlaceId>,
}

impl<'a> Walk<'a> {
    pub fn new(net: &'a Net, goal: &'a Goal, start: usize, budget: &'a Budget) -> Self {
        let distances = match &goal.completion {
            Completion::Exactly(finals) => {
                finals.iter().map(|end| (end.marked().count(), 0)).collect()
            }
            Completion::Resting { .. } => Vec::new(),
        };
        let mut walk = Self {
            net,
            goal,
            budget,
            marking: Marking::empty(net.place_count()),
            run: Run {
                start,
                steps: Vec::new(),
            },
            distances,
            restless: 0,
            overfull: None,
        };
        for (place, count) in goal.starts[start].marked() {
            walk.set(place, count);
        }
        walk
    }

    /// Fires an enabled transition.
    pub fn fire(&mut self, step: TransitionId) -> Result<(), Limit> {
        let arcs = &self.net[step];
        for &(place, weight) in &arcs.inputs {
            self.set(place, self.marking[place] - weight);
        }
        for &place in &arcs.resets {
            self.set(place, 0);
        }
        for &(place, weight) in &arcs.outputs {
            let count = self.marking[place].checked_add(weight);
            self.set(place, count.ok_or(Limit::Tokens)?);
        }
        self.run.steps.push(step);
        if self.run.steps.len().is_multiple_of(CHECK_EVERY) {
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fires `steps` until a fault shows. Returns false if one of them is not enabled.
    pub fn follow(&mut self, steps: &[TransitionId]) -> Result<bool, Limit> {
        for &step in steps {
            if self.is_faulty() {
                break;
            }
            if !self.net.is_enabled(&self.marking, step) {
                return Ok(false);
            }
            self.fire(step)?;
        }
        Ok(true)
    }

    /// Gives every transition its turn until a fault shows, or nothing is enabled (then it returns
    /// true), or it has fired `most` steps.
    pub fn run_out(&mut self, most: usize) -> Result<bool, Limit> {
        let net = self.net;
        let mut waiting: VecDeque<TransitionId> = net.transitions().collect();
        let mut is_waiting = vec![true; net.transition_count()];
        let last = self.run.steps.len() + most;
        while let Some(step) = waiting.pop_front() {
            is_waiting[step.index()] = false;
            if !net.is_enabled(&self.marking, step) {
                continue;
            }
            if self.is_faulty() || self.run.steps.len() >= last {
                return Ok(false);
            }
            self.fire(step)?;
            for next in may_enable(net, step).chain([step]) {
                if !std::mem::replace(&mut is_waiting[next.index()], true) {
                    waiting.push_back(next);
                }
            }
        }
        Ok(true)
    }

    pub fn is_final(&self) -> bool {
        match self.goal.completion {
            Completion::Exactly(_) => self.distances.contains(&(0, 0)),
            Completion::Resting { .. } => self.restless == 0,
        }
    }

    /// Whether the marking is overfull or improper.
    pub fn is_faulty(&self) -> bool {
        let may_be_improper = match self.goal.completion {
            Completion::Exactly(_) => {
                !self.is_final() && self.distances.iter().any(|&(fewer, _)| fewer == 0)
            }
            Completion::Resting { must_be_dead, .. } => must_be_dead && self.is_final(),
        };
        self.overfull.is_some() || may_be_improper && self.goal.is_improper(self.net, &self.marking)
    }

    /// The fault, if the marking is overfull or improper.
    pub fn fault(&self) -> Option<Fault> {
        let run = self.is_faulty().then(|| self.run.clone())?;
        Some(match self.overfull {
            Some(place) => Fault::Unsafe { run, place },
            None => Fault::Improper(run),
        })
    }

    fn set(&mut self, place: PlaceId, count: Tokens) {
        let old = std::mem::replace(&mut self.marking[place], count);
        let recount = |total: &mut usize, was: bool, is: bool| {
            *total = *total + usize::from(is) - usize::from(was);
        };
        match &self.goal.completion {
            Completion::Exactly(finals) => {
                for (end, (fewer, more)) in finals.iter().zip(&mut self.distances) {
                    recount(fewer, old < end[place], count < end[place]);
                    recount(more, old > end[place], count > end[place]);
                }
            }
            Completion::Resting { places, .. } if !places.contains(place.index()) => {
                recount(&mut self.restless, old > 0, count > 0);
            }
            Completion::Resting { .. } => {}
        }
        if count > 1 && self.goal.safe.contains(place.index()) {
            self.overfull.get_or_insert(place);
        }
    }
}

/// The transitions that firing `step` can enable.
fn may_enable(net: &Net, step: TransitionId) -> impl Iterator<Item = TransitionId> + '_ {
    let arcs = &net[step];
    let raised = arcs.outputs.iter().map(|arc| arc.0);
    let lowered = arcs
        .inputs
        .iter()
        .map(|arc| arc.0)
        .chain(arcs.resets.iter().copied());
    let supplied = raised.flat_map(|place| [net.consumers(place), net.readers(place)]);
    let released = lowered.flat_map(|place| {
        let crowded_out = net
            .capacity(place)
            .map_or(&[][..], |_| net.producers(place));
        [net.inhibited(place), crowded_out]
    });
    supplied.chain(released).flatten().copied()
}
