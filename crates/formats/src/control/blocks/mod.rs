//! Finds the well-nested parts of a model, where an inclusive join needs no look upstream.
//!
//! A *thread* is a region with one way in, in which a token stays one token: it has only exclusive
//! choices and merges, interrupting boundary events, and blocks. A *block* is a fork whose branches
//! are threads that all end at the same join, from wherever in them the token is. An activity with
//! non-interrupting boundary events is a fork too, with an optional branch for each. A branch may
//! reach an inclusive join by any of several flows, or as an inner block with that same join.
//!
//! With one token at the fork, the block's inclusive join is enabled exactly when every branch that
//! was taken has arrived. So the fork can send word of the branches that it skips, and the join
//! becomes a parallel one. Likewise an inclusive join inside a thread sees one token, and merges.
//! The net is then plain and free-choice there, and reduces however wide the block is.
//!
//! If a second token enters a block before the first has left, it can follow the first and catch up
//! with it, so the model is unsound under either encoding. That fails only where a node
//! [can wait](super::wiring::Node::can_wait), and such a block is used only if its whole scope is a
//! thread, where there is no second token.

mod finder;
mod leaky;

use std::collections::BTreeMap;

use super::{FlowId, NodeId, Wiring};
use finder::Finder;
pub(super) use leaky::closes_leaky_block;

/// How a thread's token reaches a join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Flow(FlowId),
    /// As all the branches of this fork.
    Block(NodeId),
}

/// How a branch begins.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Flow(FlowId),
    /// As the fork's own token goes on, beside its non-interrupting events.
    Host,
    Event(NodeId),
}

pub(super) struct Branch {
    pub head: Head,
    /// It ends by one of these.
    pub arrivals: Vec<Arrival>,
}

pub(super) struct Block {
    pub join: NodeId,
    pub branches: Vec<Branch>,
    /// How many of the join's flows its branches end in.
    width: usize,
    /// How the joins that lie inside its branches are reached.
    inner_joins: Vec<(NodeId, Arrival)>,
    pub can_wait: bool,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// By fork.
    pub used: BTreeMap<NodeId, Block>,
    /// By join: any one of these lets it fire. Other joins are left as they are drawn.
    pub entries: BTreeMap<NodeId, Vec<Arrival>>,
    /// By scope.
    pub is_thread: Vec<bool>,
}

impl Blocks {
    pub fn of(wiring: &Wiring) -> Self {
        let mut finder = Finder::with_all_blocks(wiring);
        let mut found = Self::default();
        let mut pending = Vec::new();
        for scope in 0..wiring.scopes.len() {
            let joins = finder.joins_of_thread(scope);
            found.is_thread.push(joins.is_some());
            pending.extend(joins.into_iter().flatten());
        }
        for (fork, block) in finder.blocks.iter().enumerate() {
            let stands_alone = |block: &&Block| {
                !block.can_wait && block.width == wiring.nodes[block.join].incoming.len()
            };
            pending.extend(
                block
                    .as_ref()
                    .filter(stands_alone)
                    .map(|block| (block.join, Arrival::Block(fork))),
            );
        }
        while let Some((join, arrival)) = pending.pop() {
            let is_known =
                matches!(arrival, Arrival::Block(fork) if found.used.contains_key(&fork));
            if !is_known {
                found.entries.entry(join).or_default().push(arrival);
                found.adopt(arrival, &mut finder, &mut pending);
            }
        }
        found
    }

    /// Takes over the block behind `arrival` and those that its branches end in.
    fn adopt(
        &mut self,
        arrival: Arrival,
        finder: &mut Finder<'_>,
        joins: &mut Vec<(NodeId, Arrival)>,
    ) {
        let mut arrivals = vec![arrival];
        while let Some(arrival) = arrivals.pop() {
            if let Arrival::Block(fork) = arrival
                && let Some(mut block) = finder.blocks[fork].take()
            {
                arrivals.extend(block.branches.iter().flat_map(|branch| &branch.arrivals));
                joins.append(&mut block.inner_joins);
                self.used.insert(fork, block);
            }
        }
    }
}
