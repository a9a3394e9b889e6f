//! CTL by labelling, as Clarke, Emerson and Sistla do it: each operator is one pass over the
//! states and edges, so the whole is linear in the formula times the structure.
//!
//! The first states of a space often settle a formula, and are all that an infinite space offers.
//! So a label is a pair of bounds, which meet when the space is complete.

mod evidence;
mod label;
mod normal;
pub(crate) mod runs;

use joinwise_engine::StateSpace;
use joinwise_net::effort::query::{FIRST_LOOK_STATES, STATES_OF_AN_INFINITE_SPACE};
use joinwise_net::{Budget, Limit, Method};

use self::label::Labels;
use self::normal::Normal;
use crate::formula::Formula;
use crate::monitored::Monitored;
use crate::outcome::Outcome;

pub(crate) fn check(
    monitored: &Monitored<'_>,
    formula: &Formula,
    is_fair: bool,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let Monitored { net, starts, .. } = monitored;
    let judge = |space| judge(monitored, formula, &space, is_fair, budget);
    let prefix = |states| StateSpace::prefix(net, starts, states, budget);
    if let Some(outcome) = judge(prefix(FIRST_LOOK_STATES)?)? {
        return Ok(outcome);
    }
    if let Some(outcome) = runs::check(monitored, formula, is_fair, budget)? {
        return Ok(outcome);
    }
    match StateSpace::build(net, starts, budget) {
        Err(infinite @ Limit::Infinite(_)) => {
            judge(prefix(STATES_OF_AN_INFINITE_SPACE)?)?.ok_or(infinite)
        }
        space => judge(space?)?.ok_or(Limit::States),
    }
}

/// `None` if the answer depends on states that `space` lacks.
pub(crate) fn judge(
    monitored: &Monitored<'_>,
    formula: &Formula,
    space: &StateSpace,
    is_fair: bool,
    budget: &Budget,
) -> Result<Option<Outcome>, Limit> {
    let normal = Normal::of(formula);
    let labels = Labels::of(&normal, monitored, space, is_fair, budget)?;
    let Some((holds, start)) = labels.verdict() else {
        return Ok(None);
    };
    let witness = evidence::witness(&normal, &labels, start, holds)?;
    Ok(Some(Outcome {
        witness: witness.map(|witness| monitored.lift(witness)),
        states: space.len() as u64,
        ..Outcome::new(holds, Method::StateSpace)
    }))
}
