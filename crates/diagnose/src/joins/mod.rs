//! The diagnosis of loop-free graphs by their instances: which joins can fail, which of those are
//! to blame, and which splits they pair with.
//!
//! The method is that of "An Integer Programming based Approach for Verification and Diagnosis of
//! Workflows" (Eshuis and Kumar), with the corresponding pairs of "Workflows as UML Activity
//! Diagrams: Analytical Methods for Control-Flow Verification" (Sundari, Sen and Bagchi). A
//! finding is an error only if the net can play it.

mod faults;
mod findings;
mod formulation;
mod graph;
mod instance;
mod lp;
mod nesting;
mod pairs;
mod play;
mod rules;
#[cfg(test)]
mod tests;

use joinwise_model::{CorrespondingPair, FaultyJoin, Finding, GraphDiagnosis, Kind, Model, Notion};
use joinwise_net::{Budget, Limit};

use faults::JoinFault;
use formulation::Formulation;
use graph::Graph;
pub use lp::linear_program;
use pairs::Pairs;
pub use rules::{CompletingRuns, Demand};

/// Why instances do not describe a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Declined {
    #[error("only graphs, BPMN models and UML activities have instances")]
    Language,
    #[error("instances are defined only for loop-free models, and {0} is on a loop")]
    Loop(String),
    #[error("instances are defined only for splits and joins, which do not describe {0}")]
    Element(String),
    #[error("the runs that complete are not exactly the correct instances")]
    Inexact,
    #[error(transparent)]
    Limit(#[from] Limit),
}

#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// `None` if a limit was reached.
    pub graph: Option<GraphDiagnosis>,
    /// One for each root cause found: errors first, and upstream before downstream.
    pub findings: Vec<Finding>,
    pub limit: Option<Limit>,
}

pub fn has_instances(model: &Model) -> bool {
    Graph::of(model).is_ok()
}

/// Whether `model` is a loop-free graph in which no instance has a faulty join. Such a graph is
/// sound: each run plays an instance, and for each task some choices lead to it.
///
/// That holds for inclusive joins too. One that fires early does so for a token that can still reach
/// a marked edge, and some choices take that token to a join that has fired, which is then faulty.
/// A discriminator would not be, so an inclusive join behind one is declined.
pub fn proves_sound(model: &Model, budget: &Budget) -> Result<bool, Limit> {
    let (Notion::Graph, Ok(graph)) = (model.notion, Graph::of(model)) else {
        return Ok(false);
    };
    let (pairs, mut faults) = (Pairs::of(&graph, budget)?, Vec::new());
    let mut formulation = Formulation::of(&graph, budget)?;
    faults::collect(&graph, &pairs, &mut formulation, &mut faults)?;
    Ok(faults.is_empty())
}

/// Asks of every join whether it can fail, and whether it is to blame when it does.
pub fn diagnose(model: &Model, budget: &Budget) -> Result<Diagnosis, Declined> {
    let graph = Graph::of(model)?;
    let pairs = Pairs::of(&graph, budget)?;
    let mut formulation = Formulation::of(&graph, budget)?;
    let mut faults = Vec::new();
    let summary = faults::collect(&graph, &pairs, &mut formulation, &mut faults)
        .and_then(|()| summarize(&graph, &pairs, &mut formulation, &faults));
    let (findings, cut_short) = findings::of(model, &graph, &pairs, &faults, budget);
    Ok(Diagnosis {
        limit: summary.as_ref().err().copied().or(cut_short),
        graph: summary.ok(),
        findings,
    })
}

fn summarize(
    graph: &Graph,
    pairs: &Pairs,
    formulation: &mut Formulation,
    faults: &[JoinFault],
) -> Result<GraphDiagnosis, Limit> {
    let correct = formulation.instance(&[formulation.is_correct])?;
    let only_deadlocks = faults.iter().all(|fault| fault.kind == Kind::Deadlock);
    let well_behaved = faults.is_empty()
        || (only_deadlocks && formulation.instance(&[!formulation.ends])?.is_none());
    let mut inactive_joins = Vec::new();
    for fault in faults.iter().filter(|fault| fault.kind == Kind::Deadlock) {
        let starves = formulation.fault(fault.join, fault.kind);
        if formulation
            .instance(&[starves, formulation.ends])?
            .is_some()
        {
            inactive_joins.extend(graph[fault.join].element);
        }
    }
    Ok(GraphDiagnosis {
        strongly_correct: faults.is_empty(),
        weakly_correct: correct.is_some(),
        well_behaved,
        nesting: nesting::of(graph, pairs),
        correct_instance: correct.map(|instance| instance.ends_of_edges(graph)),
        joins: faulty_joins(graph, faults),
        inactive_joins,
        pairs: corresponding_pairs(graph, pairs),
    })
}

/// Root causes first. An m-of-n join can fail both ways, and is listed once.
fn faulty_joins(graph: &Graph, faults: &[JoinFault]) -> Vec<FaultyJoin> {
    let mut listed: Vec<&JoinFault> = faults.iter().collect();
    listed.sort_by_key(|fault| (fault.join, !fault.is_root_cause));
    listed.dedup_by_key(|fault| fault.join);
    listed.sort_by_key(|fault| !fault.is_root_cause);
    let describe = |fault: &JoinFault| {
        Some(FaultyJoin {
            join: graph[fault.join].element?,
            fault: fault.kind,
            is_root_cause: fault.is_root_cause,
            instance: fault.instance.ends_of_edges(graph),
        })
    };
    listed.into_iter().filter_map(describe).collect()
}

fn corresponding_pairs(graph: &Graph, pairs: &Pairs) -> Vec<CorrespondingPair> {
    let describe = |pair: &pairs::Pair| {
        Some(CorrespondingPair {
            split: graph[pair.split].element?,
            join: graph[pair.join].element?,
            is_strong: pair.is_strong,
            is_proper: pair.is_proper,
        })
    };
    pairs.all.iter().filter_map(describe).collect()
}
