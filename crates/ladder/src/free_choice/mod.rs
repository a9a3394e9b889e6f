//! Decides free-choice nets in polynomial time, by the rank theorem in whole numbers.
//!
//! Each cluster gets one *exit* that leads towards the end ([`plan::Exits`]). Firing exits alone
//! always comes to a stop, in a marking that enables nothing, since choices are free. The net can
//! always complete exactly if no path leads into the trap of clusters without an exit, and
//!
//! - each start, less the final marking, is a whole-number combination of the exits' effects;
//! - so is the effect of each transition that a path leads to.
//!
//! (This is the rank condition: the exits, one a cluster, span the incidence matrix.)
//!
//! *If these hold*, every reachable marking differs from the final one by such a combination, also
//! after the exits have run out. Its highest cluster with a token would then have one in every
//! place, and be enabled. So there is none, and the marking is final. No marking is improper, since
//! no token vanishes; every marked cluster gets enabled, so all that a path leads to can fire.
//!
//! *If one fails*, steer a token along a path to that transition ([`steer`]). Either that gets
//! stuck, or the exits run out to different ends after the transition and after its cluster's exit,
//! and one of the two is a deadlock or improper. So an unsound verdict always comes from a run.
//!
//! Two tokens in one place would make two threads end. So where the balance shows that at most one
//! does, the net is safe; where several may, [`concurrency`] is asked.

mod balance;
mod clusters;
mod concurrency;
mod plan;
mod steer;
#[cfg(test)]
mod tests;

use joinwise_net::{Answer, Budget, Completion, Fault, Goal, Limit, Net, TransitionId};

use balance::Balance;
use clusters::Clusters;
use plan::{Approaches, Exits};
use steer::SteeredRun;

/// `None` if the net or goal is of another kind, if several threads end and may meet on the way,
/// or if tokens multiply so fast that no fault is within reach.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Result<Option<Answer>, Limit> {
    let Some(clusters) = Clusters::of(net, goal) else {
        return Ok(None);
    };
    let shape = Shape {
        exits: Exits::of(net, goal, &clusters),
        approaches: Approaches::of(goal, &clusters),
        clusters,
        net,
        goal,
        budget,
    };
    shape.decide()
}

struct Shape<'a> {
    net: &'a Net,
    goal: &'a Goal,
    budget: &'a Budget,
    clusters: Clusters,
    exits: Exits,
    approaches: Approaches,
}

/// Where the net is put to the test.
#[derive(Clone, Copy)]
enum Trial {
    Start(usize),
    Step(TransitionId),
}

impl Shape<'_> {
    fn decide(&self) -> Result<Option<Answer>, Limit> {
        if let Some(trial) = self.trials().find(|&trial| self.marks_trap(trial)) {
            return self.refute(trial);
        }
        let mut several_may_end = false;
        for trial in self.trials() {
            self.budget.check()?;
            match self.weigh(trial) {
                None | Some(Balance::Uneven) => return self.refute(trial),
                Some(Balance::Even { extra_ends: 1.. })
                    if !several_may_end && !self.goal.safe.is_clear() =>
                {
                    several_may_end = true;
                    if let Some(answer) = self.refute(trial)? {
                        return Ok(Some(answer));
                    }
                }
                Some(Balance::Even { .. }) => {}
            }
        }
        if several_may_end && !concurrency::is_safe(self)? {
            return Ok(None);
        }
        Ok(Some(self.judge_groups()))
    }

    fn trials(&self) -> impl Iterator<Item = Trial> + '_ {
        let starts = (0..self.goal.starts.len()).map(Trial::Start);
        starts.chain(self.approaches.steps.iter().copied().map(Trial::Step))
    }

    fn marks_trap(&self, trial: Trial) -> bool {
        let is_trap = |(place, _)| self.exits.is_trap(place);
        match trial {
            Trial::Start(start) => self.goal.starts[start].marked().any(is_trap),
            Trial::Step(step) => self.clusters.outputs(step).iter().copied().any(is_trap),
        }
    }

    /// A start against the end, with its ends counted beyond the first; or a transition against
    /// its cluster's exit.
    fn weigh(&self, trial: Trial) -> Option<Balance> {
        let (balance, correction) = match trial {
            Trial::Start(start) => {
                let tokens: Vec<_> = self.goal.starts[start].marked().collect();
                let end: Vec<_> = match &self.goal.completion {
                    Completion::Exactly(finals) => finals[0].marked().collect(),
                    Completion::Resting { .. } => Vec::new(),
                };
                let seen = end
                    .iter()
                    .filter(|arc| self.goal.safe.contains(arc.0.index()));
                let seen: i64 = seen.map(|arc| i64::from(arc.1)).sum();
                (self.balance(&tokens, &end)?, seen - 1)
            }
            Trial::Step(step) => {
                let exit = self.exits.of_cluster(self.clusters.of_step(step))?;
                let outputs = |step| self.clusters.outputs(step);
                let ends = |step| i64::from(self.ends_unseen(step));
                (
                    self.balance(outputs(step), outputs(exit))?,
                    ends(step) - ends(exit),
                )
            }
        };
        Some(match balance {
            Balance::Even { extra_ends } => Balance::Even {
                extra_ends: extra_ends.checked_add(correction)?,
            },
            Balance::Uneven => Balance::Uneven,
        })
    }

    fn refute(&self, trial: Trial) -> Result<Option<Answer>, Limit> {
        let step = match trial {
            Trial::Start(start) => {
                return Ok(SteeredRun::new(self, start).play(&[])?.map(Answer::Unsound));
            }
            Trial::Step(step) => step,
        };
        let exit = self.exits.of_cluster(self.clusters.of_step(step));
        for last in [step].into_iter().chain(exit) {
            if let Some((start, path)) = self.approaches.path(&self.clusters, last)
                && let Some(fault) = SteeredRun::new(self, start).play(&path)?
            {
                return Ok(Some(Answer::Unsound(fault)));
            }
        }
        Ok(None)
    }

    fn judge_groups(&self) -> Answer {
        let fires = |&step: &TransitionId| self.approaches.reaches(self.clusters.of_step(step));
        let groups = &self.goal.must_fire;
        let dead: Vec<usize> = (0..groups.len())
            .filter(|&group| !groups[group].iter().any(fires))
            .collect();
        if dead.is_empty() {
            Answer::Sound
        } else {
            Answer::Unsound(Fault::Dead(dead))
        }
    }
}
