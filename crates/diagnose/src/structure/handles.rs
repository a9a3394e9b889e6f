//! Handles: two paths that share only their ends, from a place to a transition or the reverse.
//!
//! By Menger's theorem two such paths exist exactly when no node between the ends lies on every path,
//! so one dominator tree for each branching node finds them all. A direct arc counts as one path.

use joinwise_net::effort::structure::{MOST_HANDLES, STRUCTURE_STEPS};
use joinwise_net::{Budget, Limit, Net, PlaceId, TransitionId};

const UNREACHED: usize = usize::MAX;

#[derive(Default)]
pub(super) struct Handles {
    pub place_transition: Vec<(PlaceId, TransitionId)>,
    pub transition_place: Vec<(TransitionId, PlaceId)>,
    pub limit: Option<Limit>,
}

impl Handles {
    pub fn is_well_structured(&self) -> Option<bool> {
        let has_none = self.count() == 0;
        (!has_none || self.limit.is_none()).then_some(has_none)
    }

    fn count(&self) -> usize {
        self.place_transition.len() + self.transition_place.len()
    }
}

pub(super) fn of(net: &Net, budget: &Budget) -> Handles {
    let graph = Digraph::of(net);
    let places = net.place_count();
    let mut handles = Handles::default();
    let branching = (0..graph.successors.len()).filter(|&node| graph.successors[node].len() > 1);
    for (done, root) in branching.enumerate() {
        let is_spent =
            done * graph.successors.len() > STRUCTURE_STEPS || handles.count() > MOST_HANDLES;
        handles.limit = budget.check().err().or(is_spent.then_some(Limit::States));
        if handles.limit.is_some() {
            break;
        }
        for end in graph.reached_twice(root) {
            match (root.checked_sub(places), end.checked_sub(places)) {
                (None, Some(end)) => handles
                    .place_transition
                    .push((PlaceId::new(root), TransitionId::new(end))),
                (Some(root), None) => handles
                    .transition_place
                    .push((TransitionId::new(root), PlaceId::new(end))),
                _ => {}
            }
        }
    }
    handles
}

/// The net as a plain graph: places first, then transitions. A read arc runs both ways.
struct Digraph {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl Digraph {
    fn of(net: &Net) -> Self {
        let nodes = net.place_count() + net.transition_count();
        let mut arcs = Vec::new();
        for transition in net.transitions() {
            let (node, own) = (net.place_count() + transition.index(), &net[transition]);
            arcs.extend(own.needs().map(|(place, _)| (place.index(), node)));
            arcs.extend(
                own.outputs
                    .iter()
                    .chain(&own.reads)
                    .map(|(place, _)| (node, place.index())),
            );
        }
        arcs.sort_unstable();
        arcs.dedup();
        let mut graph = Self {
            successors: vec![Vec::new(); nodes],
            predecessors: vec![Vec::new(); nodes],
        };
        for (from, to) in arcs {
            graph.successors[from].push(to);
            graph.predecessors[to].push(from);
        }
        graph
    }

    /// The nodes to which two paths lead from `root` that share no node in between, nearest first.
    fn reached_twice(&self, root: usize) -> Vec<usize> {
        let order = self.reverse_postorder(root);
        let dominator = self.dominators(&order);
        // The child of the root under which each node lies in the dominator tree.
        let mut top = vec![UNREACHED; self.successors.len()];
        top[root] = root;
        for &node in &order[1..] {
            top[node] = if dominator[node] == root {
                node
            } else {
                top[dominator[node]]
            };
        }
        let has_two_ways_in = |&node: &usize| {
            let from_outside = self.predecessors[node]
                .iter()
                .filter(|&&from| top[from] != UNREACHED && top[from] != node);
            dominator[node] == root && from_outside.count() > 1
        };
        order[1..].iter().copied().filter(has_two_ways_in).collect()
    }

    fn reverse_postorder(&self, root: usize) -> Vec<usize> {
        let mut is_seen = vec![false; self.successors.len()];
        is_seen[root] = true;
        let (mut order, mut path) = (Vec::new(), vec![(root, self.successors[root].iter())]);
        while let Some((node, successors)) = path.last_mut() {
            match successors.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
                Some(&next) => path.push((next, self.successors[next].iter())),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Immediate dominators, as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
    /// petgraph has the same on hash maps, which takes ten times as long for each of the many trees.
    fn dominators(&self, order: &[usize]) -> Vec<usize> {
        let mut rank = vec![UNREACHED; self.successors.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(position, &node)| rank[node] = position);
        let mut dominator = vec![UNREACHED; self.successors.len()];
        dominator[order[0]] = order[0];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &node in &order[1..] {
                let common = |mut one: usize, mut other: usize| {
                    while one != other {
                        let later = if rank[one] > rank[other] {
                            &mut one
                        } else {
                            &mut other
                        };
                        *later = dominator[*later];
                    }
                    one
                };
                let known = self.predecessors[node]
                    .iter()
                    .copied()
                    .filter(|&from| dominator[from] != UNREACHED);
                let found = known.reduce(common).unwrap_or(UNREACHED);
                has_changed |= std::mem::replace(&mut dominator[node], found) != found;
            }
        }
        dominator
    }
}
