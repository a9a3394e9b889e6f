//! Fuses two transitions with the same arcs.
//!
//! They are enabled in the same markings and lead to the same markings, so one of them does for
//! both, and represents the groups of both.

use hashbrown::HashMap;
use joinwise_net::TransitionId;

use crate::reduce::draft::Draft;

/// `seen` has, for each fingerprint, the transition that last had it.
pub fn apply(draft: &mut Draft, step: TransitionId, seen: &mut HashMap<u64, TransitionId>) -> bool {
    let known = seen.entry(draft[step].fingerprint).or_insert(step);
    let twin = *known;
    if twin == step || draft[twin].is_removed || draft[twin].arcs != draft[step].arcs {
        *known = step;
        return false;
    }
    draft[twin].recipe = draft.recipes.either(draft[twin].recipe, draft[step].recipe);
    draft.remove_step(step);
    true
}
