//! Seeded runs that store no markings. They refute most unsound nets whatever the size of the state
//! space, and they show which transitions can fire. They never prove a net sound.

mod pump;
mod schedule;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use joinwise_net::effort::Effort;
use joinwise_net::{Fault, Limit, Run, TransitionId};

use self::pump::Pump;
use self::schedule::{Policy, Schedule};
use super::cursor::Cursor;
use super::problem::Problem;
use super::{outlook, ranks};
use crate::Dice;

const SEED: u64 = 0x6a6f_696e;

/// The orders in which runs take turns.
const TURNS: usize = 8;
/// How many of the farthest transitions a run picks its target from.
const FARTHEST: usize = 8;

pub(super) struct Runs<'a> {
    problem: &'a Problem<'a>,
    cursor: Cursor<'a>,
    rng: Rng,
    count: usize,
    longest: usize,
    /// The transitions that some run has fired.
    fired: FixedBitSet,
}

impl<'a> Runs<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let transition_count = problem.rules.transition_count();
        Self {
            problem,
            cursor: Cursor::new(problem),
            rng: Rng::with_seed(SEED),
            count: 0,
            longest: 2 * transition_count + 16,
            fired: FixedBitSet::with_capacity(transition_count),
        }
    }

    /// Makes runs until one shows a fault or `effort` is spent. The next call allows longer ones.
    pub fn refute(&mut self, effort: &mut Effort) -> Result<Fault, Limit> {
        let outcome = loop {
            if let Some(outcome) = self.take_turn(effort).transpose() {
                break outcome;
            }
        };
        self.longest = (2 * self.longest).min(1 << 24);
        outcome
    }

    /// A run from `start` that prefers the `favoured` transitions. Those that it fires are struck out.
    pub fn follow(
        &mut self,
        start: usize,
        favoured: &mut FixedBitSet,
        effort: &mut Effort,
    ) -> Result<Option<Fault>, Limit> {
        let rules = &self.problem.rules;
        effort.spend(rules.size())?;
        let ranks: Vec<u32> = rules
            .transitions()
            .map(|step| u32::from(!favoured.contains(step.index())))
            .collect();
        let earlier = std::mem::replace(&mut self.fired, FixedBitSet::with_capacity(ranks.len()));
        let outcome = self.run(start, Policy::Ranked(&ranks), None, effort);
        favoured.difference_with(&self.fired);
        self.fired.union_with(&earlier);
        outcome
    }

    fn take_turn(&mut self, effort: &mut Effort) -> Result<Option<Fault>, Limit> {
        let Problem { goal, rules, .. } = self.problem;
        effort.spend(rules.size())?;
        let turn = self.count % TURNS;
        let start = (self.count / TURNS + turn) % goal.starts.len();
        self.count += 1;
        let (mut ranks, mut errand) = (Vec::new(), None);
        match turn {
            0 | 2 | 4 => {}
            1 => ranks = ranks::upstream_first(rules, &goal.starts[start..=start], &mut self.rng),
            3 | 6 => {
                errand = self.remote_target(start, turn == 3);
                ranks = ranks::towards(rules, errand.as_slice());
            }
            _ => ranks = self.towards_the_unfired(),
        }
        let policy = match turn {
            0 => Policy::OldestFirst,
            2 => Policy::NewestFirst,
            4 => Policy::Uniform,
            _ => Policy::Ranked(&ranks),
        };
        self.run(start, policy, errand, effort)
    }

    /// A transition that has not fired. Reductions leave a deep nest standing only down to its flaw,
    /// so the farthest is a good bet.
    fn remote_target(&mut self, start: usize, is_farthest: bool) -> Option<TransitionId> {
        let mut unfired = ranks::by_distance(&self.problem.rules, &self.problem.goal.starts[start]);
        unfired.retain(|step| !self.fired.contains(step.index()));
        let choices = if is_farthest { FARTHEST } else { usize::MAX };
        self.rng.one_of(unfired.into_iter().rev().take(choices))
    }

    /// Once everything has fired, a random order: it holds some steps back for a whole run.
    fn towards_the_unfired(&mut self) -> Vec<u32> {
        let rules = &self.problem.rules;
        let mut targets = self.problem.awaited(&self.fired);
        if targets.is_empty() || self.rng.bool() {
            let unfired = rules.transitions();
            targets.extend(unfired.filter(|step| !self.fired.contains(step.index())));
        }
        if targets.is_empty() || self.rng.u32(..4) == 0 {
            return rules.transitions().map(|_| self.rng.u32(..)).collect();
        }
        ranks::towards(rules, &targets)
    }

    /// Once it has fired `errand`, the run takes the shortest way to an end.
    fn run(
        &mut self,
        start: usize,
        policy: Policy,
        mut errand: Option<TransitionId>,
        effort: &mut Effort,
    ) -> Result<Option<Fault>, Limit> {
        let mut run = Run {
            start,
            steps: Vec::new(),
        };
        let mut pump = self.problem.needs_boundedness.then(Pump::default);
        let homeward =
            errand.map(|_| ranks::towards(&self.problem.rules, &self.problem.last_steps()));
        let mut schedule = Schedule::new(policy, self.fired.len());
        self.cursor.move_to(&self.problem.goal.starts[start]);
        schedule.offer(self.cursor.enabled(), &mut self.rng);
        loop {
            if let Some(flaw) = self.cursor.flaw() {
                return Ok(Some(flaw.after(run)));
            }
            if let Some(since) = pump.as_mut().and_then(|it| it.covered(run.steps.len())) {
                let cycle = run.steps.split_off(since);
                return Ok(Some(Fault::Unbounded { run, cycle }));
            }
            effort.spend(self.cursor.take_work())?;
            if run.steps.len() == self.longest {
                return self.livelock_in(run, effort);
            } else if run.steps.len() == self.longest / 2 {
                schedule.become_uniform();
            }
            let Some(step) = schedule.pick(&self.cursor, &mut self.rng) else {
                return Ok(None);
            };
            let note = |place, before, after| {
                (pump.iter_mut()).for_each(|pump| pump.note(place, before, after));
            };
            if self.cursor.fire(step, note).is_err() {
                return Ok(None);
            }
            run.steps.push(step);
            self.fired.insert(step.index());
            if let Some((_, ranks)) = errand
                .take_if(|target| *target == step)
                .zip(homeward.as_ref())
            {
                schedule = Schedule::new(Policy::Straight(ranks), ranks.len());
                schedule.offer(self.cursor.enabled(), &mut self.rng);
            }
            schedule.offer(self.cursor.newly_enabled(), &mut self.rng);
            if self.cursor.is_enabled(step) {
                schedule.offer(&[step], &mut self.rng);
            }
        }
    }

    /// If the run has ended in a hopeless marking, its part up to the first such marking.
    fn livelock_in(&mut self, mut run: Run, effort: &mut Effort) -> Result<Option<Fault>, Limit> {
        effort.spend(2 * self.problem.rules.size())?;
        if !outlook::is_hopeless(self.problem, self.cursor.marking()) {
            return Ok(None);
        }
        let mut shortest = 0;
        while shortest < run.steps.len() {
            effort.budget().check()?;
            let middle = shortest.midpoint(run.steps.len());
            self.cursor.move_to(&self.problem.goal.starts[run.start]);
            for &step in &run.steps[..middle] {
                self.cursor.fire(step, |_, _, _| ())?;
            }
            if outlook::is_hopeless(self.problem, self.cursor.marking()) {
                run.steps.truncate(middle);
            } else {
                shortest = middle + 1;
            }
        }
        Ok(Some(Fault::Livelock(run)))
    }
}
