//! Edits of an XRL route.

use joinwise_model::{ElementId, Elements, Shape};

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
        .filter(|&block| elements[block].shape == Shape::Block);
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
    match elements[block].noun {
        "stop" | "terminate" => {
            let around = std::iter::successors(elements[block].parent, |&up| elements[up].parent);
            let lasts = around
                .filter(|&up| elements[up].noun == "sequence")
                .filter_map(|up| last_child[up.index()]);
            lasts
                .filter(|&after| after != block)
                .map(|after| Step::MoveAfter {
                    element: block,
                    after,
                })
                .collect()
        }
        "wait_all" => vec![
            Step::AddTimeout(block),
            Step::ChangeBlock {
                block,
                tag: "wait_any",
            },
        ],
        "wait_any" => vec![Step::AddTimeout(block)],
        "parallel_sync" => become_one_of(&["choice", "parallel_no_sync"]),
        "any_sequence" => become_one_of(&["sequence", "parallel_sync"]),
        "choice" | "parallel_no_sync" => become_one_of(&["parallel_sync"]),
        "parallel_part_sync" => become_one_of(&["parallel_sync", "parallel_no_sync"]),
        _ => Vec::new(),
    }
}
