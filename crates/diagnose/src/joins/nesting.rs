//! Whether splits and joins pair off like parentheses.
//!
//! They do exactly when the graph is series-parallel: bypassing every node with one edge in and one
//! out, and merging the edges that then run side by side, leaves a single edge.

use std::collections::BTreeSet;

use joinwise_model::Nesting;

use super::graph::Graph;
use super::pairs::Pairs;

pub(super) fn of(graph: &Graph, pairs: &Pairs) -> Nesting {
    if pairs.has_overlap {
        Nesting::Overlapping
    } else if is_series_parallel(graph) {
        Nesting::Nested
    } else {
        Nesting::NonNested
    }
}

/// Several starts count as one, and so do several ends.
fn is_series_parallel(graph: &Graph) -> bool {
    let (root, sink) = (Graph::ROOT.index(), graph.node_count());
    let mut before = vec![BTreeSet::new(); sink + 1];
    let mut after = before.clone();
    let mut edges: Vec<_> = graph
        .edges()
        .map(|(_, edge)| (edge.from.index(), edge.to.index()))
        .collect();
    for (id, node) in graph.nodes().skip(1) {
        edges.extend(node.incoming.is_empty().then_some((root, id.index())));
        edges.extend(node.outgoing.is_empty().then_some((id.index(), sink)));
    }
    for (from, to) in edges {
        after[from].insert(to);
        before[to].insert(from);
    }
    let mut open: Vec<usize> = (1..sink).collect();
    while let Some(node) = open.pop() {
        if before[node].len() == 1
            && after[node].len() == 1
            && let Some((from, to)) = before[node].pop_first().zip(after[node].pop_first())
        {
            after[from].remove(&node);
            before[to].remove(&node);
            after[from].insert(to);
            before[to].insert(from);
            open.extend([from, to]);
        }
    }
    after[1..].iter().all(BTreeSet::is_empty)
}
