//! What a flow chart says of its author's intent, and the slips of the hand that it gives away.
//!
//! Advice and repair both go by these signs. No verdict does.

pub(crate) mod advice;

use joinwise_model::{Connector, Element, ElementId, LinkStyle, Model, Shape, Side, wording};

fn outgoing(model: &Model, node: ElementId) -> impl Iterator<Item = &Element> {
    (model.links(node, Side::Split).iter()).map(|&link| &model.elements[link])
}

fn name(link: &Element) -> Option<&str> {
    let label = link.label.as_deref().map(str::trim);
    label.filter(|&label| !label.is_empty() && label != link.id)
}

fn is_guarded(link: &Element) -> bool {
    (link.link()).is_some_and(|it| matches!(it.style, LinkStyle::Conditional | LinkStyle::Default))
}

/// A flow out of it has a condition, or is its default.
pub fn has_conditions(model: &Model, node: ElementId) -> bool {
    outgoing(model, node).any(is_guarded)
}

/// It has conditions or a question.
pub fn asks(model: &Model, node: ElementId) -> bool {
    let label = model.elements[node].label.as_deref();
    has_conditions(model, node) || label.is_some_and(|label| label.contains(['?', '？', '؟']))
}

/// A flow out of it is named, in a model whose tool does not name them all.
pub fn has_answers(model: &Model, node: ElementId) -> bool {
    let mut links = model
        .elements
        .links()
        .filter(|(_, it)| it.carries_control());
    outgoing(model, node).any(|link| name(link).is_some())
        && links.any(|(link, _)| name(&model.elements[link]).is_none())
}

/// It splits, and its author meant it to choose: by a race, by conditions, or by a question or answers.
pub fn decides(model: &Model, node: ElementId) -> bool {
    model.links(node, Side::Split).len() > 1
        && (model.connector(node, Side::Split) == Some(Connector::EventBased)
            || asks(model, node)
            || outgoing(model, node).any(|link| name(link).is_some()))
}

/// Another flow has the same ends and says all that this one does. Of two alike, it is the later.
pub fn is_copy(model: &Model, link: ElementId) -> bool {
    let elements = &model.elements;
    let Some(ends) = elements[link].link().filter(|it| it.carries_control()) else {
        return false;
    };
    let content = |flow: &Element| model.source.text.get(flow.head.end..flow.span.end);
    let says_no_more = |one: &Element, other: &Element| {
        let is_alike = one.link() == other.link() && content(one) == content(other);
        (name(one).is_none() || name(one) == name(other)) && (is_alike || !is_guarded(one))
    };
    let twins = model.links(ends.from, Side::Split).iter();
    let mut twins = twins.filter(|&&twin| twin != link && model.end(twin, Side::Join) == ends.to);
    // A gateway that splits into these two alone, and joins nothing, was drawn for them.
    let counts = Side::BOTH.map(|side| model.links(ends.from, side).len());
    let is_meant = matches!(elements[ends.from].shape, Shape::Gateway(_)) && counts == [1, 2];
    !model.notation.is_net()
        && !is_meant
        && twins.any(|&twin| {
            says_no_more(&elements[link], &elements[twin])
                && (twin < link || !says_no_more(&elements[twin], &elements[link]))
        })
}

/// A node that could have flows, and has none.
pub fn is_left_over(model: &Model, node: ElementId) -> bool {
    let element = &model.elements[node];
    let stands_alone = matches!(
        element.shape,
        Shape::Subprocess {
            is_event_triggered: true,
            ..
        }
    );
    element.routing.is_some()
        && !stands_alone
        && Side::BOTH
            .iter()
            .all(|&side| model.links(node, side).is_empty())
}

/// Each link event that lacks its partner, with one whose name it may have been meant to have. The
/// likeliest come first.
pub fn mistyped_links(model: &Model) -> Vec<(ElementId, ElementId)> {
    let (elements, mut pairs) = (&model.elements, Vec::new());
    let lost = model.jumps.iter().filter(|jump| jump.catch.is_none());
    for (throw, name) in lost
        .clone()
        .filter_map(|jump| Some((jump.throw?, &jump.name)))
    {
        let is_in_scope = |catch: ElementId| elements[catch].parent == elements[throw].parent;
        let mut catches: Vec<_> = (model.jumps.iter())
            .filter(|jump| jump.catch.is_some_and(is_in_scope))
            .collect();
        if catches.iter().any(|jump| jump.throw.is_none()) {
            catches.retain(|jump| jump.throw.is_none());
        }
        let nearest = wording::nearest(name, catches.iter().map(|jump| jump.name.as_str()));
        for jump in nearest
            .iter()
            .filter_map(|&it| catches.iter().find(|jump| jump.name == it))
        {
            let Some(catch) = jump.catch else { continue };
            let is_name_meant = elements[catch].name() == name
                || lost.clone().filter(|it| it.name == *name).count() > 1;
            let mut both = [(throw, catch), (catch, throw)];
            both.rotate_left(usize::from(is_name_meant && jump.throw.is_none()));
            pairs.extend(both.into_iter().take(1 + usize::from(jump.throw.is_none())));
        }
    }
    pairs
}
