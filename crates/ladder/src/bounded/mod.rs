//! Bounded search: a SAT solver looks for a fault in the runs of up to a given number of steps.
//!
//! The approach is from Wang and Rutle, "Model Checking Healthcare Workflows Using Alloy". No
//! marking is stored, so it does not matter how many there are. The net is unrolled one step at a
//! time, and the first fault found is one of the fewest steps.
//!
//! If at some depth no run goes on, every run is finite and has been searched. Each then ends where
//! nothing is enabled, which is a final marking since there is no deadlock, and only dead
//! transitions are left to rule out. Nothing else gives `Sound`: a livelock shows in no single run.

mod counter;
mod faults;
mod unrolling;

use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Limit, Method, Net};

use unrolling::Unrolling;

/// A fault in the answer has been shortened and replayed.
pub fn decide(net: &Net, goal: &Goal, steps: u32, budget: &Budget) -> Decision {
    Decision {
        answer: search(net, goal, steps, budget).unwrap_or_else(Answer::Unknown),
        method: Method::BoundedSearch,
        states: 0,
    }
}

fn search(net: &Net, goal: &Goal, steps: u32, budget: &Budget) -> Result<Answer, Limit> {
    let mut runs = Unrolling::new(net, &goal.starts, budget)?;
    loop {
        let is_faulty = faults::is_faulty(&mut runs, goal, budget)?;
        if runs.solver.solve(&[runs.has_moved, is_faulty])? {
            // The walk that confirms a claim names it by the first faulty marking that it meets.
            let claim = Fault::Deadlock(runs.solution());
            let shortened = crate::confirm(net, goal, claim.clone(), budget)?;
            return Ok(Answer::Unsound(shortened.unwrap_or(claim)));
        }
        runs.solver.require([!is_faulty]);
        if !runs.goes_on()? {
            let dead = dead_groups(&mut runs, goal)?;
            return Ok(match dead.is_empty() {
                true => Answer::Sound,
                false => Answer::Unsound(Fault::Dead(dead)),
            });
        }
        if runs.depth() == steps as usize {
            return Err(Limit::Steps(steps));
        }
        runs.add_step()?;
    }
}

/// `runs` must be all the runs that there are.
fn dead_groups(runs: &mut Unrolling<'_>, goal: &Goal) -> Result<Vec<usize>, Limit> {
    let fires = runs.firings();
    let groups = goal.must_fire.iter().enumerate();
    let mut unseen: Vec<_> = groups
        .map(|(index, group)| {
            let firings = group.iter().flat_map(|step| &fires[step.index()]);
            (index, runs.solver.any(firings.copied()))
        })
        .collect();
    runs.solver.keep_impossible(&mut unseen)?;
    Ok(unseen.into_iter().map(|(index, _)| index).collect())
}

#[cfg(test)]
mod tests;
