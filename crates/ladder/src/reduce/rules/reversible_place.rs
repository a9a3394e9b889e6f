//! Removes a place whose token can be changed into some others and back: where one transition turns
//! the token into *X*, and another turns *X* into the token, every arc with the place gets *X* instead.
//!
//! 1. The place is empty in every start and final marking, and is not in *X*, which is not empty.
//! 2. The two transitions have no other arcs.
//! 3. Neither the place nor any of *X* has a capacity, inhibits or is reset.
//! 4. If the place must be safe, so must one of *X*.
//! 5. If a final marking must enable nothing, one of *X* is empty in all of them.
//!
//! By 2 and 3, a marking and the one with *X* for each token of the place lead to each other, so
//! they can complete alike and enable the same steps in the end. The second kind are the markings of
//! the new net. Its transitions first make the tokens that they need, and afterwards change back all
//! that is in the place. A fault stays one: two tokens in the place become two in a safe place (4),
//! a token left over becomes several (1), and no final marking enabled the way into the place (5).
//! That transition stays, as a test of *X*, and stands for both.

use joinwise_net::effort::ladder::{HUB_NEIGHBOURS, INVARIANT_ARCS};
use joinwise_net::{Completion, PlaceId, Tokens, TransitionId, WeightedPlace};

use crate::reduce::arcs::ArcKind::{Give, Inhibit, Read, Reset, Take};
use crate::reduce::draft::{Draft, Place};

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let node = &draft[place];
    if node.is_marked || node.may_rest || !is_plain(node) {
        return false;
    }
    // The steps whose only arc of one kind is with the place, and whose others are all of another.
    let draft_now = &*draft;
    let exchanging = |near, far| {
        let steps = node.arcs[near].ids().take(HUB_NEIGHBOURS);
        steps.filter(move |&step| {
            let arcs = &draft_now[step].arcs;
            arcs[near].only() == Some((place, 1)) && arcs.len() == arcs[far].len() + 1
        })
    };
    let pair = exchanging(Take, Give).find_map(|undo| {
        let parts = &draft[undo].arcs[Give];
        let make = exchanging(Give, Take).find(|&make| draft[make].arcs[Take] == *parts)?;
        may_stand_for(draft, &parts.to_vec(), place).then_some((make, undo))
    });
    pair.is_some_and(|(make, undo)| substitute(draft, place, make, undo).is_some())
}

fn is_plain(place: &Place) -> bool {
    place.capacity.is_none() && place.arcs.has_none(&[Inhibit, Reset])
}

fn may_stand_for(draft: &Draft, parts: &[WeightedPlace], place: PlaceId) -> bool {
    let some = |has: fn(&Place) -> bool| parts.iter().any(|&(part, _)| has(&draft[part]));
    let finals_must_be_dead = matches!(
        draft.goal.completion,
        Completion::Resting {
            must_be_dead: true,
            ..
        }
    );
    (parts.len() == 1 || (1..=INVARIANT_ARCS).contains(&(parts.len() * draft[place].arcs.len())))
        && (parts.iter()).all(|&(part, _)| part != place && is_plain(&draft[part]))
        && (!draft[place].is_safe || some(|part| part.is_safe))
        && (!finals_must_be_dead || some(|part| !part.may_rest))
}

/// What `step` needs in `place`, and what it leaves of that.
fn before_and_after(draft: &Draft, place: PlaceId, step: TransitionId) -> Option<[Tokens; 2]> {
    let (need, arcs) = (draft.need(place, step), &draft[step].arcs);
    let kept = need - arcs[Take].weight(place);
    Some([need, kept.checked_add(arcs[Give].weight(place))?])
}

/// Changes nothing if a weight would overflow.
fn substitute(
    draft: &mut Draft,
    place: PlaceId,
    make: TransitionId,
    undo: TransitionId,
) -> Option<()> {
    let parts = draft[undo].arcs[Give].to_vec();
    let mut steps: Vec<_> = draft[place].arcs.iter().map(|arc| arc.1).collect();
    steps.sort_unstable();
    steps.dedup();
    let mut changes = Vec::new();
    for step in steps.into_iter().filter(|&step| step != undo) {
        let tokens = before_and_after(draft, place, step)?;
        let with_part = |&(part, weight): &WeightedPlace| {
            let own = before_and_after(draft, part, step)?;
            let sum = |side: usize| own[side].checked_add(tokens[side].checked_mul(weight)?);
            Some((part, sum(0)?, sum(1)?))
        };
        let arcs: Option<Vec<_>> = parts.iter().map(with_part).collect();
        changes.push((step, tokens, arcs?));
    }
    let (making, undoing) = (draft[make].recipe, draft[undo].recipe);
    draft.remove_place(place);
    draft.remove_step(undo);
    for (step, [needed, left], arcs) in changes {
        let mut recipe = draft[step].recipe;
        if needed > 0 {
            let all_made = draft.recipes.sequence(making, making, needed - 1);
            recipe = draft.recipes.sequence(all_made, recipe, 1);
        }
        if left > 0 {
            recipe = draft.recipes.sequence(recipe, undoing, left);
        }
        draft[step].recipe = recipe;
        for (part, takes, gives) in arcs {
            draft.set_arc(part, step, Read, 0);
            draft.set_arc(part, step, Take, takes);
            draft.set_arc(part, step, Give, gives);
            draft.tidy(part, step);
        }
    }
    Some(())
}
