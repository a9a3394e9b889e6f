//! The steps of interruptible regions: interruptions, and events that are awaited during a visit.
//!
//! A visit lasts from when a token enters the empty region until it is empty again.

use hashbrown::HashMap;
use joinwise_model::{Invalid, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Transition};

use super::Translator;
use crate::control::NodeId;
use crate::uml::diagram::Role;

impl Translator<'_> {
    /// Every other node must have all its places.
    pub(super) fn add_regions(&mut self) -> Result<(), Invalid> {
        let mut occurrences: HashMap<usize, Vec<PlaceId>> = HashMap::new();
        for (&node, &region) in &self.diagram.awaited {
            self.encoder.check(self.element(node))?;
            occurrences
                .entry(region)
                .or_default()
                .push(self.add_awaited(node, region));
        }
        for (node, &role) in self.diagram.roles.iter().enumerate() {
            self.encoder.check(self.element(node))?;
            match role {
                Role::Interruption(region) => self.add_interruption(node, region)?,
                Role::Trigger(region) => self.add_trigger(node, region),
                Role::Entry(region) => self.add_entry(node, region, &occurrences[&region])?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the place that says the event has occurred in this visit.
    fn add_awaited(&mut self, node: NodeId, region: usize) -> PlaceId {
        let occurred =
            self.encoder
                .resting(self.element(node), "occurred", PlaceRole::Bookkeeping, 0);
        let once = Transition::between([], [occurred]).inhibited_by([occurred]);
        let entries = self
            .places_inside(region)
            .into_iter()
            .map(|place| once.clone().reading([place]));
        self.add_begins(node, entries.collect());
        occurred
    }

    fn add_entry(
        &mut self,
        node: NodeId,
        region: usize,
        occurrences: &[PlaceId],
    ) -> Result<(), Invalid> {
        let inside = self.places_inside(region);
        let mut entries = Vec::new();
        for entry in self.encoder.entries(node) {
            entries.extend(inside.iter().map(|&place| entry.clone().reading([place])));
            let first = entry.inhibited_by(inside.iter().copied());
            entries.push(first.resetting(occurrences.iter().copied()));
        }
        let exits = self.encoder.exits(node)?;
        self.encoder.pass(node, &StepRole::Silent, entries, exits);
        Ok(())
    }

    /// Without the edges on which a token is still to enter, or already leaves.
    fn places_inside(&self, region: usize) -> Vec<PlaceId> {
        let borders = [Role::Entry(region), Role::Interruption(region)];
        let members = self.diagram.regions[region].iter();
        let inside = members.filter(|&&member| !borders.contains(&self.diagram.roles[member]));
        inside.flat_map(|&member| self.places_at(member)).collect()
    }

    fn add_interruption(&mut self, node: NodeId, region: usize) -> Result<(), Invalid> {
        let (entries, exits) = (self.encoder.entries(node), self.encoder.exits(node)?);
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
        Ok(())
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
}
