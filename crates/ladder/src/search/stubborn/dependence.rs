//! Which transitions must not fire unseen while a given one is put first.

use joinwise_net::TransitionId;

use crate::search::problem::Problem;
use crate::search::rules::{Change, Effect, Guard, Rule};

#[derive(Clone)]
pub(super) struct Dependence {
    /// Each may disable it or be disabled by it, gives another marking in the other order, or adds
    /// a token to a safe place from which it takes one. Those that it is never enabled with are not
    /// among them.
    pub rivals: Vec<TransitionId>,
    /// Each overwrites all that it changes, and tests none of that, as a terminate event does. If one
    /// of them follows, it does not matter whether the transition has fired. Sorted.
    pub absorbers: Vec<TransitionId>,
    /// Firing it may turn an improper marking into a proper one.
    pub can_hide_impropriety: bool,
}

impl Dependence {
    /// Also returns the steps spent.
    pub fn of(problem: &Problem, step: TransitionId) -> (Self, usize) {
        let (rules, rule) = (&problem.rules, &problem.rules[step]);
        let mut rivals = Vec::new();
        for guard in &rule.guards {
            let uses = &rules[guard.place];
            rivals.extend(uses.lowerers.iter().filter(|_| guard.least > 0));
            rivals.extend(uses.raisers.iter().filter(|_| guard.has_ceiling()));
        }
        for &effect in &rule.effects {
            let uses = &rules[effect.place];
            let endangered = uses
                .guards
                .iter()
                .filter(|(_, guard)| endangers(effect, *guard));
            rivals.extend(endangered.map(|&(other, _)| other));
            let clashes = |other: &&TransitionId| {
                let theirs = rules[**other].effect_on(effect.place).map(|it| it.change);
                theirs != Some(effect.change)
            };
            rivals.extend(uses.setters.iter().filter(clashes));
            if matches!(effect.change, Change::Set(_)) {
                rivals.extend(uses.raisers.iter().chain(&uses.lowerers).filter(clashes));
            }
            if effect.may_lower() && problem.goal.safe.contains(effect.place.index()) {
                rivals.extend(&uses.raisers);
            }
        }
        let work = 4 * rivals.len() + rule.size();
        rivals.sort_unstable();
        rivals.dedup();
        rivals.retain(|&other| other != step && !exclude_each_other(rule, &rules[other]));
        let setters = rule
            .effects
            .iter()
            .take(1)
            .flat_map(|first| &rules[first.place].setters);
        let absorbers = setters
            .copied()
            .filter(|&other| other != step && absorbs(&rules[other], rule));
        let dependence = Self {
            rivals,
            absorbers: absorbers.collect(),
            can_hide_impropriety: can_hide_impropriety(problem, rule),
        };
        (dependence, work)
    }
}

fn endangers(effect: Effect, guard: Guard) -> bool {
    (effect.may_lower() && guard.least > 0) || (effect.may_raise() && guard.has_ceiling())
}

fn exclude_each_other(one: &Rule, other: &Rule) -> bool {
    let [few, many] = if one.guards.len() < other.guards.len() {
        [one, other]
    } else {
        [other, one]
    };
    few.guards.iter().any(|ours| {
        let theirs = many.guard_on(ours.place);
        ours.most < theirs.least || theirs.most < ours.least
    })
}

fn absorbs(later: &Rule, earlier: &Rule) -> bool {
    earlier.effects.iter().all(|effect| {
        let guard = later.guard_on(effect.place);
        let overwrites = |theirs: Effect| matches!(theirs.change, Change::Set(_));
        guard.least == 0
            && !guard.has_ceiling()
            && later.effect_on(effect.place).is_some_and(overwrites)
    })
}

fn can_hide_impropriety(problem: &Problem, rule: &Rule) -> bool {
    let rests = |place: joinwise_net::PlaceId| problem.resting.contains(place.index());
    match problem.finals() {
        // It keeps a final marking covered, and leaves a token beside it.
        Some([_]) => {
            rule.lowered().any(rests)
                || (rule.raised().next().is_none() && rule.left_marked().all(rests))
        }
        Some(_) => rule.lowered().any(rests) || rule.left_marked().all(rests),
        // While it is enabled, no marking is final.
        None => problem.must_end_dead() && rule.needed().all(rests),
    }
}
