//! The transitions of the short-circuited net that are not live: some run loses them for good.

use joinwise_engine::StateSpace;
use joinwise_net::effort::structure::LIVENESS;
use joinwise_net::{Budget, Limit, Marking, Net, TransitionId};

/// Every run can be led into a bottom component, and then has only the transitions enabled there.
pub(super) fn non_live(
    circuit: &Net,
    starts: &[Marking],
    budget: &Budget,
) -> Result<Vec<TransitionId>, Limit> {
    let budget = budget.capped(LIVENESS / (circuit.transition_count() as u64).max(1));
    let space = StateSpace::build(circuit, starts, &budget)?;
    let mut live: Vec<TransitionId> = circuit.transitions().collect();
    let mut lost = Vec::new();
    space.all_bottom_components(&budget, |component| {
        let states = component.iter().map(|&state| space.state(state as usize));
        lost.extend(live.extract_if(.., |step| !states.clone().any(|state| state.enables(*step))));
        Ok(!live.is_empty())
    })?;
    lost.sort_unstable();
    Ok(lost)
}
