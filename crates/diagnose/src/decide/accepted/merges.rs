//! Finds the merges that let two tokens pass of their own accord.
//!
//! Behind an accepted merge, its two tokens can overfill any place, and would cover a second fault
//! there. So here the place where they first meet lets one token in, and holds the other back until
//! their fork fires again. That only takes runs away: what is overfull now is a fault of the model.

use hashbrown::HashMap;
use joinwise_net::effort::diagnose::MOST_AMENDMENTS;
use joinwise_net::{
    Answer, Completion, Fault, Goal, Limit, Marking, Net, PlaceId, Transition, TransitionId, replay,
};

use super::{Ledger, Stop};
use crate::decide::Question;
use crate::findings;

/// For each place that lets one token in, the fork that lets the next one follow.
type Gates = HashMap<PlaceId, Option<TransitionId>>;

pub(super) fn search(question: Question, ledger: &Ledger) -> Result<(), Stop> {
    let Question {
        model,
        goal,
        strategy,
        budget,
        ..
    } = question;
    let mut gates = Gates::new();
    for _ in 0..MOST_AMENDMENTS {
        let (net, only_safety) = gated(&model.net, goal, &gates);
        let fault = match strategy.decide(&net, &only_safety, budget).answer {
            Answer::Sound => return Ok(()),
            Answer::Unknown(limit) => return Err(limit.into()),
            Answer::Unsound(fault) => fault,
        };
        let (Fault::Unsafe { run, place }, Ok(())) =
            (&fault, replay::fault(&model.net, goal, &fault))
        else {
            break;
        };
        ledger.enter(model, findings::causes(model, goal, &fault))?;
        let (meeting, fork) = findings::meeting(model, goal, run, *place);
        // Where the fork fires again too early, it cannot be what opens the gate.
        match gates.get(&meeting) {
            None => gates.insert(meeting, fork),
            Some(Some(_)) => gates.insert(meeting, None),
            Some(None) => break,
        };
    }
    Err(Limit::States.into())
}

/// A case may end at any moment, so that an overfull place is the only fault.
fn gated(net: &Net, goal: &Goal, gates: &Gates) -> (Net, Goal) {
    let mut builder = net.to_builder();
    let running = builder.place();
    let mut open = vec![(running, 1)];
    for (place, &fork) in net
        .places()
        .filter_map(|place| Some((place, gates.get(&place)?)))
    {
        let ticket = builder.place();
        open.extend(
            goal.starts
                .iter()
                .all(|start| start[place] == 0)
                .then_some((ticket, 1)),
        );
        for &step in net.producers(place) {
            builder[step].inputs.push((ticket, net[step].gives(place)));
        }
        if let Some(fork) = fork.filter(|&fork| net[fork].gives(place) == 0) {
            builder[fork].resets.push(ticket);
            builder[fork].outputs.push((ticket, 1));
        }
    }
    let count = builder.place_count();
    for step in net.transitions().filter(|&step| net[step].needs_nothing()) {
        builder[step].reads.push((running, 1));
    }
    builder.transition(Transition::between([running], []).resetting((0..count).map(PlaceId::new)));
    let mut safe = goal.safe.clone();
    safe.grow(count);
    let opened = |start: &Marking| Marking::with(count, start.marked().chain(open.iter().copied()));
    let goal = Goal {
        starts: goal.starts.iter().map(opened).collect(),
        completion: Completion::Resting {
            places: fixedbitset::FixedBitSet::with_capacity(count),
            must_be_dead: false,
        },
        safe,
        must_fire: Vec::new(),
    };
    (builder.build(), goal)
}
