//! A net as the formats see it that know only places, transitions and weighted arcs.

use joinwise_model::Model;
use joinwise_net::{Goal, Transition};

use super::ExportError;
use crate::workflow;

/// The same transition with each read arc as a loop: it takes what it would have read, and gives
/// back what it would not have taken, unless it empties that place anyway.
pub(crate) fn without_read_arcs(arcs: &Transition) -> Transition {
    let mut looped = arcs.clone();
    for (place, weight) in std::mem::take(&mut looped.reads) {
        let borrowed = weight.saturating_sub(arcs.takes(place));
        looped.inputs.push((place, borrowed));
        if arcs.resets.binary_search(&place).is_err() {
            looped.outputs.push((place, borrowed));
        }
    }
    looped.normalize();
    looped
}

/// Refuses a net that `format` cannot express, and else says what it loses of the goal.
pub(crate) fn admit(model: &Model, format: &'static str) -> Result<Vec<String>, ExportError> {
    let net = &model.net;
    let step = |has: fn(&Transition) -> bool| {
        let step = net.transitions().find(|&step| has(&net[step]))?;
        Some(model.origins[step].element)
    };
    let bounded = net.places().find(|&place| net.capacity(place).is_some());
    let features = [
        ("inhibitor arcs", step(|arcs| !arcs.inhibitors.is_empty())),
        ("reset arcs", step(|arcs| !arcs.resets.is_empty())),
        (
            "capacities",
            bounded.map(|place| model.origins[place].element),
        ),
    ];
    for (feature, user) in features {
        if let Some(user) = user {
            return Err(ExportError::Inexpressible {
                format,
                feature,
                user: model.describe(user),
            });
        }
    }
    Ok(lost_goal(model, format).into_iter().collect())
}

fn lost_goal(model: &Model, format: &str) -> Option<String> {
    let goal = model.goal.as_ref().ok()?;
    let net = &model.net;
    let follows_from_structure = match (&workflow::sources(net)[..], &workflow::sinks(net)[..]) {
        (&[source], &[sink]) => *goal == Goal::workflow(net, source, sink),
        _ => false,
    };
    (!follows_from_structure).then(|| {
        format!(
            "{format} stores the net and one marking, but not when a case is complete, so a check of the file can give another verdict; PNML keeps both"
        )
    })
}
