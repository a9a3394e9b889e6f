//! Corresponding pairs: a split, and a join at which two paths from it meet for the first time.
//!
//! By Menger's theorem two such paths exist unless one node or one edge of the split lies on every
//! path between the two. So one sweep in topological order finds all of a split's joins: each edge
//! carries the mark of the first such bottleneck, and a join that sees two marks is a pair and the
//! bottleneck of what follows. The sweep stops when one mark is left, which in a nested graph is at
//! the matching join.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinwise_model::Connector;
use joinwise_net::{Budget, Limit};

use super::graph::{Graph, NodeId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub split: NodeId,
    pub join: NodeId,
    /// No other join of this split lies before this one.
    pub is_strong: bool,
    pub is_proper: bool,
}

pub(super) struct Pairs {
    /// By split, then by join.
    pub all: Vec<Pair>,
    by_join: Vec<Vec<usize>>,
    /// Some two branches of one split meet for the first time at two joins, side by side.
    pub has_overlap: bool,
}

impl Pairs {
    pub fn of(graph: &Graph, budget: &Budget) -> Result<Self, Limit> {
        let mut pairs = Self {
            all: Vec::new(),
            by_join: vec![Vec::new(); graph.node_count()],
            has_overlap: false,
        };
        for (split, _) in graph.nodes().filter(|(_, node)| node.outgoing.len() > 1) {
            budget.check()?;
            pairs.sweep(graph, split);
        }
        Ok(pairs)
    }

    pub fn ending_at(&self, join: NodeId) -> impl Iterator<Item = &Pair> {
        self.by_join[join.index()]
            .iter()
            .map(|&index| &self.all[index])
    }

    fn sweep(&mut self, graph: &Graph, split: NodeId) {
        let branches = graph[split].outgoing.len();
        let mut front = Front::default();
        for &edge in &graph[split].outgoing {
            let mark = front.new_mark();
            front.push(graph[edge].to, mark);
        }
        let mut strong_joins_of = vec![Vec::new(); branches];
        while let Some((node, marks)) = front.pop() {
            let mut mark = marks[0];
            if marks.len() > 1 && graph[node].is_join() {
                let is_strong = marks.iter().all(|&mark| mark < branches);
                if is_strong {
                    self.has_overlap |= meet_again(&mut strong_joins_of, &marks, node);
                }
                let is_proper = is_proper(graph[split].split, graph[node].join);
                self.by_join[node.index()].push(self.all.len());
                self.all.push(Pair {
                    split,
                    join: node,
                    is_strong,
                    is_proper,
                });
                mark = front.new_mark();
            }
            for &edge in &graph[node].outgoing {
                front.push(graph[edge].to, mark);
            }
        }
    }
}

/// Records that `branches` meet at `join`, and says whether two of them have met elsewhere.
fn meet_again(joins_of: &mut [Vec<NodeId>], branches: &[usize], join: NodeId) -> bool {
    let mut earlier: Vec<NodeId> = branches
        .iter()
        .flat_map(|&branch| &joins_of[branch])
        .copied()
        .collect();
    earlier.sort_unstable();
    for &branch in branches {
        joins_of[branch].push(join);
    }
    earlier.windows(2).any(|two| two[0] == two[1])
}

/// An inclusive join and a discriminator take whatever a split sends.
fn is_proper(split: Connector, join: Connector) -> bool {
    split == join || matches!(join, Connector::Or | Connector::Discriminator)
}

/// The edges that a sweep has reached and not yet followed.
#[derive(Default)]
struct Front {
    edges: BinaryHeap<Reverse<(NodeId, usize)>>,
    edges_with_mark: Vec<usize>,
    marks_left: usize,
}

impl Front {
    fn new_mark(&mut self) -> usize {
        self.edges_with_mark.push(0);
        self.edges_with_mark.len() - 1
    }

    fn push(&mut self, to: NodeId, mark: usize) {
        self.edges.push(Reverse((to, mark)));
        self.marks_left += usize::from(self.edges_with_mark[mark] == 0);
        self.edges_with_mark[mark] += 1;
    }

    /// The next node and the distinct marks on its edges, while two marks can still meet.
    fn pop(&mut self) -> Option<(NodeId, Vec<usize>)> {
        let &Reverse((node, _)) = self.edges.peek().filter(|_| self.marks_left > 1)?;
        let mut marks = Vec::new();
        while let Some(&Reverse((_, mark))) = self.edges.peek().filter(|edge| edge.0.0 == node) {
            self.edges.pop();
            self.edges_with_mark[mark] -= 1;
            self.marks_left -= usize::from(self.edges_with_mark[mark] == 0);
            marks.push(mark);
        }
        marks.dedup();
        Some((node, marks))
    }
}
