//! Small changes to a net or its goal, which may or may not break it.

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use joinwise_net::{Completion, Goal, Marking, Net, NetBuilder, PlaceId, Transition, TransitionId};

use crate::blocks::{self, Nesting};
use crate::nets;

/// One more output arc, to a place other than the first. A free-choice net stays one.
pub fn stray_output(net: &Net, rng: &mut Rng) -> Net {
    edit(net, rng, |arcs, place, _| arcs.outputs.push((place, 1)))
}

/// One more input arc, from a place other than the first.
pub fn stray_input(net: &Net, rng: &mut Rng) -> Net {
    edit(net, rng, |arcs, place, _| arcs.inputs.push((place, 1)))
}

/// An output arc is added, moved or dropped. A free-choice net stays one.
pub fn change_output(net: &Net, rng: &mut Rng) -> Net {
    edit(net, rng, |arcs, place, rng| {
        if rng.u32(..3) > 0 && !arcs.outputs.is_empty() {
            arcs.outputs.swap_remove(rng.usize(..arcs.outputs.len()));
        }
        if rng.bool() || arcs.outputs.is_empty() {
            arcs.outputs.push((place, 1));
        }
    })
}

/// The same net with its nodes in another order, but for the first two places.
pub fn shuffled(net: &Net, rng: &mut Rng) -> Net {
    let mut builder = NetBuilder::default();
    let mut renamed: Vec<PlaceId> = net.places().map(|_| builder.place()).collect();
    rng.shuffle(&mut renamed[2..]);
    for place in net.places() {
        builder.set_capacity(renamed[place.index()], net.capacity(place));
    }
    let mut steps: Vec<Transition> = net.transitions().map(|step| net[step].clone()).collect();
    rng.shuffle(&mut steps);
    for mut arcs in steps {
        let weighted = [
            &mut arcs.inputs,
            &mut arcs.outputs,
            &mut arcs.reads,
            &mut arcs.inhibitors,
        ];
        let places = weighted.into_iter().flatten().map(|arc| &mut arc.0);
        for place in places.chain(&mut arcs.resets) {
            *place = renamed[place.index()];
        }
        builder.transition(arcs);
    }
    builder.build()
}

/// One change of any kind.
pub fn any(net: &Net, rng: &mut Rng) -> Net {
    let place = PlaceId::new(rng.usize(..net.place_count()));
    let mut builder = net.to_builder();
    let [step, other_step] =
        [(); 2].map(|()| TransitionId::new(rng.usize(..net.transition_count())));
    match rng.u32(..12) {
        0 | 1 => return change_output(net, rng),
        2 => return stray_input(net, rng),
        3 => {
            return edit(net, rng, |arcs, place, rng| {
                arcs.reads.push((place, rng.u32(1..3)))
            });
        }
        4 => {
            return edit(net, rng, |arcs, place, rng| {
                arcs.inhibitors.push((place, rng.u32(1..3)))
            });
        }
        5 => return edit(net, rng, |arcs, place, _| arcs.resets.push(place)),
        6 => builder.set_capacity(place, Some(rng.u32(1..3))),
        7 => {
            let other = PlaceId::new(rng.usize(..net.place_count()));
            builder.transition(Transition::between([place], [other]));
        }
        8 => {
            builder.transition(net[step].clone().taking([place]));
        }
        9 => {
            let unmarked = builder.place();
            builder.transition(Transition::between([unmarked], [place]));
        }
        _ => {
            let signal = builder.place();
            builder[step].outputs.push((signal, 1));
            let arcs = &mut builder[other_step];
            [&mut arcs.reads, &mut arcs.inputs, &mut arcs.inhibitors][rng.usize(..3)]
                .push((signal, 1));
        }
    }
    builder.build()
}

fn edit(net: &Net, rng: &mut Rng, change: impl Fn(&mut Transition, PlaceId, &mut Rng)) -> Net {
    let mut builder = net.to_builder();
    let step = TransitionId::new(rng.usize(..net.transition_count()));
    let place = PlaceId::new(rng.usize(1..net.place_count()));
    change(&mut builder[step], place, rng);
    builder.build()
}

/// The workflow net from its first place to its second, as a graph or BPMN model would have it:
/// every place safe, a last step that takes the token away, and groups for some transitions only.
pub fn as_graph(net: &Net, rng: &mut Rng) -> (Net, Goal) {
    let mut builder = net.to_builder();
    builder.transition(Transition::between([PlaceId::new(1)], []));
    let net = builder.build();
    let mut goal = Goal::workflow(&net, PlaceId::new(0), PlaceId::new(1));
    goal.completion = Completion::Resting {
        places: FixedBitSet::with_capacity(net.place_count()),
        must_be_dead: false,
    };
    goal.safe.insert_range(..);
    goal.must_fire.retain(|_| rng.bool());
    (net, goal)
}

/// Changes one clause of the goal.
pub fn vary_goal(net: &Net, goal: &mut Goal, rng: &mut Rng) {
    // The last place is often one that an edit has added.
    let place = PlaceId::new(
        rng.usize(..net.place_count() * 3 / 2)
            .min(net.place_count() - 1),
    );
    let one_token = Marking::with(net.place_count(), [(place, 1)]);
    match (rng.u32(..6), &mut goal.completion) {
        (0, _) => goal.starts.push(one_token),
        (1, completion) => {
            goal.starts[0][place] += 1;
            if let Completion::Exactly(finals) = completion {
                finals[0][place] += 1;
            }
        }
        (2, _) => (0..net.place_count())
            .filter(|_| rng.bool())
            .for_each(|index| goal.safe.toggle(index)),
        (3, _) => goal.must_fire = goal.must_fire.chunks(2).map(<[_]>::concat).collect(),
        (4, Completion::Exactly(finals)) => finals.push(one_token),
        (
            _,
            Completion::Resting {
                places,
                must_be_dead,
            },
        ) => {
            places.insert(place.index());
            *must_be_dead = rng.bool();
        }
        (_, completion) => {
            let mut places = FixedBitSet::with_capacity(net.place_count());
            places.insert(1);
            *completion = Completion::Resting {
                places,
                must_be_dead: rng.bool(),
            };
        }
    }
}

/// A small net of any kind: mostly blocks with up to two changes, so often just sound or just not.
pub fn near_sound(seed: u64) -> (Net, Goal) {
    let mut rng = Rng::with_seed(seed);
    let kinds = match rng.u32(..8) {
        0 => return nets::arbitrary(seed),
        1 => blocks::NESTED,
        2 => blocks::POOLED,
        3 => blocks::FREE_CHOICE,
        4 => &[
            blocks::Block::Scope,
            blocks::Block::Sequence,
            blocks::Block::Mutex,
        ],
        _ => blocks::SAFE,
    };
    let (mut net, _) = blocks::net(seed, rng.usize(2..18), kinds, Nesting::Bushy);
    for _ in 0..rng.u32(..3) {
        net = any(&net, &mut rng);
    }
    let mut goal = Goal::workflow(&net, PlaceId::new(0), PlaceId::new(1));
    if rng.bool() {
        (net, goal) = as_graph(&net, &mut rng);
    }
    for _ in 0..rng.u32(..3) {
        vary_goal(&net, &mut goal, &mut rng);
    }
    (net, goal)
}
