//! Random loop-free graphs, and their instances and paths listed one by one.

use std::collections::BTreeSet;

use fastrand::Rng;
use joinwise_model::{Connector, Kind};

/// Node 0 is the start, the last is the end, and every edge leads to a greater node.
pub struct Sketch {
    pub kinds: Vec<Connector>,
    pub edges: Vec<(usize, usize)>,
}

pub struct Listed {
    pub edges: BTreeSet<(usize, usize)>,
    pub passed: BTreeSet<usize>,
    pub faults: Vec<(usize, Kind)>,
}

impl Sketch {
    /// A third have only AND and XOR, a third also OR, and a third discriminators and m-of-n.
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let last = rng.usize(3..10);
        let mut edges = BTreeSet::from([(0, 1), (last, last + 1)]);
        for node in 1..last {
            edges.insert((node, rng.usize(node + 1..=last.min(node + 3))));
            edges.insert((rng.usize(node.saturating_sub(2).max(1)..=node), node + 1));
        }
        let mut sketch = Self {
            kinds: Vec::new(),
            edges: edges.into_iter().collect(),
        };
        let usual = [Connector::And, Connector::Xor][rng.usize(..2)];
        for node in 0..=last + 1 {
            let widths = [sketch.before(node).len(), sketch.after(node).len()];
            sketch.kinds.push(match (rng.u32(..8), seed % 3) {
                (0 | 1, 1) => Connector::Or,
                (0, 2) if widths[0] > 1 && widths[1] == 1 => Connector::Discriminator,
                (1 | 2, 2) if widths.iter().any(|&width| width > 1) => Connector::MOfN(2),
                (3, _) => Connector::And,
                (4, _) => Connector::Xor,
                _ => usual,
            });
        }
        sketch
    }

    pub fn end(&self) -> usize {
        self.kinds.len() - 1
    }

    pub fn dot(&self) -> String {
        let node = |(node, kind): (usize, &Connector)| match kind {
            _ if node == 0 => "0 [kind=start];".to_owned(),
            _ if node == self.end() => format!("{node} [kind=end];"),
            _ if self.before(node).len() + self.after(node).len() == 2 => format!("{node};"),
            Connector::MOfN(m) => format!("{node} [kind=m_of_n, m={m}];"),
            _ => format!("{node} [kind={kind:?}];"),
        };
        // Backwards, so that the file's order is not already topological.
        let nodes: String = self.kinds.iter().enumerate().rev().map(node).collect();
        let edges: String = self
            .edges
            .iter()
            .map(|(from, to)| format!("{from} -> {to};"))
            .collect();
        format!("digraph {{ {nodes} {edges} }}")
    }

    fn before(&self, node: usize) -> Vec<usize> {
        self.edges
            .iter()
            .filter(|edge| edge.1 == node)
            .map(|edge| edge.0)
            .collect()
    }

    fn after(&self, node: usize) -> Vec<usize> {
        self.edges
            .iter()
            .filter(|edge| edge.0 == node)
            .map(|edge| edge.1)
            .collect()
    }

    /// How many of `width` edges a node takes or needs, if that is fixed.
    fn count(&self, node: usize, width: usize) -> Option<usize> {
        match self.kinds[node] {
            _ if width < 2 => Some(width),
            Connector::And => Some(width),
            Connector::Xor => Some(1),
            Connector::MOfN(m) => Some(m as usize),
            _ => None,
        }
    }

    pub fn instances(&self) -> Vec<Listed> {
        let empty = Listed {
            edges: BTreeSet::new(),
            passed: BTreeSet::new(),
            faults: Vec::new(),
        };
        (0..=self.end()).fold(vec![empty], |all, node| {
            all.into_iter()
                .flat_map(|instance| self.extend(instance, node))
                .collect()
        })
    }

    fn extend(&self, mut instance: Listed, node: usize) -> Vec<Listed> {
        let arrivals = instance.edges.iter().filter(|edge| edge.1 == node).count();
        let needed = self
            .count(node, self.before(node).len())
            .unwrap_or(arrivals);
        if node > 0 && (arrivals == 0 || arrivals != needed) {
            let kind = if arrivals < needed {
                Kind::Deadlock
            } else {
                Kind::LackOfSynchronization
            };
            instance
                .faults
                .extend((arrivals > 0).then_some((node, kind)));
            return vec![instance];
        }
        instance.passed.insert(node);
        let after = self.after(node);
        let is_allowed = |subset: &u32| match self.count(node, after.len()) {
            Some(count) => subset.count_ones() as usize == count,
            None => *subset > 0,
        };
        let choose = |subset: u32| {
            let taken = after
                .iter()
                .enumerate()
                .filter(|(bit, _)| subset >> bit & 1 == 1);
            let edges = taken
                .map(|(_, &to)| (node, to))
                .chain(instance.edges.iter().copied());
            Listed {
                edges: edges.collect(),
                passed: instance.passed.clone(),
                faults: instance.faults.clone(),
            }
        };
        (0..1 << after.len())
            .filter(is_allowed)
            .map(choose)
            .collect()
    }

    /// The nodes after `from` on each path to `to`.
    pub fn paths(&self, from: usize, to: usize) -> Vec<Vec<usize>> {
        if from == to {
            return vec![Vec::new()];
        }
        let through = |next| {
            self.paths(next, to)
                .into_iter()
                .map(move |rest| [vec![next], rest].concat())
        };
        self.after(from).into_iter().flat_map(through).collect()
    }

    pub fn precedes(&self, from: usize, to: usize) -> bool {
        from < to && !self.paths(from, to).is_empty()
    }

    /// Split, join, and whether the pair is strong.
    pub fn pairs(&self) -> BTreeSet<(usize, usize, bool)> {
        let meet_first_at = |split, join| {
            let paths = self.paths(split, join);
            let are_apart = |a: &Vec<usize>, b: &Vec<usize>| {
                a != b && a.iter().all(|node| *node == join || !b.contains(node))
            };
            paths.iter().any(|a| paths.iter().any(|b| are_apart(a, b)))
        };
        let of_split = |split| {
            let joins: Vec<usize> = (split + 1..self.end())
                .filter(|&join| meet_first_at(split, join))
                .collect();
            let is_strong = |join| !joins.iter().any(|&other| self.precedes(other, join));
            joins
                .iter()
                .map(|&join| (split, join, is_strong(join)))
                .collect::<Vec<_>>()
        };
        (0..self.end()).flat_map(of_split).collect()
    }
}
