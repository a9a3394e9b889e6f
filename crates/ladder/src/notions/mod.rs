//! The notions of soundness that no single [`Goal`] states.
//!
//! Each takes a classical goal, whose final markings are exact.

mod easy;
mod generalised;
mod relaxed;
mod shares;
#[cfg(test)]
mod tests;

pub use easy::{Completion, completion};
pub use generalised::generalised;
pub use relaxed::{Usefulness, is_relaxed_sound, usefulness};

use joinwise_net::effort::structure::NOTION_FIRST_LOOK;
use joinwise_net::{Answer, Budget, Goal, Method, Net};

/// How much may be tried before the plain search of the whole state space.
#[derive(Clone, Copy, Debug)]
pub enum Shortcuts {
    None,
    /// All other methods, each for about this many steps.
    Within(u64),
}

/// For a search that is worth trying before anything cleverer.
fn nearby(net: &Net, budget: &Budget) -> Budget {
    let nodes = 1 + net.place_count() + net.transition_count();
    budget.capped(NOTION_FIRST_LOOK / nodes as u64)
}

/// The rung that proves the goal without a long search, if one does.
fn proved_by(net: &Net, goal: &Goal, budget: &Budget) -> Option<Method> {
    let decision = crate::decide(net, goal, &nearby(net, budget));
    (decision.answer == Answer::Sound).then_some(decision.method)
}
