//! Relaxed soundness in words: the transitions that lie on no run that completes.

use joinwise_engine::{State, StateSpace};
use joinwise_ladder::notions::{self, Shortcuts, Usefulness};
use joinwise_model::{ElementId, Finding, Kind, Model, wording};
use joinwise_net::effort::ladder::STATES_TO_FIND_A_CAUSE;
use joinwise_net::{Budget, Goal, Limit, Run, TransitionId, replay};

use super::easy::why_no_run_completes;
use crate::decide::{Decided, Question};
use crate::findings::{distinct, quoted_list};

pub(super) fn decide(question: Question, shortcuts: Shortcuts) -> Result<Decided, Limit> {
    let Question {
        model,
        goal,
        budget,
        ..
    } = question;
    let found = notions::usefulness(&model.net, goal, shortcuts, budget)?;
    let error = (!found.useless.is_empty()).then(|| useless(model, goal, &found, budget));
    let note = error
        .is_none()
        .then(|| all_are_useful(&found.runs))
        .flatten();
    // Each is accepted by itself, so that one hides no other.
    let alone = |&step: &TransitionId| naming(model, &[model.origins[step].element]);
    let errors: Vec<_> = match question.goes_past_faults() {
        true => found.useless.iter().map(alone).collect(),
        false => error.into_iter().collect(),
    };
    if !found.undecided.is_empty() && question.accepts_all(&errors) {
        return Err(budget.check().err().unwrap_or(Limit::States));
    }
    let decided = Decided {
        states: found.states,
        notes: note.into_iter().collect(),
        ..Decided::by(found.method, errors)
    };
    Ok(super::confirmed(question, &found.runs, decided))
}

fn all_are_useful(runs: &[Run]) -> Option<Finding> {
    let longest = runs.iter().max_by_key(|run| run.steps.len())?;
    let message = match runs.len() {
        1 => "every transition lies on this run, which completes".to_owned(),
        count => format!(
            "every transition lies on one of {} that complete, and this is the longest",
            wording::count(count as u64, "run")
        ),
    };
    Some(Finding::note(Kind::Completion, message).with_run(longest.clone()))
}

fn useless(model: &Model, goal: &Goal, found: &Usefulness, budget: &Budget) -> Finding {
    let elements = |steps: &[TransitionId]| -> Vec<ElementId> {
        distinct(steps.iter().map(|&step| model.origins[step].element))
    };
    let run = first_useless_step(model, goal, &found.useless, budget);
    let first = run.as_ref().and_then(|run| run.steps.last().copied());
    let named = elements(&[first.as_slice(), &found.useless].concat());
    let mut finding = naming(model, &named);
    if found.useless.len() == model.net.transition_count() {
        let (reason, _) = why_no_run_completes(model, goal, budget);
        finding = finding.with_detail(format!("no run completes at all: {reason}"));
    } else if first.is_some() {
        let name = model.quote(named[0]);
        finding = finding
            .with_detail(format!(
                "{name} can fire, but then the case can never complete"
            ))
            .with_help(format!(
                "see to the tokens that {name} takes and gives, or remove it"
            ));
    }
    if !found.undecided.is_empty() {
        let names = quoted_list(model, &elements(&found.undecided));
        finding = finding.with_detail(format!("it was left undecided for {names}"));
    }
    run.into_iter().fold(finding, Finding::with_run)
}

fn naming(model: &Model, named: &[ElementId]) -> Finding {
    let message = match *named {
        [only] => format!("{} lies on no run that completes", model.describe(only)),
        _ => format!("{} lie on no run that completes", quoted_list(model, named)),
    };
    let finding = Finding::error(Kind::UselessTransition, message);
    (named.iter()).fold(finding, |finding, &it| {
        finding.on(it, "on no run that completes")
    })
}

/// A shortest run that ends with one of `useless`, unless none fires early on.
fn first_useless_step(
    model: &Model,
    goal: &Goal,
    useless: &[TransitionId],
    budget: &Budget,
) -> Option<Run> {
    let (net, brief) = (&model.net, budget.capped(STATES_TO_FIND_A_CAUSE));
    let enables_one = |state: State| useless.iter().any(|&step| state.enables(step));
    let mut run = StateSpace::search(net, &goal.starts, &brief, enables_one)
        .ok()?
        .0?;
    let before = replay::run(net, goal, &run).ok()?;
    run.steps.push(
        *useless
            .iter()
            .find(|&&step| net.is_enabled(&before, step))?,
    );
    replay::run(net, goal, &run).is_ok().then_some(run)
}
