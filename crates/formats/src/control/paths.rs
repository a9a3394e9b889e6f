//! What an inclusive join waits for.
//!
//! It waits for every token that has a path to one of its flows but none to a marked one. So each
//! place gives a clause: "this place is empty, or one of the flows that it reaches is marked".
//! Places that reach the same flows share a clause, and those that reach all need none.

use std::collections::{BTreeMap, BTreeSet};

use joinwise_model::Invalid;
use joinwise_net::PlaceId;

use super::{Attachment, Encoder, NodeId, Stay};

/// Holds when all the blockers are empty, or one of the excuses applies.
pub(super) struct Clause {
    pub blockers: Vec<PlaceId>,
    pub excuses: Vec<Excuse>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Excuse {
    /// The position of a flow among the join's. It must be marked.
    pub flow: usize,
    /// The path runs through a non-interrupting boundary event, which must not have fired yet.
    pub armed: Option<PlaceId>,
}

/// Positions among the join's flows, in ascending order.
type Reach = Vec<usize>;

/// The flows of one join that a token reaches once it has entered a node.
struct Upstream {
    join: NodeId,
    reach: BTreeMap<NodeId, Reach>,
}

impl Encoder<'_> {
    /// `hosts` gives each boundary event its activity.
    pub(super) fn clauses(
        &self,
        join: NodeId,
        hosts: &[Option<NodeId>],
    ) -> Result<Vec<Clause>, Invalid> {
        let upstream = self.upstream(join, hosts)?;
        let width = self.wiring.nodes[join].incoming.len();
        let mut clauses: BTreeMap<Vec<Excuse>, Vec<PlaceId>> = BTreeMap::new();
        let mut add = |place, excuses| clauses.entry(excuses).or_default().push(place);
        for (&node, reach) in upstream.reach.iter().filter(|entry| *entry.0 != join) {
            if reach.len() < width {
                for &flow in &self.wiring.nodes[node].incoming {
                    add(self.flow_place(flow), excuses(reach, None).collect());
                }
            }
        }
        let stays_at_join = (!upstream.reach.contains_key(&join)).then_some(join);
        for node in upstream.reach.keys().copied().chain(stays_at_join) {
            self.add_stays(node, &upstream, &mut add);
        }
        let clause = |(excuses, blockers)| Clause { blockers, excuses };
        Ok(clauses.into_iter().map(clause).collect())
    }

    /// The join, and the nodes with a path to it, in ascending order.
    pub(super) fn nodes_upstream(
        &self,
        join: NodeId,
        hosts: &[Option<NodeId>],
    ) -> Result<Vec<NodeId>, Invalid> {
        self.check(self.wiring.nodes[join].element)?;
        let (mut found, mut pending) = (BTreeSet::new(), vec![join]);
        while let Some(node) = pending.pop() {
            if found.insert(node) {
                let incoming = self.wiring.nodes[node].incoming.iter();
                pending.extend(
                    incoming
                        .map(|&flow| self.wiring.flows[flow].from)
                        .chain(hosts[node]),
                );
            }
        }
        Ok(Vec::from_iter(found))
    }

    fn upstream(&self, join: NodeId, hosts: &[Option<NodeId>]) -> Result<Upstream, Invalid> {
        let (nodes, flows) = (&self.wiring.nodes, &self.wiring.flows);
        let mut reach: BTreeMap<NodeId, Reach> = BTreeMap::new();
        for (position, &last) in nodes[join].incoming.iter().enumerate() {
            self.check(nodes[join].element)?;
            let mut pending = vec![flows[last].from];
            while let Some(node) = pending.pop() {
                let reached = reach.entry(node).or_default();
                if reached.last() == Some(&position) {
                    continue;
                }
                reached.push(position);
                if node != join {
                    pending.extend(nodes[node].incoming.iter().map(|&flow| flows[flow].from));
                    pending.extend(hosts[node]);
                }
            }
        }
        Ok(Upstream { join, reach })
    }

    fn add_stays(
        &self,
        node: NodeId,
        upstream: &Upstream,
        add: &mut impl FnMut(PlaceId, Vec<Excuse>),
    ) {
        if self.stays[node].is_empty() {
            return;
        }
        let width = self.wiring.nodes[upstream.join].incoming.len();
        let by_flow = self.reach_by_flow(node, upstream);
        let is_partial = |reach: &Reach| (1..width).contains(&reach.len());
        let choice_matters = by_flow.iter().any(is_partial);
        let (interrupting, others): (Vec<&Attachment>, Vec<_>) = self.wiring.nodes[node]
            .attached
            .iter()
            .partition(|event| event.is_interrupting);
        let mut certain = by_flow.concat();
        certain.extend(
            interrupting
                .iter()
                .flat_map(|attachment| upstream.of(attachment.event)),
        );
        certain.sort_unstable();
        certain.dedup();

        let mut ways: Vec<Excuse> = excuses(&certain, None).collect();
        let mut blockers = Vec::new();
        for attachment in others {
            let reach = upstream.of(attachment.event);
            let is_armed = |stay: &&(PlaceId, Stay)| stay.1 == Stay::Armed && !reach.is_empty();
            for &(armed, _) in self.stays[attachment.event].iter().filter(is_armed) {
                let is_new = |excuse: &Excuse| certain.binary_search(&excuse.flow).is_err();
                // Where only this event leads to the join, its flag blocks, and the host does not.
                blockers.extend(certain.is_empty().then_some(armed));
                ways.extend(excuses(reach, Some(armed)).filter(is_new));
            }
        }
        if blockers.len() == 1 {
            ways.iter_mut().for_each(|excuse| excuse.armed = None);
            blockers.retain(|_| ways.len() < width);
        }
        for &(place, stay) in &self.stays[node] {
            match stay {
                Stay::Transient if choice_matters => add(place, Vec::new()),
                Stay::Running | Stay::Joining if is_partial(&certain) => blockers.push(place),
                _ => {}
            }
        }
        for place in blockers {
            add(place, ways.clone());
        }
    }

    fn reach_by_flow(&self, node: NodeId, upstream: &Upstream) -> Vec<Reach> {
        let last_flows = &self.wiring.nodes[upstream.join].incoming;
        let reach = |flow: &usize| match last_flows.binary_search(flow) {
            Ok(position) => vec![position],
            Err(_) => upstream.of(self.wiring.flows[*flow].to).to_vec(),
        };
        self.wiring.nodes[node].outgoing.iter().map(reach).collect()
    }
}

impl Upstream {
    fn of(&self, node: NodeId) -> &[usize] {
        self.reach.get(&node).map_or(&[], Vec::as_slice)
    }
}

fn excuses(reach: &[usize], armed: Option<PlaceId>) -> impl Iterator<Item = Excuse> + '_ {
    reach.iter().map(move |&flow| Excuse { flow, armed })
}
