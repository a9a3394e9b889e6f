//! Which transitions must not fire unseen while a given one is put first.

use fixedbitset::FixedBitSet;
use joinwise_net::{PlaceId, TransitionId};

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
        let mut is_known = FixedBitSet::with_capacity(rules.transition_count());
        let mut work = rule.size() + is_known.len() / 64;
        let mut add = |others: &[TransitionId], is_rival: &dyn Fn(&Rule) -> bool| {
            work += others.len();
            for &other in others {
                if !is_known.contains(other.index()) && is_rival(&rules[other]) {
                    is_known.insert(other.index());
                    rivals.push(other);
                }
            }
        };
        for guard in &rule.guards {
            add(&rules[guard.place].lowerers, &|_| guard.least > 0);
            add(&rules[guard.place].raisers, &|_| guard.has_ceiling());
        }
        for &effect in &rule.effects {
            let (place, uses) = (effect.place, &rules[effect.place]);
            let testers: Vec<TransitionId> = uses.guards.iter().map(|it| it.0).collect();
            add(&testers, &|other| endangers(effect, other.guard_on(place)));
            let clashes = |other: &Rule| other.effect_on(place) != Some(effect);
            if matches!(effect.change, Change::Set(_)) {
                add(&uses.raisers, &clashes);
                add(&uses.lowerers, &clashes);
            } else {
                add(&uses.setters, &|_| true);
            }
            if effect.may_lower() && problem.goal.safe.contains(place.index()) {
                add(&uses.raisers, &|_| true);
            }
        }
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

pub(super) fn absorbs(later: &Rule, earlier: &Rule) -> bool {
    earlier.effects.iter().all(|effect| {
        let guard = later.guard_on(effect.place);
        guard.least == 0 && !guard.has_ceiling() && later.overwrites(effect.place)
    })
}

fn can_hide_impropriety(problem: &Problem, rule: &Rule) -> bool {
    let rests = |place: PlaceId| problem.resting.contains(place.index());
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
