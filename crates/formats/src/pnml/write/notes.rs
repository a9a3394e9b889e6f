//! What other tools miss in a PNML export.

use joinwise_model::Model;
use joinwise_net::{Completion, Transition};

pub(super) fn of(model: &Model, is_iso: bool, has_replaced: bool) -> Vec<String> {
    let net = &model.net;
    let has = |test: fn(&Transition) -> bool| net.transitions().any(|step| test(&net[step]));
    let goal = model.goal.as_ref().ok();
    let (inhibits, resets) = (
        has(|arcs| !arcs.inhibitors.is_empty()),
        has(|arcs| !arcs.resets.is_empty()),
    );
    let notes = [
        (
            is_iso && (inhibits || resets),
            "standard PNML has no inhibitor or reset arcs, so other tools read those as plain arcs, which gives another net",
        ),
        (
            is_iso && goal.is_some(),
            "standard PNML has no final marking, so only joinwise reads it from this file",
        ),
        (
            !is_iso && inhibits,
            "the net has inhibitor arcs, written as ProM writes them; a tool that does not know <arctype> reads another net",
        ),
        (
            !is_iso && resets,
            "the net has reset arcs, written as ProM writes them; a tool that does not know <arctype> reads another net",
        ),
        (
            !is_iso && has(|arcs| arcs.inhibitors.iter().any(|&(_, weight)| weight > 1)),
            "some inhibitor arcs have a weight, which not every tool heeds",
        ),
        (
            net.places().any(|place| net.capacity(place).is_some()),
            "standard PNML has no capacities, so only joinwise reads them from this file",
        ),
        (
            goal.is_some_and(|goal| goal.starts.len() > 1),
            "a case can start in several ways; other tools see only the initial marking",
        ),
        (
            !is_iso
                && goal.is_some_and(|goal| matches!(goal.completion, Completion::Resting { .. })),
            "a case can end in more markings than the final one that other tools see",
        ),
        (
            model.rounds.is_some(),
            "detached work piles up in a loop, so the net has no finite state space, and a check of the file may give unknown",
        ),
        (
            has_replaced,
            "XML cannot hold control characters, so those in labels are replaced by their symbols",
        ),
    ];
    let due = notes.into_iter().filter(|&(is_due, _)| is_due);
    due.map(|(_, note)| note.to_owned()).collect()
}
