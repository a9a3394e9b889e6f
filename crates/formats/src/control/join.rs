//! How tokens enter a node.

use joinwise_model::{Connector, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Tokens, Transition};

use super::{Encoder, NodeId, Stay};

impl Encoder<'_> {
    /// The ways to take the tokens that let the node fire once, as steps that lack their outputs.
    /// Call it once for a node. A discriminator is left to the graph translator, and merges here.
    pub fn entries(&mut self, node: NodeId) -> Vec<Transition> {
        let incoming = &self.wiring.nodes[node].incoming;
        let places = incoming.iter().map(|&flow| {
            let accounted = self.accounted.get(&flow).copied();
            accounted.unwrap_or(self.flow_place(flow))
        });
        let places: Vec<PlaceId> = places.collect();
        match self.blocks.joins[node] {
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

    /// Gives each branch that its fork may skip a place that says it needs no more waiting for.
    pub(super) fn add_accounts(&mut self) {
        let ends: Vec<_> = self.blocks.branch_ends.iter().flatten().copied().collect();
        for end in ends {
            let flow = &self.wiring.flows[end];
            let join = &self.wiring.nodes[flow.to];
            let accounted = self.token(
                join.scope,
                flow.element,
                "accounted",
                PlaceRole::Bookkeeping,
            );
            self.stays[flow.to].push((accounted, Stay::Joining));
            self.accounted.insert(end, accounted);
            let arcs = Transition::between([self.flow_place(end)], [accounted]);
            self.step(join.element, "arrive", StepRole::Silent, arcs);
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
