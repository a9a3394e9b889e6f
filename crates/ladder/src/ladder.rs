//! The order of the rungs, and what becomes of an answer on its way back to the user's net.
//!
//! The net is reduced, which keeps its verdict. The rank theorem or else the searches decide what is
//! left. A fault is lifted to the user's net and replayed there; if that fails, the user's net is
//! searched itself.

use joinwise_net::effort::ladder::STATES_TO_FIND_A_CAUSE;
use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Limit, Method, Net};

use crate::reduce::{Reduced, reduce};
use crate::{free_choice, search, witness};

pub struct Ladder<'a> {
    pub net: &'a Net,
    pub goal: &'a Goal,
    pub budget: &'a Budget,
}

impl Ladder<'_> {
    pub fn climb(&self) -> Result<Decision, Limit> {
        let reduced = self.budget.phase("reduction", Some(self.net), |budget| {
            reduce(self.net, self.goal, budget).inspect(|reduced| budget.has_made(&reduced.net))
        })?;
        let mut decision = self.on_reduced(&reduced)?;
        if !reduced.starved.is_empty()
            && !matches!(
                &decision,
                Some(Decision {
                    answer: Answer::Unsound(_),
                    ..
                })
            )
        {
            decision = Some(at_once(
                Answer::Unsound(Fault::Dead(reduced.starved)),
                Method::Structure,
            ));
        }
        match decision {
            Some(decision) => Ok(decision),
            None => self.confirmed(search::decide(self.net, self.goal, self.budget)),
        }
    }

    /// `None` if the reduced net has a fault that cannot be shown on the user's net.
    fn on_reduced(&self, reduced: &Reduced) -> Result<Option<Decision>, Limit> {
        let (net, goal) = (&reduced.net, &reduced.goal);
        let by_rank = |budget: &Budget| free_choice::decide(net, goal, budget);
        if let Some(answer) = self
            .budget
            .phase(Method::FreeChoice.name(), Some(net), by_rank)?
        {
            let is_trivial = net.transition_count() <= 1;
            let method = if is_trivial {
                Method::Reduction
            } else {
                Method::FreeChoice
            };
            return self.lifted(reduced, at_once(answer, method));
        }
        let budget = match reduced.starved.is_empty() {
            true => self.budget.clone(),
            false => self.budget.capped(STATES_TO_FIND_A_CAUSE),
        };
        self.lifted(reduced, search::decide(net, goal, &budget))
    }

    fn witness(&self, claim: Fault) -> Result<Option<Fault>, Limit> {
        let confirm = |budget: &Budget| witness::confirm(self.net, self.goal, claim, budget);
        self.budget.phase("witness", Some(self.net), confirm)
    }

    fn lifted(&self, reduced: &Reduced, decision: Decision) -> Result<Option<Decision>, Limit> {
        let answer = match decision.answer {
            Answer::Sound => Some(match reduced.dead_groups(&[]) {
                dead if dead.is_empty() => Answer::Sound,
                dead => Answer::Unsound(Fault::Dead(dead)),
            }),
            Answer::Unsound(fault) => self.lifted_fault(reduced, fault)?.map(Answer::Unsound),
            Answer::Unknown(Limit::Infinite(place)) => Some(Answer::Unknown(Limit::Infinite(
                reduced.original_place(place),
            ))),
            unknown @ Answer::Unknown(_) => Some(unknown),
        };
        Ok(answer.map(|answer| Decision { answer, ..decision }))
    }

    fn lifted_fault(&self, reduced: &Reduced, fault: Fault) -> Result<Option<Fault>, Limit> {
        let Some(claim) = reduced.lift(&fault) else {
            return Ok(None);
        };
        // Growth is no fault of the user's net if it has special arcs that the rules removed.
        let is_binding =
            !matches!(claim, Fault::Unbounded { .. }) || self.goal.needs_boundedness(self.net);
        let confirmed = self.witness(claim)?;
        debug_assert!(
            confirmed.is_some() || !is_binding,
            "{fault:?} does not lift"
        );
        Ok(confirmed)
    }

    /// A decision on the user's own net. A fault that does not replay gives way to the full search.
    fn confirmed(&self, decision: Decision) -> Result<Decision, Limit> {
        let Answer::Unsound(claim) = decision.answer else {
            return Ok(decision);
        };
        let confirmed = self.witness(claim)?;
        debug_assert!(
            confirmed.is_some(),
            "a witness by {:?} does not replay",
            decision.method
        );
        Ok(match confirmed {
            Some(fault) => Decision {
                answer: Answer::Unsound(fault),
                ..decision
            },
            None => joinwise_engine::decide(self.net, self.goal, self.budget),
        })
    }
}

pub fn at_once(answer: Answer, method: Method) -> Decision {
    Decision {
        answer,
        method,
        states: 0,
    }
}
