//! Whether every run ends: a depth-first search for a cycle of markings.
//!
//! Where a choice is enabled that nothing else can disturb or be disturbed by, only its options are
//! followed. An endless run either takes one of them, which can then be moved to the front, or
//! never does, and is then still possible after any of them. So a cycle is found if there is one.

use hashbrown::HashMap;
use joinwise_net::effort::probes::{TERMINATION, TERMINATION_STATES};
use joinwise_net::{Budget, Goal, Marking, Net, PlaceId, TransitionId, WeightedPlace};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    OnPath,
    Left,
}

/// `None` if the search gave up.
pub(super) fn every_run_ends(net: &Net, goal: &Goal, budget: &Budget) -> Option<bool> {
    let max_states = TERMINATION_STATES.min(TERMINATION / net.transition_count().max(1));
    let mut visits = HashMap::<Vec<WeightedPlace>, Visit>::new();
    let sparse = |marking: &Marking| marking.marked().collect::<Vec<_>>();
    let mut path = vec![(None, goal.starts.iter().map(sparse).collect::<Vec<_>>())];
    while let Some((state, successors)) = path.last_mut() {
        let Some(next) = successors.pop() else {
            visits.extend(state.take().map(|state| (state, Visit::Left)));
            path.pop();
            continue;
        };
        match visits.get(&next) {
            Some(Visit::OnPath) => return Some(false),
            Some(Visit::Left) => continue,
            None if visits.len() >= max_states => return None,
            None => budget.check().ok()?,
        }
        let marking = Marking::with(net.place_count(), next.iter().copied());
        let fire = |step| {
            let mut after = marking.clone();
            net.fire(&mut after, step).ok().map(|()| sparse(&after))
        };
        let successors = steps_to_follow(net, &marking)
            .into_iter()
            .map(fire)
            .collect::<Option<_>>()?;
        visits.insert(next.clone(), Visit::OnPath);
        path.push((Some(next), successors));
    }
    Some(true)
}

fn steps_to_follow(net: &Net, marking: &Marking) -> Vec<TransitionId> {
    let enabled: Vec<_> = net.enabled(marking).collect();
    let options = enabled.iter().find_map(|&step| isolated_choice(net, step));
    options.map_or(enabled, <[_]>::to_vec)
}

/// The transitions that share the inputs of `step`, if they affect no others but by adding tokens.
fn isolated_choice(net: &Net, step: TransitionId) -> Option<&[TransitionId]> {
    let inputs = &net[step].inputs;
    let options = net.consumers(inputs.first()?.0);
    let is_untested = |place: PlaceId| {
        net.inhibited(place).is_empty()
            && net.resetters(place).is_empty()
            && net.capacity(place).is_none()
    };
    let is_private = |&(place, _): &WeightedPlace| {
        net.consumers(place) == options && net.readers(place).is_empty() && is_untested(place)
    };
    let is_alike = |&option: &TransitionId| {
        let arcs = &net[option];
        arcs.inputs == *inputs
            && arcs.reads.is_empty()
            && arcs.inhibitors.is_empty()
            && arcs.resets.is_empty()
            && arcs.outputs.iter().all(|arc| is_untested(arc.0))
    };
    (inputs.iter().all(is_private) && options.iter().all(is_alike)).then_some(options)
}
