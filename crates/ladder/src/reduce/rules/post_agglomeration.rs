//! Removes a place whose consumers need nothing else, by firing one of them as part of each
//! producer (Berthelot's post-agglomeration; Murata's series fusions are special cases).
//!
//! 1. The place is empty in every start and final marking, is not read, and has no capacity.
//! 2. Its consumers all take the same weight from it, and otherwise only give, to other places.
//! 3. Each producer gives that weight, or any multiple of it if there is one consumer.
//! 4. Each output of a consumer has no capacity, is reset by the same transitions as the place,
//!    and inhibits only transitions that one token in the place inhibits too.
//! 5. If the place must be safe, all its weights are 1, and some consumer gives to a safe place
//!    or the place is safe whenever the others are.
//! 6. If the final markings are exact, some consumer gives a token.
//!
//! By 2 a consumer can fire as soon as its producer has, and by 4 that disables nothing and is
//! undone by the same resets. So any run can be reordered, and completed, into one in which the
//! place is emptied at once, and these are the runs of the new net. Completing a run keeps its
//! fault: two tokens in the place become two in a safe output (5), and a token left over beside
//! a final marking stays left over (6; no final marking covers another).

use joinwise_net::{PlaceId, Tokens, TransitionId};

use super::Effort;
use crate::reduce::arcs::ArcKind::{Give, Inhibit, Read, Reset, Take};
use crate::reduce::bound::is_safe_anyway;
use crate::reduce::draft::Draft;

pub fn apply(draft: &mut Draft, place: PlaceId, effort: Effort) -> bool {
    let Some(unit) = shared_weight(draft, place) else {
        return false;
    };
    let applies = is_worthwhile(draft, place, effort)
        && weights_fit(draft, place, unit)
        && outputs(draft, place).all(|output| may_fill_early(draft, place, output))
        && (!draft.has_exact_finals() || outputs(draft, place).next().is_some())
        && keeps_safety(draft, place, effort);
    if applies {
        fuse(draft, place, unit);
    }
    applies
}

/// What every consumer takes, if conditions 1 and 2 hold.
fn shared_weight(draft: &Draft, place: PlaceId) -> Option<Tokens> {
    let node = &draft[place];
    let is_passage =
        !node.is_marked && !node.may_rest && node.capacity.is_none() && node.arcs[Read].is_empty();
    let (_, unit) = node.arcs[Take].iter().next().filter(|_| is_passage)?;
    let only_passes_on = |(step, weight): (TransitionId, Tokens)| {
        let arcs = &draft[step].arcs;
        weight == unit && arcs.len() == arcs[Give].len() + 1 && !arcs[Give].contains(place)
    };
    node.arcs[Take].iter().all(only_passes_on).then_some(unit)
}

/// The net must not gain arcs, or a fork before many choices would multiply them out.
fn is_worthwhile(draft: &Draft, place: PlaceId, effort: Effort) -> bool {
    let side = |kind| {
        let steps = &draft[place].arcs[kind];
        let other_arcs: usize = steps.ids().map(|step| draft[step].arcs.len() - 1).sum();
        (steps.len(), other_arcs)
    };
    let ((givers, before), (takers, after)) = (side(Give), side(Take));
    match effort {
        Effort::Quick => {
            (givers == 1 && (takers == 1 || before <= 1)) || (takers == 1 && after <= 1)
        }
        Effort::Thorough => takers * before + givers * after <= before + after + givers + takers,
    }
}

fn weights_fit(draft: &Draft, place: PlaceId, unit: Tokens) -> bool {
    let arcs = &draft[place].arcs;
    let heaviest = arcs[Take].ids().map(|step| draft[step].heaviest).max();
    arcs[Give].iter().all(|(giver, weight)| {
        let added = heaviest.and_then(|most| most.checked_mul(weight / unit));
        (weight == unit || (weight % unit == 0 && arcs[Take].len() == 1))
            && added.is_some_and(|added| added.checked_add(draft[giver].heaviest).is_some())
    })
}

fn outputs<'a>(draft: &'a Draft, place: PlaceId) -> impl Iterator<Item = PlaceId> + 'a {
    let takers = draft[place].arcs[Take].ids();
    takers.flat_map(|step| draft[step].arcs[Give].ids())
}

fn may_fill_early(draft: &Draft, place: PlaceId, output: PlaceId) -> bool {
    let (ours, theirs) = (&draft[place].arcs, &draft[output].arcs);
    draft[output].capacity.is_none()
        && ours[Reset] == theirs[Reset]
        && theirs[Inhibit]
            .ids()
            .all(|step| ours[Inhibit].weight(step) == 1)
}

fn keeps_safety(draft: &Draft, place: PlaceId, effort: Effort) -> bool {
    let arcs = &draft[place].arcs;
    let is_passed_on = || {
        arcs[Give].iter().all(|(_, weight)| weight == 1)
            && outputs(draft, place).any(|output| draft[output].is_safe)
    };
    !draft[place].is_safe
        || is_passed_on()
        || (effort == Effort::Thorough && is_safe_anyway(draft, place))
}

fn fuse(draft: &mut Draft, place: PlaceId, unit: Tokens) {
    let givers = draft[place].arcs[Give].to_vec();
    let takers = draft[place].arcs[Take].to_vec();
    draft.remove_place(place);
    for (giver, weight) in givers {
        for (index, &(taker, _)) in takers.iter().enumerate() {
            let is_last = index + 1 == takers.len();
            let both = if is_last {
                giver
            } else {
                draft.copy_step(giver)
            };
            let (first, second) = (draft[both].recipe, draft[taker].recipe);
            draft[both].recipe = draft.recipes.sequence(first, second, weight / unit);
            draft.add_arcs(both, taker, Give, weight / unit);
        }
    }
    for (taker, _) in takers {
        draft.remove_step(taker);
    }
}
