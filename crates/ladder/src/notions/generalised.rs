//! Generalised soundness (van Hee, Sidorova and Voorhoeve): weak soundness for every number of cases.
//!
//! A fault for any number refutes it, so small numbers are simply checked. There are three proofs
//! (see Blondin, Mazowiecki and Offtermatt, "Verifying Generalised and Structural Soundness of
//! Workflow Nets via Relaxations"):
//!
//! - The reductions. What a rule asks of the start is linear in the number of cases. So a rule that
//!   applies both to one case and to the most that a marking can hold applies to all between.
//! - The rank theorem. It asks that the start less the end be a whole-number combination of certain
//!   effects, and then so is each multiple. One case of a free-choice net speaks for all.
//! - [Shares](super::shares), which also find a fault that needs many cases.

use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::MOST_CASES;
use joinwise_net::{Answer, Budget, Decision, Fault, Goal, Limit, Method, Net, Tokens};

use super::{Shortcuts, nearby, shares};
use crate::reduce::reduce;
use crate::{free_choice, witness};

/// Also returns the number of cases that a fault needs. `goal` is that of weak soundness for one.
pub fn generalised(
    net: &Net,
    goal: &Goal,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> (Decision, Tokens) {
    let decide = |goal: &Goal, budget: &Budget| match shortcuts {
        Shortcuts::None => joinwise_engine::decide(net, goal, budget),
        Shortcuts::Within(_) => crate::decide(net, goal, budget),
    };
    let mut decision = decide(goal, budget);
    if matches!(decision.answer, Answer::Unsound(_)) {
        return (decision, 1);
    }
    let proof = match shortcuts {
        Shortcuts::None => Err(Limit::States),
        Shortcuts::Within(steps) => for_all_cases(net, goal, steps, budget),
    };
    // A fault for fewer cases is easier to follow.
    let most = match &proof {
        Ok((_, None)) => 1,
        Ok((_, Some((cases, _)))) => cases.saturating_sub(1).min(MOST_CASES),
        Err(_) => MOST_CASES,
    };
    let mut sound_up_to = Tokens::from(decision.answer == Answer::Sound);
    for (cases, goal) in (2..=most).map_while(|cases| Some((cases, goal.for_cases(cases)?))) {
        let next = decide(&goal, &nearby(net, budget));
        match next.answer {
            Answer::Unsound(_) => return (next, cases),
            Answer::Sound => sound_up_to += Tokens::from(sound_up_to + 1 == cases),
            Answer::Unknown(Limit::States | Limit::Infinite(_) | Limit::Tokens) => {}
            Answer::Unknown(_) => break,
        }
    }
    let mut cases = 1;
    if proof.is_ok() {
        decision.states = 0;
    }
    match proof {
        Ok((method, None)) => (decision.answer, decision.method) = (Answer::Sound, method),
        Ok((method, Some((needed, fault)))) => {
            (decision.answer, decision.method, cases) = (Answer::Unsound(fault), method, needed);
        }
        Err(_) if sound_up_to == 0 => {}
        Err(Limit::States | Limit::Tokens) => {
            decision.answer =
                Answer::Unknown(budget.check().err().unwrap_or(Limit::Cases(sound_up_to)));
        }
        Err(limit) => decision.answer = Answer::Unknown(limit),
    }
    (decision, cases)
}

/// A fault with its number of cases, unless there is none. [`Limit::States`] if no method applies.
fn for_all_cases(
    net: &Net,
    goal: &Goal,
    steps: u64,
    budget: &Budget,
) -> Result<(Method, Option<(Tokens, Fault)>), Limit> {
    let ([start], finals) = (&goal.starts[..], goal.finals()) else {
        return Err(Limit::States);
    };
    let is_returned = |place| finals.iter().all(|end| end[place] == start[place]);
    if !goal.resources().all(is_returned) {
        return Err(Limit::States);
    }
    let own = start.marked().filter(|&(place, _)| !is_returned(place));
    let most_cases = Tokens::MAX / own.map(|(_, count)| count).max().unwrap_or(1);
    let mut extremes = goal.clone();
    extremes.starts.extend(goal.times(start, most_cases));
    let mut reduced = reduce(net, &extremes, budget)?;
    reduced.goal.starts.truncate(1);
    let (small, small_goal) = (&reduced.net, &reduced.goal);
    if small_goal.resources().next().is_some() {
        return Err(Limit::States);
    }
    if free_choice::decide(small, small_goal, budget)? == Some(Answer::Sound) {
        let is_trivial = small.transition_count() <= 1;
        return Ok((
            if is_trivial {
                Method::Reduction
            } else {
                Method::FreeChoice
            },
            None,
        ));
    }
    let is_free_choice = || free_choice::decide(net, goal, budget) == Ok(Some(Answer::Sound));
    if goal.resources().next().is_none() && is_free_choice() {
        return Ok((Method::FreeChoice, None));
    }
    let Some((cases, run)) =
        shares::doomed_run(small, small_goal, &mut Effort::new(steps, budget))?
    else {
        return Ok((Method::Shares, None));
    };
    let (claim, crowd) = (reduced.lift(&Fault::Livelock(run)), goal.for_cases(cases));
    let (claim, crowd) = claim.zip(crowd).ok_or(Limit::States)?;
    let fault = witness::confirm(net, &crowd, claim, budget)?.ok_or(Limit::States)?;
    Ok((Method::Shares, Some((cases, fault))))
}
