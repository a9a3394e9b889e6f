//! Formulas that one seeded random run settles, however large the space around it.
//!
//! The run's states are labelled from its end to its start. Each may have successors off the run,
//! so a label can be unknown. Where the run ends with nothing enabled, the future is known in full,
//! and where it comes back to a state, it can go round for ever.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap};
use joinwise_diagnose::Walk;
use joinwise_model::Witness;
use joinwise_net::effort::query::{RANDOM_RUNS, RUN_LABELLING};
use joinwise_net::{Budget, Limit, Marking, Method, Run, replay};

use super::normal::{Node, Normal};
use crate::formula::Formula;
use crate::monitored::{MarkingView, Monitored};
use crate::outcome::Outcome;

#[derive(Clone, Copy)]
struct Evidence {
    value: bool,
    /// How many steps of the run it takes to show that. More than it has, if it must go round.
    steps: usize,
}

type Label = Option<Evidence>;

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Open,
    Stuck,
    /// The last state is the one after this many steps.
    Returns(usize),
}

struct Sample {
    run: Run,
    /// For each state that was looked at and each node, whether it is a proposition that holds.
    seen: Vec<Option<Vec<bool>>>,
    ending: Ending,
}

/// A cycle may have an exit, so if `is_fair` it shows nothing.
pub(crate) fn check(
    monitored: &Monitored<'_>,
    formula: &Formula,
    is_fair: bool,
    budget: &Budget,
) -> Result<Option<Outcome>, Limit> {
    let normal = Normal::of(formula);
    for (seed, start) in (0..RANDOM_RUNS).zip((0..monitored.starts.len()).cycle()) {
        let seeks_cycle = !is_fair && seed % 3 == 2;
        let Some(sample) = Sample::of(monitored, &normal, (start, seed), seeks_cycle, budget)?
        else {
            continue;
        };
        // A formula must hold in every start, which a run from one of them does not show.
        let settles = |known: &Evidence| !known.value || monitored.starts.len() == 1;
        if let Some(known) = sample.label(&normal, budget)?.filter(settles) {
            return Ok(Some(Outcome {
                witness: Some(monitored.lift(sample.into_witness(known.steps))),
                ..Outcome::new(known.value, Method::RandomRuns)
            }));
        }
    }
    Ok(None)
}

impl Sample {
    /// `None` if a count overflows.
    fn of(
        monitored: &Monitored<'_>,
        normal: &Normal<'_>,
        (start, seed): (usize, u64),
        seeks_cycle: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let (net, first) = (&monitored.net, &monitored.starts[start]);
        let nodes = net.place_count() + net.transition_count();
        let looks = RUN_LABELLING / (seed as usize + 1) / (nodes + normal.0.len());
        let look = |marking: &Marking| {
            let holds = |node: &Node<'_>| matches!(node, Node::Proposition(it) if monitored.holds(it, (net, marking)));
            normal.0.iter().map(holds).collect()
        };
        let mut walk = Walk::new(net, first.clone(), seed);
        if seeks_cycle {
            walk = walk.focused();
        }
        let (mut steps, mut seen) = (Vec::new(), Vec::new());
        let (hasher, mut visits, mut ending) =
            (DefaultHashBuilder::default(), HashMap::new(), Ending::Open);
        while steps.len() < 4 * nodes {
            budget.check()?;
            let is_looking = steps.len() < looks;
            if is_looking
                && seeks_cycle
                && let Some(earlier) = visits.insert(hasher.hash_one(&walk.marking), steps.len())
                && replay::steps(net, first, &steps[..earlier]).as_ref() == Ok(&walk.marking)
            {
                ending = Ending::Returns(earlier);
                break;
            }
            let before = is_looking.then(|| look(&walk.marking));
            let Some(step) = walk.next() else { break };
            steps.push(step);
            seen.push(before);
        }
        if replay::steps(net, first, &steps).as_ref() != Ok(&walk.marking) {
            return Ok(None);
        }
        seen.push(Some(look(&walk.marking)));
        if (net, &walk.marking).is_stuck() {
            ending = Ending::Stuck;
        }
        let run = Run { start, steps };
        Ok(Some(Self { run, seen, ending }))
    }

    /// The label of the whole formula in the run's first state.
    fn label(&self, normal: &Normal<'_>, budget: &Budget) -> Result<Label, Limit> {
        let last = self.run.steps.len();
        let mut labels: Vec<Vec<Label>> = Vec::new();
        for (index, node) in normal.0.iter().enumerate() {
            budget.check()?;
            let mut own = vec![None; last + 1];
            let mut passes = 1;
            if let Ending::Returns(_) = self.ending {
                // The first pass settles where the cycle begins, and the second its other states.
                let (value, steps) = (true, last + 1);
                own[last] =
                    matches!(node, Node::ExistsGlobally(_)).then_some(Evidence { value, steps });
                passes = 2;
            }
            for _ in 0..passes {
                for at in (0..last + 2 - passes).rev() {
                    own[at] = self.label_at(at, (index, node), &labels, &own);
                }
                if let Ending::Returns(first) = self.ending {
                    own[last] = own[first].map(|it| Evidence {
                        steps: last + 1,
                        ..it
                    });
                }
            }
            labels.push(own);
        }
        Ok(labels.last().and_then(|whole| whole[0]))
    }

    fn label_at(
        &self,
        at: usize,
        (index, node): (usize, &Node<'_>),
        labels: &[Vec<Label>],
        own: &[Label],
    ) -> Label {
        let known = |value| Some(Evidence { value, steps: at });
        let here = |node: usize| labels[node][at];
        // Another step might lead to what this one does not.
        let ahead = |labels: &[Label]| labels.get(at + 1)?.filter(|known| known.value);
        let is_stuck = self.ending == Ending::Stuck && at == self.run.steps.len();
        match *node {
            Node::Proposition(_) => known(self.seen[at].as_ref()?[index]),
            Node::Not(inner) => not(here(inner)),
            Node::Any(ref parts) => parts.iter().map(|&it| here(it)).fold(known(false), or),
            Node::ExistsNext(it) | Node::ExistsUntil(_, it) | Node::ExistsGlobally(it)
                if is_stuck =>
            {
                here(it)
            }
            Node::ExistsNext(inner) => ahead(&labels[inner]),
            Node::ExistsUntil(meanwhile, target) => or(
                here(target),
                and(meanwhile.map_or(known(true), here), ahead(own)),
            ),
            Node::ExistsGlobally(inner) => and(here(inner), ahead(own)),
        }
    }

    fn into_witness(self, steps: usize) -> Witness {
        let Self {
            mut run, ending, ..
        } = self;
        let cycle = match ending {
            Ending::Returns(first) if steps > run.steps.len() => run.steps.split_off(first),
            _ => Vec::new(),
        };
        run.steps.truncate(steps);
        Witness { run, cycle }
    }
}

fn not(label: Label) -> Label {
    label.map(|known| Evidence {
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
