//! A transition's arcs as one list.

use joinwise_model::ArcKind;
use joinwise_net::{PlaceId, Tokens, Transition, WeightedPlace};

#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub place: PlaceId,
    pub weight: Tokens,
    pub kind: ArcKind,
    is_output: bool,
}

impl Arc {
    /// Its source and its target, given what stands for its place and its transition.
    pub(crate) fn ends<T>(self, place: T, transition: T) -> (T, T) {
        if self.is_output {
            (transition, place)
        } else {
            (place, transition)
        }
    }
}

pub(crate) fn of(arcs: &Transition) -> impl Iterator<Item = Arc> {
    let arc = |kind, is_output| {
        move |(place, weight): WeightedPlace| Arc {
            place,
            weight,
            kind,
            is_output,
        }
    };
    let weighted = [
        (&arcs.inputs, ArcKind::Normal, false),
        (&arcs.outputs, ArcKind::Normal, true),
        (&arcs.reads, ArcKind::Read, false),
        (&arcs.inhibitors, ArcKind::Inhibitor, false),
    ];
    let resets = arcs.resets.iter().map(|&place| (place, 1));
    (weighted.into_iter())
        .flat_map(move |(list, kind, is_output)| list.iter().copied().map(arc(kind, is_output)))
        .chain(resets.map(arc(ArcKind::Reset, false)))
}
