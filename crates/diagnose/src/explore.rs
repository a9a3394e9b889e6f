//! The full state space of a model, as a report.

use std::sync::Arc;

use joinwise_engine::Exploration;
use joinwise_model::{Finding, Kind, Model, Report, Verdict, wording};
use joinwise_net::effort::structure::{GRAPH_EDGES, GRAPH_STATES};
use joinwise_net::{Budget, Limit, Method};

use crate::state_graph::state_graph;
use crate::{Strategy, findings};

pub fn explore(mut model: Model, liveness: bool, strategy: Strategy, budget: &Budget) -> Report {
    let note = model.start_from_stored_marking();
    let model = Arc::new(model);
    let mut report = Report::on(&model, Verdict::Sound);
    let (net, starts) = (&model.net, model.starts());
    let (exploration, method) = budget.phase("counting", Some(net), |budget| match strategy {
        Strategy::FullSearch => {
            let listed = joinwise_engine::explore(net, &starts, liveness, budget);
            (listed, Method::StateSpace)
        }
        _ => joinwise_engine::count(net, &starts, liveness, budget),
    });
    report.method = Some(method);
    match exploration {
        Exploration::Finite(census) => {
            report.states = u64::try_from(&census.states).unwrap_or(u64::MAX);
            report.census = Some(census);
        }
        Exploration::Unbounded { run, cycle } => {
            report.verdict = Verdict::Unsound;
            report
                .findings
                .push(findings::unbounded(&model, &run, &cycle));
        }
        Exploration::Stopped { limit, states } => {
            (report.verdict, report.limit, report.states) = (Verdict::Unknown, Some(limit), states);
            report
                .findings
                .push(findings::limit(Some(&model), limit, budget));
        }
    }
    report
        .findings
        .extend(note.map(|note| Finding::note(Kind::IgnoredMarking, note)));
    report
}

/// The report of `explore` with the model's state graph. It is not asked where that is too large.
pub fn with_state_graph(
    model: Model,
    budget: &Budget,
    explore: impl Fn(Model) -> Report,
) -> Report {
    let mut started = model.clone();
    started.start_from_stored_marking();
    let limit = match state_graph(&started, budget) {
        Ok(graph) => {
            return Report {
                state_graph: Some(graph),
                ..explore(model)
            };
        }
        Err(limit) => limit,
    };
    let mut report = Report::on(&Arc::new(started), Verdict::Invalid);
    let finding = if limit == Limit::States {
        let [states, edges] = [GRAPH_STATES, GRAPH_EDGES].map(wording::grouped);
        let message = format!(
            "the graph is too large to draw: it has more than {states} states, or more than {edges} edges"
        );
        Finding::error(Kind::Limit, message).with_help("leave out --graph to count them")
    } else {
        (report.verdict, report.limit) = (Verdict::Unknown, Some(limit));
        findings::limit(Some(&model), limit, budget)
    };
    report.findings.push(finding);
    report
}
