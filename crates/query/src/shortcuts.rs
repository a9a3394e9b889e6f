//! Answers that need no state space. Each method here decides the very question that is asked, for
//! the reason that its function gives, and passes on every other.

use std::cell::OnceCell;

use joinwise_diagnose::joins::{CompletingRuns, Declined, Demand};
use joinwise_model::{ElementId, Model};
use joinwise_net::effort::query::NEARBY_STATES;
use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Method, Net, PlaceId, Run};

use crate::formula::{Body, Formula, Paths, Rule};
use crate::names::Resolved;
use crate::outcome::Outcome;

pub(crate) struct Shortcuts<'a> {
    model: &'a Model,
    is_fair: bool,
    budget: &'a Budget,
    instances: Option<Option<CompletingRuns<'a>>>,
    completion: OnceCell<Decision>,
}

impl<'a> Shortcuts<'a> {
    pub fn new(model: &'a Model, is_fair: bool, budget: &'a Budget) -> Self {
        Self {
            model,
            is_fair,
            budget,
            instances: None,
            completion: OnceCell::new(),
        }
    }

    pub fn answer(&mut self, resolved: &Resolved<'_>) -> Option<Outcome> {
        match &resolved.query.body {
            Body::Rule(rule) => self.by_instances(*rule, &resolved.elements),
            Body::Ctl(formula) => self.by_soundness(formula),
        }
    }

    /// The runs of a loop-free graph that complete are the solutions of its 0/1 formulation.
    fn by_instances(&mut self, rule: Rule, groups: &[Vec<ElementId>]) -> Option<Outcome> {
        if groups.iter().any(Vec::is_empty) {
            return None;
        }
        let formulate = || CompletingRuns::of(self.model, self.budget).ok();
        let runs = self.instances.get_or_insert_with(formulate).as_mut()?;
        let breach = breaking_run(runs, rule, groups).ok()?;
        Some(Outcome {
            is_vacuous: breach.is_none() && runs.find(&[]).ok()?.is_none(),
            ..Outcome::refuted_by(breach, Method::Instances)
        })
    }

    /// `AG EF final` and `AG !deadlock` follow from soundness, and a deadlock refutes both. So it is
    /// with `AF final`, if a complete case takes no step and no run that counts goes round for ever.
    fn by_soundness(&self, formula: &Formula) -> Option<Outcome> {
        let (net, goal) = (&self.model.net, self.model.goal.as_ref().ok()?);
        let can_complete = Formula::Finally(Paths::Some, Box::new(Formula::Final));
        let follows = match formula {
            Formula::Globally(Paths::All, kept) => {
                **kept == can_complete || **kept == Formula::Deadlock.negated()
            }
            Formula::Finally(Paths::All, target) if **target == Formula::Final => {
                ends_at_rest(net, |place| goal.may_rest_in(place))
                    && (self.is_fair || has_only_finite_runs(net))
            }
            _ => false,
        };
        if !follows || self.model.rounds.is_some() {
            return None;
        }
        let decision = self.completion.get_or_init(|| {
            let goal = Goal {
                must_fire: Vec::new(),
                ..goal.clone()
            };
            joinwise_ladder::decide(&self.model.net, &goal, &self.budget.capped(NEARBY_STATES))
        });
        let deadlock = match &decision.answer {
            Answer::Sound => None,
            Answer::Unsound(Fault::Deadlock(run)) => Some(run.clone()),
            _ => return None,
        };
        Some(Outcome {
            states: decision.states,
            ..Outcome::refuted_by(deadlock, decision.method)
        })
    }
}

/// Every transition needs a token that may not rest, so a final marking enables none.
pub(crate) fn ends_at_rest(net: &Net, may_rest: impl Fn(PlaceId) -> bool) -> bool {
    let needs_work = |step| net[step].needs().any(|(place, _)| !may_rest(place));
    net.transitions().all(needs_work)
}

/// True if each transition takes from a place that only finitely many steps fill.
fn has_only_finite_runs(net: &Net) -> bool {
    let mut producers: Vec<_> = net.places().map(|it| net.producers(it).len()).collect();
    let mut finite: Vec<_> = net
        .places()
        .filter(|it| producers[it.index()] == 0)
        .collect();
    let mut ends = vec![false; net.transition_count()];
    while let Some(place) = finite.pop() {
        for &step in net.consumers(place) {
            if !std::mem::replace(&mut ends[step.index()], true) {
                for &(output, _) in &net[step].outputs {
                    producers[output.index()] -= 1;
                    finite.extend((producers[output.index()] == 0).then_some(output));
                }
            }
        }
    }
    ends.into_iter().all(|ends| ends)
}

fn breaking_run(
    runs: &mut CompletingRuns<'_>,
    rule: Rule,
    groups: &[Vec<ElementId>],
) -> Result<Option<Run>, Declined> {
    use Demand::{AtLeast, AtMost};
    match rule {
        Rule::Always => runs.find(&[AtMost(0, groups)]),
        Rule::Never => runs.find(&[AtLeast(1, groups)]),
        Rule::Together => runs.find(&[AtLeast(1, groups), AtMost(groups.len() - 1, groups)]),
        Rule::Exclusive => runs.find(&[AtLeast(2, groups)]),
        Rule::Requires => runs.find(&[AtLeast(1, &groups[..1]), AtMost(0, &groups[1..])]),
        Rule::OneOf => match breaking_run(runs, Rule::Always, groups)? {
            None => breaking_run(runs, Rule::Exclusive, groups),
            none_occurs => Ok(none_occurs),
        },
    }
}
