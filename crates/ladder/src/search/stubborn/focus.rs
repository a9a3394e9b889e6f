//! Where to look for the next stubborn set. Any choice is exact, but the size of the search hangs on
//! it: the options of one branch must meet again before those of the next are opened.

use std::collections::VecDeque;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use joinwise_net::effort::ladder::{FOCUS_PLACES, FOCUS_WAITS};
use joinwise_net::{PlaceId, TransitionId};

use crate::search::cursor::Cursor;
use crate::search::problem::Problem;
use crate::search::ranks;

const FEW_RESETS: usize = 16;

pub(super) struct Focus<'a> {
    problem: &'a Problem<'a>,
    /// By transition. The steps of one branch are neighbours in this order.
    ranks: Vec<u32>,
    /// By place: the transitions that take from it, if they all wait for another branch's signal or lock.
    waiters: Vec<Vec<TransitionId>>,
    has_waiters: FixedBitSet,
}

impl<'a> Focus<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let rules = &problem.rules;
        let mut ranks = ranks::upstream_first(rules, &problem.goal.starts, &mut Rng::with_seed(0));
        for step in rules.transitions() {
            // What empties a whole scope depends on everything there, and is a poor seed.
            let resets = rules[step].effects.iter().filter(|it| it.change.resets());
            if resets.count() > FEW_RESETS {
                ranks[step.index()] = u32::MAX;
            }
        }
        let waiters_at = |place: PlaceId| {
            let can_wait = |&step: &TransitionId| {
                let mut others = rules[step]
                    .guards
                    .iter()
                    .take(FOCUS_WAITS)
                    .filter(|it| it.place != place);
                others.any(|it| {
                    rules[it.place].guards.len() > 1 || rules[step].effect_on(it.place).is_none()
                })
            };
            let takes = |&step: &TransitionId| rules[step].guard_on(place).least > 0;
            let takers: Vec<_> = rules[place]
                .lowerers
                .iter()
                .copied()
                .filter(takes)
                .collect();
            let is_waiting_room =
                !problem.resting.contains(place.index()) && takers.iter().all(can_wait);
            if is_waiting_room { takers } else { Vec::new() }
        };
        let waiters: Vec<_> = rules.places().map(waiters_at).collect();
        let has_waiters = (0..waiters.len())
            .filter(|&place| !waiters[place].is_empty())
            .collect();
        Self {
            problem,
            ranks,
            waiters,
            has_waiters,
        }
    }

    pub fn sort(&self, steps: &mut [TransitionId]) {
        steps.sort_unstable_by_key(|&step| (self.ranks[step.index()], step));
    }

    /// An enabled transition that helps the most upstream of the tokens which cannot move.
    pub fn awaited(&self, cursor: &Cursor, work: &mut usize) -> Option<TransitionId> {
        let mut waiting: Vec<TransitionId> = Vec::new();
        for place in cursor.marked().intersection(&self.has_waiters) {
            let waiters = &self.waiters[place];
            *work += 4 * waiters.len();
            if !waiters.iter().any(|&step| cursor.is_enabled(step)) {
                waiting.extend(waiters);
            }
        }
        self.sort(&mut waiting);
        waiting.dedup();
        let mut first_few = waiting.iter().take(FOCUS_WAITS);
        first_few.find_map(|&step| self.nearest_helper(step, cursor, work))
    }

    fn nearest_helper(
        &self,
        waiting: TransitionId,
        cursor: &Cursor,
        work: &mut usize,
    ) -> Option<TransitionId> {
        let (rules, marking) = (&self.problem.rules, cursor.marking());
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([waiting]);
        while let Some(step) = queue.pop_front().filter(|_| seen.len() < FOCUS_PLACES) {
            *work += 16;
            let Some(&guard) = rules[step]
                .guards
                .iter()
                .find(|it| !it.admits(marking[it.place]))
            else {
                return Some(step);
            };
            if seen.insert(guard.place) {
                let helpers = rules.helpers(guard, marking[guard.place]).iter();
                // A reset would end the wait by giving up, which leaves the other branches open.
                let is_direct =
                    |step: &&TransitionId| rules[guard.place].setters.binary_search(step).is_err();
                queue.extend(helpers.filter(is_direct));
            }
        }
        None
    }
}
