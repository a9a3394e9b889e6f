//! An order of the transitions in which, loops aside, each follows all that can feed it.

use std::collections::VecDeque;

use joinwise_net::{Goal, Net, PlaceId, TransitionId};

fn users(net: &Net, place: PlaceId) -> impl Iterator<Item = TransitionId> + '_ {
    net.consumers(place)
        .iter()
        .chain(net.readers(place))
        .copied()
}

fn firsts<'a>(net: &'a Net, goal: &'a Goal) -> impl Iterator<Item = TransitionId> + 'a {
    goal.starts
        .iter()
        .flat_map(|start| start.marked())
        .flat_map(|(place, _)| users(net, place))
}

/// Reverse postorder. Visiting the way out of a loop first puts it after the loop's body.
pub(super) fn upstream_first(net: &Net, goal: &Goal, is_flow: &[bool]) -> Vec<TransitionId> {
    let flows = |place: &PlaceId| is_flow[place.index()];
    let after = |step: TransitionId| {
        net[step]
            .outputs
            .iter()
            .map(|arc| arc.0)
            .filter(flows)
            .flat_map(|place| users(net, place))
    };
    let before = |step: TransitionId| {
        net[step]
            .needs()
            .map(|arc| arc.0)
            .filter(flows)
            .flat_map(|place| net.producers(place).iter().copied())
    };
    let lasts = net
        .transitions()
        .filter(|&step| after(step).next().is_none());
    let mut to_end = vec![usize::MAX; net.transition_count()];
    for (position, (step, _)) in breadth_first(net, lasts, before).into_iter().enumerate() {
        to_end[step.index()] = position;
    }
    let mut seen = vec![false; net.transition_count()];
    let mut finished = Vec::with_capacity(seen.len());
    let mut open: Vec<_> = net
        .transitions()
        .rev()
        .chain(firsts(net, goal))
        .map(|step| (step, false))
        .collect();
    while let Some((step, is_finished)) = open.pop() {
        if is_finished {
            finished.push(step);
        } else if !std::mem::replace(&mut seen[step.index()], true) {
            open.push((step, true));
            let known = open.len();
            open.extend(
                after(step)
                    .filter(|next| !seen[next.index()])
                    .map(|next| (next, false)),
            );
            open[known..].sort_by_key(|(next, _)| std::cmp::Reverse(to_end[next.index()]));
        }
    }
    finished.reverse();
    finished
}

/// For each transition, the one before it on a shortest path from the start.
pub(super) fn paths_from_start(
    net: &Net,
    goal: &Goal,
    is_flow: &[bool],
) -> Vec<Option<TransitionId>> {
    let after = |step: TransitionId| {
        let outputs = net[step]
            .outputs
            .iter()
            .filter(|arc| is_flow[arc.0.index()]);
        outputs.flat_map(|arc| users(net, arc.0))
    };
    let mut previous = vec![None; net.transition_count()];
    for (step, from) in breadth_first(net, firsts(net, goal), after) {
        previous[step.index()] = from;
    }
    previous
}

/// Each transition that is reached, with the one that it was reached from.
fn breadth_first<Next: Iterator<Item = TransitionId>>(
    net: &Net,
    roots: impl Iterator<Item = TransitionId>,
    next: impl Fn(TransitionId) -> Next,
) -> Vec<(TransitionId, Option<TransitionId>)> {
    let mut seen = vec![false; net.transition_count()];
    let mut is_new = |step: &TransitionId| !std::mem::replace(&mut seen[step.index()], true);
    let mut open: VecDeque<_> = roots.filter(&mut is_new).map(|root| (root, None)).collect();
    let mut reached = Vec::new();
    while let Some((step, from)) = open.pop_front() {
        reached.push((step, from));
        open.extend(next(step).filter(&mut is_new).map(|to| (to, Some(step))));
    }
    reached
}
