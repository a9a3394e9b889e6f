//! Cases that are stuck, and that an interruption or a failure lets end all the same.
//!
//! The drawing tells where that may be: at a join, a receiver or a loop, under a catcher that empties
//! its scope. Whether a case can be stuck there is a question about the net.

use std::sync::Arc;

use joinwise_model::{Connector, ElementId, Finding, Kind, Probe, Question, StepRole, Trigger};
use joinwise_net::effort::probes::QUESTIONS_OF_A_KIND;
use joinwise_net::{PlaceId, TransitionId};

use super::{NetIndex, first_activities, probe};
use crate::bpmn::diagram::{Catcher, Diagram};
use crate::control::{NodeId, cyclic_components};

struct Rescues<'a> {
    diagram: &'a Diagram<'a>,
    net: &'a NetIndex<'a>,
}

pub(super) fn probes(diagram: &Diagram<'_>, net: &NetIndex<'_>) -> Vec<Probe> {
    let nodes = 0..diagram.nodes.len();
    let empties = |event| diagram.scope_under(event).is_some() && diagram.is_interrupting(event);
    if !nodes.clone().any(empties) {
        return Vec::new();
    }
    let rescues = Rescues { diagram, net };
    let joins = net
        .translated
        .uncertain_joins
        .iter()
        .filter_map(|&it| rescues.at_join(it));
    let failures = rescues.failures();
    let receivers = nodes.filter_map(|node| rescues.at_receiver(node, &failures));
    let loops = cyclic_components(diagram.nodes.len(), |it| diagram.wiring.successors(it));
    let loops = loops
        .into_iter()
        .filter_map(|it| rescues.in_loop(it, &failures));
    joins
        .chain(receivers)
        .chain(loops)
        .take(QUESTIONS_OF_A_KIND)
        .collect()
}

impl Rescues<'_> {
    fn at_join(&self, join: NodeId) -> Option<Probe> {
        let diagram = self.diagram;
        let waiting = self.places_at(&[join]);
        let is_prompted = |event| {
            use Trigger::{Conditional, Message, Signal, Timer};
            let mut definitions = diagram.definitions(event).iter();
            definitions.any(|it| matches!(it.trigger, Timer | Signal | Message | Conditional))
        };
        let (rescuer, rescues) = self.emptying(join, is_prompted)?;
        let message = format!(
            "a case can get stuck at {}, and wait there until {} interrupts it",
            diagram.table.describe(diagram.element(join)),
            diagram.table.describe(rescuer)
        );
        let warning = Finding::warning(Kind::RescuedDeadlock, message)
            .on(diagram.element(join), "waits for a token that never comes")
            .on(rescuer, "ends the wait")
            .with_help("make every branch reach the join, or merge the alternatives with an exclusive gateway")
            .explaining(Kind::DeadTransition, first_activities(diagram, diagram.wiring.successors(join)));
        let scope = diagram.levels[diagram.scope(join)].owner;
        Some(probe(
            Question::WaitsForRescue {
                waiting,
                scope,
                rescues,
            },
            warning,
        ))
    }

    fn at_receiver(&self, node: NodeId, failures: &Arc<[TransitionId]>) -> Option<Probe> {
        let diagram = self.diagram;
        let can_be_stuck = diagram.is_task(node) && !diagram.is_spontaneous(node);
        let fault = "can wait for a message that never comes";
        let help = "send the message on every path, or attach a timer to the task";
        can_be_stuck.then(|| self.freed_by_failure(vec![node], failures, fault, help))?
    }

    fn in_loop(&self, mut members: Vec<NodeId>, failures: &Arc<[TransitionId]>) -> Option<Probe> {
        let wiring = &self.diagram.wiring;
        members.sort_unstable();
        let has_exit = members.iter().any(|&node| {
            let mut targets = wiring.nodes[node]
                .outgoing
                .iter()
                .map(|&it| wiring.flows[it].to);
            matches!(wiring.split(node), Connector::Xor | Connector::Or)
                && targets.any(|it| members.binary_search(&it).is_err())
        });
        let fault = "lies on a loop that a case cannot leave";
        let help = "give the loop a way out that leads to the end";
        (!has_exit).then(|| self.freed_by_failure(members, failures, fault, help))?
    }

    /// `members` are sorted. An interrupting event on one of them that leads away is a way out by design.
    fn freed_by_failure(
        &self,
        members: Vec<NodeId>,
        failures: &Arc<[TransitionId]>,
        fault: &str,
        help: &str,
    ) -> Option<Probe> {
        let diagram = self.diagram;
        let mut attached = members
            .iter()
            .flat_map(|&it| &diagram.wiring.nodes[it].attached);
        if attached.any(|it| it.is_interrupting && members.binary_search(&it.event).is_err()) {
            return None;
        }
        let stands_for_failure = |event: NodeId| diagram.nodes[event].catches_failures_in.is_some();
        let (rescuer, rescues) = self.emptying(members[0], stands_for_failure)?;
        let site = members
            .iter()
            .find(|&&it| diagram.is_activity(it))
            .unwrap_or(&members[0]);
        let message = format!(
            "{} {fault}, so the case ends only if a task fails",
            diagram.table.describe(diagram.element(*site))
        );
        let warning = Finding::warning(Kind::RescuedDeadlock, message)
            .on(diagram.element(*site), "")
            .on(rescuer, "catches the failure")
            .with_help(help);
        let (waiting, failures) = (self.places_at(&members), Arc::clone(failures));
        Some(probe(
            Question::WaitsForFailure {
                waiting,
                failures,
                rescues,
            },
            warning,
        ))
    }

    /// The places of the nodes and of the flows into them.
    fn places_at(&self, nodes: &[NodeId]) -> Vec<PlaceId> {
        let wiring = &self.diagram.wiring;
        let flows = nodes.iter().flat_map(|&it| &wiring.nodes[it].incoming);
        let elements = flows
            .map(|&it| wiring.flows[it].element)
            .chain(nodes.iter().map(|&it| self.diagram.element(it)));
        elements.flat_map(|it| self.net.places(it)).collect()
    }

    /// Of the interrupting catchers over the node that `counts`: the nearest, and the steps of all.
    fn emptying(
        &self,
        node: NodeId,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<(ElementId, Vec<TransitionId>)> {
        let diagram = self.diagram;
        let around = diagram
            .outwards(diagram.scope(node))
            .flat_map(|it| diagram.catchers_over(it));
        let events: Vec<NodeId> = around
            .flatten()
            .filter(|&it| diagram.is_interrupting(it) && counts(it))
            .collect();
        let steps = events.iter().flat_map(|&event| self.steps_of(event));
        Some((diagram.element(*events.first()?), steps.collect()))
    }

    fn steps_of(&self, catcher: NodeId) -> impl Iterator<Item = TransitionId> {
        let (site, role) = match self.diagram.catcher(catcher) {
            Some(Catcher::Start { subprocess }) => (subprocess, StepRole::Begins),
            _ => (catcher, StepRole::Occurs),
        };
        self.net.steps_as(self.diagram.element(site), role)
    }

    /// The steps in which a task fails, or that rest on it.
    fn failures(&self) -> Arc<[TransitionId]> {
        let diagram = self.diagram;
        let is_failure = |&event: &NodeId| {
            let facts = &diagram.nodes[event];
            diagram.stands_for_failure(event)
                && facts.thrown_at.is_empty()
                && facts.mailbox.incoming.is_empty()
        };
        let catches = (0..diagram.nodes.len())
            .filter(is_failure)
            .flat_map(|it| self.steps_of(it));
        catches
            .chain(self.net.translated.failings.iter().copied())
            .collect()
    }
}
