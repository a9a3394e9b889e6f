//! A case that can go on, but not to its end.

use joinwise_model::{ElementId, Finding, Kind};
use joinwise_net::effort::diagnose::{LIVELOCK_SAMPLE_STEPS, SETTLING_STEPS};
use joinwise_net::{Goal, Marking, Net, Run, TransitionId, WeightedPlace};

use super::deadlock::wait_clause;
use super::flow::{downstream, supplied};
use super::history::History;
use super::phrases::{distinct, elements_in, quoted_list};
use super::waits::{Cause, Wait, waits};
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
    finding.anchor = anchors(history).first().copied();
    finding
}

/// A random run from a hopeless marking, long enough to end in a loop that it cannot leave.
pub(crate) struct Settling {
    pub steps: Vec<TransitionId>,
    pub end: Marking,
}

impl Settling {
    /// Stops early at an overfull place.
    pub fn from(net: &Net, goal: &Goal, marking: Marking) -> Self {
        let (mut walk, mut steps) = (Walk::new(net, marking, 0), Vec::new());
        let length = LIVELOCK_SAMPLE_STEPS + SETTLING_STEPS * net.transition_count();
        while steps.len() < length
            && let Some(step) = walk.next()
        {
            steps.push(step);
            let is_overfull = |&(place, _): &WeightedPlace| {
                goal.safe.contains(place.index()) && walk.marking[place] > 1
            };
            if net[step].outputs.iter().any(is_overfull) {
                break;
            }
        }
        Self {
            steps,
            end: walk.marking,
        }
    }
}

/// The least id in each loop that the case ends in, and then the waits that no loop explains.
pub(super) fn anchors(history: &History) -> Vec<ElementId> {
    let History { model, goal, .. } = history;
    let net = &model.net;
    let Settling { steps, end } = Settling::from(net, goal, history.end.clone());
    let supplied = supplied(net, &end, std::iter::empty(), |_| true);
    let mut repeating = supplied.clone();
    let id = |&element: &ElementId| &model.elements[element].id;
    let mut anchors = Vec::new();
    for &step in steps.iter().rev().take(steps.len() / 2) {
        if repeating.contains(step.index()) {
            let part = downstream(net, [step].into_iter(), |next| {
                repeating.contains(next.index())
            });
            let elements = part
                .ones()
                .map(|step| model.origins[TransitionId::new(step)].element);
            anchors.extend(elements.min_by_key(id));
            repeating.difference_with(&part);
        }
    }
    anchors.sort_by_key(id);
    let run = Run {
        start: history.start,
        steps: [history.steps, &steps].concat(),
    };
    let waits = waits(&History::of(model, goal, &run));
    let is_stuck = |wait: &&Wait| {
        matches!(wait.cause, Cause::Diverted(_) | Cause::Stopped(_))
            && !wait
                .steps
                .iter()
                .any(|step| supplied.contains(step.index()))
    };
    anchors.extend(waits.iter().filter(is_stuck).map(|wait| wait.waiter));
    anchors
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
