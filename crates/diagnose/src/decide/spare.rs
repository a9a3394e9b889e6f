//! Decides a net without its [spare steps](joinwise_model::Model::spare_steps).
//!
//! Under a BPMN error handler every task may fail, and so no two steps of a branch can be fused. Most
//! of those failures add nothing. Without them the net reduces as if it had no handler.

use joinwise_net::{Answer, Fault, replay};

use super::{Decided, Question};

pub(super) fn decide(question: Question) -> Option<Decided> {
    let Question { model, goal, .. } = question;
    let applies = !model.spare_steps.is_empty() && question.ledger.is_none();
    question.shortcut(applies.then_some(()))?;
    // Each becomes a copy of the step that stands for it, so that the goal's ids hold.
    let mut builder = model.net.to_builder();
    let mut originals = Vec::from_iter(model.net.transitions());
    for &(spare, kept) in &model.spare_steps {
        builder[spare] = model.net[kept].clone();
        originals[spare.index()] = kept;
    }
    let mut decision = (question.strategy).decide(&builder.build(), goal, question.budget);
    if let Answer::Unsound(fault) = &mut decision.answer {
        // A spare step may be the way out of a livelock, or the way to what seems dead.
        let (Fault::Deadlock(run) | Fault::Unsafe { run, .. }) = fault else {
            return None;
        };
        run.steps
            .iter_mut()
            .for_each(|it| *it = originals[it.index()]);
        replay::fault(&model.net, goal, fault).ok()?;
    }
    Some(decision.into())
}

#[cfg(test)]
mod tests {
    use joinwise_formats::{ReadOptions, read};
    use joinwise_model::{Model, Verdict};
    use joinwise_net::{Budget, Method};
    use joinwise_testkit::cases;
    use joinwise_testkit::collaborations::Collaboration;

    use super::{Decided, Question, decide};
    use crate::Strategy;

    fn model(text: &str) -> Model {
        read("a.bpmn", text.as_bytes(), &ReadOptions::default())
            .remove(0)
            .unwrap()
    }

    fn without_spare_steps(model: &Model, budget: &Budget) -> Option<Decided> {
        decide(Question::new(
            model,
            model.goal.as_ref().unwrap(),
            Strategy::Ladder,
            budget,
        ))
    }

    #[test]
    fn the_verdict_is_that_of_the_whole_net() {
        let (budget, mut sound) = (Budget::unlimited().capped(5_000), 0);
        for seed in cases(3_000) {
            let model = model(&Collaboration::arbitrary(seed).to_bpmn());
            let Some(decided) = without_spare_steps(&model, &budget) else {
                continue;
            };
            let whole = joinwise_engine::decide(&model.net, model.goal.as_ref().unwrap(), &budget);
            let verdicts = [decided.verdict(), Decided::from(whole).verdict()];
            assert!(
                verdicts[0] == verdicts[1] || verdicts.contains(&Verdict::Unknown),
                "seed {seed}"
            );
            sound += usize::from(verdicts == [Verdict::Sound; 2]);
        }
        assert!(sound >= 20, "{sound}");
    }

    #[test]
    fn a_wide_block_under_an_error_handler_needs_few_states() {
        let branch = |at| {
            format!(
                "<subProcess id='h{at}'><task id='t{at}'/></subProcess>\
                 <sequenceFlow sourceRef='split' targetRef='h{at}'/><sequenceFlow sourceRef='h{at}' targetRef='join'/>"
            )
        };
        let model = model(&format!(
            "<definitions><process><inclusiveGateway id='split'/><inclusiveGateway id='join'/>{}\
             <subProcess id='handler' triggeredByEvent='true'><startEvent id='on'><errorEventDefinition/></startEvent></subProcess>\
             </process></definitions>",
            (0..60).map(branch).collect::<String>()
        ));
        let decided = without_spare_steps(&model, &Budget::unlimited().capped(1_000)).unwrap();
        assert_eq!(decided.verdict(), Verdict::Sound);
        assert_ne!(decided.method, Method::DecisionDiagrams);
    }
}
