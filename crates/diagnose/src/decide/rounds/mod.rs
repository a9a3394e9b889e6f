//! The verdict on an XRL route that detaches work inside a loop, and so has infinitely many states.
//!
//! Every loop can be left, so the route is sound exactly when it cannot deadlock and every task can
//! run. Both are questions about one run, and a run needs only [a few rounds](needed) of each loop.
//! The [unrolled](unroll) net has exactly the route's runs of so many rounds. It is finite, and a
//! loop that may not go round can still exit, so a marking that is dead there is dead in the route.
//!
//! Most faults show in one round, so the rounds are doubled from there.

#[cfg(test)]
mod tests;
mod unroll;

use joinwise_model::Rounds;
use joinwise_net::{Fault, Goal, Limit, Method, Net, Run, replay};

use self::unroll::Unrolled;
use super::{Decided, Outcome, Question, Strategy, Subject, halting};
use crate::findings;
use crate::walk::Walk;

pub(super) fn decide(question: Question) -> Option<Decided> {
    let rounds = question.model.rounds.as_ref()?;
    let decided = deepen(question, rounds);
    Some(decided.unwrap_or_else(|limit| Decided::unknown(limit, Method::StateSpace)))
}

fn deepen(question: Question, rounds: &Rounds) -> Result<Decided, Limit> {
    let mut goal = question.goal.clone();
    // A bounded search has its own limit on the length of a run.
    let mut most = match question.strategy {
        Strategy::Bounded(steps) => steps.max(1),
        _ => 1,
    };
    loop {
        let allowed = needed(question, rounds, &goal);
        let allowed: Vec<u32> = allowed.into_iter().map(|it| it.clamp(1, most)).collect();
        let mut unrolled = Unrolled::of(
            &question.model.net,
            &goal,
            rounds,
            &allowed,
            question.budget,
        )?;
        if let Some(net) = halting::at_once(question, &unrolled.net) {
            unrolled.net = net;
        }
        let subject = Subject {
            net: &unrolled.net,
            goal: &unrolled.goal,
            originals: Some(&unrolled.originals),
        };
        let mut decided = subject.decide(question);
        match &decided.outcome {
            Outcome::Sound => goal.must_fire.clear(),
            // What no path of arcs leads to does not run in a later round either.
            Outcome::Fault(Fault::Dead(_)) if decided.method == Method::Structure => {
                return Ok(decided);
            }
            Outcome::Fault(fault) => {
                if let Some(run) = fault.run() {
                    decided.outcome = deadlock_after(run, subject, question)?;
                    return Ok(decided);
                }
            }
            _ => return Ok(decided),
        }
        let needed = needed(question, rounds, &goal);
        if needed.iter().all(|&needed| needed <= most) {
            return Ok(decided);
        }
        most = most.saturating_mul(2);
    }
}

/// For each loop, the rounds that a run needs, over all the times that the loop is entered.
///
/// Rounds affect each other only through events, which stay set. So a round that completes can be
/// left out of a run, with all that it detached, unless it is the first to set an event or holds the
/// task or the stuck path in question. Each time that the loop is entered, one further round may
/// fail to complete, and a deadlock must keep it.
///
/// A deadlock needs no round for an event, unless a timeout is decisive. Without the event, a path
/// either waits for ever, which is a deadlock too, or times out and goes on as before. That other
/// deadlock might be an accepted one, though.
fn needed(question: Question, rounds: &Rounds, goal: &Goal) -> Vec<u32> {
    let mut for_deadlock: Vec<u32> = Vec::new();
    for (index, facts) in rounds.loops.iter().enumerate() {
        let entries =
            outer_loop(&question.model.net, rounds, index).map_or(1, |outer| for_deadlock[outer]);
        let needed = facts.events
            * u32::from(rounds.has_decisive_timeout || question.ledger.is_some())
            + u32::from(facts.may_deadlock)
            + entries * u32::from(facts.may_not_complete);
        for_deadlock.push(needed * u32::from(rounds.may_deadlock));
    }
    let has_tasks = u32::from(!goal.must_fire.is_empty());
    let for_tasks = rounds
        .loops
        .iter()
        .map(|facts| (facts.events + 1) * has_tasks);
    for_tasks
        .zip(for_deadlock)
        .map(|(one, other)| one.max(other))
        .collect()
}

fn outer_loop(net: &Net, rounds: &Rounds, index: usize) -> Option<usize> {
    let (head, _) = net[rounds.repeats[index]].inputs[0];
    rounds.loop_of[head.index()]
}

/// A further round might lead out of a livelock, but not out of the deadlock in which it ends.
fn deadlock_after(run: &Run, subject: Subject, question: Question) -> Result<Outcome, Limit> {
    let Question { model, goal, .. } = question;
    let mut run = run.clone();
    if let Ok(hopeless) = replay::run(subject.net, subject.goal, &run) {
        for step in Walk::new(subject.net, hopeless, 0) {
            question.budget.check()?;
            run.steps.push(step);
        }
    }
    if let Err(error) = replay::fault(subject.net, subject.goal, &Fault::Deadlock(run.clone())) {
        return Ok(Outcome::Unconfirmed(error));
    }
    subject.in_model(&mut run);
    let fault = Fault::Deadlock(run);
    Ok(match replay::fault(&model.net, goal, &fault) {
        // The model's own net goes on from there, by joining the tokens of different rounds.
        Err(replay::ReplayError::NoFault(_)) => {
            Outcome::Findings(vec![findings::describe(model, goal, &fault)])
        }
        _ => Outcome::Fault(fault),
    })
}
