//! Turns a decider's claim into a witness for a person: named by the marking it really ends in,
//! free of steps that have nothing to do with the fault, and replayed.

mod past;
mod rounds;
mod standing;
mod walk;

use joinwise_net::{
    Budget, Completion, Fault, Goal, Limit, Marking, Net, Run, TransitionId, replay,
};

pub use standing::Standing;
pub use walk::Walk;

/// `None` if the claim's run does not fire or shows no fault. That a deadlock or livelock cannot
/// complete is taken on trust; a deadlock is then looked for beyond it.
pub fn confirm(
    net: &Net,
    goal: &Goal,
    claim: Fault,
    budget: &Budget,
) -> Result<Option<Fault>, Limit> {
    let case = Case { net, goal, budget };
    let Some(fault) = case.classify(claim)? else {
        return Ok(None);
    };
    let shorter = case.shorten(&fault)?;
    let replays = |fault: &Fault| replay::fault(net, goal, fault).is_ok();
    Ok(shorter.into_iter().chain([fault]).find(replays))
}

struct Case<'a> {
    net: &'a Net,
    goal: &'a Goal,
    budget: &'a Budget,
}

impl Case<'_> {
    /// The walk up to the run's first fault or its end; `None` if the run does not fire.
    fn walk(&self, start: usize, steps: &[TransitionId]) -> Result<Option<Walk<'_>>, Limit> {
        let mut walk = Walk::new(self.net, self.goal, start, self.budget);
        Ok(walk.follow(steps)?.then_some(walk))
    }

    fn classify(&self, claim: Fault) -> Result<Option<Fault>, Limit> {
        let Some(run) = claim.run() else {
            return Ok(Some(claim));
        };
        let Some(mut walk) = self.walk(run.start, &run.steps)? else {
            return Ok(None);
        };
        if let Fault::Unbounded { cycle, .. } = &claim {
            if !walk.follow(cycle)? {
                return Ok(None);
            }
            let is_overfull = matches!(walk.fault(), Some(Fault::Unsafe { .. }));
            if self.goal.needs_boundedness(self.net) && !is_overfull {
                return Ok(Some(claim));
            }
        }
        let is_stuck = walk.run_out(run.steps.len() + 2 * self.net.transition_count())?;
        if let Some(fault) = walk.fault() {
            return Ok(Some(fault));
        }
        if is_stuck && !walk.is_final() {
            return Ok(Some(Fault::Deadlock(walk.run)));
        }
        let is_hopeless = matches!(claim, Fault::Deadlock(_) | Fault::Livelock(_));
        Ok((is_hopeless && !walk.is_final()).then(|| Fault::Livelock(run.clone())))
    }

    fn shorten(&self, fault: &Fault) -> Result<Option<Fault>, Limit> {
        let empty = || Marking::empty(self.net.place_count());
        Ok(match fault {
            Fault::Unsafe { run, place } => {
                let mut demand = empty();
                demand[*place] = 2;
                self.first_fault(&self.past_of(run, demand))?
            }
            Fault::Improper(run) => self.shorten_improper(run)?,
            Fault::Deadlock(run) => Some(Fault::Deadlock(self.without_rounds(run))),
            Fault::Livelock(run) => Some(Fault::Livelock(self.without_rounds(run))),
            Fault::Unbounded { run, cycle } => {
                let mut demand = empty();
                for &step in cycle.iter().rev() {
                    past::demand_before(self.net, step, &mut demand);
                }
                let (run, cycle) = (self.past_of(run, demand), cycle.clone());
                Some(Fault::Unbounded { run, cycle })
            }
            Fault::Dead(_) => None,
        })
    }

    /// Keeps what it takes to cover the final marking and, if nothing is left over then, what it
    /// takes to leave one token more.
    fn shorten_improper(&self, run: &Run) -> Result<Option<Fault>, Limit> {
        let Completion::Exactly(finals) = &self.goal.completion else {
            return self.first_fault(&self.without_rounds(run));
        };
        let Some(Walk { marking, .. }) = self.walk(run.start, &run.steps)? else {
            return Ok(None);
        };
        let Some(mut demand) = finals.iter().find(|end| marking.covers(end)).cloned() else {
            return Ok(None);
        };
        if let Some(fault) = self.first_fault(&self.past_of(run, demand.clone()))? {
            return Ok(Some(fault));
        }
        if let Some(place) = self
            .net
            .places()
            .find(|&place| marking[place] > demand[place])
        {
            demand[place] += 1;
        }
        self.first_fault(&self.past_of(run, demand))
    }

    fn first_fault(&self, run: &Run) -> Result<Option<Fault>, Limit> {
        Ok(self
            .walk(run.start, &run.steps)?
            .and_then(|walk| walk.fault()))
    }

    fn past_of(&self, run: &Run, demand: Marking) -> Run {
        let start = &self.goal.starts[run.start];
        let steps = past::causal_past(self.net, start, &run.steps, demand);
        self.without_rounds(&Run {
            start: run.start,
            steps,
        })
    }

    fn without_rounds(&self, run: &Run) -> Run {
        let steps = rounds::without_rounds(self.net, &self.goal.starts[run.start], &run.steps);
        Run {
            start: run.start,
            steps,
        }
    }
}
