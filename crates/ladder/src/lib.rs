//! Decides a goal by the cheapest method that is exact for it.
//!
//! Internal to joinwise: nothing here is a stable interface.

pub mod search;

use joinwise_net::{Budget, Decision, Goal, Net};

/// A fault in the answer has been lifted to `net`, shortened and replayed.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Decision {
    search::decide(net, goal, budget)
}
