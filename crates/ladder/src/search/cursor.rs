//! One marking that moves through the state space. A step costs only the arcs at the places that
//! it changes: the enabled transitions and the distance to each final marking are kept up to date.

use fixedbitset::FixedBitSet;
use joinwise_net::{Fault, Limit, Marking, PlaceId, Run, Tokens, TransitionId};

use super::problem::Problem;
use crate::witness::Standing;

/// What is wrong with a marking in itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Overfull(PlaceId),
    Improper,
    Deadlock,
}

impl Flaw {
    pub fn after(self, run: Run) -> Fault {
        match self {
            Self::Overfull(place) => Fault::Unsafe { run, place },
            Self::Improper => Fault::Improper(run),
            Self::Deadlock => Fault::Deadlock(run),
        }
    }
}

pub(super) struct Cursor<'a> {
    problem: &'a Problem<'a>,
    marking: Marking,
    marked: FixedBitSet,
    /// For each transition, how many of its guards fail.
    unmet: Vec<u32>,
    enabled: Vec<TransitionId>,
    /// For each enabled transition, where it is in `enabled`.
    slot: Vec<u32>,
    newly_enabled: Vec<TransitionId>,
    standing: Standing<'a>,
    work: usize,
}

impl<'a> Cursor<'a> {
    /// At the empty marking.
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let rules = &problem.rules;
        let unmet = |transition: TransitionId| rules[transition].needed().count() as u32;
        let mut cursor = Self {
            problem,
            marking: Marking::empty(rules.place_count()),
            marked: FixedBitSet::with_capacity(rules.place_count()),
            unmet: rules.transitions().map(unmet).collect(),
            enabled: Vec::new(),
            slot: vec![0; rules.transition_count()],
            newly_enabled: Vec::new(),
            standing: Standing::new(problem.goal),
            work: 0,
        };
        for transition in rules.transitions() {
            if cursor.is_enabled(transition) {
                cursor.enable(transition);
            }
        }
        cursor
    }

    pub fn marking(&self) -> &Marking {
        &self.marking
    }

    pub fn marked(&self) -> &FixedBitSet {
        &self.marked
    }

    pub fn enabled(&self) -> &[TransitionId] {
        &self.enabled
    }

    #[inline]
    pub fn is_enabled(&self, transition: TransitionId) -> bool {
        self.unmet[transition.index()] == 0
    }

    /// Includes every transition that the last step enabled.
    pub fn newly_enabled(&self) -> &[TransitionId] {
        &self.newly_enabled
    }

    /// How many of its guards fail.
    pub fn unmet(&self, transition: TransitionId) -> u32 {
        self.unmet[transition.index()]
    }

    pub fn add_work(&mut self, steps: usize) {
        self.work += steps;
    }

    /// The steps spent since this was last asked.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn move_to(&mut self, marking: &Marking) {
        self.newly_enabled.clear();
        for place in self.problem.rules.places() {
            self.set(place, marking[place]);
        }
    }

    /// Tells `changed` each place that changes, with its count before and after.
    pub fn fire(
        &mut self,
        transition: TransitionId,
        mut changed: impl FnMut(PlaceId, Tokens, Tokens),
    ) -> Result<(), Limit> {
        self.newly_enabled.clear();
        let rule = &self.problem.rules[transition];
        self.work += 8 + rule.effects.len();
        let mut marking = std::mem::replace(&mut self.marking, Marking::empty(0));
        let outcome = rule.fire(&mut marking, |place, before, after| {
            self.track(place, before, after);
            changed(place, before, after);
        });
        self.marking = marking;
        outcome
    }

    pub fn set(&mut self, place: PlaceId, after: Tokens) {
        self.work += 1;
        let before = std::mem::replace(&mut self.marking[place], after);
        if before != after {
            self.track(place, before, after);
        }
    }

    fn track(&mut self, place: PlaceId, before: Tokens, after: Tokens) {
        self.marked.set(place.index(), after > 0);
        self.standing.update(place, before, after);
        let guards = &self.problem.rules[place].guards;
        self.work += 2 + guards.len();
        for &(transition, guard) in guards {
            let unmet = &mut self.unmet[transition.index()];
            match (guard.admits(before), guard.admits(after)) {
                (false, true) => {
                    *unmet -= 1;
                    if *unmet == 0 {
                        self.enable(transition);
                    }
                }
                (true, false) => {
                    *unmet += 1;
                    if *unmet == 1 {
                        self.disable(transition);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn is_final(&self) -> bool {
        self.standing.is_final()
    }

    pub fn flaw(&self) -> Option<Flaw> {
        if self.standing.is_overfull() {
            let place = self.problem.goal.overfull_place(&self.marking);
            place.map(Flaw::Overfull)
        } else if self.standing.is_improper(|| !self.enabled.is_empty()) {
            Some(Flaw::Improper)
        } else {
            (self.enabled.is_empty() && !self.is_final()).then_some(Flaw::Deadlock)
        }
    }

    fn enable(&mut self, transition: TransitionId) {
        self.slot[transition.index()] = self.enabled.len() as u32;
        self.enabled.push(transition);
        self.newly_enabled.push(transition);
    }

    fn disable(&mut self, transition: TransitionId) {
        let slot = self.slot[transition.index()];
        self.enabled.swap_remove(slot as usize);
        if let Some(moved) = self.enabled.get(slot as usize) {
            self.slot[moved.index()] = slot;
        }
    }
}
