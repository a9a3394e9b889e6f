//! The run that shows why a formula has its value.
//!
//! A run can show that something exists: a true `E` formula or a false `A` one. It follows the
//! labels from the outside in, and goes on wherever the part inside can be shown by a run too.

use hashbrown::HashSet;
use joinwise_engine::StateSet;
use joinwise_model::Witness;
use joinwise_net::{Limit, TransitionId};

use super::label::Labels;
use super::normal::{Node, Normal};

/// `None` for a true formula that no single run shows.
pub(super) fn witness(
    normal: &Normal<'_>,
    labels: &Labels<'_>,
    start: usize,
    holds: bool,
) -> Result<Option<Witness>, Limit> {
    let shows = showable(normal);
    let (mut node, mut value) = (normal.0.len() - 1, holds);
    let mut tracer = Tracer {
        labels,
        state: start,
        witness: Witness {
            run: labels.space.run_to(start, labels.budget)?,
            cycle: Vec::new(),
        },
    };
    let mut has_shown = false;
    loop {
        node = match (&normal.0[node], value) {
            (&Node::Not(inner), _) => {
                value = !value;
                node = inner;
                continue;
            }
            (Node::Any(parts), _) => {
                let tells = |&&part: &&usize| {
                    shows[part][usize::from(value)] && labels.is(part, tracer.state, value)
                };
                match parts.iter().find(tells) {
                    Some(&part) => node = part,
                    None => break,
                }
                continue;
            }
            (&Node::ExistsNext(inner), true) => {
                tracer.step_into(labels.surely(inner));
                inner
            }
            (&Node::ExistsUntil(meanwhile, target), true) => {
                tracer.go_to(labels.surely(target), meanwhile.map(|it| labels.surely(it)))?;
                target
            }
            (&Node::ExistsGlobally(inner), true) => {
                tracer.stay(labels.surely(inner))?;
                return Ok(Some(tracer.witness));
            }
            _ => break,
        };
        has_shown = true;
    }
    Ok((has_shown || !holds).then_some(tracer.witness))
}

/// For each node, whether a run may show that it is false, and that it is true.
fn showable(normal: &Normal<'_>) -> Vec<[bool; 2]> {
    let mut shows: Vec<[bool; 2]> = Vec::new();
    for node in &normal.0 {
        shows.push(match node {
            Node::Proposition(_) => [false, false],
            &Node::Not(inner) => [shows[inner][1], shows[inner][0]],
            Node::Any(parts) => [0, 1].map(|value| parts.iter().any(|&part| shows[part][value])),
            _ => [false, true],
        });
    }
    shows
}

struct Tracer<'a> {
    labels: &'a Labels<'a>,
    state: usize,
    witness: Witness,
}

impl Tracer<'_> {
    fn follow(&mut self, path: impl IntoIterator<Item = (TransitionId, usize)>) {
        for (step, state) in path {
            self.witness.run.steps.push(step);
            self.state = state;
        }
    }

    fn successor_in(&self, state: usize, targets: &StateSet) -> Option<(TransitionId, usize)> {
        let mut successors = self.labels.space.successors(state).into_iter();
        successors.find(|&(_, next)| targets.contains(next))
    }

    /// A stuck state is its own successor, by no step.
    fn step_into(&mut self, targets: &StateSet) {
        self.follow(self.successor_in(self.state, targets));
    }

    /// False if there is no way there.
    fn go_to(&mut self, targets: &StateSet, within: Option<&StateSet>) -> Result<bool, Limit> {
        if !targets.contains(self.state) {
            let Labels { space, budget, .. } = self.labels;
            let path = space.path(self.state, targets, within, budget)?;
            self.follow(path.into_iter().flatten());
        }
        Ok(targets.contains(self.state))
    }

    /// A run that ends says more than one that goes round, so it is preferred.
    fn stay(&mut self, within: &StateSet) -> Result<(), Limit> {
        let ends = within & &self.labels.stuck;
        if !ends.is_clear() && self.go_to(&ends, Some(within))? {
            return Ok(());
        }
        let recurrent = self.labels.recurrent(within)?;
        self.go_to(&recurrent, Some(within))?;
        let mut cycle = self.cycle_ahead(&recurrent)?;
        self.go_to(
            &self.set_of(cycle.iter().map(|&(_, state)| state)),
            Some(&recurrent),
        )?;
        let entry = cycle.iter().position(|&(_, state)| state == self.state);
        cycle.rotate_left(entry.map_or(0, |index| index + 1));
        self.witness.cycle = cycle.into_iter().map(|(step, _)| step).collect();
        Ok(())
    }

    /// Every state of a recurrent set has a successor in it, so a walk there comes round. This is a
    /// shortest cycle through the first state that it repeats.
    fn cycle_ahead(&self, recurrent: &StateSet) -> Result<Vec<(TransitionId, usize)>, Limit> {
        let Labels { space, budget, .. } = self.labels;
        let (mut seen, mut state) = (HashSet::new(), self.state);
        while seen.insert(state) {
            budget.check()?;
            state = self
                .successor_in(state, recurrent)
                .map_or(state, |(_, next)| next);
        }
        let cycle = space.path(state, &self.set_of([state]), Some(recurrent), budget)?;
        Ok(cycle.unwrap_or_default())
    }

    fn set_of(&self, states: impl IntoIterator<Item = usize>) -> StateSet {
        let mut set = StateSet::with_capacity(self.labels.space.len());
        set.extend(states);
        set
    }
}
