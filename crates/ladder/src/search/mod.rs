//! The rungs that look at markings, for what reductions and structure leave open.
//!
//! Nobody knows beforehand which of them suits a net, so they take turns, with ever more effort.

mod cursor;
mod guided;
mod outlook;
mod problem;
mod ranks;
mod rules;
mod runs;
mod stubborn;
#[cfg(test)]
mod tests;

pub use outlook::hopeless_places;

use joinwise_engine::Diagrams;
use joinwise_net::effort::Effort;
use joinwise_net::effort::ladder::{
    FIRST_ROUND_PASSES, REFUTING_ROUNDS, REFUTING_STEPS, ROUND_GROWTH, STUBBORN_STEPS_PER_STATE,
};
use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Limit, Method, Net};

use self::problem::Problem;
use self::runs::Runs;
use self::stubborn::Stubborn;
use crate::ladder::at_once;

/// Decides any net and goal, or reaches a limit. Dead groups are reported only of a net that has no
/// other fault, which is when the reductions keep them.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Decision {
    let problem = Problem::new(net, goal);
    let mut turns = Turns {
        net,
        problem: &problem,
        budget,
        runs: Runs::new(&problem),
        stubborn: Some(Stubborn::new(&problem)),
        diagrams: Diagrams::for_goal(net, goal, budget),
        exhausted: None,
        steps: FIRST_ROUND_PASSES * problem.rules.size().max(1) as u64,
        round: 0,
    };
    loop {
        match turns.round() {
            Ok(Some(decision)) => return decision,
            Ok(None) => {}
            Err(limit) => return at_once(Answer::Unknown(limit), Method::StateSpace),
        }
    }
}

struct Turns<'a> {
    net: &'a Net,
    problem: &'a Problem<'a>,
    budget: &'a Budget,
    runs: Runs<'a>,
    /// `None` once it has given up.
    stubborn: Option<Stubborn<'a>>,
    diagrams: Diagrams<'a>,
    /// What the full search said when it ran out of room.
    exhausted: Option<Decision>,
    steps: u64,
    round: u32,
}

impl Turns<'_> {
    fn round(&mut self) -> Result<Option<Decision>, Limit> {
        let is_refuting = self.round < REFUTING_ROUNDS
            && (self.round == 0 || self.steps <= REFUTING_STEPS)
            && !self.problem.goal.starts.is_empty();
        let (net, budget) = (Some(self.net), self.budget);
        let mut decision = None;
        if is_refuting {
            let fault = budget.phase(Method::RandomRuns.name(), net, |_| {
                self.runs.refute(&mut Effort::new(self.steps, budget))
            });
            decision = refutation(fault.map(Some), Method::RandomRuns)?;
        }
        if decision.is_none() {
            decision = self.search_fully(!is_refuting && self.is_alone());
        }
        if decision.is_none() {
            decision = self.search_stubbornly()?;
        }
        if decision.is_none() && self.round > 0 {
            // Its steps are longer, so this is about the time of all the others together.
            let answer = budget.phase(Method::DecisionDiagrams.name(), net, |_| {
                self.diagrams.decide(self.problem.goal, self.steps)
            })?;
            decision = answer.map(|answer| at_once(answer, Method::DecisionDiagrams));
        }
        if decision.is_none() && is_refuting && self.round > 0 {
            let mut effort = Effort::new(self.steps, self.budget);
            let fault = budget.phase(Method::GuidedSearch.name(), net, |_| {
                guided::refute(self.problem, &mut self.runs, &mut effort)
            });
            decision = refutation(fault, Method::GuidedSearch)?;
        }
        self.steps = self.steps.saturating_mul(ROUND_GROWTH);
        self.round += 1;
        let is_alone = self.is_alone();
        Ok(decision.or_else(|| self.exhausted.take_if(|_| is_alone)))
    }

    /// No search is left that can prove soundness, but the full one.
    fn is_alone(&self) -> bool {
        !self.is_stubborn_search_promising() && self.diagrams.has_given_up()
    }

    /// Its first rounds are too short to judge by.
    fn is_stubborn_search_promising(&self) -> bool {
        (self.stubborn.as_ref()).is_some_and(|search| self.round <= 2 || search.is_paying_off())
    }

    fn search_fully(&mut self, is_last_resort: bool) -> Option<Decision> {
        if self.exhausted.is_some() {
            return None;
        }
        // The engine tests a transition in a fraction of a step.
        let share = (self.steps / (self.net.transition_count() as u64 + 16)).saturating_mul(4);
        // Setting it up for a large net takes a while, and fewer states than transitions rarely do.
        let is_futile = share
            < self
                .budget
                .max_states()
                .min(self.net.transition_count() as u64);
        if is_futile && !is_last_resort {
            return None;
        }
        let states = if is_last_resort { u64::MAX } else { share };
        let decision = self
            .budget
            .phase(Method::StateSpace.name(), Some(self.net), |budget| {
                joinwise_engine::decide(self.net, self.problem.goal, &budget.capped(states))
            });
        match decision.answer {
            Answer::Unknown(Limit::States) if states < self.budget.max_states() => {}
            Answer::Unknown(Limit::States | Limit::Memory) => self.exhausted = Some(decision),
            _ => return Some(decision),
        }
        None
    }

    fn search_stubbornly(&mut self) -> Result<Option<Decision>, Limit> {
        // A small saving in each marking can still add up, so it goes on with a smaller share.
        let share = if self.is_stubborn_search_promising() {
            4
        } else {
            1
        };
        let Some(search) = &mut self.stubborn else {
            return Ok(None);
        };
        let most = (self.budget.max_states()).saturating_mul(STUBBORN_STEPS_PER_STATE);
        let steps = self.steps.saturating_mul(share).min(most);
        let mut effort = Effort::new(steps, self.budget);
        let resume = |_: &Budget| search.resume(&mut effort);
        let goes_on = match self
            .budget
            .phase(Method::StubbornSets.name(), Some(self.net), resume)
        {
            Ok(Ok(answer)) => {
                let (method, states) = (Method::StubbornSets, search.states());
                return Ok(Some(Decision {
                    answer,
                    method,
                    states,
                }));
            }
            Err(Limit::States) => steps < most && search.states() <= self.budget.max_states(),
            Ok(Err(stubborn::Pass)) | Err(Limit::Memory | Limit::Tokens) => false,
            Err(limit) => return Err(limit),
        };
        self.stubborn.take_if(|_| !goes_on);
        Ok(None)
    }
}

/// A rung that only refutes has nothing to say when its effort or its room runs out.
fn refutation(
    outcome: Result<Option<Fault>, Limit>,
    method: Method,
) -> Result<Option<Decision>, Limit> {
    match outcome {
        Ok(fault) => Ok(fault.map(|fault| at_once(Answer::Unsound(fault), method))),
        Err(Limit::States | Limit::Memory | Limit::Tokens) => Ok(None),
        Err(limit) => Err(limit),
    }
}
