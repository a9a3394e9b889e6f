//! Covers the places with S-components, the threads of control of a net.
//!
//! An S-component is a strongly connected set of places in which every transition that touches it
//! has exactly one input and one output. A SAT solver finds sets with the second property; one that
//! lacks the first is ruled out and the solver asked again.

use fixedbitset::FixedBitSet;
use joinwise_net::effort::structure::{S_COMPONENT_ATTEMPTS, STRUCTURE_STEPS};
use joinwise_net::{Budget, Limit, Net, PlaceId, Transition, TransitionId, WeightedPlace};
use rustsat::types::Lit;

use crate::solver::Solver;

#[derive(Default)]
pub(super) struct Cover {
    pub components: Vec<Vec<PlaceId>>,
    /// Proved to lie in no S-component.
    pub uncovered: Vec<PlaceId>,
    pub limit: Option<Limit>,
}

impl Cover {
    pub fn is_complete(&self) -> Option<bool> {
        let has_no_gap = self.uncovered.is_empty();
        (!has_no_gap || self.limit.is_none()).then_some(has_no_gap)
    }
}

pub(super) fn cover(net: &Net, budget: &Budget) -> Cover {
    let mut cover = Cover::default();
    let mut search = match Search::new(net, budget) {
        Ok(search) => search,
        Err(limit) => {
            return Cover {
                limit: Some(limit),
                ..cover
            };
        }
    };
    let mut covered = FixedBitSet::with_capacity(net.place_count());
    for place in net.places() {
        if covered.contains(place.index()) {
            continue;
        }
        match search.component_with(place) {
            Ok(Some(component)) => {
                covered.extend(component.iter().map(|member| member.index()));
                cover.components.push(component);
            }
            Ok(None) => cover.uncovered.push(place),
            Err(limit) => cover.limit = Some(limit),
        }
        if search.effort == 0 || cover.limit.is_some_and(|limit| limit != Limit::States) {
            cover.limit.get_or_insert(Limit::States);
            break;
        }
    }
    cover
}

struct Search<'a> {
    net: &'a Net,
    solver: Solver,
    is_member: Vec<Lit>,
    effort: usize,
}

impl<'a> Search<'a> {
    fn new(net: &'a Net, budget: &Budget) -> Result<Self, Limit> {
        let mut solver = Solver::new(budget);
        let is_member = net.places().map(|_| solver.fresh()).collect();
        let mut search = Self {
            net,
            solver,
            is_member,
            effort: STRUCTURE_STEPS,
        };
        for transition in net.transitions() {
            let arcs = &net[transition];
            let takes_one = search.at_most_one(&arcs.inputs)?;
            let gives_one = search.at_most_one(&arcs.outputs)?;
            search.solver.require([!takes_one, gives_one]);
            search.solver.require([takes_one, !gives_one]);
            for &place in &arcs.resets {
                search.solver.require([!search.is_member[place.index()]]);
            }
        }
        Ok(search)
    }

    /// Allows one of these places, on an arc of weight one, and returns whether there is one.
    fn at_most_one(&mut self, arcs: &[WeightedPlace]) -> Result<Lit, Limit> {
        let members: Vec<Lit> = arcs
            .iter()
            .map(|(place, _)| self.is_member[place.index()])
            .collect();
        for (&member, _) in members.iter().zip(arcs).filter(|(_, arc)| arc.1 > 1) {
            self.solver.require([!member]);
        }
        let has_two = self.solver.at_least(2, &members)?;
        self.solver.require([!has_two]);
        Ok(self.solver.any(members))
    }

    fn component_with(&mut self, place: PlaceId) -> Result<Option<Vec<PlaceId>>, Limit> {
        let is_sought = self.solver.fresh();
        for _ in 0..S_COMPONENT_ATTEMPTS {
            self.effort = self.effort.saturating_sub(self.net.place_count());
            if !self
                .solver
                .solve(&[is_sought, self.is_member[place.index()]])?
            {
                return Ok(None);
            }
            let after = self.reached(place, Net::consumers, |arcs| &arcs.outputs);
            let before = self.reached(place, Net::producers, |arcs| &arcs.inputs);
            if after == before {
                return Ok(Some(after));
            }
            // An S-component with `place` that held all of either set would be closed in that
            // direction as the set is, so it would be the set, and then both sets would be equal.
            for closed in [after, before] {
                let lacks_one = closed.iter().map(|member| !self.is_member[member.index()]);
                self.solver.require(lacks_one.chain([!is_sought]));
            }
        }
        Err(Limit::States)
    }

    /// The members of the solution that arcs lead to from `start` in one direction, sorted.
    fn reached(
        &self,
        start: PlaceId,
        adjacent: fn(&Net, PlaceId) -> &[TransitionId],
        far_side: fn(&Transition) -> &Vec<WeightedPlace>,
    ) -> Vec<PlaceId> {
        let mut seen = FixedBitSet::with_capacity(self.net.place_count());
        seen.insert(start.index());
        let mut pending = vec![start];
        while let Some(place) = pending.pop() {
            let neighbours = adjacent(self.net, place)
                .iter()
                .flat_map(|&step| far_side(&self.net[step]));
            let members = neighbours
                .map(|arc| arc.0)
                .filter(|next| self.solver.holds(self.is_member[next.index()]));
            pending.extend(members.filter(|next| !seen.put(next.index())));
        }
        seen.ones().map(PlaceId::new).collect()
    }
}
