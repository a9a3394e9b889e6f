//! Removes the transitions that need a place which no token can ever reach.
//!
//! A place is *reachable* if a start marks it, or it is an output of a transition all of whose
//! inputs and read places are reachable. By induction on a run, every marked place is reachable,
//! whatever the weights, inhibitors and resets. The other transitions never fire, so removing
//! them changes no behaviour; a group that loses all its members is dead.

use joinwise_net::{PlaceId, TransitionId};

use crate::reduce::arcs::ArcKind::{Give, Read, Take};
use crate::reduce::draft::{Draft, Step};

pub fn apply(draft: &mut Draft) -> bool {
    let needs = |step: &Step| step.arcs[Take].len() + step.arcs[Read].len();
    let mut missing: Vec<usize> = draft.steps.iter().map(needs).collect();
    let mut is_reachable = vec![false; draft.places.len()];
    let marked = draft.live_places().filter(|&place| draft[place].is_marked);
    let free = draft.live_steps().filter(|step| missing[step.index()] == 0);
    let supplied = free.flat_map(|step| draft[step].arcs[Give].ids());
    let mut pending: Vec<PlaceId> = marked.chain(supplied).collect();
    while let Some(place) = pending.pop() {
        if std::mem::replace(&mut is_reachable[place.index()], true) {
            continue;
        }
        let arcs = &draft[place].arcs;
        for step in arcs[Take].ids().chain(arcs[Read].ids()) {
            missing[step.index()] -= 1;
            if missing[step.index()] == 0 {
                pending.extend(draft[step].arcs[Give].ids());
            }
        }
    }
    let starved = draft.live_steps().filter(|step| missing[step.index()] > 0);
    let starved: Vec<TransitionId> = starved.collect();
    for &step in &starved {
        draft.remove_step(step);
    }
    !starved.is_empty()
}
