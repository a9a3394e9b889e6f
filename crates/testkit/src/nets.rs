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

/// A few parallel state machines that meddle with each other: through shared places with every kind
/// of arc, and through steps that abort some of them. Often sound, and often only just not.
pub fn threads(seed: u64) -> (Net, Goal) {
    let mut rng = Rng::with_seed(seed);
    let mut builder = NetBuilder::default();
    let [source, sink, shared @ ..] = [(); 4].map(|()| builder.place());
    let threads: Vec<Vec<PlaceId>> = (0..rng.usize(2..5))
        .map(|_| (0..rng.usize(2..5)).map(|_| builder.place()).collect())
        .collect();
    let lasts = || threads.iter().map(|thread| thread[thread.len() - 1]);
    builder.transition(Transition::between(
        [source],
        threads.iter().map(|thread| thread[0]),
    ));
    let join = Transition::between(lasts(), [sink]);
    builder.transition(join.resetting(shared.into_iter().filter(|_| rng.bool())));
    let (all, meddling) = (threads.concat(), rng.u32(10..40));
    let mut doomed = Vec::new();
    for thread in &threads {
        let detours = (0..rng.usize(..3)).map(|_| [(); 2].map(|()| rng.usize(..thread.len())));
        let moves: Vec<_> = (1..thread.len())
            .map(|to| [to - 1, to])
            .chain(detours)
            .collect();
        for [from, to] in moves {
            let arcs = Transition::between([thread[from]], [thread[to]]);
            let common = [shared[rng.usize(..2)]];
            let any = [if rng.bool() {
                common[0]
            } else {
                all[rng.usize(..all.len())]
            }];
            let other = &threads[rng.usize(..threads.len())];
            let arcs = match rng.u32(..meddling) {
                0 => arcs.giving(common),
                1 => arcs.taking(common),
                2 => arcs.reading(any),
                3 => arcs.inhibited_by(any),
                4 => arcs.resetting(any),
                5 => arcs
                    .resetting(other.clone())
                    .giving(rng.choice(other.clone())),
                6 => Transition::between([thread[from]], [sink]).resetting(all.clone()),
                9 => {
                    doomed.push(builder.place());
                    builder.transition(Transition::between([thread[from]], doomed.last().copied()));
                    arcs
                }
                7 if rng.u32(..3) == 0 => arcs.giving([if rng.bool() { any[0] } else { sink }]),
                8 if rng.u32(..3) == 0 => Transition::between([thread[from]], []),
                _ => arcs,
            };
            builder.transition(arcs);
        }
    }
    for &last_stop in &doomed {
        let abort =
            Transition::between([last_stop], [sink]).resetting(all.iter().chain(&doomed).copied());
        builder.transition(abort.resetting(shared.into_iter().filter(|_| rng.bool())));
    }
    let net = builder.build();
    let mut goal = Goal::workflow(&net, source, sink);
    if rng.bool() {
        goal.must_fire.clear();
    }
    goal.safe.extend(
        net.places()
            .map(PlaceId::index)
            .filter(|_| rng.u32(..3) > 0),
    );
    if rng.u32(..3) > 0 {
        let mut places = FixedBitSet::with_capacity(net.place_count());
        places.extend([sink, shared[0], shared[1]].map(PlaceId::index));
        let must_be_dead = rng.bool();
        goal.completion = Completion::Resting {
            places,
            must_be_dead,
        };
    }
    (net, goal)
}

/// A small workflow net from place 0 to place 1, made of the steps of a few runs that complete. They
/// meet in places and may leave several tokens there, so it is often sound for one case only.
pub fn workflow(seed: u64) -> (Net, Goal) {
    let (mut rng, mut builder) = (Rng::with_seed(seed), NetBuilder::default());
    let [source, sink] = [(); 2].map(|()| builder.place());
    let (mut inner, mut passed) = (Vec::new(), vec![vec![source]]);
    for _ in 0..rng.usize(1..3) {
        let mut tokens = passed[rng.usize(..passed.len())].clone();
        for _ in 0..rng.usize(1..4) {
            rng.shuffle(&mut tokens);
            let inputs = tokens.split_off(tokens.len().saturating_sub(rng.usize(1..3)));
            let mut output = |rng: &mut Rng| {
                if inner.is_empty() || rng.u32(..4) > 0 {
                    inner.push(builder.place());
                    return inner[inner.len() - 1];
                }
                inner[rng.usize(..inner.len())]
            };
            let outputs: Vec<_> = (0..rng.usize(1..3)).map(|_| output(&mut rng)).collect();
            tokens.extend(&outputs);
            builder.transition(Transition::between(inputs, outputs));
            passed.push(tokens.clone());
        }
        builder.transition(Transition::between(tokens, [sink]));
    }
    let some = |rng: &mut Rng| -> Vec<_> {
        let count = rng.usize(1..3);
        (0..count)
            .map(|_| inner[rng.usize(..inner.len())])
            .collect()
    };
    match rng.u32(..6) {
        0 | 1 => _ = builder.transition(Transition::between(some(&mut rng), some(&mut rng))),
        2 => {
            let step = joinwise_net::TransitionId::new(rng.usize(..builder.transition_count()));
            builder[step].inputs.push((some(&mut rng)[0], 1));
        }
        _ => {}
    }
    let net = builder.build();
    let goal = Goal::workflow(&net, source, sink);
    (net, goal)
}
