//! The verdict, with the first fault.

use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Limit, Method, Net};

use super::packed_goal::{Flaw, PackedGoal};
use super::start;
use crate::search::Search;
use crate::space::StateSpace;

/// The plain full search, breadth-first, stopping at the first level that shows a fault.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Decision {
    let mut states = 0;
    let outcome = start(net, goal, budget).and_then(|mut search| {
        let outcome = first_fault(net, goal, &mut search, budget);
        states = search.states();
        outcome
    });
    let answer = match outcome {
        Ok(None) => Answer::Sound,
        Ok(Some(fault)) => Answer::Unsound(fault),
        Err(limit) => Answer::Unknown(limit),
    };
    Decision {
        answer,
        method: Method::StateSpace,
        states,
    }
}

fn first_fault(
    net: &Net,
    goal: &Goal,
    search: &mut Search,
    budget: &Budget,
) -> Result<Option<Fault>, Limit> {
    let mut packed_goal = PackedGoal::new(goal, &search.space.layout);
    let mut growth_is_allowed = false;
    let infinity = loop {
        match search.advance() {
            Ok(true) => {}
            Ok(false) => break None,
            Err(limit @ Limit::Infinite(_)) => break Some(limit),
            Err(limit) => return Err(limit),
        }
        if let Some(&(state, flaw)) = packed_goal
            .flaws(&search.space, &search.batch, budget)?
            .first()
        {
            return fault_at(&packed_goal, &search.space, state, flaw, budget).map(Some);
        }
        if !growth_is_allowed && let Some(pump) = &search.pump {
            if goal.needs_boundedness(net) {
                return Ok(Some(pump.to_fault()));
            }
            growth_is_allowed = true;
        }
    };
    let space = &search.space;
    if let Some(hopeless) = packed_goal.can_complete(space, budget)?.zeroes().next() {
        return Ok(Some(Fault::Livelock(space.run_to(hopeless, budget)?)));
    }
    if let Some(limit) = infinity {
        return Err(limit);
    }
    let dead = goal.groups_outside(search.fired());
    Ok((!dead.is_empty()).then_some(Fault::Dead(dead)))
}

fn fault_at(
    packed_goal: &PackedGoal,
    space: &StateSpace,
    state: usize,
    flaw: Flaw,
    budget: &Budget,
) -> Result<Fault, Limit> {
    let run = space.run_to(state, budget)?;
    Ok(
        match packed_goal.overfull_places(space.state(state)).next() {
            Some(place) => Fault::Unsafe { run, place },
            None if flaw == Flaw::Improper => Fault::Improper(run),
            None => Fault::Deadlock(run),
        },
    )
}
