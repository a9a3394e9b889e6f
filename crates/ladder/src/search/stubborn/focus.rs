//! Where to look for the next stubborn set. Any choice is exact, but the size of the search hangs on
//! it: the options of one branch must meet again before those of the next are opened.

use std::collections::VecDeque;

use fastrand::Rng;
use hashbrown::HashSet;
use joinwise_net::{PlaceId, TransitionId};

use crate::search::cursor::Cursor;
use crate::search::problem::Problem;
use crate::search::ranks;

/// How many waiting transitions are followed up.
const WAITS: usize = 4;

pub(super) struct Focus<'a> {
    problem: &'a Problem<'a>,
    /// By transition. The steps of one branch are neighbours in this order.
    ranks: Vec<u32>,
}

impl<'a> Focus<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let ranks =
            ranks::upstream_first(&problem.rules, &problem.goal.starts, &mut Rng::with_seed(0));
        Self { problem, ranks }
    }

    pub fn sort(&self, steps: &mut [TransitionId]) {
        steps.sort_unstable_by_key(|&step| (self.ranks[step.index()], step));
    }

    /// An enabled transition that helps the most upstream of the tokens which cannot move.
    pub fn awaited(&self, cursor: &Cursor, work: &mut usize) -> Option<TransitionId> {
        let rules = &self.problem.rules;
        let mut waiting = Vec::new();
        for place in cursor
            .marked()
            .difference(&self.problem.resting)
            .map(PlaceId::new)
        {
            let takers = || {
                rules[place]
                    .lowerers
                    .iter()
                    .filter(|step| rules[**step].guard_on(place).least > 0)
            };
            *work += 2 * rules[place].lowerers.len();
            if !takers().any(|&step| cursor.is_enabled(step)) {
                waiting.extend(takers());
            }
        }
        self.sort(&mut waiting);
        waiting.dedup();
        waiting
            .iter()
            .take(WAITS)
            .find_map(|&step| self.nearest_helper(step, cursor, work))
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
        while let Some(step) = queue.pop_front() {
            *work += 4;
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
