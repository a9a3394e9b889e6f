//! Orders of the transitions, as tables that give each a rank.

use std::collections::VecDeque;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use joinwise_net::{Marking, PlaceId, TransitionId};

use super::rules::Rules;
use crate::Dice;

/// Upstream steps first, which starves the finishing ones: a token waits at each merge for any
/// other that is on its way there. The order is a reverse postorder, different on each call.
pub(super) fn upstream_first(rules: &Rules, starts: &[Marking], rng: &mut Rng) -> Vec<u32> {
    enum Visit {
        Pass(PlaceId),
        Enter(TransitionId),
        Leave(TransitionId),
    }
    let mut ranks = vec![u32::MAX; rules.transition_count()];
    let mut next_rank = ranks.len() as u32;
    let mut entered = FixedBitSet::with_capacity(ranks.len());
    let mut passed = FixedBitSet::with_capacity(rules.place_count());
    let users = |place: PlaceId| {
        let guards = &rules[place].guards;
        let needing = guards.iter().filter(|(_, guard)| guard.least > 0);
        needing.map(|&(transition, _)| Visit::Enter(transition))
    };
    let marked = starts.iter().flat_map(Marking::marked);
    let mut stack: Vec<Visit> = marked.map(|(place, _)| Visit::Pass(place)).collect();
    while let Some(visit) = stack.pop() {
        let first = stack.len();
        match visit {
            Visit::Pass(place) if !passed.put(place.index()) => {
                stack.extend(users(place));
                rng.mix(&mut stack[first..]);
            }
            Visit::Enter(transition) if !entered.put(transition.index()) => {
                stack.push(Visit::Leave(transition));
                stack.extend(rules[transition].raised().map(Visit::Pass));
                rng.mix(&mut stack[first + 1..]);
            }
            Visit::Pass(_) | Visit::Enter(_) => {}
            Visit::Leave(transition) => {
                next_rank -= 1;
                ranks[transition.index()] = next_rank;
            }
        }
    }
    ranks
}

/// How many steps lie between each transition and the nearest of `targets` that it may help.
pub(super) fn towards(rules: &Rules, targets: &[TransitionId]) -> Vec<u32> {
    let mut ranks = vec![u32::MAX; rules.transition_count()];
    let mut passed = FixedBitSet::with_capacity(2 * rules.place_count());
    let mut queue: VecDeque<_> = targets.iter().map(|&target| (target, 0)).collect();
    while let Some((transition, rank)) = queue.pop_front() {
        if ranks[transition.index()] <= rank {
            continue;
        }
        ranks[transition.index()] = rank;
        for guard in &rules[transition].guards {
            let is_need = guard.least > 0;
            if !passed.put(2 * guard.place.index() + usize::from(is_need)) {
                let helpers = rules.helpers(*guard, if is_need { 0 } else { u32::MAX });
                queue.extend(helpers.iter().map(|&helper| (helper, rank + 1)));
            }
        }
    }
    ranks
}

/// The transitions that tokens from `start` may reach, the farthest last.
pub(super) fn by_distance(rules: &Rules, start: &Marking) -> Vec<TransitionId> {
    let mut passed = FixedBitSet::with_capacity(rules.place_count());
    let mut is_listed = FixedBitSet::with_capacity(rules.transition_count());
    let mut order = Vec::new();
    let mut queue: VecDeque<PlaceId> = start.marked().map(|(place, _)| place).collect();
    while let Some(place) = queue.pop_front() {
        for &(step, guard) in &rules[place].guards {
            if guard.least > 0 && !is_listed.put(step.index()) {
                order.push(step);
                queue.extend(rules[step].raised().filter(|it| !passed.put(it.index())));
            }
        }
    }
    order
}
