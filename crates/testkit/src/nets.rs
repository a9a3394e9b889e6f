//! Small random nets of no particular shape, with every kind of arc and goal.

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use joinwise_net::{Completion, Goal, Marking, Net, NetBuilder, PlaceId, Transition};

/// Mostly unsound, and sometimes unbounded. Half are plain nets with a classical goal.
pub fn arbitrary(seed: u64) -> (Net, Goal) {
    let mut rng = Rng::with_seed(seed);
    let is_exotic = rng.bool();
    let mut builder = NetBuilder::default();
    let places: Vec<PlaceId> = (0..rng.usize(2..8)).map(|_| builder.place()).collect();
    let last = places.len() - 1;
    for index in 0..rng.usize(1..9) {
        let mut some = |one_in: u32, most: usize| -> Vec<PlaceId> {
            let count = if rng.u32(..one_in) == 0 {
                rng.usize(1..=most)
            } else {
                0
            };
            (0..count).map(|_| places[rng.usize(..=last)]).collect()
        };
        // A backbone from the first place to the last keeps a fair share of the nets sound.
        let mut arcs = if index < last {
            Transition::between([places[index]], [places[index + 1]])
                .taking(some(6, 1))
                .giving(some(6, 1))
        } else {
            Transition::between(some(1, 2), some(1, 2))
        };
        arcs = arcs.reading(some(10, 1));
        if is_exotic {
            arcs = arcs.inhibited_by(some(6, 1)).resetting(some(6, 2));
        }
        builder.transition(arcs);
    }
    if is_exotic && rng.u32(..4) == 0 {
        builder.set_capacity(places[rng.usize(..=last)], Some(rng.u32(1..3)));
    }
    let net = builder.build();
    let mut goal = Goal::workflow(&net, places[0], places[last]);
    if is_exotic {
        vary(&mut goal, &places, &mut rng);
    }
    (net, goal)
}

fn vary(goal: &mut Goal, places: &[PlaceId], rng: &mut Rng) {
    let subset = |rng: &mut Rng| {
        let mut set = FixedBitSet::with_capacity(places.len());
        set.extend((0..places.len()).filter(|_| rng.u32(..3) == 0));
        set
    };
    let one_token =
        |rng: &mut Rng| Marking::with(places.len(), [(places[rng.usize(..places.len())], 1)]);
    if rng.bool() {
        let mut resting = subset(rng);
        resting.insert(places.len() - 1);
        goal.completion = Completion::Resting {
            places: resting,
            must_be_dead: rng.bool(),
        };
        goal.safe = subset(rng);
    } else if let Completion::Exactly(finals) = &mut goal.completion {
        finals.extend((rng.u32(..3) == 0).then(|| one_token(rng)));
    }
    goal.starts
        .extend((rng.u32(..4) == 0).then(|| one_token(rng)));
    if rng.bool() {
        goal.must_fire = goal
            .must_fire
            .chunks(2)
            .filter(|_| rng.bool())
            .map(|pair| pair.concat())
            .collect();
    }
}
