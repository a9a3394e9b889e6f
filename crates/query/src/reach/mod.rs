//! Reachability and invariants. `EF p` and `AG p` both ask whether some marking can be reached, so
//! any run to one settles them, however it was found, and so does any proof that there is none.

mod cubes;
pub(crate) mod observers;
pub(crate) mod regions;

use joinwise_engine::{State, StateSpace};
use joinwise_net::effort::query::NEARBY_STATES;
use joinwise_net::effort::structure::{NOTION_EXTRA_STEPS, NOTION_STEPS};
use joinwise_net::{Budget, Limit, Method, Run};

use crate::ctl;
use crate::formula::{Formula, Paths};
use crate::monitored::Monitored;
use crate::outcome::{Options, Outcome};

/// Answers `AG p`, `EF p` and their negations for a propositional `p`, and passes on the rest.
pub(crate) fn check(
    monitored: &Monitored<'_>,
    formula: &Formula,
    options: Options,
    budget: &Budget,
) -> Result<Option<Outcome>, Limit> {
    let (formula, is_negated) = match formula {
        Formula::Not(inner) => (&**inner, true),
        _ => (formula, false),
    };
    let (sought, hit_proves) = match formula {
        Formula::Finally(Paths::Some, target) => (Formula::clone(target), !is_negated),
        Formula::Globally(Paths::All, kept) => (Formula::clone(kept).negated(), is_negated),
        _ => return Ok(None),
    };
    // A formula must hold in every start, which a hit from one of them does not show.
    if !sought.is_propositional() || (hit_proves && monitored.starts.len() > 1) {
        return Ok(None);
    }
    let mut outcome = never(monitored, &sought, options, budget)?;
    if hit_proves {
        outcome.holds = !outcome.holds;
        outcome.witness.get_or_insert_default();
    }
    Ok(Some(outcome))
}

/// Holds if no reachable marking is one of those `sought`, and otherwise has a run to one.
pub(crate) fn never(
    monitored: &Monitored<'_>,
    sought: &Formula,
    options: Options,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let outcome = |run: Option<Run>, method, states| {
        let mut outcome = Outcome::refuted_by(run, method);
        outcome.witness = outcome.witness.map(|it| monitored.lift(it));
        Outcome { states, ..outcome }
    };
    let breadth_first = |budget: &Budget| {
        let Monitored { net, starts, .. } = monitored;
        let is_sought = |state: State| monitored.holds(sought, state);
        let (run, states) = StateSpace::search(net, starts, budget, is_sought)?;
        Ok(outcome(run, Method::StateSpace, states))
    };
    let nearby = budget.capped(NEARBY_STATES);
    let limit = match breadth_first(&nearby) {
        Err(limit @ (Limit::States | Limit::Infinite(_))) => limit,
        settled => return settled,
    };
    let invariant = Formula::Globally(Paths::All, Box::new(sought.clone().negated()));
    let by_a_run = ctl::runs::check(monitored, &invariant, true, budget)?;
    let by_the_ladder = || {
        let (run, decision) = observers::search(monitored, sought, &nearby)?;
        Some(outcome(run, decision.method, decision.states))
    };
    let by_the_equation = |steps| match options.no_reduce {
        true => Ok(None),
        false => Ok(regions::search(monitored, sought, steps, budget)?
            .map(|(run, method)| outcome(run, method, 0))),
    };
    if let Some(outcome) = by_a_run.or_else(|| (!options.no_reduce).then(by_the_ladder)?) {
        return Ok(outcome);
    }
    if let Some(outcome) = by_the_equation(NOTION_EXTRA_STEPS)? {
        return Ok(outcome);
    }
    match limit {
        Limit::States => breadth_first(budget),
        infinite => Err(infinite),
    }
    .or_else(|limit| match limit {
        Limit::Infinite(_) => by_the_equation(NOTION_STEPS)?.ok_or(limit),
        _ => Err(limit),
    })
}
