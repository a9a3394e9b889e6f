//! Easy soundness: some run completes. That is plain reachability of a final marking.

use joinwise_engine::{State, StateSpace};
use joinwise_net::effort::structure::NOTION_EXTRA_STEPS;
use joinwise_net::{Budget, Goal, Limit, Method, Net, Run};

use super::{Shortcuts, nearby, proved_by};
use crate::reach::{Region, reach};

pub struct Completion {
    pub is_possible: bool,
    /// A run that completes. A very large net may be known to have one, and none be at hand.
    pub run: Option<Run>,
    pub method: Method,
    pub states: u64,
}

pub fn completion(
    net: &Net,
    goal: &Goal,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Completion, Limit> {
    let found = |run: Option<Run>, method, states| Completion {
        is_possible: run.is_some(),
        run,
        method,
        states,
    };
    let breadth_first = |budget: &Budget| {
        let is_final = |state: State| {
            goal.finals()
                .iter()
                .any(|end| state.marked().eq(end.marked()))
        };
        let (run, states) = StateSpace::search(net, &goal.starts, budget, is_final)?;
        Ok(found(run, Method::StateSpace, states))
    };
    let Shortcuts::Within(steps) = shortcuts else {
        return breadth_first(budget);
    };
    match breadth_first(&nearby(net, budget)) {
        Err(Limit::States | Limit::Infinite(_) | Limit::Tokens) => {}
        settled => return settled,
    }
    let proof = proved_by(net, &goal.weakened(), budget);
    let steps = proof.map_or(steps, |_| steps.min(NOTION_EXTRA_STEPS));
    let regions: Vec<_> = goal.finals().iter().map(Region::exactly).collect();
    let is_final = |marking: &_| goal.is_final(marking);
    match (
        reach(net, &goal.starts, &regions, &is_final, steps, budget),
        proof,
    ) {
        (Ok((run, method)), _) => Ok(found(run, method, 0)),
        (Err(_), Some(method)) => Ok(Completion {
            is_possible: true,
            ..found(None, method, 0)
        }),
        (Err(Limit::States), None) => breadth_first(budget),
        (Err(limit), None) => Err(limit),
    }
}
