//! How long the runs must be, and how full the places, for Alloy to see all of a net's behaviour.
//!
//! A breadth-first search finds every marking within as many steps as its last layer is deep, and one
//! step more fires all that those markings enable. If no marking can recur, the longest run is taken
//! instead, so that every run ends within the scope.

use hashbrown::HashMap;
use joinwise_net::effort::formats::{ALLOY_MARKINGS, ALLOY_TOKEN_COUNTS};
use joinwise_net::{Goal, Marking, Net, Tokens};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Scope {
    pub steps: usize,
    pub tokens: Tokens,
    /// Every reachable marking lies within it.
    pub is_complete: bool,
    /// A run can return to a marking.
    pub has_loop: bool,
}

impl Scope {
    pub fn of(net: &Net, goal: &Goal) -> Self {
        let most = ALLOY_MARKINGS.min(ALLOY_TOKEN_COUNTS / net.place_count().max(1));
        let mut space = Space::default();
        for start in &goal.starts {
            space.add(start.clone(), 0);
        }
        let mut next = 0;
        let mut is_complete = true;
        while let Some((marking, depth)) = space.found.get(next).cloned().filter(|_| is_complete) {
            // A place that must be safe and is not is a fault already, and no search goes on from it.
            for step in net
                .enabled(&marking)
                .filter(|_| goal.overfull_place(&marking).is_none())
            {
                let mut after = marking.clone();
                is_complete = net.fire(&mut after, step).is_ok() && space.found.len() < most;
                if !is_complete {
                    break;
                }
                let after = space.add(after, depth + 1);
                space.graph.add_edge(NodeIndex::new(next), after, ());
            }
            next += 1;
        }
        let longest = space.longest_run();
        let depths = space.found.iter().map(|&(_, depth)| depth);
        let depth = longest.unwrap_or(depths.max().unwrap_or(0) + 1);
        // Where tokens pile up, the search goes deeper than a solver can follow.
        let steps = if is_complete {
            depth
        } else {
            2 * net.transition_count()
        };
        let within = space.found.iter().filter(|(_, depth)| *depth <= steps);
        let counts = within.flat_map(|(marking, _)| marking.counts());
        Self {
            steps,
            tokens: counts.copied().max().unwrap_or(0).max(1),
            is_complete,
            has_loop: longest.is_none(),
        }
    }
}

#[derive(Default)]
struct Space {
    /// Each marking with its distance from a start, in the order of the graph's nodes.
    found: Vec<(Marking, usize)>,
    nodes: HashMap<Marking, NodeIndex>,
    graph: DiGraph<(), ()>,
}

impl Space {
    fn add(&mut self, marking: Marking, depth: usize) -> NodeIndex {
        *self.nodes.entry(marking).or_insert_with_key(|marking| {
            self.found.push((marking.clone(), depth));
            self.graph.add_node(())
        })
    }

    /// `None` if there is a cycle.
    fn longest_run(&self) -> Option<usize> {
        let mut lengths = vec![0; self.found.len()];
        for node in toposort(&self.graph, None).ok()? {
            for after in self.graph.neighbors(node) {
                lengths[after.index()] = lengths[after.index()].max(lengths[node.index()] + 1);
            }
        }
        Some(lengths.into_iter().max().unwrap_or(0))
    }
}
