//! Walks the branches of each fork, inner forks first, to see whether they make a block.

use hashbrown::HashSet;
use joinwise_model::Connector;

use super::{Arrival, Block, Branch, Head};
use crate::control::{FlowId, NodeId, ScopeId, Wiring};

/// An activity ends by another step for each set of its non-interrupting events that have fired.
const MOST_EVENTS: usize = 3;

/// What a token meets from some point on, up to the joins that would hold it back.
#[derive(Default)]
struct Walk {
    /// No other token is in the scope.
    is_alone: bool,
    members: Vec<NodeId>,
    pending: Vec<NodeId>,
    /// Each move between members, target first.
    moves: Vec<(NodeId, NodeId)>,
    /// Where it came to a join other than an exclusive one.
    joins: Vec<(NodeId, Arrival)>,
    can_wait: bool,
}

pub(super) struct Finder<'a> {
    wiring: &'a Wiring,
    /// By fork. A block may leave some flows of an inclusive join to others.
    pub blocks: Vec<Option<Block>>,
    /// By node: the walk that it is a member of. No node lies in two threads of one level, so a
    /// walk that meets another's node fails, and all walks together take linear time.
    owners: Vec<usize>,
    /// By node: the last walk that came to it, and by how many of its flows.
    arrivals: Vec<(usize, usize)>,
    walk: usize,
}

/// The nodes that a token can reach. A fork comes before everything in its block.
fn discovery_order(wiring: &Wiring) -> Vec<NodeId> {
    let mut is_seen = vec![false; wiring.nodes.len()];
    let starts = wiring.scopes.iter().flat_map(|scope| &scope.starts);
    let mut order: Vec<NodeId> = starts.copied().collect();
    order.iter().for_each(|&start| is_seen[start] = true);
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        let successors = wiring.successors(node);
        order.extend(successors.filter(|&to| !std::mem::replace(&mut is_seen[to], true)));
        next += 1;
    }
    order
}

impl<'a> Finder<'a> {
    pub fn with_all_blocks(wiring: &'a Wiring) -> Self {
        let count = wiring.nodes.len();
        let mut finder = Self {
            wiring,
            blocks: (0..count).map(|_| None).collect(),
            owners: vec![0; count],
            arrivals: vec![(0, 0); count],
            walk: 0,
        };
        for fork in discovery_order(wiring).into_iter().rev() {
            finder.blocks[fork] = finder.block_at(fork);
        }
        finder
    }

    /// How the joins of a scope are reached, if it is one thread.
    pub fn joins_of_thread(&mut self, scope: ScopeId) -> Option<Vec<(NodeId, Arrival)>> {
        let scope = &self.wiring.scopes[scope];
        if scope.has_side_entries {
            return None;
        }
        self.walk += 1;
        let mut walk = Walk {
            is_alone: true,
            ..Walk::default()
        };
        for &start in &scope.starts {
            self.visit(start, &mut walk)?;
        }
        self.run(&mut walk)?;
        walk.joins
            .iter()
            .all(|&(join, _)| self.is_member(join))
            .then_some(walk.joins)
    }

    fn side_events(&self, host: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let attached = self.wiring.nodes[host].attached.iter();
        attached.filter(|it| !it.is_interrupting).map(|it| it.event)
    }

    fn heads(&self, fork: NodeId) -> Option<Vec<Head>> {
        let outgoing = &self.wiring.nodes[fork].outgoing;
        match (self.wiring.forks(fork), self.side_events(fork).count()) {
            (true, 0) => Some(outgoing.iter().map(|&flow| Head::Flow(flow)).collect()),
            (false, 1..=MOST_EVENTS) if !outgoing.is_empty() => Some(
                self.side_events(fork)
                    .map(Head::Event)
                    .chain([Head::Host])
                    .collect(),
            ),
            _ => None,
        }
    }

    fn block_at(&mut self, fork: NodeId) -> Option<Block> {
        let wiring = self.wiring;
        let mut block = Block {
            join: fork,
            branches: Vec::new(),
            width: 0,
            inner_joins: Vec::new(),
            can_wait: wiring.nodes[fork].can_wait,
        };
        for head in self.heads(fork)? {
            self.add_branch(fork, head, &mut block)?;
        }
        let join = wiring.join(block.join);
        let is_mirrored = join == wiring.split(fork)
            && block.width == block.branches.len()
            && block.width == wiring.nodes[block.join].incoming.len();
        (block.join != fork && (join == Connector::Or || is_mirrored)).then_some(block)
    }

