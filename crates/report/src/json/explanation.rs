//! The fields that `explain` adds.

use joinwise_model::{
    ElementId, Explanation, GraphDiagnosis, Model, Repair, Structure, TransitionInvariant,
};
use joinwise_net::PlaceId;
use serde_json::{Value, json};

use super::ids;

pub(super) fn add(model: &Model, explanation: &Explanation, object: &mut Value) {
    object["repairs"] = explanation
        .repairs
        .iter()
        .map(|it| repair(model, it))
        .collect();
    if let Some(found) = &explanation.structure {
        object["structure"] = structure(model, found);
    }
    if let Some(notions) = explanation.notions {
        object["notions"] = notions.named().into_iter().collect();
    }
    if let Some(circuit) = explanation.short_circuit {
        object["short_circuit"] = circuit.named().into_iter().collect();
    }
    if let Some(diagnosis) = &explanation.graph {
        object["graph"] = graph(model, diagnosis);
    }
    object["undecided"] = explanation.undecided.clone().into();
}

fn repair(model: &Model, repair: &Repair) -> Value {
    let edits = repair.edits.iter().map(|edit| {
        let arguments = edit
            .arguments
            .iter()
            .map(|(name, value)| (*name, value.as_str()));
        let mut object: Value = [("action", edit.action)]
            .into_iter()
            .chain(arguments)
            .collect();
        object["instruction"] = edit.instruction.as_str().into();
        object["fault"] = edit.fault.into();
        object["removes"] = ids(model, &edit.removed);
        object["adds"] = ids(&repair.model, &edit.added);
        object["changes"] = ids(model, edit.changed.iter().map(|(old, _)| old));
        object
    });
    json!({"description": repair.description, "edits": edits.collect::<Value>()})
}

fn structure(model: &Model, structure: &Structure) -> Value {
    let sets = |sets: &[Vec<ElementId>]| sets.iter().map(|set| ids(model, set)).collect::<Value>();
    let weights = |places: &Vec<(PlaceId, u64)>| -> Value {
        let weight = |&(place, weight): &(PlaceId, u64)| (model.origins[place].id.as_str(), weight);
        places.iter().map(weight).collect()
    };
    let counts = |invariant: &TransitionInvariant| {
        let firings = invariant.firings.iter();
        let firings = firings.map(|&(step, count)| (model.origins[step].id.as_str(), count));
        json!({"transitions": firings.collect::<Value>(), "cases": invariant.cases})
    };
    json!({
        "free_choice": structure.non_free_choice_clusters.is_empty(),
        "well_structured": structure.is_well_structured,
        "s_coverable": structure.is_s_coverable,
        "non_free_choice_clusters": sets(&structure.non_free_choice_clusters),
        "place_transition_handles": pairs(model, &structure.place_transition_handles),
        "transition_place_handles": pairs(model, &structure.transition_place_handles),
        "s_components": sets(&structure.s_components),
        "places_outside_s_components": ids(model, &structure.places_outside_s_components),
        "places_outside_invariants": ids(model, &structure.places_outside_invariants),
        "place_invariants": structure.place_invariants.iter().map(weights).collect::<Value>(),
        "transition_invariants": structure.transition_invariants.iter().map(counts).collect::<Value>(),
        "unbounded_places": ids(model, &structure.unbounded_places),
        "non_live_transitions": ids(model, &structure.non_live_transitions),
    })
}

fn graph(model: &Model, graph: &GraphDiagnosis) -> Value {
    let id = |element: ElementId| &model.elements[element].id;
    let joins = graph.joins.iter().map(|join| {
        json!({
            "id": id(join.join),
            "fault": join.fault.name(),
            "root_cause": join.is_root_cause,
            "instance": pairs(model, &join.instance),
        })
    });
    let corresponding = graph.pairs.iter().map(|pair| {
        json!({"split": id(pair.split), "join": id(pair.join), "strong": pair.is_strong, "proper": pair.is_proper})
    });
    json!({
        "strongly_correct": graph.strongly_correct,
        "weakly_correct": graph.weakly_correct,
        "well_behaved": graph.well_behaved,
        "nesting": graph.nesting.name(),
        "correct_instance": graph.correct_instance.as_ref().map(|edges| pairs(model, edges)),
        "joins": joins.collect::<Value>(),
        "inactive_joins": ids(model, &graph.inactive_joins),
        "pairs": corresponding.collect::<Value>(),
    })
}

fn pairs(model: &Model, pairs: &[(ElementId, ElementId)]) -> Value {
    pairs
        .iter()
        .map(|(from, to)| ids(model, [from, to]))
        .collect()
}
