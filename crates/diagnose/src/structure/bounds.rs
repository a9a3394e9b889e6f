//! What the structure alone says about the number of tokens in a place.

use joinwise_model::Model;
use joinwise_net::{Budget, Completion, Marking, Net, PlaceId};

use super::{clusters, invariants};

/// A sound free-choice workflow net is safe, so in a net like that, a second token in a place is
/// where the fault begins.
pub fn must_be_safe(model: &Model) -> bool {
    let net = &model.net;
    let has_one_token = |marking: &Marking| marking.marked().map(|(_, tokens)| tokens).eq([1]);
    model.goal.as_ref().is_ok_and(|goal| {
        matches!(&goal.completion, Completion::Exactly(finals) if finals.iter().all(has_one_token))
            && goal.starts.iter().all(has_one_token)
    }) && net.is_plain()
        && !has_weights(net)
        && clusters::non_free_choice(net).is_empty()
}

pub fn has_weights(net: &Net) -> bool {
    let arcs = |step| net[step].inputs.iter().chain(&net[step].outputs);
    net.transitions().flat_map(arcs).any(|arc| arc.1 > 1)
}

/// The places that may be unbounded: no weighted sum of tokens that never rises counts them.
///
/// Such a sum is an invariant of the net in which each transition also fills a place of its own.
pub(crate) fn may_grow(net: &Net, budget: &Budget) -> Vec<PlaceId> {
    let mut builder = net.to_builder();
    for step in net.transitions() {
        let slack = builder.place();
        builder[step].outputs.push((slack, 1));
    }
    let uncovered = invariants::uncovered(&builder.build(), &[], budget);
    let mut places = uncovered.unwrap_or_else(|_| net.places().collect());
    places.retain(|place| place.index() < net.place_count());
    places
}
