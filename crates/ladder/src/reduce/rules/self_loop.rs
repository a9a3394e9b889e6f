//! Removes the transitions that read a place and change nothing.
//!
//! 1. The transition has only read and inhibitor arcs.
//! 2. It cannot make a final marking improper: the goal lets transitions be enabled there, or the
//!    place that it reads is empty in every final marking.
//! 3. It represents no group, or it reads one token of the place and tests nothing else.
//!
//! The reachable markings stay the same. In the second case of 3, the transition can fire exactly
//! if the place is ever marked, so the place's producers, or a start, represent it from now on.

use joinwise_net::{Completion, PlaceId, TransitionId};

use crate::reduce::arcs::ArcKind::{Give, Read, Reset, Take};
use crate::reduce::draft::Draft;
use crate::reduce::recipe::RecipeId;

pub fn apply(draft: &mut Draft, place: PlaceId) -> bool {
    let finals_must_be_dead = matches!(
        draft.goal.completion,
        Completion::Resting {
            must_be_dead: true,
            ..
        }
    );
    if finals_must_be_dead && draft[place].may_rest {
        return false;
    }
    let readers = draft[place].arcs[Read].ids();
    let idle: Vec<TransitionId> = readers
        .filter(|&step| is_removable(draft, place, step))
        .collect();
    let mut represented = None;
    for &step in &idle {
        let recipe = draft[step].recipe;
        represented =
            Some(represented.map_or(recipe, |others| draft.recipes.representing(others, recipe)));
        draft.remove_step(step);
    }
    if let Some(represented) = represented {
        hand_over(draft, place, represented);
    }
    !idle.is_empty()
}

fn is_removable(draft: &Draft, place: PlaceId, step: TransitionId) -> bool {
    let arcs = &draft[step].arcs;
    let needs_one_token = arcs.len() == 1 && arcs[Read].weight(place) == 1;
    arcs.has_none(&[Take, Give, Reset])
        && (needs_one_token || !draft.recipes.must_fire(draft[step].recipe))
}

fn hand_over(draft: &mut Draft, place: PlaceId, represented: RecipeId) {
    if draft[place].is_marked {
        return draft.recipes.mark_certain(represented);
    }
    for (giver, _) in draft[place].arcs[Give].to_vec() {
        draft[giver].recipe = draft.recipes.representing(draft[giver].recipe, represented);
    }
}
