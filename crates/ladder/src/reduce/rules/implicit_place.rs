//! Removes a place that only mirrors others, such as a shortcut beside a longer path.
//!
//! 1. The place is not read, and has no capacity.
//! 2. Its count is a fixed multiple of the tokens in a set of other places, at all times and in
//!    every exact final marking. What resets one of them resets all.
//! 3. Each of its consumers needs enough from that set to be sure of its share of the place, and
//!    what it inhibits needs the whole set empty.
//! 4. If tokens may rest somewhere in the set, they may in the place.
//! 5. It need not be safe, or it is safe whenever the other places are.
//!
//! By 3 the place never holds a transition back, so the runs stay the same. By 2 and 4 the other
//! places tell whether a marking is final, or covers a final one.

use joinwise_net::PlaceId;
use joinwise_net::effort::ladder::{IMPLICIT_PLACE_SEEDS, INVARIANT_ARCS};

use crate::reduce::arcs::ArcKind::{Inhibit, Read, Take};
use crate::reduce::bound::{Bound, is_safe_anyway};
use crate::reduce::draft::Draft;

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let node = &draft[place];
    let applies = node.arcs[Read].is_empty()
        && node.capacity.is_none()
        && is_implied(draft, place)
        && (!node.is_safe || is_safe_anyway(draft, place));
    if applies {
        draft.remove_place(place);
    }
    applies
}

fn is_implied(draft: &Draft, place: PlaceId) -> bool {
    let Some((taker, taken)) = draft[place].arcs[Take].iter().next() else {
        return false;
    };
    let seeds = draft[taker].arcs[Take].iter().filter(|arc| arc.0 != place);
    seeds.take(IMPLICIT_PLACE_SEEDS).any(|(seed, weight)| {
        let bound =
            Bound::claim(&[seed], Some(place), (taken, weight)).prove(draft, INVARIANT_ARCS);
        bound.is_some_and(|bound| mirrors(draft, place, &bound))
    })
}

fn mirrors(draft: &Draft, place: PlaceId, bound: &Bound) -> bool {
    let mut takers = draft[place].arcs[Take].iter();
    let is_held_back_by_all = |step| {
        bound
            .places
            .iter()
            .all(|&it| draft[it].arcs[Inhibit].weight(step) == 1)
    };
    takers.all(|(taker, taken)| bound.guarantees(draft, taker, taken))
        && (draft[place].may_rest || bound.places.iter().all(|&other| !draft[other].may_rest))
        && draft[place].arcs[Inhibit].ids().all(is_held_back_by_all)
        && bound.is_equation(draft)
}
