//! Removes a resting place on which nothing depends, such as an event that nobody waits for.
//!
//! 1. The goal lets any number of tokens rest in the place.
//! 2. No transition takes from it, reads it or is inhibited by it, and it has no capacity.
//! 3. It need not be safe, or it is safe whenever the other places are.
//!
//! By 2 the runs stay the same, and by 1 and 3 no clause of the goal looks at the place.

use joinwise_net::PlaceId;

use crate::reduce::arcs::ArcKind::{Inhibit, Read, Take};
use crate::reduce::bound::is_safe_anyway;
use crate::reduce::draft::Draft;

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let node = &draft[place];
    let applies = !draft.has_exact_finals()
        && node.may_rest
        && node.arcs.has_none(&[Take, Read, Inhibit])
        && node.capacity.is_none()
        && (!node.is_safe || is_safe_anyway(draft, place));
    if applies {
        draft.remove_place(place);
    }
    applies
}
