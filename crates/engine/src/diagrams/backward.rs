//! The reachable markings from which something can happen, by saturation in reverse (after Zhao and
//! Ciardo, "Symbolic CTL Model Checking of Asynchronous Systems Using Constrained Saturation").
//!
//! Each operation carries the node of the reachable set that it lies `within`. That keeps the sets
//! small, and undoes a reset: the counts that it may have removed are those of that node. Below the
//! end of a chain a marking is the same before and after, so what is reachable before is so after.
//! There the targets are closed already, and an intersection is enough.

use joinwise_net::{Change, Limit};

use super::events::{Events, Link, Local};
use super::forest::{Edge, Forest, Node, Operation, child_among};

impl Forest<'_> {
    /// The markings of `reachable` that lead to one that enables the chain. The chain must be a
    /// condition or a transition, and `reachable` must be closed under all transitions.
    pub fn leading_to(
        &mut self,
        events: &Events,
        link: Link,
        reachable: Node,
    ) -> Result<Node, Limit> {
        self.preimage(events, (0, link), reachable, reachable)
    }

    fn preimage(
        &mut self,
        events: &Events,
        (level, link): (usize, Link),
        targets: Node,
        within: Node,
    ) -> Result<Node, Limit> {
        if link == Link::END || targets == Node::EMPTY {
            return self.intersection(level, targets, within);
        }
        let key = Operation::Backward(link).on(targets, within);
        self.compute(level, key, |forest, edges| {
            let local = events.at(level, link);
            forest.map(within, edges, |forest, edge| {
                if !local.admits(edge.count) {
                    return Ok(Node::EMPTY);
                }
                let targets = forest.child(targets, local.apply(edge.count)?);
                forest.preimage(events, (level + 1, local.rest), targets, edge.child)
            })?;
            let (topped, mut idle) = (&events.topped_at[level], 0);
            for &(_, link) in topped.iter().rev().cycle() {
                if idle == topped.len() || edges.is_empty() {
                    break;
                }
                let local = events.at(level, link);
                let has_grown = forest.sweep_back(events, (level, &local), edges, within)?;
                idle = if has_grown { 0 } else { idle + 1 };
            }
            Ok(())
        })
    }

    /// Adds the markings that one transition leads from, against the direction of its count.
    fn sweep_back(
        &mut self,
        events: &Events,
        (level, local): (usize, &Local),
        edges: &mut Vec<Edge>,
        within: Node,
    ) -> Result<bool, Limit> {
        let (mut positions, mut has_grown) = (self.positions(within), false);
        self.effort.spend(positions.len())?;
        while let Some(position) = match local.change {
            Change::Add(1..) => positions.next_back(),
            _ => positions.next(),
        } {
            let Edge { count, child } = self.edge(position);
            if local.admits(count) && child_among(edges, count) != child {
                let targets = child_among(edges, local.apply(count)?);
                let more = self.preimage(events, (level + 1, local.rest), targets, child)?;
                has_grown |= more != Node::EMPTY && self.add(level, edges, count, more)?;
            }
        }
        Ok(has_grown)
    }
}
