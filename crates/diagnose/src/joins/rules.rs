//! Questions on which nodes run together, over the runs that complete.
//!
//! Those runs are exactly the correct instances, provided that no other instance can complete and
//! that no terminating end cuts a branch short. A deadlock leaves a token behind, so the first
//! holds if no join can get too many tokens, and no inclusive join can fire early for a fault
//! upstream. The second holds if a terminating end is always the last thing left to do.

use hashbrown::HashMap;
use joinwise_model::{Connector, ElementId, Model};
use joinwise_net::{Budget, Limit, Run};
use rustsat::types::Lit;

use super::formulation::Formulation;
use super::graph::Graph;
use super::pairs::Pairs;
use super::play::Player;
use super::{Declined, faults};

/// A bound on how many of some groups occur in a run. A group occurs if any of its nodes does.
#[derive(Clone, Copy, Debug)]
pub enum Demand<'a> {
    AtLeast(usize, &'a [Vec<ElementId>]),
    AtMost(usize, &'a [Vec<ElementId>]),
}

pub struct CompletingRuns<'a> {
    model: &'a Model,
    graph: Graph,
    formulation: Formulation,
    occurs: HashMap<ElementId, Lit>,
}

impl<'a> CompletingRuns<'a> {
    pub fn of(model: &'a Model, budget: &Budget) -> Result<Self, Declined> {
        let graph = Graph::of(model)?;
        let mut formulation = Formulation::of(&graph, budget)?;
        if !is_exact(&graph, &mut formulation, budget)? {
            return Err(Declined::Inexact);
        }
        let nodes = graph.nodes().zip(&formulation.nodes);
        let occurs = nodes
            .filter_map(|((_, node), literals)| Some((node.element?, literals.passes)))
            .collect();
        Ok(Self {
            model,
            graph,
            formulation,
            occurs,
        })
    }

    /// A run that completes and meets all of `demands`, if there is one.
    pub fn find(&mut self, demands: &[Demand<'_>]) -> Result<Option<Run>, Declined> {
        let mut assumptions = vec![self.formulation.is_correct];
        for demand in demands {
            assumptions.push(match *demand {
                Demand::AtLeast(count, groups) => self.at_least(count, groups)?,
                Demand::AtMost(count, groups) => !self.at_least(count + 1, groups)?,
            });
        }
        let Some(instance) = self.formulation.instance(&assumptions)? else {
            return Ok(None);
        };
        let run =
            Player::new(self.model, &self.graph).and_then(|player| player.completion(&instance));
        run.map(Some).ok_or(Declined::Inexact)
    }

    fn at_least(&mut self, count: usize, groups: &[Vec<ElementId>]) -> Result<Lit, Declined> {
        let mut occurring = Vec::new();
        for group in groups {
            let literal = |&element: &ElementId| {
                let known = self.occurs.get(&element).copied();
                known.ok_or_else(|| Declined::Element(self.model.describe(element)))
            };
            let members = group.iter().map(literal).collect::<Result<Vec<_>, _>>()?;
            occurring.push(self.formulation.solver.any(members));
        }
        Ok(self.formulation.solver.at_least(count, &occurring)?)
    }
}

fn is_exact(graph: &Graph, formulation: &mut Formulation, budget: &Budget) -> Result<bool, Limit> {
    let has_join = |kind| {
        graph
            .nodes()
            .any(|(_, node)| node.is_join() && node.join == kind)
    };
    let can_terminate = graph.nodes().any(|(_, node)| node.terminates);
    let mut faults = Vec::new();
    faults::collect(graph, &Pairs::of(graph, budget)?, formulation, &mut faults)?;
    let is_harmless = |fault: &faults::JoinFault| fault.kind == joinwise_model::Kind::Deadlock;
    if !faults.iter().all(is_harmless)
        || (!faults.is_empty() && (can_terminate || has_join(Connector::Or)))
    {
        return Ok(false);
    }
    if !can_terminate {
        return Ok(true);
    }
    let mut endings = Vec::new();
    for (id, node) in graph.nodes().filter(|(_, node)| node.outgoing.is_empty()) {
        match node.absorbs {
            true => endings.extend(
                node.incoming
                    .iter()
                    .map(|edge| formulation.edges[edge.index()]),
            ),
            false => endings.push(formulation.nodes[id.index()].passes),
        }
    }
    let ends_twice = formulation.solver.at_least(2, &endings)?;
    let can_cut_short = formulation
        .solver
        .solve(&[formulation.terminates, ends_twice])?;
    Ok(!can_cut_short && !has_join(Connector::Discriminator))
}
