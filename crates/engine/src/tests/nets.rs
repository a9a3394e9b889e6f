//! The nets that the engine is tested on: small in states, but of every shape that it packs.

use fastrand::Rng;
use joinwise_net::{Completion, Goal, Marking, Net, NetBuilder, PlaceId, Transition};
use joinwise_testkit::{edits, nets};

pub fn compact(seed: u64) -> (Net, Goal) {
    of_any_kind(seed, &mut Rng::with_seed(!seed))
}

fn of_any_kind(seed: u64, rng: &mut Rng) -> (Net, Goal) {
    match rng.u32(..4) {
        0 => nets::arbitrary(seed),
        1 => edits::near_sound(seed),
        _ => counters(rng),
    }
}

/// [`compact`], or else spread out.
pub fn any(seed: u64) -> (Net, Goal) {
    let mut rng = Rng::with_seed(!seed);
    let (net, goal) = of_any_kind(seed, &mut rng);
    match rng.u32(..3) {
        0 => spread_out(&net, &goal, &mut rng),
        _ => (net, goal),
    }
}

/// Several tokens, which mostly go round, along weighted arcs of every kind.
fn counters(rng: &mut Rng) -> (Net, Goal) {
    let scale = [1, 1, 1, 3, 700, 1 << 20][rng.usize(..6)];
    let (is_exotic, is_ring) = (rng.bool(), rng.bool());
    let mut builder = NetBuilder::default();
    let places: Vec<PlaceId> = (0..rng.usize(2..7)).map(|_| builder.place()).collect();
    let place = |rng: &mut Rng| places[rng.usize(..places.len())];
    for index in 0..rng.usize(1..10) {
        let mut arcs = Transition::default();
        if is_ring && index < places.len() {
            arcs.inputs.push((places[index], scale));
            arcs.outputs
                .push((places[(index + 1) % places.len()], scale));
        }
        while arcs.inputs.is_empty() || rng.u32(..4) == 0 {
            arcs.inputs.push((place(rng), scale));
            arcs.outputs.push((place(rng), scale));
        }
        let rarely = |rng: &mut Rng, one_in: u32| {
            (rng.u32(..one_in) == 0).then(|| (place(rng), scale * rng.u32(1..4)))
        };
        arcs.inputs.extend(rarely(rng, 15));
        arcs.outputs.extend(rarely(rng, 25));
        arcs.reads.extend(rarely(rng, 6));
        if is_exotic {
            arcs.inhibitors.extend(rarely(rng, 4));
            arcs.resets.extend(rarely(rng, 6).map(|arc| arc.0));
        }
        builder.transition(arcs);
    }
    if is_exotic && rng.bool() {
        builder.set_capacity(place(rng), Some(scale * rng.u32(1..5)));
    }
    let tokens = rng.usize(1..7);
    let mut marking = || Marking::with(places.len(), (0..tokens).map(|_| (place(rng), scale)));
    let net = builder.build();
    let goal = Goal::classical(&net, marking(), vec![marking()]);
    (net, goal)
}

/// The same behaviour, among so many idle places and dead transitions that a marking takes up to
/// eight words, and a set of transitions up to twenty.
fn spread_out(net: &Net, goal: &Goal, rng: &mut Rng) -> (Net, Goal) {
    let mut builder = NetBuilder::default();
    let idle = builder.place();
    let mut gap = |most: usize, count: usize| rng.usize(..=most) / count;
    let place_gap = gap(500, net.place_count());
    let step_gap = gap(36, 1).pow(2) / net.transition_count();
    let places: Vec<PlaceId> = net
        .places()
        .map(|old| {
            (0..place_gap).for_each(|_| _ = builder.place());
            let new = builder.place();
            builder.set_capacity(new, net.capacity(old));
            new
        })
        .collect();
    let moved = |place: &mut PlaceId| *place = places[place.index()];
    let steps: Vec<_> = net
        .transitions()
        .map(|old| {
            (0..step_gap).for_each(|_| _ = builder.transition(Transition::between([idle], [])));
            let mut arcs = net[old].clone();
            let weighted = [
                &mut arcs.inputs,
                &mut arcs.outputs,
                &mut arcs.reads,
                &mut arcs.inhibitors,
            ];
            (weighted.into_iter().flatten()).for_each(|arc| moved(&mut arc.0));
            arcs.resets.iter_mut().for_each(moved);
            builder.transition(arcs)
        })
        .collect();
    let count = builder.place_count();
    let markings = |old: &[Marking]| {
        let tokens = |(place, count): (PlaceId, u32)| (places[place.index()], count);
        let marking = |old: &Marking| Marking::with(count, old.marked().map(tokens));
        old.iter().map(marking).collect()
    };
    let set = |old: &fixedbitset::FixedBitSet| {
        let mut new = fixedbitset::FixedBitSet::with_capacity(count);
        new.extend(old.ones().map(|place| places[place].index()));
        new
    };
    let mut must_fire = goal.must_fire.clone();
    (must_fire.iter_mut().flatten()).for_each(|step| *step = steps[step.index()]);
    let goal = Goal {
        starts: markings(&goal.starts),
        completion: match &goal.completion {
            Completion::Exactly(finals) => Completion::Exactly(markings(finals)),
            Completion::Resting {
                places,
                must_be_dead,
            } => Completion::Resting {
                places: set(places),
                must_be_dead: *must_be_dead,
            },
        },
        safe: set(&goal.safe),
        must_fire,
    };
    (builder.build(), goal)
}

/// [`any`], with no safe place to end a run at.
pub fn unrestricted(seed: u64) -> (Net, Goal) {
    let (net, mut goal) = any(seed);
    goal.safe.clear();
    (net, goal)
}
