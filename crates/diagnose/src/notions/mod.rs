//! The notions of soundness that ask more, or less, than a goal does: the rung that decides them,
//! and the words for what it finds.

mod easy;
mod overview;
mod relaxed;
#[cfg(test)]
mod tests;

use joinwise_ladder::notions::{self, Shortcuts};
use joinwise_model::{Finding, Notion, Report, Verdict};
use joinwise_net::effort::structure::{NOTION_STEPS, NOTION_STEPS_PER_STATE};
use joinwise_net::{Answer, Budget, Limit, Method, Properties, replay};

pub(crate) use overview::add_overview;

use crate::decide::{Decided, Outcome, Question, Strategy};
use crate::findings;

/// Weak soundness is a goal like any other, and passes. So does generalised soundness behind an
/// accepted fault, since only the search of a goal can go past one.
pub(crate) fn decide(question: Question) -> Option<Decided> {
    let shortcuts = shortcuts(question.strategy, NOTION_STEPS, question.budget);
    let decided = match question.model.notion {
        Notion::Easy => easy::decide(question, shortcuts),
        Notion::Relaxed => relaxed::decide(question, shortcuts),
        Notion::Generalised if !question.goes_past_faults() => generalised(question, shortcuts),
        _ => return None,
    };
    Some(decided.unwrap_or_else(|limit| Decided::unknown(limit, Method::StateSpace)))
}

/// A caller that allows few states wants little of the other methods too.
fn shortcuts(strategy: Strategy, steps: u64, budget: &Budget) -> Shortcuts {
    let in_proportion = budget.max_states().saturating_mul(NOTION_STEPS_PER_STATE);
    match strategy {
        Strategy::FullSearch => Shortcuts::None,
        _ => Shortcuts::Within(steps.min(in_proportion)),
    }
}

fn generalised(question: Question, shortcuts: Shortcuts) -> Result<Decided, Limit> {
    let Question { model, goal, .. } = question;
    let (decision, cases) = notions::generalised(&model.net, goal, shortcuts, question.budget);
    let Answer::Unsound(fault) = &decision.answer else {
        return Ok(decision.into());
    };
    let mut decided = Decided::from(decision.clone());
    decided.cases = Some(cases);
    if cases > 1 {
        let crowd = model.clone().with_cases(cases).ok_or(Limit::Tokens)?;
        let goal = crowd.goal.as_ref().unwrap_or(goal);
        decided.outcome = match replay::fault(&crowd.net, goal, fault) {
            Ok(()) => Outcome::Findings(vec![findings::describe(&crowd, goal, fault)]),
            Err(error) => Outcome::Unconfirmed(error),
        };
    }
    Ok(decided)
}

/// Finishes the report on a net: takes back what a verdict under its notion does not tell, puts
/// simple causes first, and says how many cases a run is about. Doing so again adds nothing.
pub(crate) fn qualify(report: &mut Report) {
    let Some(model) = report.model.as_deref().filter(|it| it.notation.is_net()) else {
        return;
    };
    let preface = model.cases.filter(|&cases| cases > 1);
    let preface = preface.map_or(String::new(), |cases| {
        format!("with {cases} cases at once, ")
    });
    if let (Verdict::Unsound, Ok(goal), true) = (
        report.verdict,
        &model.goal,
        model.notion.is_between_markings(),
    ) {
        findings::lead_with_simple_causes(model, goal, &mut report.findings);
    }
    let properties = &mut report.properties;
    match (model.notion, report.verdict) {
        (Notion::Weak | Notion::Generalised, _) => properties.no_dead_transitions = None,
        (Notion::Relaxed, Verdict::Sound) => {
            (properties.option_to_complete, properties.proper_completion) = (None, None);
        }
        (Notion::Easy, Verdict::Sound) => *properties = Properties::default(),
        _ => {}
    }
    let is_unsaid = |it: &&mut Finding| it.witness.is_some() && !it.message.starts_with(&preface);
    for finding in report.findings.iter_mut().filter(is_unsaid) {
        finding.message.insert_str(0, &preface);
    }
}

/// `Unconfirmed`, unless each run completes.
fn confirmed<'a>(
    question: Question,
    runs: impl IntoIterator<Item = &'a joinwise_net::Run>,
    mut decided: Decided,
) -> Decided {
    let completes = |run| replay::completion(&question.model.net, question.goal, run);
    if let Err(error) = runs.into_iter().try_for_each(completes) {
        (decided.outcome, decided.notes) = (Outcome::Unconfirmed(error), Vec::new());
    }
    decided
}
