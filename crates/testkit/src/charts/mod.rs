//! Flow charts of any size, sound by construction or broken by one edit, as BPMN or as graphs.

mod patterns;
mod write;

use fastrand::Rng;

use crate::blocks::Nesting;
pub use patterns::{AND_XOR, BPMN, GRAPH, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Start,
    End,
    Task,
    And,
    Xor,
    Or,
    Terminate,
    ErrorEnd,
    Subprocess,
    Timer { host: usize, interrupts: bool },
    ErrorCatch { host: usize },
}

/// The subprocess that a node lies in.
type Scope = Option<usize>;

#[derive(Clone, Debug)]
pub struct Chart {
    nodes: Vec<(Kind, Scope)>,
    flows: Vec<(usize, usize)>,
    /// Decides the order in which nodes and flows are written.
    seed: u64,
}

/// A part that is still to be filled, between two nodes of one scope.
type Hole = (usize, usize);

const START: usize = 0;
const END: usize = 1;

impl Chart {
    /// About `size` nodes of patterns within patterns.
    pub fn nested(seed: u64, size: usize, patterns: &[Pattern], nesting: Nesting) -> Self {
        let (mut chart, mut rng) = (Self::new(seed), Rng::with_seed(seed));
        let mut open = vec![((START, END), size)];
        while let Some((hole, size)) = open.pop() {
            if size <= 1 {
                chart.put(Kind::Task, hole);
                continue;
            }
            let before = chart.nodes.len();
            let holes = patterns[rng.usize(..patterns.len())].lay_out(&mut chart, hole, &mut rng);
            let left = size.saturating_sub(chart.nodes.len() - before);
            let shares = nesting.share_out(left, holes.len(), &mut rng);
            open.extend(holes.into_iter().zip(shares));
        }
        chart
    }

    /// Parallel branches that each hold `pattern`, inside the first part of each of `around`.
    pub fn fan(width: usize, pattern: Pattern, around: &[Pattern]) -> Self {
        let (mut chart, mut rng) = (Self::new(0), Rng::with_seed(0));
        let (mut inside, mut holes) = ((START, END), Vec::new());
        for outer in around {
            let mut parts = outer.lay_out(&mut chart, inside, &mut rng);
            inside = parts.remove(0);
            holes.extend(parts);
        }
        let branch = chart.bracket(Kind::And, Kind::And, inside);
        for _ in 0..width {
            holes.extend(pattern.lay_out(&mut chart, branch, &mut rng));
        }
        holes
            .into_iter()
            .for_each(|hole| _ = chart.put(Kind::Task, hole));
        chart
    }

    /// Each step waits for its neighbours above and to the left, and is a choice of two tasks.
    pub fn grid(side: usize) -> Self {
        let mut chart = Self::new(0);
        let mut forks: Vec<usize> = Vec::new();
        for cell in 0..side * side {
            let [join, fork] = [(); 2].map(|()| chart.node(Kind::And, None));
            let choice = chart.bracket(Kind::Xor, Kind::Xor, (join, fork));
            (0..2).for_each(|_| _ = chart.put(Kind::Task, choice));
            let above = cell.checked_sub(side).map(|above| forks[above]);
            let left = (cell % side > 0).then(|| forks[cell - 1]);
            let sources = [above, left, (cell == 0).then_some(START)];
            chart
                .flows
                .extend(sources.into_iter().flatten().map(|from| (from, join)));
            forks.push(fork);
        }
        chart.flows.extend(forks.last().map(|&last| (last, END)));
        chart
    }

    /// With one more flow between two gateways of one scope, or one gateway of another kind.
    pub fn edited(mut self, rng: &mut Rng) -> Self {
        const GATEWAYS: [Kind; 3] = [Kind::And, Kind::Xor, Kind::Or];
        let gateways = (0..self.nodes.len()).filter(|&node| GATEWAYS.contains(&self.nodes[node].0));
        let mut gateways: Vec<usize> = gateways.collect();
        let Some(&node) = rng.choice(&gateways) else {
            return self;
        };
        let (kind, scope) = self.nodes[node];
        gateways.retain(|&other| other != node && self.nodes[other].1 == scope);
        match rng.choice(gateways).filter(|_| rng.bool()) {
            Some(other) if !self.flows.contains(&(node, other)) => self.flows.push((node, other)),
            _ if kind == Kind::And => self.nodes[node].0 = Kind::Xor,
            _ => self.nodes[node].0 = Kind::And,
        }
        self
    }

    fn new(seed: u64) -> Self {
        Self {
            nodes: vec![(Kind::Start, None), (Kind::End, None)],
            flows: Vec::new(),
            seed,
        }
    }

    fn node(&mut self, kind: Kind, scope: Scope) -> usize {
        self.nodes.push((kind, scope));
        self.nodes.len() - 1
    }

    /// A new node in the scope of `neighbour`.
    fn beside(&mut self, kind: Kind, neighbour: usize) -> usize {
        self.node(kind, self.nodes[neighbour].1)
    }

    /// Fills the hole with one node.
    fn put(&mut self, kind: Kind, (from, to): Hole) -> usize {
        let node = self.beside(kind, from);
        self.flows.extend([(from, node), (node, to)]);
        node
    }

    /// Fills the hole with two nodes that are not yet connected to each other.
    fn bracket(&mut self, first: Kind, last: Kind, (from, to): Hole) -> Hole {
        let (first, last) = (self.beside(first, from), self.beside(last, from));
        self.flows.extend([(from, first), (last, to)]);
        (first, last)
    }
}
