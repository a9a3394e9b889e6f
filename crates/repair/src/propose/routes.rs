//! Edits of an XRL route.

use joinwise_model::{Block, ElementId, Elements};

use super::{Reach, Steps};
use crate::scene::Scene;
use crate::step::Step;

pub(super) fn steps<'a>(scene: &'a Scene<'_>, reach: Reach) -> Steps<'a> {
    const NEAR_STEPS: usize = 60;
    let elements = &scene.model.elements;
    let mut last_child = vec![None; elements.len()];
    for (id, parent) in elements
        .iter()
        .filter_map(|(id, element)| Some((id, element.parent?)))
    {
        last_child[parent.index()] = Some(id);
    }
    let blocks = scene
        .nearest()
        .filter(|&block| elements[block].block().is_some());
    let steps = blocks.flat_map(move |block| of_block(elements, &last_child, block));
    match reach {
        Reach::Near => Box::new(steps.take(NEAR_STEPS)),
        Reach::Anywhere => Box::new(steps),
        Reach::Far => Box::new(std::iter::empty()),
    }
}

fn of_block(elements: &Elements, last_child: &[Option<ElementId>], block: ElementId) -> Vec<Step> {
    let become_one_of = |tags: &[&'static str]| {
        tags.iter()
            .map(|&tag| Step::ChangeBlock { block, tag })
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
                .map(|after| Step::MoveAfter {
                    element: block,
                    after,
                })
                .collect()
        }
        Some(Block::WaitAll) => vec![
            Step::AddTimeout(block),
            Step::ChangeBlock {
                block,
                tag: "wait_any",
            },
        ],
        Some(Block::WaitAny) => vec![Step::AddTimeout(block)],
        Some(Block::ParallelSync) => become_one_of(&["choice", "parallel_no_sync"]),
        Some(Block::AnySequence) => become_one_of(&["sequence", "parallel_sync"]),
        Some(Block::Choice | Block::ParallelNoSync) => become_one_of(&["parallel_sync"]),
        Some(Block::ParallelPartSync) => become_one_of(&["parallel_sync", "parallel_no_sync"]),
        _ => Vec::new(),
    }
}
