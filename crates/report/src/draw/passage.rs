//! The ways into, out of and past a block. A model of blocks has no links, so these are what the
//! wires of its drawing stand for, and what a run colours.

use joinwise_model::{Block, ElementId, Elements};

#[derive(Clone, Copy, Debug)]
pub enum Passage {
    Into(ElementId),
    OutOf(ElementId),
    /// Past all the children of a condition or a loop.
    Past(ElementId),
}

impl Passage {
    /// A number that no element and no other passage has.
    pub fn figure(self, elements: &Elements) -> usize {
        let (block, kind) = match self {
            Self::Into(block) => (block, 1),
            Self::OutOf(block) => (block, 2),
            Self::Past(block) => (block, 3),
        };
        kind * elements.len() + block.index()
    }

    /// What control passes through from one element to another: out to the block that holds both,
    /// and in again.
    pub fn between(elements: &Elements, from: ElementId, to: ElementId) -> Vec<Self> {
        let parent = |&child: &ElementId| elements[child].parent;
        let [mut out_of, mut into] =
            [from, to].map(|end| Vec::from_iter(std::iter::successors(Some(end), parent)));
        while !out_of.is_empty() && out_of.last() == into.last() {
            out_of.pop();
            into.pop();
        }
        // Control does not come back from a branch that has stopped or is detached.
        let block = |element: Option<ElementId>| elements[element?].block();
        let returns = |element: &ElementId| {
            !matches!(block(Some(*element)), Some(Block::Stop | Block::Terminate))
                && block(parent(element)) != Some(Block::ParallelNoSync)
        };
        (out_of.into_iter().take_while(returns).map(Self::OutOf))
            .chain(into.into_iter().map(Self::Into))
            .collect()
    }
}
