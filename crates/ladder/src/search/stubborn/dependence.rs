//! Which transitions must not fire unseen while a given one is put first.
//!
//! Two transitions commute unless one changes a place that the other tests, against that test, or
//! their changes of one place depend on the order. Both show in the arcs alone, so the relation
//! holds in every marking.

use fixedbitset::FixedBitSet;
use joinwise_net::{Change, Effect, Guard, PlaceId, Rule, TransitionId};

use crate::search::problem::Problem;

#[derive(Clone)]
pub(super) struct Dependence {
    /// Each may disable it or be disabled by it, gives another marking in the other order, or adds
    /// a token to a safe place from which it takes one. Those that it is never enabled with are not
    /// among them.
    pub rivals: Vec<TransitionId>,
    /// Each overwrites all that it changes, and tests none of that, as a terminate event does. If one
    /// of them follows, it does not matter whether the transition has fired. Sorted.
    pub absorbers: Vec<TransitionId>,
    /// Each has the same effect, and is needed for no group that it is not in itself. Whatever a run
    /// does with one of them, it can do with this one. They are no rivals.
    pub doubles: Vec<TransitionId>,
    /// Firing it may turn an improper marking into a proper one.
    pub can_hide_impropriety: bool,
}

impl Dependence {
    /// Also returns the steps spent.
    pub fn of(problem: &Problem, step: TransitionId) -> (Self, usize) {
        let (rules, rule) = (&problem.rules, &problem.rules[step]);
        let mut found = FixedBitSet::with_capacity(rules.transition_count());
        let mut work = found.len() / 64;
        let mut add = |others: &mut dyn Iterator<Item = &TransitionId>| {
            found.extend(others.map(|it| it.index()))
        };
        for guard in &rule.guards {
            let uses = &rules[guard.place];
            add(&mut uses.lowerers.iter().filter(|_| guard.least > 0));
            add(&mut uses.raisers.iter().filter(|_| guard.has_ceiling()));
            work += uses.changes.len();
        }
        for &effect in &rule.effects {
            let uses = &rules[effect.place];
            add(&mut uses
                .guards
                .iter()
                .filter(|it| endangers(effect, it.1))
                .map(|it| &it.0));
            add(&mut uses
                .changes
                .iter()
                .filter(|it| clash(effect.change, it.1))
                .map(|it| &it.0));
            if effect.may_lower() && problem.goal.safe.contains(effect.place.index()) {
                add(&mut uses.raisers.iter());
            }
            work += uses.guards.len() + uses.changes.len();
        }
        let mut rivals: Vec<TransitionId> = found.ones().map(TransitionId::new).collect();
        rivals.retain(|&other| other != step && !exclude_each_other(rule, &rules[other]));
        let is_double = |other: &mut TransitionId| {
            let groups = &problem.groups_of[step.index()];
            rules[*other].effects == rule.effects
                && (problem.groups_of[other.index()].iter())
                    .all(|group| groups.binary_search(group).is_ok())
        };
        let doubles = rivals.extract_if(.., is_double).collect();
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
            doubles,
            absorbers: absorbers.collect(),
            can_hide_impropriety: can_hide_impropriety(problem, rule),
        };
        (dependence, work)
    }
}

fn endangers(effect: Effect, guard: Guard) -> bool {
    (effect.may_lower() && guard.least > 0) || (effect.may_raise() && guard.has_ceiling())
}

fn clash(one: Change, other: Change) -> bool {
    one != other && !matches!((one, other), (Change::Add(_), Change::Add(_)))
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
    later
        .guards
        .iter()
        .all(|guard| earlier.effect_on(guard.place).is_none())
        && earlier
            .effects
            .iter()
            .all(|effect| later.overwrites(effect.place))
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
        None => problem.goal.must_end_dead() && rule.needed().all(rests),
    }
}
