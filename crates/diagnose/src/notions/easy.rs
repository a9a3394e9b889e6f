//! Easy soundness in words: a run that completes, or why there is none.

use joinwise_ladder::notions::{self, Shortcuts};
use joinwise_ladder::reach::Obstacle;
use joinwise_model::{Finding, Kind, Model};
use joinwise_net::effort::Effort;
use joinwise_net::effort::ladder::STATES_TO_FIND_A_CAUSE;
use joinwise_net::effort::structure::STRUCTURE_STEPS;
use joinwise_net::{Answer, Budget, Goal, Limit, PlaceId, replay};

use crate::decide::{Decided, Question};
use crate::findings::{self, quoted_list};

pub(super) fn decide(question: Question, shortcuts: Shortcuts) -> Result<Decided, Limit> {
    let Question {
        model,
        goal,
        budget,
        ..
    } = question;
    let found = notions::completion(&model.net, goal, shortcuts, budget)?;
    let error = (!found.is_possible).then(|| unreachable_end(model, goal, budget));
    let note = |run| Finding::note(Kind::Completion, "this run completes").with_run(run);
    let decided = Decided {
        states: found.states,
        notes: found.run.clone().map(note).into_iter().collect(),
        ..Decided::by(found.method, error.into_iter().collect())
    };
    Ok(super::confirmed(question, &found.run, decided))
}

fn unreachable_end(model: &Model, goal: &Goal, budget: &Budget) -> Finding {
    let (reason, places) = why_no_run_completes(model, goal, budget);
    let mut finding = Finding::error(Kind::UnreachableEnd, format!("no run completes: {reason}"));
    for (place, note) in places {
        finding = finding.on(model.origins[place].element, note);
    }
    // Every run fails, and any one shows how.
    let brief = budget.capped(STATES_TO_FIND_A_CAUSE);
    if let Answer::Unsound(fault) = joinwise_ladder::decide(&model.net, goal, &brief).answer
        && replay::fault(&model.net, goal, &fault).is_ok()
    {
        let example = findings::describe(model, goal, &fault);
        finding
            .details
            .push(format!("in the run shown, {}", example.message));
        finding.witness = example.witness;
    }
    finding
}

/// A clause, and the places to point at.
pub(super) fn why_no_run_completes(
    model: &Model,
    goal: &Goal,
    budget: &Budget,
) -> (String, Vec<(PlaceId, &'static str)>) {
    let effort = &mut Effort::new(STRUCTURE_STEPS as u64, budget);
    let obstacle = match (&goal.starts[..], goal.finals()) {
        ([start], [end]) => Obstacle::between(&model.net, start, end, effort),
        _ => None,
    };
    let names = |places: &[PlaceId]| {
        let elements: Vec<_> = places.iter().map(|&it| model.origins[it].element).collect();
        quoted_list(model, &elements)
    };
    let (clause, places, note) = match obstacle {
        Some(Obstacle::Unmarked(places)) => {
            let clause = format!("no token can ever reach {}", names(&places));
            (clause, places, "never gets a token")
        }
        Some(Obstacle::Unbalanced(places)) => {
            let clause = format!(
                "however often each transition fires, the tokens in {} do not come out as the final marking has them",
                names(&places)
            );
            (clause, places, "does not balance")
        }
        None => {
            let ends = model.net.places().filter(|&it| goal.may_rest_in(it));
            let clause = "no order of steps leads to exactly the final marking";
            (clause.to_owned(), ends.collect(), "is marked at the end")
        }
    };
    (clause, places.into_iter().map(|it| (it, note)).collect())
}
