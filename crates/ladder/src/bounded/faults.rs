//! The markings that are a fault in themselves, as clauses.

use joinwise_net::{Budget, Completion, Goal, Limit, Marking};
use rustsat::types::Lit;

use super::unrolling::Unrolling;

/// Holds exactly when the last marking is overfull, improper or a deadlock.
pub(super) fn is_faulty(
    runs: &mut Unrolling<'_>,
    goal: &Goal,
    budget: &Budget,
) -> Result<Lit, Limit> {
    let can_move = runs.solver.any(runs.enabled.iter().copied());
    let (is_final, is_improper) = match &goal.completion {
        Completion::Exactly(finals) => {
            let (mut covered, mut equalled) = (Vec::new(), Vec::new());
            for end in finals {
                budget.check()?;
                let (covers, exceeds) = compare(runs, end);
                covered.push(covers);
                equalled.push(runs.solver.all([covers, !exceeds]));
            }
            let (covers, is_final) = (runs.solver.any(covered), runs.solver.any(equalled));
            (is_final, runs.solver.all([covers, !is_final]))
        }
        Completion::Resting {
            places,
            must_be_dead,
        } => {
            let restless = (0..runs.marking.len()).filter(|&place| !places.contains(place));
            let is_final = !reaches_any(runs, restless.map(|place| (place, 1)));
            let is_improper = match must_be_dead {
                true => runs.solver.all([is_final, can_move]),
                false => !runs.solver.truth,
            };
            (is_final, is_improper)
        }
    };
    let is_overfull = reaches_any(runs, goal.safe.ones().map(|place| (place, 2)));
    let is_deadlock = runs.solver.all([!can_move, !is_final]);
    Ok(runs.solver.any([is_overfull, is_improper, is_deadlock]))
}

/// Whether the last marking has at least the tokens of `end` everywhere, and more somewhere.
fn compare(runs: &mut Unrolling<'_>, end: &Marking) -> (Lit, Lit) {
    let enough: Vec<Lit> = end
        .marked()
        .map(|(place, count)| runs.marking[place.index()].at_least(&mut runs.solver, count))
        .collect();
    let one_more = end.counts().iter().map(|&count| i64::from(count) + 1);
    (
        runs.solver.all(enough),
        reaches_any(runs, one_more.enumerate()),
    )
}

/// Whether one of these places holds its count or more.
fn reaches_any(runs: &mut Unrolling<'_>, counts: impl Iterator<Item = (usize, i64)>) -> Lit {
    let reached: Vec<Lit> = counts
        .map(|(place, count)| runs.marking[place].at_least(&mut runs.solver, count))
        .collect();
    runs.solver.any(reached)
}
