//! Where tokens may get to, judged by the arcs alone.

use fixedbitset::FixedBitSet;
use joinwise_net::{Marking, Net, TransitionId};

/// `seeds`, and the transitions that arcs lead to from them through those that `passes` accepts.
pub(crate) fn downstream(
    net: &Net,
    seeds: impl Iterator<Item = TransitionId>,
    passes: impl Fn(TransitionId) -> bool,
) -> FixedBitSet {
    let mut reached = FixedBitSet::with_capacity(net.transition_count());
    let mut visited_places = FixedBitSet::with_capacity(net.place_count());
    let mut pending: Vec<TransitionId> = seeds.filter(|step| !reached.put(step.index())).collect();
    while let Some(step) = pending.pop() {
        for &(place, _) in
            (net[step].outputs.iter()).filter(|arc| !visited_places.put(arc.0.index()))
        {
            let next = net.consumers(place).iter().chain(net.readers(place));
            pending.extend(next.filter(|&&next| passes(next) && !reached.put(next.index())));
        }
    }
    reached
}

/// The transitions whose needs may all be met from `marking` on, if the `forced` ones fire whatever
/// they need, and of the others only those that `passes` accepts.
pub(super) fn supplied(
    net: &Net,
    marking: &Marking,
    forced: impl Iterator<Item = TransitionId>,
    passes: impl Fn(TransitionId) -> bool,
) -> FixedBitSet {
    let lacks = |step: TransitionId| {
        net[step]
            .needs()
            .filter(|&(place, weight)| marking[place] < weight)
    };
    let mut missing: Vec<usize> = net.transitions().map(|step| lacks(step).count()).collect();
    let ready = net
        .transitions()
        .filter(|&step| missing[step.index()] == 0 && passes(step));
    let mut pending: Vec<TransitionId> = ready.chain(forced).collect();
    let mut is_fed = FixedBitSet::with_capacity(net.place_count());
    while let Some(step) = pending.pop() {
        for &(place, _) in net[step]
            .outputs
            .iter()
            .filter(|arc| !is_fed.put(arc.0.index()))
        {
            for &next in net.consumers(place).iter().chain(net.readers(place)) {
                if missing[next.index()] > 0 && lacks(next).any(|arc| arc.0 == place) {
                    missing[next.index()] -= 1;
                    pending.extend((missing[next.index()] == 0 && passes(next)).then_some(next));
                }
            }
        }
    }
    let mut supplied = FixedBitSet::with_capacity(missing.len());
    supplied.extend((0..missing.len()).filter(|&step| missing[step] == 0));
    supplied
}
