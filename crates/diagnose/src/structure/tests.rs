//! The structural clues against plain listings of paths, sets of places, invariants and markings.

use std::collections::BTreeSet;

use joinwise_net::{Budget, Net, PlaceId, TransitionId};
use joinwise_testkit::naive::Graph;
use joinwise_testkit::{cases, edits, nets};

use super::{clusters, handles, invariants, liveness, s_components, short_circuited};

fn circuits() -> impl Iterator<Item = (u64, Net)> {
    cases(1_500).map(|seed| {
        let (net, goal) = nets::arbitrary(seed);
        (seed, short_circuited(&net, &goal))
    })
}

fn successors(net: &Net, node: usize) -> BTreeSet<usize> {
    match node.checked_sub(net.place_count()) {
        None => {
            let place = PlaceId::new(node);
            net.consumers(place)
                .iter()
                .chain(net.readers(place))
                .map(|step| net.place_count() + step.index())
                .collect()
        }
        Some(index) => {
            let arcs = &net[TransitionId::new(index)];
            arcs.outputs
                .iter()
                .chain(&arcs.reads)
                .map(|arc| arc.0.index())
                .collect()
        }
    }
}

/// The inner nodes, as bits, of each elementary path from `at` to `end` that avoids `used`.
fn paths(net: &Net, at: usize, end: usize, used: u64, inner: u64, found: &mut Vec<u64>) {
    for next in successors(net, at) {
        if next == end {
            found.push(inner);
        } else if used & 1 << next == 0 {
            paths(net, next, end, used | 1 << next, inner | 1 << next, found);
        }
    }
}

fn is_handle(net: &Net, from: usize, to: usize) -> bool {
    let mut found = Vec::new();
    paths(net, from, to, 1 << from, 0, &mut found);
    (0..found.len()).any(|one| found[..one].iter().any(|other| other & found[one] == 0))
}

#[test]
fn handles_are_the_pairs_with_two_disjoint_paths() {
    let mut total = 0;
    for (seed, net) in circuits() {
        let found = handles::of(&net, &Budget::unlimited());
        for (place, step) in net
            .places()
            .flat_map(|place| net.transitions().map(move |step| (place, step)))
        {
            let node = net.place_count() + step.index();
            assert_eq!(
                found.place_transition.contains(&(place, step)),
                is_handle(&net, place.index(), node),
                "seed {seed}"
            );
            assert_eq!(
                found.transition_place.contains(&(step, place)),
                is_handle(&net, node, place.index()),
                "seed {seed}"
            );
        }
        total += found
            .place_transition
            .len()
            .min(found.transition_place.len());
    }
    assert!(total > 100);
}

fn is_s_component(net: &Net, set: u32) -> bool {
    let has = |place: PlaceId| set & 1 << place.index() != 0;
    let inside = |arcs: &[(PlaceId, u32)]| {
        arcs.iter()
            .copied()
            .filter(|arc| has(arc.0))
            .collect::<Vec<_>>()
    };
    let mut moves = Vec::new();
    for arcs in net.transitions().map(|step| &net[step]) {
        match (&inside(&arcs.inputs)[..], &inside(&arcs.outputs)[..]) {
            _ if arcs.resets.iter().copied().any(has) => return false,
            ([], []) => {}
            (&[(from, 1)], &[(to, 1)]) => moves.push((from.index(), to.index())),
            _ => return false,
        }
    }
    let grow = |reached: u32, _| {
        moves
            .iter()
            .fold(reached, |more, (from, to)| more | (more >> from & 1) << to)
    };
    net.places()
        .filter(|&place| has(place))
        .all(|place| net.places().fold(1 << place.index(), grow) == set)
}

#[test]
fn the_cover_leaves_out_exactly_the_places_in_no_s_component() {
    let mut partly_covered = 0;
    for (seed, net) in circuits() {
        let cover = s_components::cover(&net, &Budget::unlimited());
        let coverable = (1..1 << net.place_count())
            .filter(|&set| is_s_component(&net, set))
            .fold(0, |all, set| all | set);
        let uncovered: Vec<_> = net
            .places()
            .filter(|place| coverable & 1 << place.index() == 0)
            .collect();
        assert_eq!(
            (&cover.uncovered, cover.limit),
            (&uncovered, None),
            "seed {seed}"
        );
        for component in &cover.components {
            assert!(
                is_s_component(&net, component.iter().map(|place| 1 << place.index()).sum()),
                "seed {seed}"
            );
        }
        partly_covered += usize::from(coverable != 0 && !uncovered.is_empty());
    }
    assert!(partly_covered > 10);
}

