//! Tells a chain as a repair: what each edit does to the user's model, and which fault it is for.

mod words;

use std::sync::Arc;

use joinwise_model::{Edit, ElementId, Finding, Repair};

use super::chain::{Chain, Identity};
use super::wiring;
use words::Names;

/// `errors` are the first findings of the report.
pub(super) fn repair(chain: &Chain, errors: &[Finding]) -> Repair {
    let last = chain.last();
    let mut edits: Vec<Edit> = Vec::new();
    let mut elements = Vec::new();
    for (index, operation) in chain.operations.iter().enumerate() {
        let (before, after) = (&chain.stages[index], &chain.stages[index + 1]);
        let identity = |element: ElementId| before.identities[element.index()];
        let named: Vec<_> = operation
            .elements()
            .into_iter()
            .filter_map(|it| identity(it).original())
            .collect();
        let is_added = |id: &ElementId| matches!(last.identities[id.index()], Identity::Added { stage, .. } if stage == after.number);
        let added: Vec<_> = last
            .model
            .elements
            .iter()
            .map(|(id, _)| id)
            .filter(is_added)
            .collect();
        let mut is_kept = vec![false; chain.original().elements.len()];
        (after.identities.iter().filter_map(|it| it.original()))
            .for_each(|it| is_kept[it.index()] = true);
        let earlier = before.identities.iter().filter_map(|it| it.original());
        let altered = operation.altered(&before.model).map(identity);
        let names = Names {
            chain,
            stage: before,
        };
        let (action, mut arguments) = names.action(operation);
        let mut nodes = added
            .iter()
            .map(|&it| &last.model.elements[it])
            .filter(|it| it.link().is_none());
        arguments.extend(nodes.next().map(|node| ("new_id", node.id.clone())));
        edits.push(Edit {
            instruction: names.instruction(operation),
            action,
            arguments,
            // An edit that names only new elements goes on with the work of the one before.
            fault: nearest_fault(chain, &named, errors)
                .or(edits.last().map(|it| it.fault))
                .unwrap_or(0),
            removed: earlier.filter(|it| !is_kept[it.index()]).collect(),
            changed: Vec::from_iter(altered.and_then(|it| it.original().zip(last.find(it)))),
            added,
        });
        elements.extend(named);
    }
    elements.sort_unstable();
    elements.dedup();
    let instructions: Vec<_> = edits.iter().map(|it| it.instruction.as_str()).collect();
    Repair {
        description: instructions.join("; "),
        edits,
        elements,
        repaired_text: last.model.source.text.clone(),
        originals: last.identities.iter().map(|it| it.original()).collect(),
        model: Arc::clone(&last.model),
    }
}

/// The error that points nearest to `named`, and of equals the one whose main element is nearest.
fn nearest_fault(chain: &Chain, named: &[ElementId], errors: &[Finding]) -> Option<usize> {
    let distances = wiring::distances(chain.original(), &[*named.first()?]);
    let remoteness = |(index, error): (usize, &Finding)| {
        let apart = || error.elements().map(|it| distances[it.index()]);
        Some((apart().min()?, apart().next()?, index))
    };
    Some(errors.iter().enumerate().filter_map(remoteness).min()?.2)
}
