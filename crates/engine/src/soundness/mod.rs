//! Holds a net against a goal, over its full state space.
//!
//! A classical workflow net is sound exactly when its short-circuited net is live and bounded (van
//! der Aalst, "Verification of Workflow Nets"). The short circuit is never built. A covering
//! ancestor refutes boundedness; and a bounded net is live exactly when every marking can reach the
//! final one, from which the short circuit restarts it, and every transition fires.

mod decide;
mod packed_goal;
mod survey;

pub use decide::decide;
pub use survey::{Survey, survey};

use joinwise_net::{Budget, Goal, Limit, Net};

use crate::search::Search;

fn start<'a>(net: &Net, goal: &Goal, budget: &'a Budget) -> Result<Search<'a>, Limit> {
    Search::new(net, (&goal.starts, goal.finals()), &goal.safe, budget)
}
