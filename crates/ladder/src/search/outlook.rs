//! What can still happen from a marking, judged in one pass over the net.
//!
//! A guard that fails can come to hold only after some transition has moved its place the right
//! way. So the transitions that can ever fire lie within the least set closed under that rule; the
//! places that it never marks are an emptied siphon. Among those transitions, a set of places is a
//! trap if each one that takes from the set leaves a token in it, and a marked trap stays marked.

use fixedbitset::FixedBitSet;
use joinwise_net::{Goal, Marking, Net, PlaceId, TransitionId};

use super::problem::Problem;
use super::rules::Rules;

/// Includes every transition that can fire in some run from `marking`.
pub(super) fn may_fire(rules: &Rules, marking: &Marking) -> FixedBitSet {
    let failing = |transition: TransitionId| {
        let guards = rules[transition].guards.iter();
        guards.filter(|it| !it.admits(marking[it.place])).count()
    };
    let mut unmet: Vec<usize> = rules.transitions().map(failing).collect();
    let mut pending: Vec<_> = (rules.transitions())
        .filter(|transition| unmet[transition.index()] == 0)
        .collect();
    let mut firing = FixedBitSet::with_capacity(rules.transition_count());
    let mut moved = FixedBitSet::with_capacity(2 * rules.place_count());
    while let Some(transition) = pending.pop() {
        firing.insert(transition.index());
        for movement in rules[transition].movements().filter(|&it| !moved.put(it)) {
            for waiting in rules.helped_by(movement, marking) {
                unmet[waiting.index()] -= 1;
                pending.extend((unmet[waiting.index()] == 0).then_some(waiting));
            }
        }
    }
    firing
}

/// Whether a trap or a siphon proves that no final marking is reachable from `marking`.
pub(super) fn is_hopeless(problem: &Problem, marking: &Marking) -> bool {
    let rules = &problem.rules;
    let firing = may_fire(rules, marking);
    let can_match = |end: &Marking| {
        rules.places().all(|place| {
            let movers = match marking[place].cmp(&end[place]) {
                std::cmp::Ordering::Less => &rules[place].raisers,
                std::cmp::Ordering::Equal => return true,
                std::cmp::Ordering::Greater => &rules[place].lowerers,
            };
            movers.iter().any(|step| firing.contains(step.index()))
        })
    };
    if (problem.finals()).is_some_and(|finals| !finals.iter().any(can_match)) {
        return true;
    }
    let trap = largest_trap(problem, &firing);
    trap.ones().any(|place| marking[PlaceId::new(place)] > 0)
}

/// With a token in one of these, no case completes.
pub fn hopeless_places(net: &Net, goal: &Goal) -> Vec<PlaceId> {
    let all = (0..net.transition_count()).collect();
    let trap = largest_trap(&Problem::new(net, goal), &all);
    trap.ones().map(PlaceId::new).collect()
}

/// Among the places in which no token may rest.
fn largest_trap(problem: &Problem, firing: &FixedBitSet) -> FixedBitSet {
    let (rules, mut trap) = (&problem.rules, problem.resting.clone());
    trap.toggle_range(..);
    let mut refilled_by = vec![Vec::new(); rules.place_count()];
    let mut refills = vec![0_usize; rules.transition_count()];
    let mut leaking = Vec::new();
    for transition in firing.ones().map(TransitionId::new) {
        let left_marked = rules[transition].left_marked();
        for place in left_marked.filter(|place| trap.contains(place.index())) {
            refilled_by[place.index()].push(transition);
            refills[transition.index()] += 1;
        }
        leaking.extend((refills[transition.index()] == 0).then_some(transition));
    }
    while let Some(transition) = leaking.pop() {
        for place in rules[transition].lowered() {
            trap.remove(place.index());
            for refiller in std::mem::take(&mut refilled_by[place.index()]) {
                refills[refiller.index()] -= 1;
                leaking.extend((refills[refiller.index()] == 0).then_some(refiller));
            }
        }
    }
    trap
}
