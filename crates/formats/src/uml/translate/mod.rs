//! From an activity's diagram to its net: a place for each edge and for each running action.

mod exceptions;
mod regions;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{ElementId, Invalid, Origins, PlaceRole, StepRole};
use joinwise_net::{Budget, Goal, Net, PlaceId, Transition, TransitionId};

use super::diagram::{Diagram, OUTERMOST, Role};
use super::kinds::NodeKind;
use crate::control::{Encoder, Exit, NodeId, ScopeId, Stay};

pub(super) fn translate(
    diagram: &Diagram<'_>,
    budget: &Budget,
) -> Result<((Net, Origins), Goal), Invalid> {
    let mut encoder = Encoder::new(&diagram.elements, &diagram.wiring, budget)?;
    let mut opening = |scope| {
        let owner = diagram.wiring.nodes[diagram.opening(scope)].element;
        encoder.token(scope, owner, "starting", PlaceRole::Ready)
    };
    let openings = (0..diagram.wiring.scopes.len()).map(&mut opening).collect();
    let mut translator = Translator {
        diagram,
        encoder,
        openings,
        running: HashMap::new(),
        must_fire: Vec::new(),
        exempt: exempt_nodes(diagram),
    };
    for node in 0..diagram.roles.len() {
        translator.add_node(node)?;
    }
    translator.add_exceptions()?;
    translator.add_regions()?;
    let start = vec![translator.openings[OUTERMOST]];
    translator.encoder.finish(&[start], translator.must_fire)
}

/// The handlers that are left out, with all that is inside them.
fn exempt_nodes(diagram: &Diagram<'_>) -> HashSet<ElementId> {
    let mut exempt: HashSet<ElementId> = diagram.idle_handlers.iter().copied().collect();
    for (id, element) in diagram.elements.iter() {
        if element
            .parent
            .is_some_and(|parent| exempt.contains(&parent))
        {
            exempt.insert(id);
        }
    }
    exempt
}

struct Translator<'a> {
    diagram: &'a Diagram<'a>,
    encoder: Encoder<'a>,
    /// By scope: a token here starts it.
    openings: Vec<PlaceId>,
    running: HashMap<NodeId, PlaceId>,
    must_fire: Vec<Vec<TransitionId>>,
    exempt: HashSet<ElementId>,
}

impl Translator<'_> {
    fn add_node(&mut self, node: NodeId) -> Result<(), Invalid> {
        let (element, scope) = (self.element(node), self.diagram.wiring.nodes[node].scope);
        self.encoder.check(element)?;
        if !matches!(self.diagram.roles[node], Role::Drawn(..) | Role::Opening) {
            return Ok(());
        }
        let entries = self.encoder.entries(node);
        let exits = self.encoder.exits(node)?;
        match self.diagram.roles[node] {
            Role::Drawn(kind, _) if kind.is_action() => self.add_action(node, entries, exits),
            Role::Drawn(NodeKind::ActivityFinal, _) => {
                let steps =
                    self.encoder
                        .pass(node, &StepRole::Occurs, entries, vec![Exit::default()]);
                // A token that is alone has nothing to clear away, and the net stays plain.
                if !self.encoder.is_thread(scope) {
                    steps
                        .into_iter()
                        .for_each(|step| self.encoder.empty_scope(step, scope));
                }
            }
            Role::Drawn(NodeKind::FlowFinal, _) => {
                self.encoder
                    .pass(node, &StepRole::Occurs, entries, vec![Exit::default()]);
            }
            Role::Drawn(..) => drop(self.encoder.pass(node, &StepRole::Routes, entries, exits)),
            Role::Opening => {
                let entry = Transition::between([self.openings[scope]], []);
                self.encoder
                    .pass(node, &StepRole::Silent, vec![entry], exits);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_action(&mut self, node: NodeId, entries: Vec<Transition>, exits: Vec<Exit>) {
        let running = self
            .encoder
            .stay(node, Stay::Running, "running", PlaceRole::Running);
        self.running.insert(node, running);
        self.add_begins(node, self.with_optional_pins(node, entries));
        if self.diagram.raises(node) {
            return;
        }
        let entry = Transition::between([running], []);
        let ends = self.encoder.pass(node, &StepRole::Ends, vec![entry], exits);
        if let Some(inner) = self.inside(node) {
            ends.into_iter()
                .for_each(|end| self.encoder.await_scope(end, inner));
        }
    }

    fn add_begins(&mut self, node: NodeId, entries: Vec<Transition>) {
        let (element, running) = (self.element(node), self.running[&node]);
        let opening = self.inside(node).map(|inner| self.openings[inner]);
        let begin = |entry: Transition| {
            let arcs = entry.giving([running]).giving(opening);
            self.encoder.step(element, "begin", StepRole::Begins, arcs)
        };
        let begins = entries.into_iter().map(begin).collect();
        self.demand(element, begins);
    }

    /// An action takes what lies at its optional pins. With no other edge, any one of them starts it.
    fn with_optional_pins(&self, node: NodeId, mut entries: Vec<Transition>) -> Vec<Transition> {
        let Some(&pins) = self.diagram.optional_pins.get(&node) else {
            return entries;
        };
        if entries.is_empty() {
            entries.extend(
                self.places_at(pins)
                    .map(|place| Transition::between([place], [])),
            );
        }
        let taking_all = |entry: Transition| entry.resetting(self.places_at(pins));
        entries.into_iter().map(taking_all).collect()
    }

    fn demand(&mut self, element: ElementId, steps: Vec<TransitionId>) {
        if !steps.is_empty() && !self.exempt.contains(&element) {
            self.must_fire.push(steps);
        }
    }

    /// The scope of a structured node's contents.
    fn inside(&self, node: NodeId) -> Option<ScopeId> {
        match self.diagram.roles[node] {
            Role::Drawn(_, inner) => inner,
            _ => None,
        }
    }

    fn empty_inside(&mut self, step: TransitionId, node: NodeId) {
        if let Some(inner) = self.inside(node) {
            self.encoder.empty_scope(step, inner);
        }
    }

    /// Where a token is that has come to the node and not yet left it.
    fn places_at(&self, node: NodeId) -> impl Iterator<Item = PlaceId> {
        let incoming = self.diagram.wiring.nodes[node].incoming.iter();
        let waiting = incoming.map(|&flow| self.encoder.flow_place(flow));
        waiting.chain(self.encoder.stays_at(node))
    }

    fn element(&self, node: NodeId) -> ElementId {
        self.diagram.wiring.nodes[node].element
    }
}
