//! Finds the well-nested parts of a model, where an inclusive join needs no look upstream.
//!
//! A *thread* is a region with one way in, in which a token stays one token: it has only exclusive
//! choices and merges, interrupting boundary events, and blocks. A *block* is a fork whose branches
//! are threads that each end in one flow of the same join, from wherever in them the token is.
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

use joinwise_model::Connector;

use super::{FlowId, NodeId, ScopeId, Wiring};

pub(super) struct Blocks {
    /// By node: the join to encode, which is `And` for the end of a block.
    pub joins: Vec<Connector>,
    /// By flow out of a fork that may skip it: the flow by which its branch reaches the join.
    pub branch_ends: Vec<Option<FlowId>>,
    /// By scope.
    pub is_thread: Vec<bool>,
}

struct Block {
    join: NodeId,
    /// In the order of the fork's flows.
    branch_ends: Vec<FlowId>,
    merges: Vec<NodeId>,
    can_wait: bool,
}

/// What a token meets from some point on, up to the joins that would hold it back.
#[derive(Default)]
struct Walk {
    members: Vec<NodeId>,
    pending: Vec<NodeId>,
    /// Each move between members, target first.
    moves: Vec<(NodeId, NodeId)>,
    /// The flows that it took into joins other than exclusive ones.
    into_joins: Vec<FlowId>,
    can_wait: bool,
}

struct Finder<'a> {
    wiring: &'a Wiring,
    /// By fork.
    blocks: Vec<Option<Block>>,
    /// By node: the walk that it is a member of. No node lies in two threads of one level, so a
    /// walk that meets another's node fails, and all walks together take linear time.
    owners: Vec<usize>,
    /// By node: the last walk that came to it, and by how many of its flows.
    arrivals: Vec<(usize, usize)>,
    walk: usize,
}

impl Blocks {
    pub fn of(wiring: &Wiring) -> Self {
        let count = wiring.nodes.len();
        let mut finder = Finder {
            wiring,
            blocks: (0..count).map(|_| None).collect(),
            owners: vec![0; count],
            arrivals: vec![(0, 0); count],
            walk: 0,
        };
        for fork in discovery_order(wiring).into_iter().rev() {
            if wiring.forks(fork) {
                finder.blocks[fork] = finder.block_at(fork);
            }
        }
        let mut found = Self {
            joins: (0..count).map(|node| wiring.join(node)).collect(),
            branch_ends: vec![None; wiring.flows.len()],
            is_thread: Vec::new(),
        };
        for scope in 0..wiring.scopes.len() {
            let merges = finder.merges_of_thread(scope);
            found.is_thread.push(merges.is_some());
            found.merge_at(&merges.unwrap_or_default());
        }
        for (fork, block) in finder.blocks.iter().enumerate() {
            let is_thread = found.is_thread[wiring.nodes[fork].scope];
            if let Some(block) = block.as_ref().filter(|block| is_thread || !block.can_wait) {
                found.adopt(wiring, fork, block);
            }
        }
        found
    }

    fn adopt(&mut self, wiring: &Wiring, fork: NodeId, block: &Block) {
        self.merge_at(&block.merges);
        self.joins[block.join] = Connector::And;
        if wiring.split(fork) != Connector::And {
            for (&flow, &end) in wiring.nodes[fork].outgoing.iter().zip(&block.branch_ends) {
                self.branch_ends[flow] = Some(end);
            }
        }
    }

    fn merge_at(&mut self, nodes: &[NodeId]) {
        for &node in nodes {
            self.joins[node] = Connector::Xor;
        }
    }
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

impl Finder<'_> {
    fn block_at(&mut self, fork: NodeId) -> Option<Block> {
        let wiring = self.wiring;
        let mut block = Block {
            join: fork,
            branch_ends: Vec::new(),
            merges: Vec::new(),
            can_wait: wiring.nodes[fork].can_wait,
        };
        for &flow in &wiring.nodes[fork].outgoing {
            self.add_branch(flow, &mut block)?;
        }
        block.join = wiring.flows[block.branch_ends[0]].to;
        let mut ends = block.branch_ends.iter();
        let is_closed = ends.all(|&end| wiring.flows[end].to == block.join)
            && block.branch_ends.len() == wiring.nodes[block.join].incoming.len();
        let join = wiring.join(block.join);
        let fits = join == Connector::Or || join == wiring.split(fork);
        (is_closed && fits && block.join != fork).then_some(block)
    }

