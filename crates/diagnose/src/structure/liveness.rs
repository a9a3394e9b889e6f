//! The transitions of the short-circuited net that are not live: some run loses them for good.

use joinwise_engine::StateSpace;
use joinwise_ladder::reach::Coverability;
use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::LIVENESS;
use joinwise_net::{Budget, Limit, Marking, Net, TransitionId};

/// Every run can be led into a bottom component, and then has only the transitions enabled there.
pub(super) fn non_live(
    circuit: &Net,
    space: &StateSpace,
    budget: &Budget,
) -> Result<Vec<TransitionId>, Limit> {
    let mut live: Vec<TransitionId> = circuit.transitions().collect();
    let mut lost = Vec::new();
    space.all_bottom_components(budget, |component| {
        let states = component.iter().map(|&state| space.state(state as usize));
        lost.extend(live.extract_if(.., |step| !states.clone().any(|state| state.enables(*step))));
        Ok(!live.is_empty())
    })?;
    lost.sort_unstable();
    Ok(lost)
}

/// For a net that may be unbounded. Each node of its coverability graph stands for some reachable
/// marking, whose runs are all paths from there. False proves nothing.
pub(super) fn loses_a_transition(circuit: &Net, starts: &[Marking], budget: &Budget) -> bool {
    let effort = &mut Effort::new(LIVENESS, budget);
    let graph = Coverability::of(circuit, starts, effort, |_| true);
    let is_lost = |step| (graph.leading_to(|node| circuit.is_enabled(node, step))).contains(&false);
    graph.limit.is_none() && circuit.transitions().any(is_lost)
}
