//! The verdict on an XRL route that detaches work inside a loop, and so has no finite net.
//!
//! With each such loop held to one round the net is finite, and no tokens of different rounds can
//! meet, so its runs are the route's own. A loop that may not go round can still exit, so a marking
//! that enables nothing there enables nothing in the whole net either. Past that, the whole net has
//! all the route's runs: what never fires in it never runs. Nothing here can show soundness.

use joinwise_model::Rounds;
use joinwise_net::effort::diagnose::STATES_OF_THE_WHOLE_NET;
use joinwise_net::{Answer, Budget, Completion, Fault, Goal, Limit, Marking, Net, Run, replay};

use super::{Decided, Question};
use crate::walk::Walk;

pub(super) fn decide(question: Question) -> Option<Decided> {
    let Question {
        model,
        goal,
        strategy,
        budget,
    } = question;
    let (net, rounds) = (&model.net, model.rounds.as_ref()?);
    let (once, once_goal) = with_one_round(net, goal, rounds);
    let first = strategy.decide(&once, &once_goal, budget);
    let infinite = Limit::Infinite(net[rounds.repeats[0]].inputs[0].0);
    let answer = match first.answer {
        Answer::Sound => {
            let whole = strategy.decide(net, goal, &budget.capped(STATES_OF_THE_WHOLE_NET));
            match &whole.answer {
                Answer::Unsound(Fault::Dead(_)) => return Some(whole.into()),
                Answer::Unsound(_) if rounds.is_exact => return Some(whole.into()),
                Answer::Unknown(Limit::Steps(_)) => return Some(whole.into()),
                _ => Answer::Unknown(budget.check().err().unwrap_or(infinite)),
            }
        }
        Answer::Unsound(Fault::Livelock(run)) => until_stuck(&once, &once_goal, run, budget)
            .map_or_else(Answer::Unknown, |run| Answer::Unsound(Fault::Deadlock(run))),
        deadlock_or_limit => deadlock_or_limit,
    };
    Some(joinwise_net::Decision { answer, ..first }.into())
}

/// Each repeat needs a ticket, of which there is one. The transitions keep their ids.
fn with_one_round(net: &Net, goal: &Goal, rounds: &Rounds) -> (Net, Goal) {
    let mut builder = net.to_builder();
    let mut tickets = Vec::new();
    for &repeat in &rounds.repeats {
        let ticket = (builder.place(), 1);
        builder[repeat].inputs.push(ticket);
        tickets.push(ticket);
    }
    let places = builder.place_count();
    let mut goal = goal.clone();
    goal.must_fire.clear();
    goal.safe.grow(places);
    for start in &mut goal.starts {
        *start = Marking::with(places, start.marked().chain(tickets.iter().copied()));
    }
    if let Completion::Resting {
        places: resting, ..
    } = &mut goal.completion
    {
        resting.grow(places);
        resting.insert_range(net.place_count()..);
    }
    (builder.build(), goal)
}

/// A further round might lead out of a livelock, but not out of the deadlock in which it ends.
fn until_stuck(net: &Net, goal: &Goal, mut run: Run, budget: &Budget) -> Result<Run, Limit> {
    if let Ok(hopeless) = replay::run(net, goal, &run) {
        for step in Walk::new(net, hopeless, 0) {
            budget.check()?;
            run.steps.push(step);
        }
    }
    Ok(run)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fastrand::Rng;
    use joinwise_formats::{ReadOptions, read};
    use joinwise_model::{Kind, Report, Verdict};
    use joinwise_testkit::route_interpreter::Behaviour;
    use joinwise_testkit::routes::{self, Step};

    use crate::{Strategy, check};

    fn checked(route: &Step) -> Option<Report> {
        let options = ReadOptions::default();
        let model = read("a.xrl", route.to_route().as_bytes(), &options)
            .remove(0)
            .unwrap();
        let is_left_to_the_net = model.rounds.is_some() && model.settled.is_none();
        is_left_to_the_net.then(|| check(&Arc::new(model), Strategy::Ladder, &options))
    }

    #[test]
    fn a_route_is_unsound_when_its_first_rounds_get_stuck() {
        let mut seen = [0, 0];
        for seed in joinwise_testkit::cases(600) {
            let rng = &mut Rng::with_seed(seed);
            let route = Step::WhileDo(Box::new(routes::arbitrary(rng, 5)));
            let Some((report, direct)) = checked(&route)
                .and_then(|report| Some((report, Behaviour::of(&route, Some(2), 3_000)?)))
            else {
                continue;
            };
            let text = route.to_route();
            match (report.verdict, report.findings[0].kind) {
                (Verdict::Unknown, _) => assert!(direct.can_always_complete, "{text}"),
                (Verdict::Unsound, Kind::DeadTransition) => assert!(!direct.is_sound(), "{text}"),
                (Verdict::Unsound, _) => assert!(!direct.can_always_complete, "{text}"),
                other => panic!("{other:?} {text}"),
            }
            seen[usize::from(report.verdict == Verdict::Unsound)] += 1;
        }
        assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
    }
}
