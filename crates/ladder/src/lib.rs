//! Decides a goal by the cheapest method that is exact for it.
//!
//! Internal to joinwise: nothing here is a stable interface.

pub mod bounded;
mod dice;
mod free_choice;
mod ladder;
pub mod linear;
pub mod notions;
pub mod reach;
mod reduce;
mod search;
pub mod solver;
mod witness;

use joinwise_net::{Answer, Budget, Decision, Goal, Method, Net};

pub use dice::Dice;
pub use search::hopeless_places;
pub use witness::confirm;

/// A fault in the answer has been lifted to `net`, shortened and replayed.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Decision {
    let climbed = ladder::Ladder { net, goal, budget }.climb();
    climbed.unwrap_or_else(|limit| ladder::at_once(Answer::Unknown(limit), Method::Reduction))
}

/// Spreads the bits of `value`, for fingerprints that are updated one part at a time.
fn scramble(value: u64) -> u64 {
    fastrand::Rng::with_seed(value).u64(..)
}