    fn add_branch(&mut self, fork: NodeId, head: Head, block: &mut Block) -> Option<()> {
        self.walk += 1;
        let mut walk = Walk::default();
        match head {
            Head::Flow(flow) => self.follow(flow, &mut walk)?,
            Head::Event(event) => self.visit(event, &mut walk)?,
            Head::Host => {
                self.follow_interruptions(fork, &mut walk)?;
                (self.wiring.nodes[fork].outgoing.iter())
                    .try_for_each(|&flow| self.follow(flow, &mut walk))?;
            }
        }
        self.run(&mut walk)?;
        let (inner, ends): (Vec<(NodeId, Arrival)>, _) =
            walk.joins.iter().partition(|it| self.is_member(it.0));
        if block.branches.is_empty() {
            block.join = ends.first()?.0;
        }
        let has_other_entry = |&node: &NodeId| {
            let arrived = self.arrived_at(node);
            let node = &self.wiring.nodes[node];
            arrived < node.incoming.len() || (node.is_triggered && arrived > 0)
        };
        let is_thread = !ends.is_empty()
            && ends.iter().all(|end| end.0 == block.join)
            && !walk.members.iter().any(has_other_entry)
            && self.all_reach(block.join, &mut walk);
        is_thread.then(|| {
            let arrivals = ends.into_iter().map(|end| end.1).collect();
            block.branches.push(Branch { head, arrivals });
            block.width += self.arrived_at(block.join);
            block.inner_joins.extend(inner);
            block.can_wait |= walk.can_wait;
        })
    }

    fn run(&mut self, walk: &mut Walk) -> Option<()> {
        while let Some(id) = walk.pending.pop() {
            let node = &self.wiring.nodes[id];
            walk.can_wait |= node.can_wait;
            let has_side_events = self.side_events(id).next().is_some();
            if !has_side_events {
                self.follow_interruptions(id, walk)?;
            }
            if has_side_events || self.wiring.forks(id) {
                let block = self.blocks[id].as_ref()?;
                walk.can_wait |= block.can_wait;
                self.arrive(id, block.join, Arrival::Block(id), block.width, walk)?;
            } else {
                node.outgoing
                    .iter()
                    .try_for_each(|&flow| self.follow(flow, walk))?;
            }
        }
        Some(())
    }

    fn follow_interruptions(&mut self, host: NodeId, walk: &mut Walk) -> Option<()> {
        let attached = self.wiring.nodes[host].attached.iter();
        attached
            .filter(|it| it.is_interrupting)
            .try_for_each(|attachment| {
                walk.moves.push((attachment.event, host));
                self.visit(attachment.event, walk)
            })
    }

    fn follow(&mut self, flow: FlowId, walk: &mut Walk) -> Option<()> {
        let ends = &self.wiring.flows[flow];
        self.arrive(ends.from, ends.to, Arrival::Flow(flow), 1, walk)
    }

    /// Goes past an inclusive join once all its flows are this walk's, or at once if the token is
    /// alone in its scope.
    fn arrive(
        &mut self,
        from: NodeId,
        to: NodeId,
        arrival: Arrival,
        flows: usize,
        walk: &mut Walk,
    ) -> Option<()> {
        let count = self.arrived_at(to) + flows;
        self.arrivals[to] = (self.walk, count);
        walk.moves.push((to, from));
        let passes = match self.wiring.join(to) {
            Connector::Xor => return self.visit(to, walk),
            Connector::Or => walk.is_alone || count == self.wiring.nodes[to].incoming.len(),
            _ => matches!(arrival, Arrival::Block(_)),
        };
        walk.joins.push((to, arrival));
        if passes {
            self.visit(to, walk)
        } else {
            Some(())
        }
    }

    fn arrived_at(&self, node: NodeId) -> usize {
        let (visitor, count) = self.arrivals[node];
        if visitor == self.walk { count } else { 0 }
    }

    fn is_member(&self, node: NodeId) -> bool {
        self.owners[node] == self.walk
    }

    fn visit(&mut self, node: NodeId, walk: &mut Walk) -> Option<()> {
        match self.owners[node] {
            0 => {
                self.owners[node] = self.walk;
                walk.members.push(node);
                walk.pending.push(node);
                Some(())
            }
            owner => (owner == self.walk).then_some(()),
        }
    }

    fn all_reach(&self, join: NodeId, walk: &mut Walk) -> bool {
        walk.moves.sort_unstable();
        let mut reached = HashSet::new();
        let mut pending = vec![join];
        while let Some(node) = pending.pop() {
            let first = walk.moves.partition_point(|&(to, _)| to < node);
            let moves = walk.moves[first..].iter().take_while(|step| step.0 == node);
            let sources = moves.map(|step| step.1);
            pending.extend(sources.filter(|&from| self.is_member(from) && reached.insert(from)));
        }
        reached.len() == walk.members.len()
    }
}