    fn add_branch(&mut self, first: FlowId, block: &mut Block) -> Option<()> {
        self.walk += 1;
        let mut walk = Walk::default();
        self.follow(first, false, &mut walk)?;
        self.run(false, &mut walk)?;
        let (merges, ends) = self.merges_and_ends(&walk);
        let [end] = ends[..] else { return None };
        let has_other_entry = |&node: &NodeId| {
            let (visitor, count) = self.arrivals[node];
            let arrived = if visitor == self.walk { count } else { 0 };
            let node = &self.wiring.nodes[node];
            arrived < node.incoming.len() || (node.is_triggered && arrived > 0)
        };
        if walk.members.iter().any(has_other_entry) {
            return None;
        }
        if end != first && !self.all_reach(self.wiring.flows[end].from, &mut walk) {
            return None;
        }
        block.branch_ends.push(end);
        block.merges.extend(merges);
        block.can_wait |= walk.can_wait;
        Some(())
    }

    /// The inclusive joins of a scope that is one thread.
    fn merges_of_thread(&mut self, scope: ScopeId) -> Option<Vec<NodeId>> {
        let scope = &self.wiring.scopes[scope];
        if scope.has_side_entries {
            return None;
        }
        self.walk += 1;
        let mut walk = Walk::default();
        for &start in &scope.starts {
            self.visit(start, &mut walk)?;
        }
        self.run(true, &mut walk)?;
        let (merges, ends) = self.merges_and_ends(&walk);
        ends.is_empty().then_some(merges)
    }

    fn run(&mut self, is_alone: bool, walk: &mut Walk) -> Option<()> {
        while let Some(id) = walk.pending.pop() {
            let node = &self.wiring.nodes[id];
            walk.can_wait |= node.can_wait;
            for attachment in &node.attached {
                attachment.is_interrupting.then_some(())?;
                walk.moves.push((attachment.event, id));
                self.visit(attachment.event, walk)?;
            }
            if self.wiring.forks(id) {
                let block = self.blocks[id].as_ref()?;
                walk.can_wait |= block.can_wait;
                walk.moves.push((block.join, id));
                self.arrivals[block.join] = (self.walk, block.branch_ends.len());
                self.visit(block.join, walk)?;
            } else {
                for &flow in &node.outgoing {
                    self.follow(flow, is_alone, walk)?;
                }
            }
        }
        Some(())
    }

    /// Goes past an inclusive join once all its flows are this walk's, or at once if the token is
    /// known to be alone in its scope.
    fn follow(&mut self, flow: FlowId, is_alone: bool, walk: &mut Walk) -> Option<()> {
        let (from, to) = (self.wiring.flows[flow].from, self.wiring.flows[flow].to);
        let (visitor, count) = self.arrivals[to];
        let count = if visitor == self.walk { count + 1 } else { 1 };
        self.arrivals[to] = (self.walk, count);
        walk.moves.push((to, from));
        let join = self.wiring.join(to);
        if join != Connector::Xor {
            walk.into_joins.push(flow);
        }
        let is_merge = is_alone || count == self.wiring.nodes[to].incoming.len();
        if join == Connector::Xor || (join == Connector::Or && is_merge) {
            self.visit(to, walk)?;
        }
        Some(())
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

    /// The joins that the walk went past, and the flows at which it stopped.
    fn merges_and_ends(&self, walk: &Walk) -> (Vec<NodeId>, Vec<FlowId>) {
        let target = |flow: FlowId| self.wiring.flows[flow].to;
        let is_passed = |&flow: &FlowId| self.owners[target(flow)] == self.walk;
        let (passed, ends): (Vec<_>, Vec<_>) = walk.into_joins.iter().copied().partition(is_passed);
        (passed.into_iter().map(target).collect(), ends)
    }

    fn all_reach(&self, last: NodeId, walk: &mut Walk) -> bool {
        walk.moves.sort_unstable();
        let mut reached: hashbrown::HashSet<NodeId> = [last].into();
        let mut pending = vec![last];
        while let Some(node) = pending.pop() {
            let first = walk.moves.partition_point(|&(to, _)| to < node);
            let moves = walk.moves[first..].iter().take_while(|step| step.0 == node);
            let sources = moves.map(|step| step.1);
            pending.extend(
                sources.filter(|&from| self.owners[from] == self.walk && reached.insert(from)),
            );
        }
        reached.len() == walk.members.len()
    }
}
