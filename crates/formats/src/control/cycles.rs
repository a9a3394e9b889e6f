//! The cycles of a model's flow.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The strongly connected components of the graph on `0..count` that hold a cycle, each sorted.
pub(crate) fn cyclic_components<I: Iterator<Item = usize>>(
    count: usize,
    successors: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    let edges = (0..count).flat_map(|from| successors(from).map(move |to| (from, to)));
    let graph = DiGraph::<(), (), usize>::from_edges(edges);
    // petgraph's other algorithm, Tarjan's, recurses once for each node of a long path.
    let components = kosaraju_scc(&graph).into_iter();
    let cyclic =
        components.filter(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    let sorted = cyclic.map(|mut nodes| {
        nodes.sort_unstable();
        nodes.into_iter().map(NodeIndex::index).collect()
    });
    sorted.collect()
}

#[cfg(test)]
mod tests {
    use super::cyclic_components;

    #[test]
    fn finds_cycles_and_self_loops_only() {
        let edges: [&[usize]; 7] = [&[1], &[2], &[3, 1], &[4, 2], &[5], &[5, 6], &[]];
        let found = cyclic_components(edges.len(), |node| edges[node].iter().copied());
        assert_eq!(found, [vec![5], vec![1, 2, 3]]);
    }
}
