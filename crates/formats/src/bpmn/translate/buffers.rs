//! Message buffers.
//!
//! A third message is dropped by a step of its own, for which senders and receivers wait. Were the
//! sender to drop it, a node with many message flows would need a step for every set of full ones.

use joinwise_model::{PlaceRole, StepRole};
use joinwise_net::{PlaceId, Tokens, Transition, TransitionId};

use super::Translator;
use crate::bpmn::counts::MANY;
use crate::bpmn::messages::Message;
use crate::control::NodeId;

const OVERFULL: Tokens = 3;

#[derive(Clone, Copy)]
pub(in crate::bpmn) struct Buffer {
    pub unread: PlaceId,
    /// `None` where a third message is never sent.
    pub loss: Option<TransitionId>,
}

impl Buffer {
    fn not_overfull(self) -> Transition {
        Transition {
            inhibitors: Vec::from_iter(self.loss.map(|_| (self.unread, OVERFULL))),
            ..Transition::default()
        }
    }
}

impl Translator<'_> {
    pub(super) fn buffer(&mut self, message: &Message) -> Buffer {
        let unread = self
            .encoder
            .resting(message.flow, "", PlaceRole::Signalled, 0);
        let loss = (self.most_firings[message.from] == MANY).then(|| {
            let arcs = Transition {
                inputs: vec![(unread, OVERFULL)],
                outputs: vec![(unread, OVERFULL - 1)],
                ..Transition::default()
            };
            self.encoder
                .step(message.flow, "lose", StepRole::Silent, arcs)
        });
        Buffer { unread, loss }
    }

    /// Sends one message on each of the node's flows.
    pub(super) fn sending(&self, node: NodeId) -> Transition {
        let buffers = self.diagram.nodes[node]
            .mailbox
            .outgoing
            .iter()
            .map(|&it| self.buffers[it]);
        buffers.fold(Transition::default(), |arcs, buffer| {
            arcs.with(&buffer.not_overfull()).giving([buffer.unread])
        })
    }

    /// The ways to take the modelled messages that the node needs.
    pub(super) fn receipts(&self, node: NodeId) -> Vec<Transition> {
        let buffers = self.diagram.nodes[node]
            .mailbox
            .incoming
            .iter()
            .map(|&it| self.buffers[it]);
        let receipts = buffers.map(|buffer| buffer.not_overfull().taking([buffer.unread]));
        self.one_or_all(node, receipts)
    }

    /// The tests, of which one passes when the node has the modelled messages that it needs.
    pub(super) fn arrivals(&self, node: NodeId) -> Vec<Transition> {
        let test = |&message: &usize| Transition::default().reading([self.buffers[message].unread]);
        self.one_or_all(
            node,
            self.diagram.nodes[node].mailbox.incoming.iter().map(test),
        )
    }

    fn one_or_all(
        &self,
        node: NodeId,
        by_flow: impl Iterator<Item = Transition>,
    ) -> Vec<Transition> {
        match self.diagram.needs_every_trigger(node) {
            true => Vec::from_iter(by_flow.reduce(|all, one| all.with(&one))),
            false => by_flow.collect(),
        }
    }

    /// The ways in which an event gets what it waits for, or an activity what it needs to end.
    pub(super) fn fulfilments(&self, node: NodeId) -> Vec<Transition> {
        let mut ways = self.receipts(node);
        ways.extend(self.diagram.is_spontaneous(node).then(Transition::default));
        ways
    }

    /// The tests, of which one must pass, for an event-based gateway to move on to the node.
    pub(super) fn availabilities(&self, node: NodeId) -> Vec<Transition> {
        match self.diagram.is_available(node) {
            true => vec![Transition::default()],
            false => self.arrivals(node),
        }
    }
}
