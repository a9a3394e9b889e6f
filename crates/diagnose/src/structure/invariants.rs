//! Semi-positive invariants of places and of transitions.
//!
//! A place invariant weighs the places so that no transition changes the weighted sum of tokens. A
//! transition invariant says how often to fire each so that no place changes. A reset changes its
//! place by no fixed amount, so it takes that place, and that transition, out of all of them.

use joinwise_ladder::linear::{Rays, Row, always_zero, extreme_rays};
use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::{MOST_INVARIANTS, STRUCTURE_STEPS};
use joinwise_net::{Budget, Limit, Net, PlaceId, TransitionId};

/// The places in no invariant. `covered` are all those of some invariant that is already known,
/// each named once.
pub(super) fn uncovered(
    net: &Net,
    covered: &[PlaceId],
    budget: &Budget,
) -> Result<Vec<PlaceId>, Limit> {
    if covered.len() == net.place_count() {
        return Ok(Vec::new());
    }
    let known: Vec<usize> = covered.iter().map(|place| place.index()).collect();
    let zero = always_zero(place_equations(net), &known, &mut effort(budget))?;
    Ok(zero.into_iter().map(PlaceId::new).collect())
}

pub(super) fn of_places(net: &Net, budget: &Budget) -> Result<Rays, Limit> {
    let equations = place_equations(net);
    let places = Row::transposed(&equations, net.place_count());
    extreme_rays(
        &places,
        equations.len(),
        MOST_INVARIANTS,
        &mut effort(budget),
    )
}

pub(super) fn of_transitions(net: &Net, budget: &Budget) -> Result<Rays, Limit> {
    // All resets count as filling one more place, which nothing empties.
    let beyond = net.place_count();
    let with_resets = |(step, effect): (TransitionId, Row)| {
        let resets = i128::from(!net[step].resets.is_empty());
        effect
            .terms()
            .iter()
            .copied()
            .chain([(beyond, resets)])
            .collect()
    };
    let steps: Vec<Row> = net
        .transitions()
        .zip(effects(net))
        .map(with_resets)
        .collect();
    extreme_rays(&steps, beyond + 1, MOST_INVARIANTS, &mut effort(budget))
}

/// Each transition changes nothing, and each place that is reset weighs nothing.
fn place_equations(net: &Net) -> Vec<Row> {
    let reset = net.places().filter(|&it| !net.resetters(it).is_empty());
    let weightless = reset.map(|place| Row::from_iter([(place.index(), 1)]));
    weightless.chain(effects(net)).collect()
}

fn effects(net: &Net) -> impl Iterator<Item = Row> + '_ {
    net.transitions().map(|step| {
        let effects = net.rule(step).effects.iter();
        effects
            .map(|it| (it.place.index(), it.change.gain().into()))
            .collect()
    })
}

fn effort(budget: &Budget) -> Effort<'_> {
    Effort::new(STRUCTURE_STEPS as u64, budget)
}
