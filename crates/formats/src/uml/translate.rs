//! From an activity's diagram to its net: a place for each edge and for each running action.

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
    // An interruption needs the places of all the nodes that it empties.
    let (late, early): (Vec<NodeId>, Vec<NodeId>) = (0..diagram.roles.len()).partition(|&node| {
        matches!(
            diagram.roles[node],
            Role::Interruption(_) | Role::Trigger(_)
        )
    });
    for node in early.into_iter().chain(late) {
        translator.add_node(node)?;
    }
    translator.add_exceptions()?;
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
        let entries = self.encoder.entries(node);
        let exits = self.encoder.exits(node)?;
        match self.diagram.roles[node] {
            Role::Drawn(kind, inner) if kind.is_action() => {
                self.add_action(node, inner, entries, exits)
            }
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
            Role::Interruption(region) => self.add_interruption(node, region, entries, exits),
            Role::Trigger(region) => self.add_trigger(node, region),
            Role::Exception => {}
        }
        Ok(())
    }

    fn add_action(
        &mut self,
        node: NodeId,
        inner: Option<ScopeId>,
        entries: Vec<Transition>,
        exits: Vec<Exit>,
    ) {
        let element = self.element(node);
        let running = self
            .encoder
            .stay(node, Stay::Running, "running", PlaceRole::Running);
        self.running.insert(node, running);
        let opening = inner.map(|inner| self.openings[inner]);
        let begin = |entry: Transition| {
            let arcs = entry.giving([running]).giving(opening);
            self.encoder.step(element, "begin", StepRole::Begins, arcs)
        };
        let begins = entries.into_iter().map(begin).collect();
        self.demand(element, begins);
        let entry = Transition::between([running], []);
        let ends = self.encoder.pass(node, &StepRole::Ends, vec![entry], exits);
        if let Some(inner) = inner {
            ends.into_iter()
                .for_each(|end| self.encoder.await_scope(end, inner));
        }
    }

    fn add_interruption(
        &mut self,
        node: NodeId,
        region: usize,
        entries: Vec<Transition>,
        exits: Vec<Exit>,
    ) {
        let members = &self.diagram.regions[region];
        let others = members.iter().filter(|&&member| member != node);
        let places: Vec<PlaceId> = others.flat_map(|&member| self.places_at(member)).collect();
        let entries = entries
            .into_iter()
            .map(|entry| entry.resetting(places.iter().copied()));
        for step in self
            .encoder
            .pass(node, &StepRole::Silent, entries.collect(), exits)
        {
            members
                .iter()
                .for_each(|&member| self.empty_inside(step, member));
        }
    }

    /// The event takes any one of the region's tokens onto its edge, which then clears the others.
    fn add_trigger(&mut self, node: NodeId, region: usize) {
        let diagram = self.diagram;
        let edge = self
            .encoder
            .flow_place(diagram.wiring.nodes[node].outgoing[0]);
        let members = diagram.regions[region].iter();
        // Robbing a structured node of an inner token would let it end as if it were done.
        let scope = diagram.wiring.nodes[node].scope;
        let working = members.filter(|&&member| {
            matches!(diagram.roles[member], Role::Drawn(..))
                && diagram.wiring.nodes[member].scope == scope
        });
        let places: Vec<PlaceId> = working.flat_map(|&member| self.places_at(member)).collect();
        let element = self.element(node);
        let occur = |place| {
            let arcs = Transition::between([place], [edge]).inhibited_by([edge]);
            self.encoder.step(element, "", StepRole::Occurs, arcs)
        };
        let steps = places.into_iter().map(occur).collect();
        self.demand(element, steps);
    }

    fn add_exceptions(&mut self) -> Result<(), Invalid> {
        for (host, node) in self.diagram.wiring.nodes.iter().enumerate() {
            let Some(&running) = self.running.get(&host) else {
                continue;
            };
            for attachment in &node.attached {
                let (entry, exits) = (
                    Transition::between([running], []),
                    self.encoder.exits(attachment.event)?,
                );
                for step in
                    self.encoder
                        .pass(attachment.event, &StepRole::Silent, vec![entry], exits)
                {
                    self.empty_inside(step, host);
                }
            }
        }
        Ok(())
    }

    fn demand(&mut self, element: ElementId, steps: Vec<TransitionId>) {
        if !steps.is_empty() && !self.exempt.contains(&element) {
            self.must_fire.push(steps);
        }
    }

    fn empty_inside(&mut self, step: TransitionId, node: NodeId) {
        if let Role::Drawn(_, Some(inner)) = self.diagram.roles[node] {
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
