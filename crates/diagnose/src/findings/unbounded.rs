//! A loop that gains tokens.

use joinwise_model::{Finding, Kind, Model, Witness};
use joinwise_net::{Run, TransitionId};

use super::phrases::{distinct, elements_in, quoted_list};

/// `cycle` can follow `run` for ever, and adds tokens each time.
pub fn unbounded(model: &Model, run: &Run, cycle: &[TransitionId]) -> Finding {
    let mut gain = vec![0i64; model.net.place_count()];
    for &step in cycle {
        let arcs = &model.net[step];
        arcs.inputs
            .iter()
            .for_each(|&(place, weight)| gain[place.index()] -= i64::from(weight));
        arcs.outputs
            .iter()
            .for_each(|&(place, weight)| gain[place.index()] += i64::from(weight));
    }
    let growing: Vec<_> = model
        .net
        .places()
        .filter(|place| gain[place.index()] > 0)
        .collect();
    let piles = distinct(growing.iter().map(|&place| model.origins[place].element));
    let message = format!(
        "tokens pile up in {} without limit: every round of {} adds more",
        quoted_list(model, &piles),
        quoted_list(model, &elements_in(model, cycle)),
    );
    let feeds_a_pile = |step: &&TransitionId| {
        let arcs = &model.net[**step];
        arcs.outputs
            .iter()
            .any(|&(place, weight)| gain[place.index()] > 0 && weight > arcs.takes(place))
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
    finding
}
