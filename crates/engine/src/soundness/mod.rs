//! Holds a net against a goal, over its full state space.
//!
//! A classical workflow net is sound exactly when its short-circuited net is live and bounded (van
//! der Aalst, "Verification of Workflow Nets"). The short circuit is never built. A covering
//! ancestor refutes boundedness; and a bounded net is live exactly when every marking can reach the
//! final one, from which the short circuit restarts it, and every transition fires.

mod decide;
mod judge;
mod survey;

pub use decide::decide;
pub use survey::{Survey, survey};

use joinwise_net::{Budget, Goal, Limit, Net};

use crate::search::{Plan, Search};

fn start<'a>(net: &Net, goal: &Goal, budget: &'a Budget) -> Result<Search<'a>, Limit> {
    let plan = Plan {
        starts: &goal.starts,
        finals: goal.finals(),
        safe: &goal.safe,
    };
    Search::new(net, plan, budget)
}

/// The groups of the goal in which no transition has fired.
fn silent_groups(goal: &Goal, fired: &[bool]) -> Vec<usize> {
    let is_silent = |&group: &usize| !goal.must_fire[group].iter().any(|step| fired[step.index()]);
    (0..goal.must_fire.len()).filter(is_silent).collect()
}
