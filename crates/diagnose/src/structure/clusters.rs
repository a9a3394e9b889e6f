//! Clusters in which a choice is not free: transitions that share an input place, but not all.

use fixedbitset::FixedBitSet;
use joinwise_net::{Net, PlaceId, TransitionId};

pub(super) struct Cluster {
    pub places: Vec<PlaceId>,
    pub transitions: Vec<TransitionId>,
}

pub(super) fn non_free_choice(net: &Net) -> Vec<Cluster> {
    let mut seen_places = FixedBitSet::with_capacity(net.place_count());
    let mut seen_transitions = FixedBitSet::with_capacity(net.transition_count());
    let mut clusters = Vec::new();
    for first in net.transitions() {
        let mut cluster = Cluster {
            places: Vec::new(),
            transitions: Vec::new(),
        };
        let mut pending = vec![first];
        while let Some(transition) = pending.pop() {
            if seen_transitions.put(transition.index()) {
                continue;
            }
            cluster.transitions.push(transition);
            for (place, _) in net[transition]
                .needs()
                .filter(|(place, _)| !seen_places.put(place.index()))
            {
                cluster.places.push(place);
                pending.extend(net.consumers(place).iter().chain(net.readers(place)));
            }
        }
        let needs_every_place = |&transition: &TransitionId| {
            let arcs = &net[transition];
            let only_read = arcs
                .reads
                .iter()
                .filter(|&&(place, _)| arcs.takes(place) == 0);
            arcs.inputs.len() + only_read.count() == cluster.places.len()
        };
        if !cluster.transitions.iter().all(needs_every_place) {
            cluster.places.sort_unstable();
            cluster.transitions.sort_unstable();
            clusters.push(cluster);
        }
    }
    clusters
}
