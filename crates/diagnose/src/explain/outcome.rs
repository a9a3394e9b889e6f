//! Plays a run on to a fault, and words that fault by its cause.

use joinwise_model::{Finding, Model};
use joinwise_net::{Answer, Budget, Fault, Goal, Run, replay};

use crate::{findings, structure};

pub(super) struct Outcomes<'a> {
    model: &'a Model,
    goal: &'a Goal,
    /// For a net that must be safe to be sound, its goal with that said.
    safe_goal: Option<Goal>,
    budget: &'a Budget,
}

impl<'a> Outcomes<'a> {
    pub fn new(model: &'a Model, goal: &'a Goal, budget: &'a Budget) -> Self {
        let safe_goal = structure::must_be_safe(model).then(|| {
            let mut goal = goal.clone();
            goal.safe.insert_range(..);
            goal
        });
        Self {
            model,
            goal,
            safe_goal,
            budget,
        }
    }

    /// A finding whose run begins with `run`.
    pub fn after(&self, run: &Run) -> Option<Finding> {
        let plain = || Some(self.describe(&self.fault_after(self.goal, run)?));
        self.collision_after(run).or_else(plain)
    }

    /// Tokens that are left at the end of a net were often doubled long before, at a place where
    /// parallel branches merge. That place is the thing to fix, so it leads the finding.
    pub fn collision_after(&self, run: &Run) -> Option<Finding> {
        let collision = self.fault_after(self.safe_goal.as_ref()?, run)?;
        let Fault::Unsafe { run, place } = &collision else {
            return None;
        };
        let fault = self.fault_after(self.goal, run)?;
        if self.goal.may_rest_in(*place) || matches!(fault, Fault::Unbounded { .. }) {
            return None;
        }
        let (cause, effect) = (self.describe(&collision), self.describe(&fault));
        let symptom = effect.mentions.into_iter().take(1);
        Some(Finding {
            kind: effect.kind,
            mentions: cause.mentions.into_iter().chain(symptom).collect(),
            details: vec![format!("as a result, {}", effect.message)],
            witness: effect.witness,
            ..cause
        })
    }

    fn describe(&self, fault: &Fault) -> Finding {
        findings::describe(self.model, self.goal, fault)
    }

    fn fault_after(&self, goal: &Goal, before: &Run) -> Option<Fault> {
        let net = &self.model.net;
        let onward = Goal {
            starts: vec![replay::run(net, self.goal, before).ok()?],
            completion: goal.completion.clone(),
            safe: goal.safe.clone(),
            must_fire: Vec::new(),
        };
        let Answer::Unsound(mut fault) = joinwise_ladder::decide(net, &onward, self.budget).answer
        else {
            return None;
        };
        let (Fault::Unsafe { run, .. }
        | Fault::Unbounded { run, .. }
        | Fault::Improper(run)
        | Fault::Deadlock(run)
        | Fault::Livelock(run)) = &mut fault
        else {
            return None;
        };
        *run = Run {
            start: before.start,
            steps: [&before.steps[..], &run.steps].concat(),
        };
        replay::fault(net, goal, &fault).ok()?;
        Some(fault)
    }
}
