//! Woflan's structural diagnosis, on the short-circuited net.
//!
//! See Verbeek, Basten and van der Aalst, "Diagnosing Workflow Processes Using Woflan". A sound net
//! may fail every one of these tests, so they give clues and never a verdict.

mod bounds;
mod circuit;
mod clusters;
mod handles;
mod invariants;
mod liveness;
mod note;
mod s_components;
#[cfg(test)]
mod tests;

use joinwise_ladder::linear::{Rays, Row};
use joinwise_model::{ElementId, Model, Structure, TransitionInvariant};
use joinwise_net::{Budget, Goal, Limit, PlaceId, TransitionId};

pub(crate) use bounds::may_grow;
pub use bounds::{has_weights, must_be_safe};
pub(crate) use circuit::add_circuit;
use circuit::short_circuited;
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
        Ok(uncovered) => {
            structure.is_conservative = uncovered.is_empty();
            structure.places_outside_invariants = places(&uncovered);
        }
        Err(limit) => give_up("places outside every invariant", limit),
    }
    let mut listed = |what, found: Result<Rays, Limit>| {
        let cut_short = |rays: &Rays| (!rays.is_complete).then_some(Limit::States);
        if let Some(limit) = found.as_ref().map_or_else(|&limit| Some(limit), cut_short) {
            give_up(what, limit);
        }
        let weights = |ray: Row| -> Option<Vec<(usize, u64)>> {
            ray.terms()
                .iter()
                .map(|it| Some((it.0, it.1.try_into().ok()?)))
                .collect()
        };
        found
            .into_iter()
            .flat_map(|rays| rays.minimal)
            .filter_map(weights)
    };
    structure.place_invariants = listed(
        "further place invariants",
        invariants::of_places(&circuit, budget),
    )
    .map(|weights| {
        weights
            .into_iter()
            .map(|it| (PlaceId::new(it.0), it.1))
            .collect()
    })
    .collect();
    let own_steps = model.net.transition_count();
    for counts in listed(
        "further transition invariants",
        invariants::of_transitions(&circuit, budget),
    ) {
        let (own, added) = counts.split_at(counts.partition_point(|it| it.0 < own_steps));
        structure.transition_invariants.push(TransitionInvariant {
            firings: own
                .iter()
                .map(|it| (TransitionId::new(it.0), it.1))
                .collect(),
            cases: added.iter().fold(0, |sum, it| it.1.saturating_add(sum)),
        });
    }
    structure
}

/// The effort of these searches is capped in steps, which the budget reports as states.
pub fn reason(limit: Limit) -> String {
    match limit {
        Limit::States => "the model is too large to list them".to_owned(),
        _ => limit.to_string(),
    }
}
