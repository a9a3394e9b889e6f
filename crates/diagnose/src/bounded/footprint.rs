//! Which places a transition changes, and which it only looks at.
//!
//! Two transitions are independent when neither changes a place in the other's footprint. Then
//! neither enables or disables the other, and either order gives the same marking.

use joinwise_net::{Net, PlaceId, TransitionId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    /// The place is emptied first.
    pub resets: bool,
    /// Negative for a loss.
    pub gain: i64,
}

#[derive(Debug, Default)]
pub(super) struct Footprint {
    pub changes: Vec<(PlaceId, Change)>,
    /// Places whose count it depends on and leaves as it is.
    pub tests: Vec<PlaceId>,
}

impl Footprint {
    pub fn of(net: &Net, transition: TransitionId) -> Self {
        let arcs = &net[transition];
        let weighted = [&arcs.inputs, &arcs.outputs, &arcs.reads, &arcs.inhibitors];
        let mut places: Vec<PlaceId> = weighted.into_iter().flatten().map(|arc| arc.0).collect();
        places.extend(&arcs.resets);
        places.sort_unstable();
        places.dedup();
        let mut footprint = Self::default();
        for place in places {
            let resets = arcs.resets.binary_search(&place).is_ok();
            let taken = if resets { 0 } else { arcs.takes(place) };
            let gain = i64::from(arcs.gives(place)) - i64::from(taken);
            match resets || gain != 0 {
                true => footprint.changes.push((place, Change { resets, gain })),
                false => footprint.tests.push(place),
            }
        }
        footprint
    }
}