/// The places of all minimal invariants, as bits, by Farkas' elimination of one transition at a time.
fn covered_by_invariants(net: &Net) -> u64 {
    let changes = |place: PlaceId| {
        let change = |step| i128::from(net[step].gives(place)) - i128::from(net[step].takes(place));
        (1 << place.index(), net.transitions().map(change).collect())
    };
    let kept = net
        .places()
        .filter(|&place| net.resetters(place).is_empty());
    let mut sums: Vec<(u64, Vec<i128>)> = kept.map(changes).collect();
    for step in 0..net.transition_count() {
        let with_sign = |sign| sums.iter().filter(move |sum| sum.1[step].signum() == sign);
        let mut balanced: Vec<_> = with_sign(0).cloned().collect();
        for (gains, loses) in with_sign(1).flat_map(|up| with_sign(-1).map(move |down| (up, down)))
        {
            let mix = |(up, down)| gains.1[step] * down - loses.1[step] * up;
            let changes = gains.1.iter().zip(&loses.1).map(mix).collect();
            balanced.push((gains.0 | loses.0, changes));
        }
        balanced.sort_by_key(|sum| sum.0.count_ones());
        sums.clear();
        for sum in balanced {
            if sums.iter().all(|smaller| smaller.0 & !sum.0 != 0) {
                sums.push(sum);
            }
        }
    }
    sums.iter().fold(0, |all, sum| all | sum.0)
}

#[test]
fn uncovered_places_are_those_in_no_minimal_invariant() {
    let (mut partly_covered, mut beyond_components) = (0, 0);
    for seed in cases(1_500) {
        let (net, goal) = edits::near_sound(seed);
        let (net, budget) = (short_circuited(&net, &goal), Budget::unlimited());
        let covered = covered_by_invariants(&net);
        let is_uncovered = |place: &PlaceId| covered & 1 << place.index() == 0;
        let expected: Vec<_> = net.places().filter(is_uncovered).collect();
        let components = s_components::cover(&net, &budget).components;
        let in_components = Vec::from_iter(BTreeSet::from_iter(components.concat()));
        for known in [&[], &in_components[..]] {
            let found = invariants::uncovered(&net, known, &budget);
            assert_eq!(found.as_ref(), Ok(&expected), "seed {seed}");
        }
        partly_covered += usize::from(covered != 0 && !expected.is_empty());
        beyond_components += usize::from(covered.count_ones() as usize > in_components.len());
    }
    assert!(partly_covered > 100 && beyond_components > 100);
}

#[test]
fn a_net_is_free_choice_when_inputs_are_equal_or_disjoint() {
    for (seed, net) in circuits() {
        let inputs: Vec<BTreeSet<_>> = net
            .transitions()
            .map(|step| net[step].needs().map(|arc| arc.0).collect())
            .collect();
        let is_free = inputs.iter().all(|one| {
            inputs
                .iter()
                .all(|other| one == other || one.is_disjoint(other))
        });
        assert_eq!(
            clusters::non_free_choice(&net).is_empty(),
            is_free,
            "seed {seed}"
        );
    }
}

#[test]
fn a_transition_is_live_when_every_marking_leads_to_it() {
    let (mut live, mut lost) = (0, 0);
    for seed in cases(1_500) {
        let (net, mut goal) = nets::arbitrary(seed);
        let circuit = short_circuited(&net, &goal);
        goal.safe.clear();
        let Some(graph) = Graph::of(&circuit, &goal, 300) else {
            continue;
        };
        let is_lost = |&step: &TransitionId| {
            let reaches = graph.can_reach(|marking| circuit.is_enabled(marking, step));
            reaches.contains(&false)
        };
        let expected: Vec<_> = circuit.transitions().filter(is_lost).collect();
        live += circuit.transition_count() - expected.len();
        lost += expected.len();
        let budget = Budget::unlimited();
        let space = joinwise_engine::StateSpace::build(&circuit, &goal.starts, &budget).unwrap();
        let found = liveness::non_live(&circuit, &space, &budget);
        assert_eq!(
            liveness::loses_a_transition(&circuit, &goal.starts, &budget),
            !expected.is_empty(),
            "seed {seed}"
        );
        assert_eq!(found, Ok(expected), "seed {seed}");
    }
    assert!(live > 100 && lost > 100, "{live} live, {lost} lost");
}
