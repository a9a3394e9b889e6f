//! The structural clues in one note.

use joinwise_model::{ElementId, Finding, Kind, Model, Structure, wording};

/// `None` for a net that passes every structural test.
pub(crate) fn note(model: &Model, structure: &Structure) -> Option<Finding> {
    let failed = [
        (
            !structure.non_free_choice_clusters.is_empty(),
            "not free-choice",
        ),
        (
            structure.is_well_structured == Some(false),
            "not well-structured",
        ),
        (structure.is_s_coverable == Some(false), "not S-coverable"),
    ];
    let failed: Vec<String> = failed
        .iter()
        .filter(|test| test.0)
        .map(|test| test.1.to_owned())
        .collect();
    if failed.is_empty() {
        return None;
    }
    let names = |elements: &[ElementId]| {
        wording::list(elements.iter().map(|&element| model.quote(element)), "and")
    };
    let more = |count: usize| {
        if count > 1 {
            format!(" (and {} more such)", count - 1)
        } else {
            String::new()
        }
    };
    let mut note = Finding::note(
        Kind::Structure,
        format!(
            "the net is {}, which is no fault in itself",
            wording::list(failed, "and")
        ),
    );
    if let clusters @ [first, ..] = &structure.non_free_choice_clusters[..] {
        note.details.push(format!(
            "the choice among {} is not free{}",
            names(first),
            more(clusters.len())
        ));
    }
    let handles = [
        (
            &structure.place_transition_handles,
            "alternatives",
            "are synchronized at",
        ),
        (
            &structure.transition_place_handles,
            "parallel branches",
            "merge in",
        ),
    ];
    for (pairs, branches, meet) in handles {
        if let Some(&(from, to)) = pairs.first() {
            note.details.push(format!(
                "{branches} from {} {meet} {}{}",
                model.quote(from),
                model.quote(to),
                more(pairs.len())
            ));
        }
    }
    // A place outside every invariant is outside every thread of control, and the stronger clue.
    match (
        &structure.places_outside_invariants[..],
        &structure.places_outside_s_components[..],
    ) {
        ([], []) => {}
        ([], places) => note
            .details
            .push(format!("no thread of control covers {}", names(places))),
        (places, _) => note.details.push(format!(
            "no invariant or thread of control covers {}",
            names(places)
        )),
    }
    Some(note)
}
