//! Drops a read arc that always passes: a lock that is free whenever anyone can ask for it.
//!
//! 1. A [`Bound`] shows that the place holds enough tokens whenever some set of places holds any.
//! 2. The reader needs a token from that set.
//!
//! The transition is enabled in the same reachable markings as before, so nothing changes.
//!
//! The set is looked for along the reader's own thread, as far as the transition that takes the
//! place's token for good. Agglomeration has turned an innermost critical section into a read of
//! its lock; without the read, the section around it can be agglomerated in its turn.

use joinwise_net::effort::ladder::{IMPLICIT_READ_FAILURES, INVARIANT_ARCS};
use joinwise_net::{PlaceId, Tokens, TransitionId};

use crate::reduce::arcs::ArcKind::{Read, Take};
use crate::reduce::bound::{self, Bound};
use crate::reduce::draft::Draft;

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let readers = draft[place].arcs[Read].to_vec();
    let reach = INVARIANT_ARCS + 8 * readers.len();
    let mut proved: Option<Bound> = None;
    let (mut dropped, mut failures) = (0, 0);
    for (reader, weight) in readers {
        let suffices = |bound: &Bound| bound.guarantees(draft, reader, weight);
        let known = proved.take().filter(suffices);
        proved = known.or_else(|| find(draft, place, reader, weight, reach).filter(suffices));
        if proved.is_some() {
            draft.set_arc(place, reader, Read, 0);
            dropped += 1;
        } else {
            failures += 1;
        }
        if failures > dropped + IMPLICIT_READ_FAILURES {
            break;
        }
    }
    dropped > 0
}

fn find(
    draft: &Draft,
    place: PlaceId,
    reader: TransitionId,
    weight: Tokens,
    reach: usize,
) -> Option<Bound> {
    let arcs = &draft[reader].arcs;
    let others = |kind| arcs[kind].ids().filter(|&other| other != place);
    let seed = bound::thinnest(draft, others(Take).chain(others(Read)))?;
    let Some((taker, taken)) = draft[place].arcs[Take].iter().next() else {
        return Bound::claim(&[seed], Some(place), (weight, 1)).prove(draft, reach);
    };
    // The thread may give back another lock, which looks like a way to the taker too.
    let mut avoided = vec![place];
    for _ in 0..IMPLICIT_READ_FAILURES {
        let thread = bound::path(draft, seed, taker, &avoided, reach)?;
        let ratio = (taken, draft[taker].arcs[Take].weight(thread[0]));
        match Bound::claim(&thread, Some(place), ratio).prove(draft, reach) {
            None if thread.len() > 1 => avoided.push(thread[0]),
            outcome => return outcome,
        }
    }
    None
}
