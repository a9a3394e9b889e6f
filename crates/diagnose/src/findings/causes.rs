//! Tells apart the faults that one marking shows, each under an [anchor](Finding::anchor) that does
//! not depend on the run or on the order of the file.

use joinwise_model::{ElementId, Finding, Model};
use joinwise_net::{Fault, Goal, PlaceId, Run, TransitionId};

use super::history::History;
use super::{deadlock, describe, gap, livelock};

/// One finding for each independent cause. The first is that of [`describe`].
pub(crate) fn causes(model: &Model, goal: &Goal, fault: &Fault) -> Vec<Finding> {
    let first = describe(model, goal, fault);
    let anchors = match fault {
        Fault::Deadlock(run) => {
            let history = History::of(model, goal, run);
            let mut all: Vec<_> = gap::stuck_at_splits(&history).collect();
            let splits: Vec<_> = all.iter().filter_map(Finding::anchor).collect();
            all.extend(deadlock::independent(&history, &splits));
            if !all.is_empty() {
                return all.into_iter().map(|it| it.with_run(run.clone())).collect();
            }
            peers(model, &first)
        }
        Fault::Livelock(run) => livelock::anchors(&History::of(model, goal, run)),
        Fault::Improper(_) | Fault::Unbounded { .. } => peers(model, &first),
        Fault::Unsafe { .. } | Fault::Dead(_) => Vec::new(),
    };
    let further = anchors.into_iter().skip(1).map(|anchor| Finding {
        anchor: Some(anchor),
        ..first.clone()
    });
    let further: Vec<_> = further.collect();
    [first].into_iter().chain(further).collect()
}

/// Where the two tokens that `run` leaves in `place` first met, and the step where they parted.
pub(crate) fn meeting(
    model: &Model,
    goal: &Goal,
    run: &Run,
    place: PlaceId,
) -> (PlaceId, Option<TransitionId>) {
    let history = History::of(model, goal, run);
    let (meeting, first, second) = history.first_meeting(place);
    (
        meeting,
        history
            .fork_of(first, second)
            .map(|position| run.steps[position]),
    )
}

/// For a finding that begins by listing elements with one and the same fault.
pub(super) fn anchored_among_peers(model: &Model, finding: Finding) -> Finding {
    Finding {
        anchor: peers(model, &finding).first().copied(),
        ..finding
    }
}

/// The elements that the finding mentions in the words of the first, by id.
fn peers(model: &Model, finding: &Finding) -> Vec<ElementId> {
    let alike = finding
        .mentions
        .iter()
        .take_while(|it| it.note == finding.mentions[0].note);
    let mut peers: Vec<_> = finding.elements().take(alike.count()).collect();
    peers.sort_by_key(|&peer| &model.elements[peer].id);
    peers
}
