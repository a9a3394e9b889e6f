//! The rungs that look at markings, for what reductions and structure leave open.
#![allow(dead_code)]

mod cursor;
mod effort;
mod outlook;
mod problem;
mod rules;
mod runs;

use joinwise_net::{Answer, Budget, Decision, Goal, Limit, Method, Net};

use self::effort::Effort;
use self::problem::Problem;
use self::runs::Runs;

/// Decides any net and goal, or reaches a limit.
pub fn decide(net: &Net, goal: &Goal, budget: &Budget) -> Decision {
    let problem = Problem::new(net, goal);
    let mut runs = Runs::new(&problem);
    let mut steps = 32 * problem.rules.size() as u64;
    for _ in 0..4 {
        if goal.starts.is_empty() {
            break;
        }
        if let Ok(fault) = runs.refute(&mut Effort::new(steps, budget)) {
            return Decision {
                answer: Answer::Unsound(fault),
                method: Method::RandomRuns,
                states: 0,
            };
        }
        let decision = joinwise_engine::decide(net, goal, &budget.capped(steps / 16));
        if decision.answer != Answer::Unknown(Limit::States) {
            return decision;
        }
        steps *= 8;
    }
    joinwise_engine::decide(net, goal, budget)
}
