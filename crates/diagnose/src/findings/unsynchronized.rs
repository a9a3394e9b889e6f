//! Two tokens where one may be: names the split that made them and the merge that let both pass.

use joinwise_model::{ElementId, Finding, Kind, PlaceRole, Shape};
use joinwise_net::PlaceId;

use super::history::{History, Maker};

pub(super) fn unsynchronized(history: &History, place: PlaceId) -> Finding {
    let model = history.model;
    let site = model.origins[place].element;
    let (meeting, first, second) = history.first_meeting(place);
    let merge = merge_of(history, meeting, first, second);
    let fork = history
        .fork_of(first, second)
        .map(|position| history.element_at(position));
    let effect = match model.elements[site].shape {
        Shape::Link(link) => format!("{} is reached twice at once", model.quote(link.to)),
        Shape::Place => format!("{} holds two tokens", model.quote(site)),
        _ => format!("{} runs twice at once", model.quote(site)),
    };
    let cause = match fork {
        Some(fork) if fork == merge => format!(
            "{} starts a branch again before the last one is done",
            model.describe(fork)
        ),
        Some(fork) => format!(
            "the parallel branches from {} meet at {} without being joined",
            model.describe(fork),
            model.describe(merge)
        ),
        None => format!(
            "two tokens meet at {} without being joined",
            model.describe(merge)
        ),
    };
    let mut finding = Finding::error(Kind::LackOfSynchronization, format!("{cause}, so {effect}"))
        .on(merge, "lets both tokens pass");
    if let Some(fork) = fork.filter(|&fork| fork != merge) {
        finding = finding
            .on(fork, "starts both branches")
            .with_help(crate::slips::advice::join_the_branches(model, fork));
    }
    if site != merge {
        finding = finding.on(site, "two tokens here");
    }
    finding
}

/// Follows both tokens back for as long as they came the same way.
fn merge_of(
    history: &History,
    mut place: PlaceId,
    mut first: Maker,
    mut second: Maker,
) -> ElementId {
    let model = history.model;
    let main_cause = |position| {
        let mut causes = history.causes(position).iter().copied();
        causes.find(|&(_, place)| model.origins[place].role != PlaceRole::Bookkeeping)
    };
    while let (Some(one), Some(other)) = (first, second) {
        let element = history.element_at(one);
        if element != history.element_at(other) {
            break;
        }
        match (main_cause(one), main_cause(other)) {
            (Some((one_before, from)), Some((other_before, other_from)))
                if from == other_from && one != other =>
            {
                (place, first, second) = (from, one_before, other_before);
            }
            _ => return element,
        }
    }
    let site = model.origins[place].element;
    model.elements[site].link().map_or(site, |link| link.from)
}
