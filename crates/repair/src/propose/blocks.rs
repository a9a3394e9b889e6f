//! Edits of an XRL route.

use joinwise_model::{Block, ElementId, Elements};
use joinwise_net::effort::repair::NEAR_BLOCK_EDITS;

use super::{Neighbourhood, Operations};
use crate::operation::Operation;
use crate::subject::Subject;

pub(super) fn operations<'a>(
    subject: &'a Subject<'_>,
    neighbourhood: Neighbourhood,
) -> Operations<'a> {
    let elements = &subject.model.elements;
    let mut last_child = vec![None; elements.len()];
    for (id, parent) in elements
        .iter()
        .filter_map(|(id, element)| Some((id, element.parent?)))
    {
        last_child[parent.index()] = Some(id);
    }
    let blocks = subject
        .nearest()
        .filter(|&block| elements[block].block().is_some());
    let operations = blocks.flat_map(move |block| of_block(elements, &last_child, block));
    match neighbourhood {
        Neighbourhood::Near => Box::new(operations.take(NEAR_BLOCK_EDITS)),
        Neighbourhood::Anywhere => Box::new(operations),
        Neighbourhood::Far => Box::new(std::iter::empty()),
    }
}

fn of_block(
    elements: &Elements,
    last_child: &[Option<ElementId>],
    block: ElementId,
) -> Vec<Operation> {
    let become_one_of = |tags: &[&'static str]| {
        tags.iter()
            .map(|&tag| Operation::ChangeBlock { block, tag })
            .collect()
    };
    match elements[block].block() {
        Some(Block::Stop | Block::Terminate) => {
            let around = std::iter::successors(elements[block].parent, |&up| elements[up].parent);
            let lasts = around
                .filter(|&up| elements[up].block() == Some(Block::Sequence))
                .filter_map(|up| last_child[up.index()]);
            lasts
                .filter(|&after| after != block)
                .map(|after| Operation::MoveAfter {
                    element: block,
                    after,
                })
                .collect()
        }
        Some(Block::WaitAll) => vec![
            Operation::AddTimeout(block),
            Operation::ChangeBlock {
                block,
                tag: "wait_any",
            },
        ],
        Some(Block::WaitAny) => vec![Operation::AddTimeout(block)],
        Some(Block::ParallelSync) => become_one_of(&["choice", "parallel_no_sync"]),
        Some(Block::AnySequence) => become_one_of(&["sequence", "parallel_sync"]),
        Some(Block::Choice | Block::ParallelNoSync) => become_one_of(&["parallel_sync"]),
        Some(Block::ParallelPartSync) => become_one_of(&["parallel_sync", "parallel_no_sync"]),
        _ => Vec::new(),
    }
}
