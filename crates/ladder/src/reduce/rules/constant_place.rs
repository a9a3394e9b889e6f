//! Settles the tests on a place whose count can only fall, or only rise, and removes a place whose
//! count never changes.
//!
//! 1. With no producer, the place never holds more than in its fullest start: a transition that
//!    needs more never fires, and an inhibitor arc that tolerates that many never inhibits.
//! 2. With no consumer and no reset, it never holds fewer than in its emptiest start: a read arc
//!    that asks no more always passes, and a transition inhibited by that many never fires.
//! 3. A place with no arcs left goes, if its count stands in the way of nothing: it is not overfull,
//!    and it is the same in all starts and exact finals, or else the place is empty or resting.
//!
//! The first two change no behaviour, and the third drops a coordinate that no clause depends on.

use joinwise_net::{PlaceId, Tokens};

use crate::reduce::arcs::ArcKind::{Give, Inhibit, Read, Reset, Take};
use crate::reduce::draft::Draft;

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let arcs = &draft[place].arcs;
    let (never_rises, never_falls) = (arcs[Give].is_empty(), arcs.has_none(&[Take, Reset]));
    if !never_rises && !never_falls {
        return false;
    }
    let counts = || draft.goal.starts.iter().map(|start| start[place]);
    let (emptiest, fullest) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    let least = if never_falls { emptiest } else { 0 };
    let most = if never_rises { fullest } else { Tokens::MAX };
    let edits = draft.agenda.edits;
    for (kind, step, weight) in draft[place].arcs.to_vec() {
        match kind {
            Take | Read if weight > most => draft.remove_step(step),
            Inhibit if weight <= least => draft.remove_step(step),
            Inhibit if weight > most => draft.set_arc(place, step, kind, 0),
            Read if weight <= least => draft.set_arc(place, step, kind, 0),
            Reset if most == 0 => draft.set_arc(place, step, kind, 0),
            _ => {}
        }
    }
    if draft[place].arcs.len() == 0 && is_harmless(draft, place, fullest) {
        draft.remove_place(place);
    }
    draft.agenda.edits > edits
}

fn is_harmless(draft: &Draft, place: PlaceId, fullest: Tokens) -> bool {
    let allows_completion = if draft.has_exact_finals() {
        draft.pinned_counts(place).all(|count| count == fullest)
    } else {
        fullest == 0 || draft[place].may_rest
    };
    allows_completion && (fullest <= 1 || !draft[place].is_safe)
}
