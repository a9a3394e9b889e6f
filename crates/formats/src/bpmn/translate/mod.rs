//! From a diagram to its net: a place for each flow, each running activity and each message buffer.
//!
//! Special arcs appear only where the model needs them. A scope that is one
//! [thread](Encoder::is_thread) knows its own end, so it is neither tested for emptiness nor emptied.

mod activities;
mod buffers;
mod events;
mod failures;
mod scopes;

use joinwise_model::{Connector, Invalid, Origins, PlaceRole, Shape, StepRole};
use joinwise_net::{Budget, Goal, Net, PlaceId, Transition, TransitionId};

use super::counts;
use super::diagram::{Catcher, Diagram};
use crate::control::{Encoder, Exit, NodeId, Stay, Wiring};
pub(super) use buffers::Buffer;
use failures::Failures;
use scopes::ScopePlaces;

pub(super) struct Translated {
    pub net: (Net, Origins),
    pub goal: Goal,
    /// By message.
    pub buffers: Vec<Buffer>,
    /// The end events that may be reached twice in one run of their scope, and their steps.
    pub busy_ends: Vec<(NodeId, Vec<TransitionId>)>,
    /// By scope: the steps with which a run of it begins.
    pub openings: Vec<Vec<TransitionId>>,
    /// The joins at which a token may wait in vain.
    pub uncertain_joins: Vec<NodeId>,
    /// The steps in which a task gives up its token to a catcher over its scope.
    pub failings: Vec<TransitionId>,
    pub spare_steps: Vec<(TransitionId, TransitionId)>,
}

/// The places at one node.
#[derive(Clone, Copy, Default)]
struct NodePlaces {
    running: Option<PlaceId>,
    /// The event subprocess, or the non-interrupting boundary event, may still fire in this run.
    armed: Option<PlaceId>,
    /// The event has fired in this run. Only where its block's join must hear if it does not.
    spent: Option<PlaceId>,
    /// A throw has reached the event, and has had its effect on the host.
    caught: Option<PlaceId>,
}

struct Translator<'a> {
    diagram: &'a Diagram<'a>,
    encoder: Encoder<'a>,
    /// By node: see [`counts`].
    most_firings: Vec<u8>,
    places: Vec<NodePlaces>,
    scopes: Vec<ScopePlaces>,
    buffers: Vec<Buffer>,
    failures: Failures,
    /// By node: the steps that begin an activity.
    begins: Vec<Vec<TransitionId>>,
    busy_ends: Vec<(NodeId, Vec<TransitionId>)>,
    openings: Vec<Vec<TransitionId>>,
}

pub(super) fn translate(diagram: &Diagram<'_>, budget: &Budget) -> Result<Translated, Invalid> {
    let encoder = Encoder::new(&diagram.table.elements, &diagram.wiring, budget)?;
    let (nodes, scopes) = (0..diagram.nodes.len(), 0..diagram.levels.len());
    let mut translator = Translator {
        diagram,
        most_firings: counts::most_firings(diagram, |scope| encoder.is_thread(scope)),
        encoder,
        places: Vec::new(),
        scopes: Vec::new(),
        buffers: Vec::new(),
        failures: Failures::default(),
        begins: vec![Vec::new(); nodes.len()],
        busy_ends: Vec::new(),
        openings: vec![Vec::new(); scopes.len()],
    };
    translator.scopes = scopes
        .clone()
        .map(|scope| translator.scope_places(scope))
        .collect();
    translator.places = nodes
        .clone()
        .map(|node| translator.node_places(node))
        .collect();
    translator.buffers = diagram
        .messages
        .iter()
        .map(|it| translator.buffer(it))
        .collect();
    translator.add_failures()?;
    nodes
        .clone()
        .try_for_each(|node| translator.add_node(node))?;
    scopes.for_each(|scope| translator.add_process_completion(scope));

    let starts = translator.starts();
    let must_begin =
        nodes.filter(|&node| diagram.is_activity(node) && !diagram.nodes[node].is_compensation);
    let must_fire = must_begin
        .map(|node| std::mem::take(&mut translator.begins[node]))
        .collect();
    let uncertain_joins = translator.encoder.uncertain_joins();
    let (net, goal) = translator.encoder.finish(&starts, must_fire)?;
    Ok(Translated {
        net,
        goal,
        buffers: translator.buffers,
        busy_ends: translator.busy_ends,
        openings: translator.openings,
        uncertain_joins,
        failings: translator.failures.steps,
        spare_steps: translator.failures.spare,
    })
}

