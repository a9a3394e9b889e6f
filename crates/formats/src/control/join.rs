//! How tokens enter a node.

use hashbrown::HashSet;
use joinwise_model::{Connector, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Tokens, Transition};

use super::blocks::{Arrival, Head};
use super::{Encoder, NodeId, Stay};

impl Encoder<'_> {
    /// The ways to take the tokens that let the node fire once, as steps that lack their outputs.
    /// Call it once for a node. A discriminator is left to the graph translator, and merges here.
    pub fn entries(&mut self, node: NodeId) -> Vec<Transition> {
        if let Some(arrivals) = self.blocks.entries.get(&node) {
            return arrivals
                .iter()
                .map(|&arrival| self.taking(arrival))
                .collect();
        }
        let incoming = self.wiring.nodes[node].incoming.iter();
        let places: Vec<PlaceId> = incoming.map(|&flow| self.flow_place(flow)).collect();
        match self.wiring.join(node) {
            Connector::And => vec![Transition::between(places, [])],
            Connector::Or => {
                let joined = self.stay(node, Stay::Transient, "joined", PlaceRole::Ready);
                self.inclusive_joins.push((node, joined));
                vec![Transition::between([joined], [])]
            }
            Connector::MOfN(needed) => vec![self.count_arrivals(node, &places, needed)],
            _ => {
                let alone = |place| Transition::between([place], []);
                places.into_iter().map(alone).collect()
            }
        }
    }

    /// The parallel and inclusive joins, but for those that close only blocks in which nothing waits.
    pub fn uncertain_joins(&self) -> Vec<NodeId> {
        let waiting = self.blocks.used.values().filter(|block| block.can_wait);
        let waiting: HashSet<NodeId> = waiting.map(|block| block.join).collect();
        let is_uncertain = |node: &NodeId| {
            self.wiring.join(*node) != Connector::Xor
                && (!self.blocks.entries.contains_key(node) || waiting.contains(node))
        };
        (0..self.wiring.nodes.len()).filter(is_uncertain).collect()
    }

    /// The place to mark if the branch of a block that begins with this boundary event is skipped.
    pub fn account_of_event(&self, event: NodeId) -> Option<PlaceId> {
        self.accounts.get(&Head::Event(event)).copied()
    }

    /// Gives each branch of a block a place that says it needs no more waiting for. Where it is
    /// always taken and ends in one flow, that is the flow's own.
    pub(super) fn add_accounts(&mut self) {
        let blocks = std::mem::take(&mut self.blocks.used);
        let mut open = Vec::new();
        for (&fork, block) in &blocks {
            for branch in &block.branches {
                let is_optional = match branch.head {
                    Head::Flow(_) => self.wiring.split(fork) != Connector::And,
                    head => head != Head::Host,
                };
                let account = match branch.arrivals[..] {
                    [Arrival::Flow(flow)] if !is_optional => self.flow_place(flow),
                    _ => {
                        let account = self.stay(
                            block.join,
                            Stay::Joining,
                            "accounted",
                            PlaceRole::Bookkeeping,
                        );
                        open.extend(
                            branch
                                .arrivals
                                .iter()
                                .map(|&arrival| (block.join, arrival, account)),
                        );
                        account
                    }
                };
                self.accounts
                    .extend(is_optional.then_some((branch.head, account)));
                self.block_ends.entry(fork).or_default().push(account);
            }
        }
        self.blocks.used = blocks;
        for (join, arrival, account) in open {
            let arcs = self.taking(arrival).giving([account]);
            self.step(
                self.wiring.nodes[join].element,
                "arrive",
                StepRole::Silent,
                arcs,
            );
        }
    }

    fn taking(&self, arrival: Arrival) -> Transition {
        match arrival {
            Arrival::Flow(flow) => Transition::between([self.flow_place(flow)], []),
            Arrival::Block(fork) => Transition::between(self.block_ends[&fork].iter().copied(), []),
        }
    }

    /// An m-of-n join. An arrival that finds m others still waiting puts two tokens on the node,
    /// which is the lack of synchronization that it amounts to.
    fn count_arrivals(&mut self, node: NodeId, flows: &[PlaceId], needed: Tokens) -> Transition {
        let element = self.wiring.nodes[node].element;
        let arrived = self.place(element, "arrived", PlaceRole::Ready);
        self.stays[node].push((arrived, Stay::Joining));
        let room = self.resting(element, "room", PlaceRole::Bookkeeping, needed);
        let excess = self.stay(node, Stay::Joining, "excess", PlaceRole::Holds);
        for &flow in flows {
            let arrival = Transition::between([flow, room], [arrived]);
            self.step(element, "arrive", StepRole::Silent, arrival);
            let one_too_many = Transition {
                inputs: vec![(flow, 1), (arrived, needed)],
                outputs: vec![(excess, 2)],
                ..Transition::default()
            };
            self.step(element, "overrun", StepRole::Silent, one_too_many);
        }
        Transition {
            inputs: vec![(arrived, needed)],
            outputs: vec![(room, needed)],
            ..Transition::default()
        }
    }
}
