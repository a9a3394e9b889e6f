//! Tells which element of an edited model is which of the model before.
//!
//! A node goes by its id, and one that has none by its kind and its turn among its like. A link goes
//! by its ends too, so one that was moved counts as another.

use hashbrown::HashMap;
use joinwise_model::{Element, ElementId, Model};

use super::operation::Operation;

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Node(&'a str),
    Anonymous(&'static str, Option<&'a str>),
    Link(Option<&'a str>, [Option<ElementId>; 2]),
}

/// For each element of `after`, which `operation` made of `before`, the one that it was.
pub(super) fn of(before: &Model, operation: &Operation, after: &Model) -> Vec<Option<ElementId>> {
    let mut unmatched: HashMap<Key<'_>, Vec<ElementId>> = HashMap::new();
    for (id, element) in before.elements.iter().rev() {
        let key = match (key(element, Some), operation) {
            (Key::Anonymous(_, label), &Operation::ChangeBlock { block, tag }) if block == id => {
                Key::Anonymous(tag, label)
            }
            (key, _) => key,
        };
        unmatched.entry(key).or_default().push(id);
    }
    let (links, nodes): (Vec<_>, Vec<_>) =
        (after.elements.iter()).partition(|(_, element)| element.link().is_some());
    let mut matches = vec![None; after.elements.len()];
    for (id, element) in nodes.into_iter().chain(links) {
        let key = key(element, |end| matches[end.index()]);
        matches[id.index()] = unmatched.get_mut(&key).and_then(Vec::pop);
    }
    matches
}

fn key(element: &Element, as_before: impl Fn(ElementId) -> Option<ElementId>) -> Key<'_> {
    let id = (!element.is_anonymous).then_some(element.id.as_str());
    match (element.link(), id) {
        (Some(link), _) => Key::Link(id, [link.from, link.to].map(as_before)),
        (None, Some(id)) => Key::Node(id),
        (None, None) => Key::Anonymous(element.noun, element.label.as_deref()),
    }
}
