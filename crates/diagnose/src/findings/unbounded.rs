//! A loop that gains tokens.

use joinwise_model::{Finding, Kind, Model, Witness};
use joinwise_net::{Net, PlaceId, Run, TransitionId};

use super::causes::anchored_among_peers;
use super::phrases::{distinct, elements_in, quoted_list};

/// The places that gain tokens in each round of `cycle`.
pub(crate) fn piles(net: &Net, cycle: &[TransitionId]) -> Vec<PlaceId> {
    let mut gain = vec![0i64; net.place_count()];
    for arcs in cycle.iter().map(|&step| &net[step]) {
        (arcs.inputs.iter()).for_each(|&(place, weight)| gain[place.index()] -= i64::from(weight));
        (arcs.outputs.iter()).for_each(|&(place, weight)| gain[place.index()] += i64::from(weight));
    }
    net.places()
        .filter(|place| gain[place.index()] > 0)
        .collect()
}

/// For a place that is known to grow, by whichever loop.
pub(crate) fn piling(model: &Model, place: PlaceId) -> Finding {
    let pile = model.origins[place].element;
    let message = format!("tokens pile up in {} without limit", model.quote(pile));
    Finding::error(Kind::Unbounded, message).on(pile, "grows without limit")
}

/// `cycle` can follow `run` for ever, and adds tokens each time.
pub fn unbounded(model: &Model, run: &Run, cycle: &[TransitionId]) -> Finding {
    let growing = piles(&model.net, cycle);
    let piles = distinct(growing.iter().map(|&place| model.origins[place].element));
    let message = format!(
        "tokens pile up in {} without limit: every round of {} adds more",
        quoted_list(model, &piles),
        quoted_list(model, &elements_in(model, cycle)),
    );
    let feeds_a_pile = |step: &&TransitionId| {
        let arcs = &model.net[**step];
        arcs.outputs.iter().any(|&(place, weight)| {
            growing.binary_search(&place).is_ok() && weight > arcs.takes(place)
        })
    };
    let mut finding = Finding::error(Kind::Unbounded, message)
        .with_help("take the extra token back inside the loop, or produce it outside the loop");
    for pile in piles {
        finding = finding.on(pile, "grows without limit");
    }
    if let Some(&feeder) = cycle.iter().find(feeds_a_pile) {
        finding = finding.on(model.origins[feeder].element, "adds a token each round");
    }
    finding.witness = Some(Witness {
        run: run.clone(),
        cycle: cycle.to_vec(),
    });
    anchored_among_peers(model, finding)
}
