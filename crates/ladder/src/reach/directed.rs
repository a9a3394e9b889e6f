//! A best-first search for a run into a region, directed by the state equation (Blondin, Haase and
//! Offtermatt, "Directed Reachability for Infinite-State Systems").
//!
//! Each marking has a plan: the fewest firings that the equation allows from there. Markings with a
//! short run and a short plan go first. A step of the plan leaves the rest as its successor's plan,
//! so most markings need no solving. A marking without a plan leads nowhere, and is dropped.
//!
//! Nothing else is dropped, so a search that runs dry proves that there is no run. And the length of
//! the run counts, so a run that exists is found, however many markings there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;
use joinwise_net::effort::Effort;
use joinwise_net::{Limit, Marking, Net, TransitionId};

use super::distance::{Distance, Plan};
use super::equation::{Column, Equation};

/// A step still to go counts as this many that are made, which favours progress over a short run.
const HASTE: i128 = 3;

pub(crate) struct Directed<'a> {
    net: &'a Net,
    equation: Equation<'a>,
    /// Without a waypoint, and with one. The tableaux are kept from search to search.
    distances: [Option<Distance>; 2],
}

struct Node {
    marking: Marking,
    /// The waypoint has yet to fire.
    is_early: bool,
    plan: Vec<(usize, i128)>,
    /// The node before it, and the column that leads here.
    arrival: Option<(usize, usize)>,
    depth: i128,
}

impl<'a> Directed<'a> {
    /// `None` if the state equation shows that no run of `steps` leads from `start` into `region`.
    pub fn new(
        net: &'a Net,
        start: &'a Marking,
        region: &super::Region,
        steps: impl Iterator<Item = TransitionId>,
        effort: &mut Effort,
    ) -> Result<Option<Self>, Limit> {
        let mut equation = Equation::new(net, start, region, steps);
        Ok(equation.narrow(effort)?.then_some(Self {
            net,
            equation,
            distances: [None, None],
        }))
    }

    /// No run into the region has any other transition. They are in order, if `steps` were.
    pub fn steps(&self) -> impl Iterator<Item = TransitionId> + '_ {
        self.equation.columns.iter().filter_map(|it| it.step)
    }

    /// A run that fires `waypoint` and ends in a marking that `is_sought`, unless there is none.
    /// Only markings in the region may be sought.
    pub fn search(
        &mut self,
        waypoint: Option<TransitionId>,
        is_sought: &dyn Fn(&Marking) -> bool,
        effort: &mut Effort,
    ) -> Result<Option<Vec<TransitionId>>, Limit> {
        let (net, columns) = (self.net, &self.equation.columns);
        let via = waypoint.map(|step| Column::of(net, step));
        let (mut nodes, mut seen) = (Vec::<Node>::new(), HashSet::new());
        let mut frontier = BinaryHeap::from([(Reverse((0, 0)), None::<(usize, usize)>)]);
        while let Some((_, arrival)) = frontier.pop() {
            effort.spend(64 + 4 * net.place_count())?;
            let (mut node, has_plan) = match arrival {
                Some(arrival) => successor(net, columns, &nodes, arrival, waypoint)?,
                None => (Node::first(self.equation.start, waypoint.is_some()), false),
            };
            if !seen.insert((node.marking.clone(), node.is_early)) {
                continue;
            }
            if !node.is_early && is_sought(&node.marking) {
                let arrivals = std::iter::successors(arrival, |&(before, _)| nodes[before].arrival);
                let mut run: Vec<_> = arrivals.filter_map(|it| columns[it.1].step).collect();
                run.reverse();
                return Ok(Some(run));
            }
            if !has_plan {
                let distance = self.distances[usize::from(node.is_early)]
                    .get_or_insert_with(|| Distance::new(&self.equation, node.is_early));
                let ahead = via.as_ref().filter(|_| node.is_early);
                match distance.plan(&node.marking, ahead, effort)? {
                    Plan::Firings(firings) => node.plan = firings,
                    Plan::Impossible(_) => continue,
                }
            }
            effort.spend(4 * columns.len())?;
            let counts = node.plan.iter().map(|it| it.1.min(u32::MAX.into()));
            let to_go = counts.sum::<i128>() + i128::from(node.is_early);
            for (index, column) in columns.iter().enumerate() {
                if column
                    .step
                    .is_some_and(|it| net.is_enabled(&node.marking, it))
                {
                    let is_planned = node.plan.iter().any(|it| it.0 == index)
                        || (node.is_early && column.step == waypoint);
                    let left = if is_planned { to_go - 1 } else { to_go + 1 };
                    let rank = Reverse((node.depth + 1 + HASTE * left, left));
                    effort.spend(16 + node.plan.len())?;
                    frontier.push((rank, Some((nodes.len(), index))));
                }
            }
            nodes.push(node);
        }
        Ok(None)
    }
}

impl Node {
    fn first(start: &Marking, is_early: bool) -> Self {
        Self {
            marking: start.clone(),
            is_early,
            plan: Vec::new(),
            arrival: None,
            depth: 0,
        }
    }
}

/// Also tells whether it inherits a plan.
fn successor(
    net: &Net,
    columns: &[Column],
    nodes: &[Node],
    (before, column): (usize, usize),
    waypoint: Option<TransitionId>,
) -> Result<(Node, bool), Limit> {
    let (parent, step) = (&nodes[before], columns[column].step);
    let mut node = Node {
        marking: parent.marking.clone(),
        is_early: parent.is_early && step != waypoint,
        plan: parent.plan.clone(),
        arrival: Some((before, column)),
        depth: parent.depth + 1,
    };
    if let Some(step) = step {
        net.fire(&mut node.marking, step)?;
    }
    let planned = node.plan.iter().position(|it| it.0 == column);
    let planned = planned.filter(|_| node.is_early == parent.is_early);
    if let Some(at) = planned {
        node.plan[at].1 -= 1;
        node.plan.retain(|it| it.1 > 0);
    }
    Ok((node, planned.is_some()))
}
