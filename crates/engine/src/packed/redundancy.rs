//! The moves that a breadth-first search need not make, though it finds every marking.
//!
//! Give the transitions any ranks. Suppose a state was first reached by `t`, and `u` has a lower
//! rank and can always be swapped before `t`. Then the search need not fire `u` there. Among the
//! last steps of the shortest runs to any marking, take the highest: were it skipped, the swap
//! would give a run as short that ends in a higher one. Nor does a shortest run have a step that
//! changes nothing, or that undoes the one before. So every marking is still found, at its true
//! depth, with a fraction of the look-ups.

use super::rule::{Clause, Rules};

/// For each arrival, a row of bits for the transitions that are worth firing next. One more row,
/// for an unknown arrival, has all.
pub fn needed_after(rules: &Rules, places: usize, row_words: usize) -> Vec<u64> {
    let count = rules.transition_count();
    let mut users: Vec<Vec<(usize, &Clause)>> = vec![Vec::new(); places];
    for (transition, clauses) in rules.iter().enumerate() {
        for clause in clauses {
            users[clause.place.index()].push((transition, clause));
        }
    }
    let effects: Vec<_> = rules.iter().map(effect).collect();
    let mut rows = vec![u64::MAX; (count + 1) * row_words];
    let mut higher = vec![u64::MAX; row_words];
    for arrival in ranked(rules, &users) {
        let row = &mut rows[arrival * row_words..][..row_words];
        row.copy_from_slice(&higher);
        higher[arrival / 64] &= !(1 << (arrival % 64));
        for clause in rules.of_transition(arrival) {
            for &(next, theirs) in &users[clause.place.index()] {
                row[next / 64] |= u64::from(!clause.can_swap_with(theirs)) << (next % 64);
            }
        }
        for (next, effect) in effects.iter().enumerate() {
            row[next / 64] &= !(u64::from(leads_back(&effects[arrival], effect)) << (next % 64));
        }
    }
    rows
}

/// The change in each place. `None` where a reset makes it depend on the marking.
type Effect = Option<Vec<(usize, i64)>>;

fn effect(clauses: &[Clause]) -> Effect {
    let changing = clauses.iter().filter(|it| it.resets || it.change != 0);
    let change =
        |clause: &Clause| (!clause.resets).then_some((clause.place.index(), clause.change));
    changing.map(change).collect()
}

fn leads_back(arrival: &Effect, next: &Effect) -> bool {
    match (arrival, next) {
        (_, Some(next)) if next.is_empty() => true,
        (Some(arrival), Some(next)) => {
            let undoing = arrival.iter().map(|&(place, change)| (place, -change));
            undoing.eq(next.iter().copied())
        }
        _ => false,
    }
}

/// The transitions from the lowest rank to the highest. Few markings are found twice if the steps
/// of one thread of control have adjacent ranks, so this follows the flow depth-first, and last
/// through the places that many transitions share.
fn ranked(rules: &Rules, users: &[Vec<(usize, &Clause)>]) -> Vec<usize> {
    let count = rules.transition_count();
    let mut order = Vec::with_capacity(count);
    let mut is_ranked = vec![false; count];
    let mut open: Vec<usize> = (0..count).rev().collect();
    while let Some(transition) = open.pop() {
        if std::mem::replace(&mut is_ranked[transition], true) {
            continue;
        }
        order.push(transition);
        let takers = |clause: &Clause| -> Vec<usize> {
            let users = users[clause.place.index()].iter();
            let takers = users.filter(|user| clause.hands_over_to(user.1));
            takers.map(|user| user.0).collect()
        };
        let mut places: Vec<_> = rules.of_transition(transition).iter().map(takers).collect();
        places.sort_by_key(|takers| std::cmp::Reverse(takers.len()));
        open.extend(
            places
                .into_iter()
                .flatten()
                .filter(|&next| !is_ranked[next]),
        );
    }
    order
}
