//! One incremental query a join: is there an instance in which it is faulty?
//!
//! Joins are asked in topological order, and each refutation is kept as a fact, so a later proof
//! never has to repeat an earlier one.

use joinwise_model::{Connector, Kind};
use joinwise_net::Limit;

use super::formulation::Formulation;
use super::graph::{Graph, NodeId};
use super::instance::Instance;
use super::pairs::Pairs;

pub(super) struct JoinFault {
    pub join: NodeId,
    pub kind: Kind,
    pub is_root_cause: bool,
    /// For a root cause, one in which no join upstream of it is faulty.
    pub instance: Instance,
}

/// Appends to `faults` in topological order, so that a limit leaves those found so far.
pub(super) fn collect(
    graph: &Graph,
    pairs: &Pairs,
    formulation: &mut Formulation,
    faults: &mut Vec<JoinFault>,
) -> Result<(), Limit> {
    for (join, _) in graph.nodes().filter(|(_, node)| node.is_join()) {
        for kind in [Kind::Deadlock, Kind::LackOfSynchronization] {
            let is_faulty = formulation.fault(join, kind);
            if is_faulty == !formulation.solver.truth {
                continue;
            }
            let found = match kind == Kind::Deadlock || can_get_two(graph, pairs, join) {
                true => show(formulation, join, kind)?,
                false => None,
            };
            if found.is_none() {
                formulation.solver.require([!is_faulty]);
            }
            faults.extend(found);
        }
    }
    Ok(())
}

/// Two active edges trace back to a split where their paths part, and which takes both.
fn can_get_two(graph: &Graph, pairs: &Pairs, join: NodeId) -> bool {
    pairs
        .ending_at(join)
        .any(|pair| graph[pair.split].split != Connector::Xor)
}

fn show(
    formulation: &mut Formulation,
    join: NodeId,
    kind: Kind,
) -> Result<Option<JoinFault>, Limit> {
    let is_faulty = formulation.fault(join, kind);
    let is_unharmed = formulation.nodes[join.index()].is_unharmed;
    let Some(any) = formulation.instance(&[is_faulty])? else {
        return Ok(None);
    };
    // A terminating end clears the waiting token, so the instances without one show the harm.
    let is_plain =
        formulation.solver.holds(is_unharmed) && !formulation.solver.holds(formulation.terminates);
    let own = match is_plain {
        true => Some(any.clone()),
        false => match formulation.instance(&[is_faulty, is_unharmed])? {
            Some(own) if formulation.solver.holds(formulation.terminates) => formulation
                .instance(&[is_faulty, is_unharmed, !formulation.terminates])?
                .or(Some(own)),
            own => own,
        },
    };
    Ok(Some(JoinFault {
        join,
        kind,
        is_root_cause: own.is_some(),
        instance: own.unwrap_or(any),
    }))
}
