//! The rungs that look at markings, for what reductions and structure leave open.

use joinwise_net::{Budget, Decision, Goal, Net};

/// Decides any net and goal, or reaches a limit.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Decision {
    joinwise_engine::decide(net, goal, budget)
}
