//! Follows a run and notices the first marking that is a fault in itself, at a cost per step that
//! does not depend on the size of the net.

use std::collections::VecDeque;

use joinwise_net::{Budget, Fault, Goal, Limit, Marking, Net, Run, TransitionId};

use super::Standing;

/// The budget is checked once in this many steps.
const CHECK_EVERY: usize = 1_024;

pub struct Walk<'a> {
    net: &'a Net,
    goal: &'a Goal,
    budget: &'a Budget,
    pub marking: Marking,
    pub run: Run,
    standing: Standing<'a>,
}

impl<'a> Walk<'a> {
    pub fn new(net: &'a Net, goal: &'a Goal, start: usize, budget: &'a Budget) -> Self {
        let (marking, steps) = (goal.starts[start].clone(), Vec::new());
        let mut standing = Standing::new(goal);
        (marking.marked()).for_each(|(place, count)| standing.update(place, 0, count));
        Self {
            net,
            goal,
            budget,
            marking,
            run: Run { start, steps },
            standing,
        }
    }

    /// Fires an enabled transition.
    pub fn fire(&mut self, step: TransitionId) -> Result<(), Limit> {
        let update = |place, before, after| self.standing.update(place, before, after);
        self.net.rule(step).fire(&mut self.marking, update)?;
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
            for next in net.may_enable(&net[step]).chain([step]) {
                if !std::mem::replace(&mut is_waiting[next.index()], true) {
                    waiting.push_back(next);
                }
            }
        }
        Ok(true)
    }

    pub fn is_final(&self) -> bool {
        self.standing.is_final()
    }

    /// Whether the marking is overfull or improper.
    pub fn is_faulty(&self) -> bool {
        let can_move = || self.net.enabled(&self.marking).next().is_some();
        self.standing.is_overfull() || self.standing.is_improper(can_move)
    }

    /// The fault, if the marking is overfull or improper.
    pub fn fault(&self) -> Option<Fault> {
        let run = self.is_faulty().then(|| self.run.clone())?;
        Some(match self.goal.overfull_place(&self.marking) {
            Some(place) => Fault::Unsafe { run, place },
            None => Fault::Improper(run),
        })
    }
}
