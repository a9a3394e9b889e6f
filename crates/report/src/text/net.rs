//! What `explain` prints of any net: the notions that it meets, its short circuit, and invariants.

use joinwise_model::{ElementId, Explanation, Model, TransitionInvariant};
use joinwise_net::PlaceId;

use super::bullet;

const INVARIANTS_SHOWN: usize = 4;
const TERMS_SHOWN: usize = 8;

pub(super) fn net(model: &Model, explanation: &Explanation) -> String {
    let mut text = String::new();
    if let Some(notions) = explanation.notions {
        text += &bullet("notions: ", &answers(&notions.named()));
    }
    if let Some(circuit) = explanation.short_circuit {
        text += &bullet("short-circuited: ", &answers(&circuit.named()));
    }
    if let Some(structure) = &explanation.structure {
        let of_places = |weights: &Vec<(PlaceId, u64)>| {
            sum(
                model,
                weights.iter().map(|it| (model.origins[it.0].element, it.1)),
            )
        };
        let of_steps = |invariant: &TransitionInvariant| {
            let steps = invariant.firings.iter();
            let steps = sum(model, steps.map(|it| (model.origins[it.0].element, it.1)));
            if invariant.cases == 0 {
                steps + " (a loop)"
            } else {
                steps
            }
        };
        text += &list(
            "place invariants",
            structure.place_invariants.iter().map(of_places),
        );
        text += &list(
            "transition invariants",
            structure.transition_invariants.iter().map(of_steps),
        );
    }
    if text.is_empty() {
        text
    } else {
        format!("\n{text}")
    }
}

fn answers(named: &[(&str, Option<bool>)]) -> String {
    let answer = |&(name, holds): &(&str, Option<bool>)| match holds {
        Some(true) => name.to_owned(),
        Some(false) => format!("not {name}"),
        None => format!("{name} undecided"),
    };
    named.iter().map(answer).collect::<Vec<_>>().join(", ")
}

fn sum(model: &Model, terms: impl ExactSizeIterator<Item = (ElementId, u64)>) -> String {
    let hidden = terms.len().saturating_sub(TERMS_SHOWN);
    let term = |(element, factor)| match factor {
        1 => model.quote(element),
        _ => format!("{factor}·{}", model.quote(element)),
    };
    let more = (hidden > 0).then(|| format!("{hidden} more"));
    let terms: Vec<_> = terms.take(TERMS_SHOWN).map(term).chain(more).collect();
    terms.join(" + ")
}

fn list(heading: &str, items: impl ExactSizeIterator<Item = String>) -> String {
    let heading = match items.len() {
        0 => return String::new(),
        1..=INVARIANTS_SHOWN => format!("{heading}:\n"),
        count => format!("{heading} ({INVARIANTS_SHOWN} of {count}; --format json lists them):\n"),
    };
    let lines = items
        .take(INVARIANTS_SHOWN)
        .map(|item| bullet("  - ", &item));
    heading + &lines.collect::<String>()
}
