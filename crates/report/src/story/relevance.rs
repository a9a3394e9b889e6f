//! Which steps of a run the elements at fault depend on.
//!
//! Going backwards, a step is needed if it belongs to one of those elements, gives a token to a place
//! that a later needed step takes from, or empties a place that inhibits one. This only decides how
//! a run is shown: a new order is replayed, and kept only if it ends in the same marking.

use hashbrown::HashSet;
use joinwise_model::{ElementId, Model};
use joinwise_net::{PlaceId, Run, TransitionId};

/// The run's steps, each with whether it is needed. The others come last, where they can.
pub fn sorted(
    model: &Model,
    run: &Run,
    at_fault: impl Iterator<Item = ElementId>,
) -> Vec<(TransitionId, bool)> {
    let at_fault = at_fault.collect();
    let original = marked(model, &run.steps, &at_fault, false);
    let is_early = marked(model, &run.steps, &at_fault, true)
        .into_iter()
        .map(|it| it.1);
    let mut sorted = Vec::from_iter(is_early.zip(original.iter().copied()));
    sorted.sort_by_key(|&(is_early, _)| !is_early);
    let sorted: Vec<_> = sorted.into_iter().map(|(_, step)| step).collect();
    let reordered = Run {
        start: run.start,
        steps: sorted.iter().map(|&(step, _)| step).collect(),
    };
    match model.marking_after(&reordered) == model.marking_after(run) {
        true => sorted,
        false => original,
    }
}

/// With `minds_resets`, also the steps that must come before a needed one that would cancel them.
fn marked(
    model: &Model,
    steps: &[TransitionId],
    at_fault: &HashSet<ElementId>,
    minds_resets: bool,
) -> Vec<(TransitionId, bool)> {
    let net = &model.net;
    let is_at_fault = |step: TransitionId| at_fault.contains(&model.origins[step].element);
    let awaited = net.transitions().filter(|&step| is_at_fault(step));
    let mut wanted: HashSet<PlaceId> = (net.places())
        .filter(|&place| at_fault.contains(&model.origins[place].element))
        .chain(awaited.flat_map(|step| net[step].needs().map(|(place, _)| place)))
        .collect();
    let mut inhibiting = HashSet::new();
    let mut marked = Vec::with_capacity(steps.len());
    for &step in steps.iter().rev() {
        let arcs = &net[step];
        let mut emptied = arcs.inputs.iter().map(|arc| &arc.0).chain(&arcs.resets);
        let is_needed = is_at_fault(step)
            || arcs.outputs.iter().any(|arc| wanted.contains(&arc.0))
            || emptied.any(|place| inhibiting.contains(place));
        if is_needed {
            wanted.extend(arcs.needs().map(|(place, _)| place));
            inhibiting.extend(arcs.inhibitors.iter().map(|arc| arc.0));
            inhibiting.extend(arcs.resets.iter().filter(|_| minds_resets));
        }
        marked.push((step, is_needed));
    }
    marked.reverse();
    marked
}
