//! Turns reachability into a question of soundness, which the ladder answers without the space.
//!
//! The net gets an observer for each cube of the proposition: a transition that tests the cube and
//! leaves a token that may not stay. If the net with its observers is sound, no observer ever fires.
//!
//! No arc tests that the case is complete. But a complete case has no step left, so there an observer
//! for "complete, and `b` not done" can fire early and be called off by `b`. If that has not
//! happened by the end, it never will.

use joinwise_net::{
    Answer, Budget, Completion, Decision, Goal, Marking, Net, PlaceId, Run, Transition, replay,
};

use super::cubes::{self, Cube};
use crate::formula::Formula;
use crate::monitored::Monitored;
use crate::shortcuts::ends_at_rest;

/// A run to a marking that is sought, unless there is none. `None` if the ladder's answer settles
/// nothing, as when the model is unsound by itself.
pub(crate) fn search(
    monitored: &Monitored<'_>,
    sought: &Formula,
    budget: &Budget,
) -> Option<(Option<Run>, Decision)> {
    let cubes = cubes::of(monitored, sought, true)?;
    let (net, goal) = with_observers(monitored, monitored.model.goal.as_ref().ok()?, cubes);
    let decision = joinwise_ladder::decide(&net, &goal, budget);
    let hit = match &decision.answer {
        Answer::Sound => None,
        Answer::Unsound(fault) => Some(hit_on(monitored, sought, fault.run()?)?),
        Answer::Unknown(_) => return None,
    };
    Some((hit, decision))
}

fn with_observers(monitored: &Monitored<'_>, own_goal: &Goal, cubes: Vec<Cube>) -> (Net, Goal) {
    let own_places = monitored.model.net.place_count();
    let is_monitor = |place: PlaceId| place.index() >= own_places;
    let may_rest = |place: PlaceId| is_monitor(place) || own_goal.may_rest_in(place);
    let ends_at_rest = ends_at_rest(&monitored.net, may_rest);

    let mut builder = monitored.net.to_builder();
    let armed = builder.place();
    for Cube {
        mut tests,
        is_final,
    } in cubes
    {
        let signal = builder.place();
        let is_called_off = |&mut (place, _): &mut _| is_final && ends_at_rest && is_monitor(place);
        for done in tests.inhibitors.extract_if(.., is_called_off) {
            let mut call_off = Transition::between([signal], []);
            call_off.reads.push(done);
            builder.transition(call_off);
        }
        builder.transition(tests.taking([armed]).giving([signal]));
    }
    let net = builder.build();
    let mut safe = own_goal.safe.clone();
    safe.grow(net.place_count());
    let mut places = safe.clone();
    for place in net.places() {
        places.set(place.index(), place <= armed && may_rest(place));
    }
    let armed_start =
        |start: &Marking| Marking::with(net.place_count(), start.marked().chain([(armed, 1)]));
    let goal = Goal {
        starts: monitored.starts.iter().map(armed_start).collect(),
        completion: Completion::Resting {
            places,
            must_be_dead: false,
        },
        safe,
        must_fire: Vec::new(),
    };
    (net, goal)
}

/// The run without its observers, if it is at a marking that is sought when one goes off, or at its end.
fn hit_on(monitored: &Monitored<'_>, sought: &Formula, run: &Run) -> Option<Run> {
    let net = &monitored.net;
    let (mut marking, mut steps) = (monitored.starts[run.start].clone(), Vec::new());
    for stretch in run
        .steps
        .split(|step| step.index() >= net.transition_count())
    {
        marking = replay::steps(net, &marking, stretch).ok()?;
        steps.extend(stretch);
        if monitored.holds(sought, (net, &marking)) {
            return Some(Run { steps, ..*run });
        }
    }
    None
}
