//! A transition and its arcs.

use crate::{PlaceId, Tokens};

/// One arc, seen from its transition: the place at the other end and the weight.
pub type WeightedPlace = (PlaceId, Tokens);

/// The arcs of one transition. In a [`Net`](crate::Net) each list is sorted and names a place once.
///
/// Firing tests every arc against the marking as it was, then takes the inputs, empties the reset
/// places, and adds the outputs, in that order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transition {
    pub inputs: Vec<WeightedPlace>,
    pub outputs: Vec<WeightedPlace>,
    /// The place must hold at least this many tokens, and keeps them.
    pub reads: Vec<WeightedPlace>,
    /// The place must hold fewer than this many tokens.
    pub inhibitors: Vec<WeightedPlace>,
    pub resets: Vec<PlaceId>,
}

fn with_unit_weight(
    places: impl IntoIterator<Item = PlaceId>,
) -> impl Iterator<Item = WeightedPlace> {
    places.into_iter().map(|place| (place, 1))
}

impl Transition {
    /// Takes one token from each input and gives one to each output.
    pub fn between(
        inputs: impl IntoIterator<Item = PlaceId>,
        outputs: impl IntoIterator<Item = PlaceId>,
    ) -> Self {
        Self::default().taking(inputs).giving(outputs)
    }

    pub fn taking(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.inputs.extend(with_unit_weight(places));
        self
    }

    pub fn giving(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.outputs.extend(with_unit_weight(places));
        self
    }

    pub fn reading(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.reads.extend(with_unit_weight(places));
        self
    }

    pub fn inhibited_by(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.inhibitors.extend(with_unit_weight(places));
        self
    }

    pub fn resetting(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.resets.extend(places);
        self
    }

    /// With all the arcs of `other` as well.
    pub fn with(mut self, other: &Self) -> Self {
        self.inputs.extend(&other.inputs);
        self.outputs.extend(&other.outputs);
        self.reads.extend(&other.reads);
        self.inhibitors.extend(&other.inhibitors);
        self.resets.extend(&other.resets);
        self
    }

    /// The tokens that must be present: inputs, then reads.
    pub fn needs(&self) -> impl Iterator<Item = WeightedPlace> + '_ {
        self.inputs.iter().chain(&self.reads).copied()
    }

    /// No token must be present for it to fire.
    pub fn needs_nothing(&self) -> bool {
        self.needs().next().is_none()
    }

    /// The weight of the arc from `place`, or 0. The transition must be normalized.
    pub fn takes(&self, place: PlaceId) -> Tokens {
        weight_in(&self.inputs, place)
    }

    /// The weight of the arc to `place`, or 0. The transition must be normalized.
    pub fn gives(&self, place: PlaceId) -> Tokens {
        weight_in(&self.outputs, place)
    }

    /// Sorts the arcs and merges those that share a place. Readers bound the summed weights.
    pub fn normalize(&mut self) {
        merge(&mut self.inputs, Tokens::saturating_add);
        merge(&mut self.outputs, Tokens::saturating_add);
        merge(&mut self.reads, Tokens::max);
        merge(&mut self.inhibitors, Tokens::min);
        self.resets.sort_unstable();
        self.resets.dedup();
    }
}

fn weight_in(arcs: &[WeightedPlace], place: PlaceId) -> Tokens {
    arcs.binary_search_by_key(&place, |arc| arc.0)
        .map_or(0, |at| arcs[at].1)
}

fn merge(arcs: &mut Vec<WeightedPlace>, combine: fn(Tokens, Tokens) -> Tokens) {
    arcs.sort_unstable();
    arcs.dedup_by(|later, kept| {
        let same_place = later.0 == kept.0;
        if same_place {
            kept.1 = combine(kept.1, later.1);
        }
        same_place
    });
    arcs.retain(|&(_, weight)| weight > 0);
}
