//! Removes the place between a choice and the step that ends a whole scope, by putting the choice
//! off until that step fires. Otherwise each branch that may terminate doubles the state space.
//!
//! 1. The place is empty in every start and final marking, is not read, and has no capacity.
//! 2. It has one consumer, which needs nothing else, and resets the place and others.
//! 3. Each producer gives only the weight that the consumer takes, and otherwise takes from places
//!    that are empty in every final marking and have no capacity.
//! 4. Those inputs and the place are reset by the same transitions, and inhibit the same ones, all
//!    from the first token on.
//! 5. If the place must be safe, it has one producer with a safe input, or is safe whenever the
//!    other places are.
//!
//! By 3 and 4, a token that waits in the input instead holds nothing back, and is cleared alike. So
//! every run can put the producer off until the consumer fires, and these are the runs of the new
//! net. A marking that is left out enables the consumer (2), so it can go on to one that is kept, and
//! can complete if that can. If it covers a final marking, so does the one with the token unmoved.

use joinwise_net::PlaceId;
use joinwise_net::effort::ladder::{DEFERRED_CHOICE_ARCS, DEFERRED_CHOICE_PRODUCERS};

use super::pre_agglomeration::{inputs, is_passage, is_sure_to_follow, looks_alike, only_collects};
use crate::reduce::arcs::ArcKind::{Give, Reset, Take};
use crate::reduce::bound::is_safe_anyway;
use crate::reduce::draft::{Draft, Place};

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let node = &draft[place];
    let Some((taker, weight)) = node.arcs[Take].only() else {
        return false;
    };
    let may_wait =
        |input: &Place| !input.may_rest && input.capacity.is_none() && looks_alike(node, input);
    let most_producers =
        DEFERRED_CHOICE_PRODUCERS.max(DEFERRED_CHOICE_ARCS / draft[taker].arcs.len());
    let applies = !node.is_marked
        && is_passage(node)
        && (1..=most_producers).contains(&node.arcs[Give].len())
        && draft[taker].arcs[Reset].contains(place)
        && is_sure_to_follow(draft, taker)
        && node.arcs[Give].iter().all(|(giver, given)| {
            given == weight
                && only_collects(draft, place, giver, weight)
                && inputs(draft, giver).all(may_wait)
        })
        && (!node.is_safe || is_passed_back(draft, place) || is_safe_anyway(draft, place));
    if !applies {
        return false;
    }
    let givers = node.arcs[Give].to_vec();
    draft.remove_place(place);
    for (giver, _) in givers {
        let both = draft.copy_step(taker);
        draft[both].recipe = draft
            .recipes
            .sequence(draft[giver].recipe, draft[taker].recipe, 1);
        draft.add_arcs(both, giver, Take, 1);
        draft.remove_step(giver);
    }
    draft.remove_step(taker);
    true
}

/// Two tokens in the place would, with their producer put off, be two in a safe place.
fn is_passed_back(draft: &Draft, place: PlaceId) -> bool {
    let only_giver = draft[place].arcs[Give].only();
    only_giver.is_some_and(|(giver, weight)| {
        weight == 1 && inputs(draft, giver).any(|input| input.is_safe)
    })
}
