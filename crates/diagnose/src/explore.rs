//! The full state space of a model, as a report.

use std::sync::Arc;

use joinwise_engine::Exploration;
use joinwise_model::{Finding, Kind, Model, Report, Verdict};
use joinwise_net::{Budget, Method};

use crate::{Strategy, findings};

pub fn explore(mut model: Model, liveness: bool, strategy: Strategy, budget: &Budget) -> Report {
    let note = model.start_from_stored_marking();
    let model = Arc::new(model);
    let mut report = Report::on(&model, Verdict::Sound);
    let (net, starts) = (&model.net, model.starts());
    let (exploration, method) = match strategy {
        Strategy::FullSearch => {
            let listed = joinwise_engine::explore(net, &starts, liveness, budget);
            (listed, Method::StateSpace)
        }
        _ => joinwise_engine::count(net, &starts, liveness, budget),
    };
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
