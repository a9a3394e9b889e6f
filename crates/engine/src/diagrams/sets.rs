//! The algebra of sets of markings. Each operation works on a node by working on its children.

use joinwise_net::{Limit, Tokens};

use super::events::{Events, Link};
use super::forest::{Edge, Forest, Node, Operation, push};

impl Forest<'_> {
    #[inline]
    pub fn union(&mut self, level: usize, one: Node, other: Node) -> Result<Node, Limit> {
        match (one, other) {
            (Node::EMPTY, only) | (only, Node::EMPTY) => Ok(only),
            _ if one == other => Ok(one),
            _ => self.merge(level, one.min(other), one.max(other)),
        }
    }

    fn merge(&mut self, level: usize, one: Node, other: Node) -> Result<Node, Limit> {
        self.compute(level, Operation::Union.on(one, other), |forest, edges| {
            let (mut left, mut right) = (forest.positions(one), forest.positions(other));
            while !left.is_empty() && !right.is_empty() {
                let (ours, theirs) = (forest.edge(left.start), forest.edge(right.start));
                left.start += usize::from(ours.count <= theirs.count);
                right.start += usize::from(theirs.count <= ours.count);
                edges.push(match ours.count.cmp(&theirs.count) {
                    std::cmp::Ordering::Less => ours,
                    std::cmp::Ordering::Greater => theirs,
                    std::cmp::Ordering::Equal => Edge {
                        child: forest.union(level + 1, ours.child, theirs.child)?,
                        ..ours
                    },
                });
            }
            edges.extend(left.chain(right).map(|at| forest.edge(at)));
            Ok(())
        })
    }

    pub fn intersection(&mut self, level: usize, one: Node, other: Node) -> Result<Node, Limit> {
        if one == other || one == Node::EMPTY || other == Node::EMPTY {
            return Ok(one.min(other));
        }
        let key = Operation::Intersection.on(one, other);
        self.compute(level, key, |forest, edges| {
            forest.map(one, edges, |forest, Edge { count, child }| {
                forest.intersection(level + 1, child, forest.child(other, count))
            })
        })
    }

    pub fn difference(&mut self, level: usize, one: Node, other: Node) -> Result<Node, Limit> {
        if one == other || one == Node::EMPTY || other == Node::EMPTY {
            return Ok(if one == other { Node::EMPTY } else { one });
        }
        let key = Operation::Difference.on(one, other);
        self.compute(level, key, |forest, edges| {
            forest.map(one, edges, |forest, Edge { count, child }| {
                forest.difference(level + 1, child, forest.child(other, count))
            })
        })
    }

    /// The markings of `set` that enable the chain or, unless `ENABLING`, those that do not.
    pub fn select<const ENABLING: bool>(
        &mut self,
        events: &Events,
        (level, link): (usize, Link),
        set: Node,
    ) -> Result<Node, Limit> {
        if link == Link::END || set == Node::EMPTY {
            return Ok(if ENABLING { set } else { Node::EMPTY });
        }
        let local = events.at(level, link);
        let operation = match ENABLING {
            true => Operation::Enabling(link),
            false => Operation::Disabling(link),
        };
        self.compute(level, operation.on(set, set), |forest, edges| {
            forest.map(set, edges, |forest, edge| match local.admits(edge.count) {
                true => forest.select::<ENABLING>(events, (level + 1, local.rest), edge.child),
                false => Ok(if ENABLING { Node::EMPTY } else { edge.child }),
            })
        })
    }

    /// The markings of `set` that enable no transition whose top is at `level` or below.
    pub fn stuck(&mut self, events: &Events, level: usize, set: Node) -> Result<Node, Limit> {
        if set == Node::EMPTY || set == Node::UNIT {
            return Ok(set);
        }
        self.compute(level, Operation::Stuck.on(set, set), |forest, edges| {
            forest.map(set, edges, |forest, edge| {
                let mut stuck = forest.stuck(events, level + 1, edge.child)?;
                for &(_, link) in &events.topped_at[level] {
                    let local = events.at(level, link);
                    if local.admits(edge.count) {
                        stuck = forest.select::<false>(events, (level + 1, local.rest), stuck)?;
                    }
                }
                Ok(stuck)
            })
        })
    }

    /// `counts` are by level, from that of `set` down.
    pub fn contains(&self, set: Node, counts: &[Tokens]) -> bool {
        let descend = |node, &count| Some(self.child(node, count)).filter(|&it| it != Node::EMPTY);
        counts.iter().try_fold(set, descend) == Some(Node::UNIT)
    }

    /// Adds `more` to what `edges` have under `count`. Returns whether any of it is new.
    #[inline]
    pub fn add(
        &mut self,
        level: usize,
        edges: &mut Vec<Edge>,
        count: Tokens,
        more: Node,
    ) -> Result<bool, Limit> {
        match edges.binary_search_by_key(&count, |edge| edge.count) {
            Ok(at) => {
                let all = self.union(level + 1, edges[at].child, more)?;
                Ok(std::mem::replace(&mut edges[at].child, all) != all)
            }
            Err(at) => {
                self.effort.spend((edges.len() - at) / 64)?;
                edges.insert(at, Edge { count, child: more });
                Ok(true)
            }
        }
    }

    /// Appends the edges of `node`, each with a new child.
    #[inline]
    pub fn map(
        &mut self,
        node: Node,
        edges: &mut Vec<Edge>,
        mut child: impl FnMut(&mut Self, Edge) -> Result<Node, Limit>,
    ) -> Result<(), Limit> {
        for position in self.positions(node) {
            let edge = self.edge(position);
            push(edges, edge.count, child(self, edge)?);
        }
        Ok(())
    }
}
