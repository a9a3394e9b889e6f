//! Strongly connected components, by Tarjan's algorithm with a stack of its own.

/// The components of the graph on `0..count` that hold a cycle.
pub(crate) fn cyclic_components<I: Iterator<Item = usize>>(
    count: usize,
    successors: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    const UNSEEN: usize = usize::MAX;
    const CLOSED: usize = usize::MAX - 1;
    // For an open node, the lowest position in `open` that it is known to reach.
    let mut lowest = vec![UNSEEN; count];
    let mut open = Vec::new();
    let mut path: Vec<(usize, usize, I)> = Vec::new();
    let mut components = Vec::new();
    for root in 0..count {
        let mut next = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = next.take() {
                lowest[node] = open.len();
                path.push((node, open.len(), successors(node)));
                open.push(node);
            }
            let Some((node, position, rest)) = path.last_mut() else {
                break;
            };
            let (node, position) = (*node, *position);
            match rest.next() {
                Some(target) if lowest[target] == UNSEEN => next = Some(target),
                Some(target) => lowest[node] = lowest[node].min(lowest[target]),
                None if lowest[node] == position => {
                    path.pop();
                    let members = open.split_off(position);
                    members.iter().for_each(|&member| lowest[member] = CLOSED);
                    if members.len() > 1 || successors(node).any(|target| target == node) {
                        components.push(members);
                    }
                }
                None => {
                    path.pop();
                    if let Some(&(caller, ..)) = path.last() {
                        lowest[caller] = lowest[caller].min(lowest[node]);
                    }
                }
            }
        }
    }
    components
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
