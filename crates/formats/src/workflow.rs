//! The shape of a net as a workflow: where cases start and end, and which nodes lie between.
//!
//! Inhibitor and reset arcs move no token along, so they count for nothing here. A read arc counts
//! in both directions, as the loop of two arcs that it abbreviates.

use fixedbitset::FixedBitSet;
use joinwise_net::{Completion, Goal, Marking, Net, PlaceId, TransitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NetNode {
    Place(PlaceId),
    Transition(TransitionId),
}

/// The places that no arc leads to. An extended workflow net calls them its start places.
pub(crate) fn sources(net: &Net) -> Vec<PlaceId> {
    net.places()
        .filter(|&place| net.producers(place).is_empty() && net.readers(place).is_empty())
        .collect()
}

/// The places that no arc leaves.
pub(crate) fn sinks(net: &Net) -> Vec<PlaceId> {
    net.places()
        .filter(|&place| net.consumers(place).is_empty() && net.readers(place).is_empty())
        .collect()
}

/// The places that are a trap on their own: whatever takes a token from one puts one back.
pub(crate) fn end_places(net: &Net) -> Vec<PlaceId> {
    net.places()
        .filter(|&place| {
            let mut takers = net.consumers(place).iter();
            takers.all(|&taker| net[taker].gives(place) > 0)
        })
        .collect()
}

/// Soundness of an extended workflow net (Definition II in Van der Aalst, Verbeek and Kumar,
/// "Verification of XRL: An XML-based Workflow Language"), with one group for each task.
pub(crate) fn extended_goal(net: &Net, tasks: Vec<Vec<TransitionId>>) -> Goal {
    let one_token = |place| Marking::with(net.place_count(), [(place, 1)]);
    let mut places = FixedBitSet::with_capacity(net.place_count());
    places.extend(end_places(net).into_iter().map(PlaceId::index));
    Goal {
        starts: sources(net).into_iter().map(one_token).collect(),
        completion: Completion::Resting {
            places,
            must_be_dead: true,
        },
        safe: FixedBitSet::with_capacity(net.place_count()),
        must_fire: tasks,
    }
}

/// The nodes that paths connect with some places.
pub(crate) struct Reach {
    places: FixedBitSet,
    transitions: FixedBitSet,
}

impl Reach {
    pub(crate) fn from(net: &Net, starts: &[PlaceId]) -> Self {
        Self::spread(net, starts, Net::consumers, |step| &net[step].outputs)
    }

    pub(crate) fn to(net: &Net, ends: &[PlaceId]) -> Self {
        Self::spread(net, ends, Net::producers, |step| &net[step].inputs)
    }

    pub(crate) fn contains(&self, node: NetNode) -> bool {
        match node {
            NetNode::Place(place) => self.places.contains(place.index()),
            NetNode::Transition(step) => self.transitions.contains(step.index()),
        }
    }

    fn spread<'a>(
        net: &'a Net,
        seeds: &[PlaceId],
        next_steps: fn(&Net, PlaceId) -> &[TransitionId],
        next_places: impl Fn(TransitionId) -> &'a [joinwise_net::WeightedPlace],
    ) -> Self {
        let mut places = FixedBitSet::with_capacity(net.place_count());
        let mut transitions = FixedBitSet::with_capacity(net.transition_count());
        let mut pending = seeds.to_vec();
        while let Some(place) = pending.pop() {
            if places.put(place.index()) {
                continue;
            }
            for &step in next_steps(net, place).iter().chain(net.readers(place)) {
                if !transitions.put(step.index()) {
                    let arcs = next_places(step).iter().chain(&net[step].reads);
                    pending.extend(arcs.map(|&(next, _)| next));
                }
            }
        }
        Self {
            places,
            transitions,
        }
    }
}
