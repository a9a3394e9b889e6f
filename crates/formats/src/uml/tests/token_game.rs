//! Holds the translation against a token game played directly on generated activities.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::{contents, read, verdict};

const ACTION: &str = "OpaqueAction";
const TYPES: [&str; 10] = [
    ACTION,
    ACTION,
    ACTION,
    "ForkNode",
    "JoinNode",
    "DecisionNode",
    "MergeNode",
    "CentralBufferNode",
    "FlowFinalNode",
    "ActivityFinalNode",
];

struct Activity {
    types: Vec<&'static str>,
    edges: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    Due(usize),
    OnEdge(usize),
    Running(usize),
}

/// Sorted.
type State = Vec<Token>;

impl Activity {
    fn arbitrary(rng: &mut Rng) -> Self {
        let mut types = vec!["InitialNode"];
        let mut edges = BTreeSet::new();
        for node in 1..rng.usize(2..8) {
            types.push(TYPES[rng.usize(..TYPES.len())]);
            edges.extend(
                (rng.u32(..8) > 0).then(|| (rng.usize(node.saturating_sub(2)..node), node)),
            );
        }
        for _ in 0..rng.usize(..4) {
            edges.insert((rng.usize(..types.len()), rng.usize(1..types.len())));
        }
        let edges = edges
            .into_iter()
            .filter(|edge| !types[edge.0].contains("Final"))
            .collect();
        Self { types, edges }
    }

    fn to_xmi(&self) -> String {
        let nodes = self
            .types
            .iter()
            .enumerate()
            .map(|(at, name)| format!("n{at}:{name} "));
        let edges = self
            .edges
            .iter()
            .map(|(from, to)| format!("n{from}>n{to} "));
        contents(&nodes.collect::<String>(), &edges.collect::<String>())
    }

    fn edges_at(&self, end: impl Fn(&(usize, usize)) -> bool) -> Vec<Token> {
        let positions = (0..self.edges.len()).filter(|&at| end(&self.edges[at]));
        positions.map(Token::OnEdge).collect()
    }

    fn is_due(&self, node: usize) -> bool {
        node == 0 || (self.types[node] == ACTION && self.edges.iter().all(|edge| edge.1 != node))
    }

    /// What the node can take, and what it then gives.
    fn moves(&self, node: usize) -> Vec<(Vec<Token>, Vec<Token>)> {
        let mut incoming = self.edges_at(|edge| edge.1 == node);
        incoming.extend(self.is_due(node).then_some(Token::Due(node)));
        let outgoing = self.edges_at(|edge| edge.0 == node);
        let running = vec![Token::Running(node)];
        match self.types[node] {
            _ if incoming.is_empty() => Vec::new(),
            ACTION => vec![(incoming, running.clone()), (running, outgoing)],
            "InitialNode" | "ForkNode" | "JoinNode" => vec![(incoming, outgoing)],
            _ if outgoing.is_empty() => incoming
                .iter()
                .map(|&taken| (vec![taken], Vec::new()))
                .collect(),
            _ => (incoming.iter())
                .flat_map(|&taken| {
                    outgoing
                        .iter()
                        .map(move |&given| (vec![taken], vec![given]))
                })
                .collect(),
        }
    }

    fn successors(&self, state: &State) -> Vec<State> {
        let mut successors = Vec::new();
        for node in 0..self.types.len() {
            for (taken, mut next) in self.moves(node) {
                if taken.iter().all(|token| state.contains(token)) {
                    let survives = |token: &&Token| {
                        !taken.contains(token) && self.types[node] != "ActivityFinalNode"
                    };
                    next.extend(state.iter().filter(survives));
                    next.sort_unstable();
                    successors.push(next);
                }
            }
        }
        successors
    }

    fn verdict(&self) -> &'static str {
        let nodes = 0..self.types.len();
        let mut pending: Vec<State> = vec![
            nodes
                .clone()
                .filter(|&node| self.is_due(node))
                .map(Token::Due)
                .collect(),
        ];
        let mut graph = BTreeMap::new();
        while let Some(state) = pending.pop() {
            if state.windows(2).any(|pair| pair[0] == pair[1]) {
                return "unsafe";
            }
            graph.entry(state).or_insert_with_key(|state| {
                let successors = self.successors(state);
                pending.extend(successors.clone());
                successors
            });
        }
        let mut can_end = BTreeSet::from([State::new()]);
        while let Some((state, _)) = (graph.iter()).find(|(state, next)| {
            !can_end.contains(*state) && next.iter().any(|next| can_end.contains(next))
        }) {
            can_end.insert(state.clone());
        }
        let runs = |node| {
            graph
                .keys()
                .any(|state| state.contains(&Token::Running(node)))
        };
        if !graph.keys().all(|state| can_end.contains(state)) {
            "stuck"
        } else if nodes.filter(|&node| self.types[node] == ACTION).all(runs) {
            "sound"
        } else {
            "dead"
        }
    }
}

#[test]
fn the_net_has_the_verdict_of_the_token_game() {
    let mut seen = BTreeSet::new();
    for seed in joinwise_testkit::cases(1500) {
        let activity = Activity::arbitrary(&mut Rng::with_seed(seed));
        let expected = activity.verdict();
        assert_eq!(
            verdict(&read(&activity.to_xmi())),
            expected,
            "seed {seed}: {}",
            activity.to_xmi()
        );
        seen.insert(expected);
    }
    assert_eq!(seen.len(), 4, "the generator makes every verdict");
}
