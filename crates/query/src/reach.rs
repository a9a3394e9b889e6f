//! Reachability and invariants, which stop at the first marking that settles them.

use joinwise_analysis::Walk;
use joinwise_engine::{Reach, StateSpace};
use joinwise_model::Witness;
use joinwise_net::{Budget, Limit, Marking, Method, Run};

use crate::answer::Outcome;
use crate::formula::{Formula, Paths};
use crate::observed::Observed;

/// A breadth-first search finds the shortest run, so it goes first, as far as this.
const NEARBY_STATES: u64 = 100_000;
/// Steps times nodes, for all the random runs together.
const RANDOM_EFFORT: usize = 30_000_000;
const RANDOM_RUNS: u64 = 16;

pub(crate) enum Search {
    Found(Outcome),
    Nowhere(Box<StateSpace>),
}

/// Answers `AG p`, `EF p` and their negations for a propositional `p`, and passes on the rest.
pub(crate) fn check(
    observed: &Observed<'_>,
    formula: &Formula,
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
    if !sought.is_propositional() || (hit_proves && observed.starts.len() > 1) {
        return Ok(None);
    }
    Ok(Some(match search(observed, &sought, budget)? {
        Search::Found(hit) => Outcome {
            holds: hit_proves,
            ..hit
        },
        Search::Nowhere(space) => Outcome {
            witness: hit_proves.then(Witness::default),
            states: space.len() as u64,
            ..Outcome::new(!hit_proves, Method::StateSpace)
        },
    }))
}

/// A hit is an outcome that fails, with the run to it.
pub(crate) fn search(
    observed: &Observed<'_>,
    sought: &Formula,
    budget: &Budget,
) -> Result<Search, Limit> {
    let found = |run, method, states| {
        let cycle = Vec::new();
        Search::Found(Outcome {
            witness: Some(observed.lift(Witness { run, cycle })),
            states,
            ..Outcome::new(false, method)
        })
    };
    let breadth_first = |budget: &Budget| {
        let Observed { net, starts, .. } = observed;
        match StateSpace::search(net, starts, budget, |state| observed.holds(sought, state)) {
            Reach::Found { run, states } => Ok(found(run, Method::StateSpace, states)),
            Reach::Nowhere(space) => Ok(Search::Nowhere(space)),
            Reach::Stopped { limit, .. } => Err(limit),
        }
    };
    match breadth_first(&budget.capped(NEARBY_STATES)) {
        Err(limit @ (Limit::States | Limit::Infinite(_))) => {
            match (random_hit(observed, sought, budget)?, limit) {
                (Some(run), _) => Ok(found(run, Method::RandomRuns, 0)),
                (None, Limit::States) => breadth_first(budget),
                (None, _) => Err(limit),
            }
        }
        outcome => outcome,
    }
}

/// Finds what lies deep but on many runs, such as the end of a wide parallel block.
fn random_hit(
    observed: &Observed<'_>,
    sought: &Formula,
    budget: &Budget,
) -> Result<Option<Run>, Limit> {
    let net = &observed.net;
    let nodes = net.place_count() + net.transition_count();
    let is_sought = |marking: &Marking| observed.holds(sought, (net, marking));
    let mut checks_left = RANDOM_EFFORT / nodes.max(1);
    for (seed, start) in (0..RANDOM_RUNS).zip((0..observed.starts.len()).cycle()) {
        let mut walk = Walk::new(net, observed.starts[start].clone(), seed);
        let mut steps = Vec::new();
        while steps.len() < 4 * nodes
            && let Some(step) = walk.next()
        {
            budget.check()?;
            steps.push(step);
            if checks_left > 0 && is_sought(&walk.marking) {
                return Ok(Some(Run { start, steps }));
            }
            checks_left = checks_left.saturating_sub(1);
        }
        if is_sought(&walk.marking) {
            return Ok(Some(Run { start, steps }));
        }
    }
    Ok(None)
}
