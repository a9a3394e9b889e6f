//! Removes a place whose producer can wait, by firing the producer as part of each consumer
//! (Berthelot's pre-agglomeration).
//!
//! 1. The place is empty in every start and final marking, is not read, and has no capacity.
//! 2. It has one producer, which gives only to it, and otherwise only takes, from other places.
//!    Every consumer takes the weight that the producer gives.
//! 3. Each input of the producer has no other consumer, is not read, has no capacity, and is empty
//!    in every final marking.
//! 4. The inputs and the place are reset by the same transitions, and inhibit the same ones, all
//!    from the first token on.
//! 5. If the place must be safe, its weights are 1 and some input is safe.
//! 6. If the place is ever reset, the producer represents no group, or some consumer tests nothing
//!    but the place.
//!
//! By 3 and 4 nobody can tell whether the producer has fired, or prevent it, so every run can put
//! it off until a consumer needs it, and these are the runs of the new net. Putting it off keeps a
//! fault: two tokens in the place become two in a safe input (5), and a token left over beside a
//! final marking stays left over (3). If the producer fires and no consumer ever does, its token is
//! stuck, which is a fault in both nets, unless a reset clears it (6).

use joinwise_net::{PlaceId, Tokens, TransitionId};

use super::Effort;
use crate::reduce::arcs::ArcKind::{Give, Inhibit, Read, Reset, Take};
use crate::reduce::draft::{Draft, Place};

pub fn apply(draft: &mut Draft, place: PlaceId, effort: Effort) -> bool {
    let Some((giver, weight)) = draft[place].arcs[Give].only() else {
        return false;
    };
    let applies = !draft[place].is_marked
        && is_passage(&draft[place])
        && only_collects(draft, place, giver, weight)
        && is_worthwhile(draft, place, giver, effort)
        && inputs(draft, giver).all(|input| may_drain_late(&draft[place], input))
        && (!draft[place].is_safe
            || weight == 1 && inputs(draft, giver).any(|input| input.is_safe))
        && keeps_groups(draft, place, giver);
    if applies {
        fuse(draft, place, giver);
    }
    applies
}

pub(super) fn is_passage(place: &Place) -> bool {
    !place.may_rest && place.capacity.is_none() && place.arcs[Read].is_empty()
}

pub(super) fn only_collects(
    draft: &Draft,
    place: PlaceId,
    giver: TransitionId,
    weight: Tokens,
) -> bool {
    let (arcs, takers) = (&draft[giver].arcs, &draft[place].arcs[Take]);
    !arcs[Take].is_empty()
        && arcs.len() == arcs[Take].len() + 1
        && !takers.is_empty()
        && takers
            .iter()
            .all(|(taker, taken)| taker != giver && taken == weight)
}

fn is_worthwhile(draft: &Draft, place: PlaceId, giver: TransitionId, effort: Effort) -> bool {
    let (inputs, takers) = (draft[giver].arcs[Take].len(), draft[place].arcs[Take].len());
    inputs == 1 || takers == 1 || (effort == Effort::Thorough && inputs * takers <= inputs + takers)
}

pub(super) fn inputs<'a>(draft: &'a Draft, giver: TransitionId) -> impl Iterator<Item = &'a Place> {
    draft[giver].arcs[Take].ids().map(|input| &draft[input])
}

fn may_drain_late(place: &Place, input: &Place) -> bool {
    is_passage(input) && input.arcs[Take].len() == 1 && looks_alike(place, input)
}

/// No reset or inhibitor arc tells a token in one from a token in the other.
pub(super) fn looks_alike(place: &Place, input: &Place) -> bool {
    input.arcs[Reset] == place.arcs[Reset]
        && input.arcs[Inhibit] == place.arcs[Inhibit]
        && input.arcs[Inhibit].iter().all(|(_, weight)| weight == 1)
}

/// Whether the transition is enabled whenever its one input place has enough tokens.
pub(super) fn is_sure_to_follow(draft: &Draft, taker: TransitionId) -> bool {
    let arcs = &draft[taker].arcs;
    arcs[Take].len() == 1
        && arcs.has_none(&[Read, Inhibit])
        && arcs[Give]
            .ids()
            .all(|output| draft[output].capacity.is_none())
}

fn keeps_groups(draft: &Draft, place: PlaceId, giver: TransitionId) -> bool {
    draft[place].arcs[Reset].is_empty()
        || !draft.recipes.must_fire(draft[giver].recipe)
        || draft[place].arcs[Take]
            .ids()
            .any(|taker| is_sure_to_follow(draft, taker))
}

fn fuse(draft: &mut Draft, place: PlaceId, giver: TransitionId) {
    let takers = draft[place].arcs[Take].to_vec();
    draft.remove_place(place);
    for (taker, _) in takers {
        let (first, second) = (draft[giver].recipe, draft[taker].recipe);
        draft[taker].recipe = draft.recipes.sequence(first, second, 1);
        draft.add_arcs(taker, giver, Take, 1);
    }
    draft.remove_step(giver);
}
