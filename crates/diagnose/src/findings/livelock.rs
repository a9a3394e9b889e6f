//! A case that can go on, but not to its end.

use joinwise_model::{ElementId, Finding, Kind};
use joinwise_net::TransitionId;
use joinwise_net::effort::diagnose::LIVELOCK_SAMPLE_STEPS;

use super::deadlock::wait_clause;
use super::history::History;
use super::phrases::{distinct, elements_in, quoted_list};
use super::waits::waits;
use crate::walk::Walk;

pub(super) fn livelock(history: &History) -> Finding {
    let model = history.model;
    let last = elements_in(
        model,
        history.steps.last_chunk::<1>().map_or(&[], |last| last),
    )
    .pop();
    let since = last.map_or("from the start".to_owned(), |step| {
        format!("after {}", model.quote(step))
    });
    let repeating = repeating_elements(history);
    let outlook = match repeating[..] {
        [] => "though steps remain".to_owned(),
        _ => format!(
            "though it can keep running {}",
            quoted_list(model, &repeating)
        ),
    };
    let mut finding = Finding::error(
        Kind::Livelock,
        format!("{since} the case can never complete, {outlook}"),
    );
    if let Some(step) = last {
        finding = finding.on(step, "completion is impossible after this");
    }
    for &element in repeating
        .iter()
        .filter(|&&element| Some(element) != last)
        .take(8)
    {
        finding = finding.on(element, "can repeat");
    }
    if finding.mentions.is_empty() {
        let marked = distinct(
            history
                .stuck_places()
                .map(|place| model.origins[place].element),
        );
        finding = marked.into_iter().fold(finding, |finding, element| {
            finding.on(element, "the case starts here")
        });
    }
    for wait in waits(history).iter().take(2) {
        finding = finding.with_detail(format!("by then {}", wait_clause(history, wait)));
    }
    if !repeating.is_empty() {
        finding = finding.with_help("give the loop a way out that leads to the end");
    }
    finding
}

/// What still runs late in a long sample run from the hopeless marking.
fn repeating_elements(history: &History) -> Vec<ElementId> {
    let steps: Vec<TransitionId> = Walk::new(&history.model.net, history.end.clone(), 0)
        .take(LIVELOCK_SAMPLE_STEPS)
        .collect();
    let late = steps
        .get(LIVELOCK_SAMPLE_STEPS / 2..)
        .filter(|_| steps.len() == LIVELOCK_SAMPLE_STEPS)
        .unwrap_or_default();
    let recurs = |step: &&TransitionId| late.iter().filter(|other| other == step).count() > 1;
    let mut elements = elements_in(
        history.model,
        &late.iter().filter(recurs).copied().collect::<Vec<_>>(),
    );
    elements.sort_unstable();
    elements
}
