//! Tokens and steps in the words of the model's language.

use joinwise_model::{Connector, ElementId, Model, PlaceRole, Shape, wording};
use joinwise_net::{PlaceId, Tokens, TransitionId};

/// What a step that needs `count` more tokens in `place` is waiting for.
pub(super) fn awaited(model: &Model, place: PlaceId, count: Tokens) -> String {
    let origin = &model.origins[place];
    let element = &model.elements[origin.element];
    match (origin.role, &element.shape) {
        (PlaceRole::Signalled, Shape::Link(link)) => {
            format!("a message from {}", model.quote(link.from))
        }
        (_, Shape::Link(link)) => format!("{} from {}", tokens(count), model.quote(link.from)),
        (PlaceRole::Holds, Shape::Block(_)) if count == 1 => "one more branch".to_owned(),
        (PlaceRole::Holds, Shape::Block(_)) => format!("{count} more branches"),
        (PlaceRole::Holds, _) => format!("{} in {}", tokens(count), model.quote(origin.element)),
        _ => model.describe(origin.element),
    }
}

/// Where the tokens in `place` are.
pub(super) fn whereabouts(model: &Model, place: PlaceId, count: Tokens) -> String {
    let origin = &model.origins[place];
    let described = model.describe(origin.element);
    match origin.role {
        PlaceRole::Running => format!("{described} is running"),
        PlaceRole::Finished => format!("{described} has completed"),
        _ => {
            let preposition = match model.elements[origin.element].shape {
                Shape::Link(_) => "on",
                Shape::Place => "in",
                _ => "at",
            };
            let verb = if count == 1 { "is" } else { "are" };
            format!("{} {verb} {preposition} {described}", tokens(count))
        }
    }
}

pub(super) fn tokens(count: Tokens) -> String {
    match count {
        1 => "a token".to_owned(),
        _ => wording::count(count.into(), "token"),
    }
}

pub(crate) fn quoted_list(model: &Model, elements: &[ElementId]) -> String {
    wording::list(elements.iter().map(|&element| model.quote(element)), "and")
}

/// The elements that a user sees in `steps`, each once; all of them if every step is silent.
pub(super) fn elements_in(model: &Model, steps: &[TransitionId]) -> Vec<ElementId> {
    let visible = model.trace(steps);
    if visible.is_empty() {
        return distinct(steps.iter().map(|&step| model.origins[step].element));
    }
    distinct(visible.iter().map(|step| step.element))
}

/// Keeps the first of each.
pub(crate) fn distinct(elements: impl IntoIterator<Item = ElementId>) -> Vec<ElementId> {
    let mut seen = hashbrown::HashSet::new();
    elements
        .into_iter()
        .filter(|&element| seen.insert(element))
        .collect()
}

pub(super) fn joins_with(model: &Model, element: ElementId, connector: Connector) -> bool {
    model.elements[element]
        .routing
        .is_some_and(|routing| routing.join == connector)
}
