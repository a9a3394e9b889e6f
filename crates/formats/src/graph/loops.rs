//! The loops of a graph, which `max_runs` and the discriminator refer to.
//!
//! A loop is a strongly connected set of nodes, and its heads are the nodes at which it is entered.
//! Without the edges back to its heads, the cycles that remain are the loops inside it.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Invalid, Span};
use joinwise_net::Budget;

use crate::control::{FlowId, NodeId, Wiring, check_budget, cyclic_components};

pub(super) struct Loop {
    members: HashSet<NodeId>,
    /// From outside to a head.
    pub entries: Vec<FlowId>,
    /// From inside to a head.
    pub returns: Vec<FlowId>,
}

/// The loops that hold one of the `wanted` nodes, each after the one around it.
pub(super) fn loops(
    wiring: &Wiring,
    wanted: impl Fn(NodeId) -> bool,
    budget: &Budget,
) -> Result<Vec<Loop>, Invalid> {
    let mut found = Vec::new();
    let mut is_cut = vec![false; wiring.flows.len()];
    let mut regions = vec![(0..wiring.nodes.len()).collect::<Vec<_>>()];
    while let Some(region) = regions.pop() {
        check_budget(budget, Span::default())?;
        let positions: HashMap<NodeId, usize> = region.iter().copied().zip(0..).collect();
        let components = cyclic_components(region.len(), |at| {
            let flows = wiring.nodes[region[at]]
                .outgoing
                .iter()
                .filter(|&&flow| !is_cut[flow]);
            flows.filter_map(|&flow| positions.get(&wiring.flows[flow].to).copied())
        });
        for component in components {
            let members: Vec<NodeId> = component.into_iter().map(|at| region[at]).collect();
            if members.iter().any(|&node| wanted(node)) {
                let inner = Loop::of(wiring, &members);
                inner.returns.iter().for_each(|&flow| is_cut[flow] = true);
                found.push(inner);
                regions.push(members);
            }
        }
    }
    Ok(found)
}

impl Loop {
    fn of(wiring: &Wiring, nodes: &[NodeId]) -> Self {
        let members: HashSet<NodeId> = nodes.iter().copied().collect();
        let is_inner = |flow: &FlowId| members.contains(&wiring.flows[*flow].from);
        let incoming = nodes.iter().map(|&node| &wiring.nodes[node].incoming);
        let into_heads = incoming
            .filter(|flows| !flows.iter().all(is_inner))
            .flatten();
        let (returns, entries) = into_heads.copied().partition(is_inner);
        Self {
            members,
            entries,
            returns,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.members.iter().copied()
    }

    /// The returns that end a round for a token that has passed `node`. In a loop with several heads,
    /// others lead to a head that is still to come in the same round.
    pub fn returns_after(&self, wiring: &Wiring, node: NodeId) -> Vec<FlowId> {
        let returns: HashSet<FlowId> = self.returns.iter().copied().collect();
        let (mut found, mut seen, mut pending) =
            (Vec::new(), HashSet::<NodeId>::from([node]), vec![node]);
        while let Some(from) = pending.pop() {
            for &flow in &wiring.nodes[from].outgoing {
                let to = wiring.flows[flow].to;
                if returns.contains(&flow) {
                    found.push(flow);
                } else if self.members.contains(&to) && seen.insert(to) {
                    pending.push(to);
                }
            }
        }
        found
    }

    /// The flows that lead back into the loop, for a task that may not run again: those that give
    /// up the last way out that avoids the task, or the last way out that avoids another round.
    pub fn flows_back(&self, wiring: &Wiring, task: NodeId) -> Vec<FlowId> {
        let into_task = self.points_of_no_return(wiring, &wiring.nodes[task].incoming);
        let mut flows = self.points_of_no_return(wiring, &self.returns);
        flows.extend(into_task);
        flows.sort_unstable();
        flows.dedup();
        flows
    }

    /// The flows after which the loop cannot be left without taking one of `avoided`, though it
    /// could be before.
    fn points_of_no_return(&self, wiring: &Wiring, avoided: &[FlowId]) -> Vec<FlowId> {
        let avoided: HashSet<FlowId> = avoided.iter().copied().collect();
        let outgoing = |node: NodeId| wiring.nodes[node].outgoing.iter().copied();
        let leaves = |flow: &FlowId| !self.members.contains(&wiring.flows[*flow].to);
        let mut pending: Vec<FlowId> = self.members().flat_map(outgoing).filter(leaves).collect();
        let (mut ways_out, mut free_nodes) = (HashSet::new(), HashSet::new());
        while let Some(flow) = pending.pop() {
            let from = wiring.flows[flow].from;
            if self.members.contains(&from) && !avoided.contains(&flow) {
                ways_out.insert(flow);
                if free_nodes.insert(from) {
                    pending.extend(&wiring.nodes[from].incoming);
                }
            }
        }
        let choices = free_nodes.into_iter().flat_map(outgoing);
        choices.filter(|flow| !ways_out.contains(flow)).collect()
    }
}
