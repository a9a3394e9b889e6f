//! Gives each box a rank, so that every edge leads to a higher one unless it closes a cycle.

/// No edge may join a node to itself.
pub fn ranks(node_count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let order = flow_order(node_count, edges);
    let mut position = vec![0; node_count];
    for (at, &node) in order.iter().enumerate() {
        position[node] = at;
    }
    let mut successors = vec![Vec::new(); node_count];
    let mut incoming = vec![0; node_count];
    for &(from, to) in edges {
        let [first, last] = match position[from] < position[to] {
            true => [from, to],
            false => [to, from],
        };
        successors[first].push(last);
        incoming[last] += 1;
    }
    let mut ranks = vec![0; node_count];
    let mut is_on_tail: Vec<bool> = incoming.iter().map(|&count| count == 0).collect();
    for &node in &order {
        for &next in &successors[node] {
            ranks[next] = ranks[next].max(ranks[node] + 1);
            is_on_tail[next] =
                is_on_tail[node] && successors[node].len() == 1 && incoming[next] == 1;
        }
    }
    // A branch begins right after its split. A node moves on only where that shortens the edges:
    // if more leave it than arrive, or if it can take along the lone chain that leads to it.
    for &node in order.iter().rev() {
        if is_on_tail[node] || successors[node].len() > incoming[node] {
            let latest = successors[node].iter().map(|&next| ranks[next] - 1).min();
            ranks[node] = latest.unwrap_or(ranks[node]);
        }
    }
    ranks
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edge_that_closes_a_loop_leads_back_wherever_the_source_is_listed() {
        assert_eq!(ranks(3, &[(0, 1), (1, 0), (2, 1)]), [2, 1, 0]);
    }

    #[test]
    fn a_short_branch_stays_at_its_split_and_a_side_entry_moves_to_its_join() {
        let main = [(0, 1), (1, 2), (2, 3), (3, 4)];
        let (branch, entry) = ([(0, 5), (5, 4)], [(6, 7), (7, 4)]);
        let ranks = ranks(8, &[&main[..], &branch, &entry].concat());
        assert_eq!(ranks, [0, 1, 2, 3, 4, 1, 2, 3]);
    }
}
