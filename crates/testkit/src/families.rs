//! Workflow nets of any size with huge state spaces, from their first place to their second.

use std::fmt::Write;

use fastrand::Rng;
use joinwise_net::{Goal, Net, NetBuilder, PlaceId, Transition};

fn workflow(lay_out: impl FnOnce(&mut NetBuilder, PlaceId, PlaceId)) -> (Net, Goal) {
    let mut builder = NetBuilder::default();
    let (source, sink) = (builder.place(), builder.place());
    lay_out(&mut builder, source, sink);
    let net = builder.build();
    let goal = Goal::workflow(&net, source, sink);
    (net, goal)
}

/// Each step waits for its neighbours above and to the left, and is a choice of two. Sound.
///
/// With `in_loop`, the last step can send the whole grid round again.
pub fn grid(side: usize, in_loop: bool) -> (Net, Goal) {
    workflow(|builder, source, sink| {
        let (first, last) = (builder.place(), builder.place());
        builder.transition(Transition::between([source], [first]));
        builder.transition(Transition::between([last], [sink]));
        if in_loop {
            builder.transition(Transition::between([last], [first]));
        }
        let mut from_above = vec![None; side];
        from_above[0] = Some(first);
        for row in 1..=side {
            let mut from_left = None;
            for column in 1..=side {
                let inputs: Vec<_> = from_above[column - 1]
                    .into_iter()
                    .chain(from_left)
                    .collect();
                from_above[column - 1] = (row < side).then(|| builder.place());
                from_left = (column < side).then(|| builder.place());
                let end = (row == side && column == side).then_some(last);
                let outputs = [from_above[column - 1], from_left, end];
                for _ in 0..2 {
                    let chosen = builder.place();
                    builder.transition(Transition::between(inputs.clone(), [chosen]));
                    builder
                        .transition(Transition::between([chosen], outputs.into_iter().flatten()));
                }
            }
        }
    })
}

/// Parallel branches that each take their locks one after the other, with a task after each step,
/// and give them back one by one, in the same or the opposite order.
pub fn locks(lock_count: usize, branches: &[Vec<usize>]) -> (Net, Goal) {
    workflow(|builder, source, sink| {
        let locks: Vec<PlaceId> = (0..lock_count).map(|_| builder.place()).collect();
        let (mut heads, mut tails) = (locks.clone(), locks.clone());
        for (index, wanted) in branches.iter().enumerate() {
            let mut at = builder.place();
            heads.push(at);
            let mut advance = |arcs: Transition| {
                let (before_task, next) = (builder.place(), builder.place());
                builder.transition(arcs.taking([at]).giving([before_task]));
                builder.transition(Transition::between([before_task], [next]));
                at = next;
            };
            let mut held: Vec<PlaceId> = wanted.iter().map(|&lock| locks[lock]).collect();
            held.iter()
                .for_each(|&lock| advance(Transition::between([lock], [])));
            if index % 2 == 0 {
                held.reverse();
            }
            held.iter()
                .for_each(|&lock| advance(Transition::between([], [lock])));
            tails.push(at);
        }
        builder.transition(Transition::between([source], heads));
        builder.transition(Transition::between(tails, [sink]));
    })
}

/// `count` branches that each take `each` of `count` locks, in one global order. Sound.
pub fn ordered_locks(seed: u64, count: usize, each: usize) -> (Net, Goal) {
    let mut rng = Rng::with_seed(seed);
    let mut order: Vec<usize> = (0..count).collect();
    rng.shuffle(&mut order);
    let branch = |_| {
        let mut ranks = rng.choose_multiple(0..count, each);
        ranks.sort_unstable();
        ranks.into_iter().map(|rank| order[rank]).collect()
    };
    locks(count, &(0..count).map(branch).collect::<Vec<_>>())
}

/// Each branch takes its own lock and then its neighbour's, so all can end up waiting.
pub fn ring_of_locks(count: usize) -> (Net, Goal) {
    let branch = |index| vec![index, (index + 1) % count];
    locks(count, &(0..count).map(branch).collect::<Vec<_>>())
}

/// A ring of locks in which each branch may choose to take none. The deadlock needs them all.
pub fn ring_of_optional_locks(count: usize) -> (Net, Goal) {
    workflow(|builder, source, sink| {
        let locks: Vec<PlaceId> = (0..count).map(|_| builder.place()).collect();
        let (mut heads, mut tails) = (locks.clone(), locks.clone());
        for index in 0..count {
            let (own, next) = (locks[index], locks[(index + 1) % count]);
            let [head, eager, holding, working, tail] = [(); 5].map(|()| builder.place());
            let mut options = [tail, eager];
            options.rotate_left(index % 3 % 2);
            for option in options {
                builder.transition(Transition::between([head], [option]));
            }
            builder.transition(Transition::between([eager, own], [holding]));
            builder.transition(Transition::between([holding, next], [working]));
            builder.transition(Transition::between([working], [tail, own, next]));
            heads.push(head);
            tails.push(tail);
        }
        builder.transition(Transition::between([source], heads));
        builder.transition(Transition::between(tails, [sink]));
    })
}

/// Parallel branches that each repeat a choice of two tasks. Sound.
pub fn parallel_loops(count: usize) -> (Net, Goal) {
    workflow(|builder, source, sink| {
        let (mut heads, mut tails) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let [head, left, right, merged, tail] = [(); 5].map(|()| builder.place());
            for (from, to) in [
                (head, left),
                (head, right),
                (left, merged),
                (right, merged),
                (merged, head),
                (merged, tail),
            ] {
                builder.transition(Transition::between([from], [to]));
            }
            heads.push(head);
            tails.push(tail);
        }
        builder.transition(Transition::between([source], heads));
        builder.transition(Transition::between(tails, [sink]));
    })
}

/// A net with only input and output arcs as a `.tpn` file, with a token in its first place.
pub fn to_tpn(net: &Net) -> String {
    let mut text = String::from("place p0 init 1;\n");
    for place in 1..net.place_count() {
        let _ = writeln!(text, "place p{place};");
    }
    for step in net.transitions() {
        let _ = write!(text, "trans t{}", step.index());
        for (keyword, arcs) in [(" in", &net[step].inputs), (" out", &net[step].outputs)] {
            text += if arcs.is_empty() { "" } else { keyword };
            for (place, weight) in arcs {
                text += &format!(" p{}", place.index()).repeat(*weight as usize);
            }
        }
        text += ";\n";
    }
    text
}
