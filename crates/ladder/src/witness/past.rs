//! Cuts a run down to the causal past of some of the tokens at its end.
//!
//! Going backwards, we know how many tokens the steps kept so far demand of each place. A step is
//! dropped if the marking before it already meets that demand. Dropping steps leaves extra tokens
//! behind, which can only disturb an inhibitor arc or a capacity; so once a kept step depends on a
//! place in that way, every earlier step that changes the place is kept as well.

use joinwise_net::{Marking, Net, PlaceId, Tokens, TransitionId};

/// The steps of a run from `start` that it takes to end with at least `demand`, which the run does.
pub fn causal_past(
    net: &Net,
    start: &Marking,
    steps: &[TransitionId],
    mut demand: Marking,
) -> Vec<TransitionId> {
    let mut before = counts_before_giving(net, start, steps);
    let mut is_pinned = vec![false; net.place_count()];
    let mut kept = Vec::new();
    for &step in steps.iter().rev() {
        let arcs = &net[step];
        let counts = before.split_off(before.len() - arcs.outputs.len());
        let mut outputs = arcs.outputs.iter().zip(counts);
        let is_needed = outputs.any(|(&(place, _), count)| demand[place] > count)
            || changed_places(net, step).any(|place| is_pinned[place.index()]);
        if !is_needed {
            continue;
        }
        kept.push(step);
        demand_before(net, step, &mut demand);
        let capped = arcs
            .outputs
            .iter()
            .filter(|arc| net.capacity(arc.0).is_some());
        for (place, _) in arcs.inhibitors.iter().chain(capped) {
            is_pinned[place.index()] = true;
        }
    }
    kept.reverse();
    kept
}

/// Turns the tokens wanted after `step` into those wanted before it.
pub fn demand_before(net: &Net, step: TransitionId, demand: &mut Marking) {
    let arcs = &net[step];
    for &(place, weight) in &arcs.outputs {
        demand[place] = demand[place].saturating_sub(weight);
    }
    for &(place, weight) in &arcs.inputs {
        demand[place] = demand[place].saturating_add(weight);
    }
    for &(place, weight) in &arcs.reads {
        demand[place] = demand[place].max(weight);
    }
}

pub fn changed_places(net: &Net, step: TransitionId) -> impl Iterator<Item = PlaceId> + '_ {
    let arcs = &net[step];
    let moved = arcs.inputs.iter().chain(&arcs.outputs).map(|arc| arc.0);
    moved.chain(arcs.resets.iter().copied())
}

/// For each step and each of its outputs in turn, the tokens that were there before the step.
fn counts_before_giving(net: &Net, start: &Marking, steps: &[TransitionId]) -> Vec<Tokens> {
    let mut marking = start.clone();
    let mut counts = Vec::new();
    for &step in steps {
        counts.extend(net[step].outputs.iter().map(|arc| marking[arc.0]));
        let fired = net.fire(&mut marking, step);
        debug_assert!(fired.is_ok(), "the run has been walked before");
    }
    counts
}
