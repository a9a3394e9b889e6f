//! Formulas that one seeded random run settles, however large the space around it.
//!
//! The run's states are labelled from its end to its start. Each may have successors off the run,
//! so a label can be unknown. Where the run ends with nothing enabled, the future is known in full.

use joinwise_analysis::Walk;
use joinwise_model::Witness;
use joinwise_net::{Budget, Limit, Marking, Method, Run, TransitionId};

use super::normal::{Node, Normal};
use crate::answer::Outcome;
use crate::formula::Formula;
use crate::observed::{Observed, Sight};

const RUNS: u64 = 16;
/// Steps times nodes, for all runs together. Past it only a run's last state is looked at.
const EFFORT: usize = 30_000_000;

#[derive(Clone, Copy)]
struct Known {
    value: bool,
    /// How many steps of the run it takes to show that.
    steps: usize,
}

type Label = Option<Known>;

pub(crate) fn check(
    observed: &Observed<'_>,
    formula: &Formula,
    budget: &Budget,
) -> Result<Option<Outcome>, Limit> {
    let (net, normal) = (&observed.net, Normal::of(formula));
    let nodes = net.place_count() + net.transition_count();
    let mut looks_left = EFFORT / (nodes + normal.0.len());
    for (seed, start) in (0..RUNS).zip((0..observed.starts.len()).cycle()) {
        let mut walk = Walk::new(net, observed.starts[start].clone(), seed);
        let (mut steps, mut seen) = (Vec::<TransitionId>::new(), Vec::new());
        while steps.len() < 4 * nodes {
            budget.check()?;
            let look = (looks_left > 0).then(|| propositions(observed, &normal, &walk.marking));
            looks_left = looks_left.saturating_sub(1);
            let Some(step) = walk.next() else { break };
            steps.push(step);
            seen.push(look);
        }
        // The walk may have ended in an overflow, which leaves its marking of no use.
        let Ok(end) = joinwise_net::replay::steps(net, &observed.starts[start], &steps) else {
            continue;
        };
        seen.push(Some(propositions(observed, &normal, &end)));
        let whole = label_run(&normal, &seen, (net, &end).is_stuck(), budget)?;
        // A formula must hold in every start, which a run from one of them does not show.
        if let Some(known) = whole.filter(|known| !known.value || observed.starts.len() == 1) {
            steps.truncate(known.steps);
            let (run, cycle) = (Run { start, steps }, Vec::new());
            return Ok(Some(Outcome {
                witness: Some(observed.lift(Witness { run, cycle })),
                ..Outcome::new(known.value, Method::RandomRuns)
            }));
        }
    }
    Ok(None)
}

/// By node, whether it is a proposition that holds.
fn propositions(observed: &Observed<'_>, normal: &Normal<'_>, marking: &Marking) -> Vec<bool> {
    let holds = |node: &Node<'_>| match node {
        Node::Proposition(formula) => observed.holds(formula, (&observed.net, marking)),
        _ => false,
    };
    normal.0.iter().map(holds).collect()
}

/// The label of the whole formula in the run's first state.
fn label_run(
    normal: &Normal<'_>,
    seen: &[Option<Vec<bool>>],
    ends_stuck: bool,
    budget: &Budget,
) -> Result<Label, Limit> {
    let (mut here, mut next): (Vec<Label>, Vec<Label>) = (Vec::new(), vec![None; normal.0.len()]);
    for (steps, look) in seen.iter().enumerate().rev() {
        budget.check()?;
        let known = |value| Some(Known { value, steps });
        let is_stuck = ends_stuck && steps + 1 == seen.len();
        // Another step might lead to what this one does not.
        let ahead = |node: usize| next[node].filter(|known| known.value);
        for (index, node) in normal.0.iter().enumerate() {
            let label = match *node {
                Node::Proposition(_) => look.as_ref().and_then(|values| known(values[index])),
                Node::Not(inner) => not(here[inner]),
                Node::Any(ref parts) => {
                    (parts.iter()).fold(known(false), |any, &it| or(any, here[it]))
                }
                Node::ExistsNext(last)
                | Node::ExistsUntil(_, last)
                | Node::ExistsGlobally(last)
                    if is_stuck =>
                {
                    here[last]
                }
                Node::ExistsNext(inner) => ahead(inner),
                Node::ExistsUntil(meanwhile, target) => {
                    let meanwhile = meanwhile.map_or(known(true), |node| here[node]);
                    or(here[target], and(meanwhile, ahead(index)))
                }
                Node::ExistsGlobally(inner) => and(here[inner], ahead(index)),
            };
            here.push(label);
        }
        next = std::mem::take(&mut here);
    }
    Ok(next.pop().flatten())
}

fn not(label: Label) -> Label {
    label.map(|known| Known {
        value: !known.value,
        ..known
    })
}

fn or(left: Label, right: Label) -> Label {
    let reasons = [left, right].into_iter().flatten().filter(|it| it.value);
    let both_fail =
        || Some([left?, right?]).and_then(|both| both.into_iter().max_by_key(|it| it.steps));
    reasons.min_by_key(|it| it.steps).or_else(both_fail)
}

fn and(left: Label, right: Label) -> Label {
    not(or(not(left), not(right)))
}
