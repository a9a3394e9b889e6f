//! Loop-free models with inclusive joins, which no reduction removes and a search must try in every
//! combination. A SAT solver asks each [join](crate::joins) instead whether it can fail.
//!
//! If none can, a graph is sound. If one can, that counts once the net has played the instance.

use joinwise_model::Severity;
use joinwise_net::effort::diagnose::STATES_BEFORE_INSTANCES;
use joinwise_net::{Answer, Method};

use super::{Decided, Question};
use crate::joins;

pub(super) fn decide(question: Question) -> Option<Decided> {
    let (model, budget) = (question.shortcut(Some(question.model))?, question.budget);
    if question.ledger.is_some() || model.net.is_plain() || !joins::has_instances(model) {
        return None;
    }
    let brief = budget.capped(STATES_BEFORE_INSTANCES);
    let decision = joinwise_ladder::decide(&model.net, question.goal, &brief);
    match decision.answer {
        Answer::Unknown(_) => budget.phase(Method::Instances.name(), None, |_| by_joins(question)),
        _ => Some(decision.into()),
    }
}

fn by_joins(Question { model, budget, .. }: Question) -> Option<Decided> {
    if joins::proves_sound(model, budget).ok()? {
        return Some(Decided::by(Method::Instances, Vec::new()));
    }
    let first = joins::diagnose(model, budget)
        .ok()?
        .findings
        .into_iter()
        .next()?;
    (first.severity == Severity::Error).then(|| Decided::by(Method::Instances, vec![first]))
}

#[cfg(test)]
mod tests {
    use joinwise_model::Verdict;
    use joinwise_net::Budget;
    use joinwise_testkit::blocks::Nesting;
    use joinwise_testkit::charts::{Chart, Pattern};
    use joinwise_testkit::models::model;

    use super::{Question, by_joins};
    use crate::Strategy;

    #[test]
    fn instances_give_a_graph_either_verdict_and_prove_no_process_sound() {
        let verdict = |name, text: &str| {
            let model = model(name, text);
            let (goal, budget) = (model.goal.as_ref().unwrap(), Budget::unlimited());
            let question = Question::new(&model, goal, Strategy::Ladder, &budget);
            by_joins(question).map(|decided| decided.verdict())
        };
        let patterns = [Pattern::Parallel, Pattern::Overlap, Pattern::Gather];
        let chart = Chart::nested(1, 60, &patterns, Nesting::Bushy);
        let (sound, unsound) = (chart.to_graph(), chart.to_graph().replace("=or", "=and"));
        assert_eq!(verdict("a.dot", &sound), Some(Verdict::Sound));
        assert_eq!(verdict("a.dot", &unsound), Some(Verdict::Unsound));
        assert_eq!(verdict("a.bpmn", &chart.to_bpmn()), None);
    }
}