impl Translator<'_> {
    fn node_places(&mut self, node: NodeId) -> NodePlaces {
        let diagram = self.diagram;
        let spent = self.encoder.account_of_event(node).map(|_| {
            self.encoder
                .flag(diagram.scope(node), diagram.element(node), "spent")
        });
        let mut stay = |node, stay, suffix, role| self.encoder.stay(node, stay, suffix, role);
        let catcher = diagram.catcher(node);
        let fires_once = match catcher {
            Some(Catcher::Boundary { .. }) => !diagram.is_interrupting(node),
            _ => diagram.is_event_subprocess(node),
        };
        // Until an event subprocess has begun, its token lies in the scope around it.
        let site = match catcher {
            Some(Catcher::Start { subprocess }) => subprocess,
            _ => node,
        };
        let is_thrown_at = !diagram.nodes[node].thrown_at.is_empty();
        NodePlaces {
            spent,
            running: diagram
                .is_activity(node)
                .then(|| stay(node, Stay::Running, "running", PlaceRole::Running)),
            armed: fires_once.then(|| stay(node, Stay::Armed, "armed", PlaceRole::Bookkeeping)),
            caught: is_thrown_at.then(|| stay(site, Stay::Transient, "caught", PlaceRole::Ready)),
        }
    }

    fn add_node(&mut self, node: NodeId) -> Result<(), Invalid> {
        self.encoder.check(self.diagram.element(node))?;
        if self.diagram.nodes[node].starts_on_event {
            return self.add_start_on_event(node);
        }
        let entries = self.encoder.entries(node);
        let exits = self.exits(node)?;
        match (self.places[node].running, self.diagram.shape(node)) {
            (Some(running), _) => self.add_activity(node, running, entries, exits),
            (None, Shape::Gateway(_)) => drop(self.route(node, entries, exits)),
            (None, _) => self.add_event(node, entries, exits),
        }
        Ok(())
    }

    fn route(
        &mut self,
        node: NodeId,
        entries: Vec<Transition>,
        exits: Vec<Exit>,
    ) -> Vec<TransitionId> {
        if !self.is_event_based(node) {
            return self.encoder.pass(node, &StepRole::Routes, entries, exits);
        }
        // With one entry at a time, the token stays where it is until an exit opens.
        let pass = |entry| {
            self.encoder
                .pass(node, &StepRole::Routes, vec![entry], exits.clone())
        };
        entries.into_iter().flat_map(pass).collect()
    }

    fn is_event_based(&self, node: NodeId) -> bool {
        self.diagram.wiring.nodes[node].routing.split == Connector::EventBased
    }

    fn exits(&mut self, node: NodeId) -> Result<Vec<Exit>, Invalid> {
        let wiring = &self.diagram.wiring;
        if wiring.nodes[node].outgoing.is_empty() {
            return Ok(vec![Exit::giving(
                self.scopes[wiring.nodes[node].scope].done,
            )]);
        }
        let exits = self.encoder.exits(node)?;
        if !self.is_event_based(node) {
            return Ok(exits);
        }
        Ok(guarded(&exits, wiring, |next| self.availabilities(next)))
    }
}

/// Each exit with each of the tests for a node that it leads to.
fn guarded(
    exits: &[Exit],
    wiring: &Wiring,
    tests: impl Fn(NodeId) -> Vec<Transition>,
) -> Vec<Exit> {
    let mut guarded = Vec::new();
    for exit in exits {
        let targets = exit.flows().iter().map(|&flow| wiring.flows[flow].to);
        let mut tests: Vec<Transition> = targets.flat_map(&tests).collect();
        tests.dedup();
        guarded.extend(tests.iter().map(|test| {
            let mut open = exit.clone();
            open.arcs = open.arcs.with(test);
            open
        }));
    }
    guarded
}

/// Each of `steps` with each of `additions`.
fn combined(steps: &[Transition], additions: &[Transition]) -> Vec<Transition> {
    let with_each = |step: &Transition| {
        additions
            .iter()
            .map(|it| step.clone().with(it))
            .collect::<Vec<_>>()
    };
    steps.iter().flat_map(with_each).collect()
}
