//! Woflan's structural diagnosis, on the short-circuited net.
//!
//! See Verbeek, Basten and van der Aalst, "Diagnosing Workflow Processes Using Woflan". A sound net
//! may fail every one of these tests, so they give clues and never a verdict.

mod bounds;
mod clusters;
mod handles;
mod invariants;
mod liveness;
mod note;
mod s_components;
#[cfg(test)]
mod tests;

use joinwise_model::{ElementId, Finding, Kind, Model, Structure};
use joinwise_net::{Budget, Completion, Goal, Limit, Net, PlaceId, Transition, TransitionId};

pub(crate) use bounds::may_grow;
pub use bounds::{has_weights, must_be_safe};
pub(crate) use note::note;

/// The properties that a limit leaves open are named in `undecided`.
pub(crate) fn of(
    model: &Model,
    goal: &Goal,
    budget: &Budget,
    undecided: &mut Vec<String>,
) -> Structure {
    let circuit = short_circuited(&model.net, goal);
    let place = |place: PlaceId| model.origins[place].element;
    let transition = |step: TransitionId| Some(model.origins.steps.get(step.index())?.element);
    let places = |set: &[PlaceId]| set.iter().copied().map(place).collect::<Vec<_>>();
    let mut structure = Structure::default();
    let mut give_up =
        |what: &str, limit: Limit| undecided.push(format!("{what}: {}", reason(limit)));

    for cluster in clusters::non_free_choice(&model.net) {
        let mut elements: Vec<ElementId> = cluster
            .transitions
            .into_iter()
            .filter_map(transition)
            .collect();
        elements.dedup();
        structure
            .non_free_choice_clusters
            .push([elements, places(&cluster.places)].concat());
    }
    let handles = handles::of(&circuit, budget);
    structure.place_transition_handles = handles
        .place_transition
        .iter()
        .filter_map(|&(from, to)| Some((place(from), transition(to)?)))
        .collect();
    structure.transition_place_handles = handles
        .transition_place
        .iter()
        .filter_map(|&(from, to)| Some((transition(from)?, place(to))))
        .collect();
    structure.is_well_structured = handles.is_well_structured();
    handles
        .limit
        .into_iter()
        .for_each(|limit| give_up("further handles", limit));

    let cover = s_components::cover(&circuit, budget);
    structure.s_components = cover
        .components
        .iter()
        .map(|component| places(component))
        .collect();
    structure.places_outside_s_components = places(&cover.uncovered);
    structure.is_s_coverable = cover.is_complete();
    cover
        .limit
        .into_iter()
        .for_each(|limit| give_up("further threads of control", limit));

    let mut covered = cover.components.concat();
    covered.sort_unstable();
    covered.dedup();
    match invariants::uncovered(&circuit, &covered, budget) {
        Ok(uncovered) => structure.places_outside_invariants = places(&uncovered),
        Err(limit) => give_up("places outside every invariant", limit),
    }
    structure
}

/// Those that a run of the short-circuited net can lose for good. Extended nets have no short
/// circuit, and so none.
pub(crate) fn non_live_transitions(
    model: &Model,
    goal: &Goal,
    faults: &[Finding],
    budget: &Budget,
) -> Result<Vec<ElementId>, Limit> {
    if !matches!(goal.completion, Completion::Exactly(_)) {
        return Ok(Vec::new());
    }
    let has = |kind| faults.iter().any(|fault| fault.kind == kind);
    let lost = if has(Kind::Deadlock) {
        model.net.transitions().collect()
    } else {
        liveness::non_live(&short_circuited(&model.net, goal), &goal.starts, budget)?
    };
    let origins = lost
        .iter()
        .filter_map(|step| model.origins.steps.get(step.index()));
    let mut elements: Vec<_> = origins.map(|origin| origin.element).collect();
    elements.dedup();
    Ok(elements)
}

/// The effort of these searches is capped in steps, which the budget reports as states.
pub fn reason(limit: Limit) -> String {
    match limit {
        Limit::States => "the model is too large to list them".to_owned(),
        _ => limit.to_string(),
    }
}

/// The net with a step from each final marking back to the start. These steps come last.
fn short_circuited(net: &Net, goal: &Goal) -> Net {
    let mut builder = net.to_builder();
    if let Completion::Exactly(finals) = &goal.completion {
        for (end, start) in finals
            .iter()
            .flat_map(|end| goal.starts.iter().map(move |start| (end, start)))
        {
            builder.transition(Transition {
                inputs: end.marked().collect(),
                outputs: start.marked().collect(),
                ..Transition::default()
            });
        }
    }
    builder.build()
}
