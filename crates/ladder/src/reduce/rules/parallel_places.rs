//! Fuses two places that always hold the same number of tokens.
//!
//! 1. Every start, and every exact final marking, puts as many tokens in one as in the other.
//! 2. Every transition takes, gives and resets alike at both.
//! 3. Neither has a capacity.
//!
//! One of them then answers the read and inhibitor arcs of both. It must be safe if either had to
//! be, and tokens may rest in it if they could in both.

use hashbrown::HashMap;
use joinwise_net::PlaceId;

use crate::reduce::arcs::ArcKind::{Give, Inhibit, Read, Reset, Take};
use crate::reduce::draft::Draft;

/// `seen` has, for each fingerprint, the place that last had it.
pub fn apply(draft: &mut Draft, place: PlaceId, seen: &mut HashMap<u64, PlaceId>) -> bool {
    let fingerprint = draft[place].fingerprint;
    let twin = seen.insert(fingerprint, place);
    let Some(twin) = twin.filter(|&twin| are_twins(draft, place, twin)) else {
        return false;
    };
    if draft[twin].arcs.len() >= draft[place].arcs.len() {
        seen.insert(fingerprint, twin);
        fuse(draft, twin, place);
    } else {
        fuse(draft, place, twin);
    }
    true
}

fn are_twins(draft: &Draft, place: PlaceId, twin: PlaceId) -> bool {
    let (one, other) = (&draft[place], &draft[twin]);
    place != twin
        && !other.is_removed
        && one.fingerprint == other.fingerprint
        && draft.pinned_counts(place).eq(draft.pinned_counts(twin))
        && [Take, Give, Reset]
            .iter()
            .all(|&kind| one.arcs[kind] == other.arcs[kind])
        && one.capacity.or(other.capacity).is_none()
}

fn fuse(draft: &mut Draft, kept: PlaceId, gone: PlaceId) {
    for (step, weight) in draft[gone].arcs[Read].to_vec() {
        let stricter = weight.max(draft[kept].arcs[Read].weight(step));
        draft.set_arc(kept, step, Read, stricter);
    }
    for (step, weight) in draft[gone].arcs[Inhibit].to_vec() {
        let known = draft[kept].arcs[Inhibit].weight(step);
        if known == 0 || weight < known {
            draft.set_arc(kept, step, Inhibit, weight);
        }
    }
    draft[kept].is_safe |= draft[gone].is_safe;
    draft[kept].may_rest &= draft[gone].may_rest;
    draft.remove_place(gone);
}
