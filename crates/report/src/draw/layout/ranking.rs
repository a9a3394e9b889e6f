//! Bounds the work that dagre is given, since it cannot be interrupted.
//!
//! dagre puts a helper node on an edge for every half column that the edge passes, and its time
//! grows with the number of those. It chooses the columns so that the edges are as short as they can
//! be in total, so any other assignment of columns gives an upper bound on that number. This file
//! makes one in linear time, and withholds the longest edges until the bound is low enough.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    Forward,
    /// It closes a cycle, so dagre gets it reversed.
    Backward,
    Withheld,
}

/// No edge may join a node to itself.
pub fn plan(node_count: usize, edges: &[(usize, usize)], most_helpers: usize) -> Vec<Treatment> {
    let order = flow_order(node_count, edges);
    let mut position = vec![0; node_count];
    for (at, &node) in order.iter().enumerate() {
        position[node] = at;
    }
    let is_forward = |&(from, to): &(usize, usize)| position[from] < position[to];
    let oriented: Vec<_> = (edges.iter())
        .map(|edge| {
            if is_forward(edge) {
                *edge
            } else {
                (edge.1, edge.0)
            }
        })
        .collect();
    let column = columns(&order, &oriented);
    let helpers = |edge: usize| 2 * (column[oriented[edge].1] - column[oriented[edge].0]) - 1;

    let mut shortest_first: Vec<usize> = (0..edges.len()).collect();
    shortest_first.sort_by_key(|&edge| helpers(edge));
    let mut treatments = vec![Treatment::Withheld; edges.len()];
    let mut total = 0;
    for edge in shortest_first {
        total += helpers(edge);
        if total > most_helpers {
            break;
        }
        treatments[edge] = match is_forward(&edges[edge]) {
            true => Treatment::Forward,
            false => Treatment::Backward,
        };
    }
    treatments
}

/// The reverse postorder of a depth-first search from the sources: only edges that close a cycle
/// lead backwards in it.
fn flow_order(node_count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut unexplored = vec![Vec::new(); node_count];
    let mut is_source = vec![true; node_count];
    for &(from, to) in edges.iter().rev() {
        unexplored[from].push(to);
        is_source[to] = false;
    }
    let mut is_seen = vec![false; node_count];
    let mut order = Vec::with_capacity(node_count);
    let sources = (0..node_count).filter(|&node| is_source[node]);
    for root in sources.chain(0..node_count) {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        let mut path = vec![root];
        while let Some(&node) = path.last() {
            match unexplored[node].pop() {
                Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push(next),
                Some(_) => {}
                None => order.extend(path.pop()),
            }
        }
    }
    order.reverse();
    order
}

/// As early as possible, and then later for each node whose edges that does not lengthen.
fn columns(order: &[usize], edges: &[(usize, usize)]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); order.len()];
    let mut incoming = vec![0; order.len()];
    for &(from, to) in edges {
        successors[from].push(to);
        incoming[to] += 1;
    }
    let mut column = vec![0; order.len()];
    for &node in order {
        for &next in &successors[node] {
            column[next] = column[next].max(column[node] + 1);
        }
    }
    for &node in order.iter().rev() {
        let latest = successors[node].iter().map(|&next| column[next] - 1).min();
        if let Some(latest) = latest.filter(|_| successors[node].len() >= incoming[node]) {
            column[node] = latest;
        }
    }
    column
}

#[cfg(test)]
mod tests {
    use super::Treatment::*;
    use super::*;

    #[test]
    fn reverses_the_edge_that_closes_a_loop_wherever_the_source_is_listed() {
        let edges = [(0, 1), (1, 0), (2, 1)];
        assert_eq!(plan(3, &edges, 100), [Backward, Forward, Forward]);
    }

    #[test]
    fn withholds_the_longest_edge_first() {
        let edges = [(0, 3), (0, 1), (1, 2), (2, 3), (0, 2)];
        assert_eq!(plan(4, &edges, 11), [Forward; 5]);
        assert_eq!(
            plan(4, &edges, 10),
            [Withheld, Forward, Forward, Forward, Forward]
        );
    }
}
