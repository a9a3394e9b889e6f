//! Woflan's scenarios: each ends at the very step after which a case can no longer complete.
//!
//! A finding plays the scenario on to the fault that it leads to, and records where it ended.

use hashbrown::HashSet;
use joinwise_engine::Survey;
use joinwise_model::{ElementId, Finding, Kind, Model, StepRole};
use joinwise_net::effort::diagnose::MOST_SCENARIOS;
use joinwise_net::{Budget, Goal, Run, TransitionId, replay};

use super::outcome::Outcomes;
use crate::findings;

/// One finding for each scenario's last step, shortest first, then the faults that none leads to.
pub(super) fn findings(
    model: &Model,
    goal: &Goal,
    survey: &Survey,
    budget: &Budget,
) -> Vec<Finding> {
    let mut scenarios: Vec<&Run> = survey.scenarios.iter().collect();
    scenarios.sort_by_key(|run| run.steps.len());
    // The transitions of one operator or gateway are one step to the user, unless they choose.
    let mut last_steps = HashSet::new();
    scenarios.retain(|run| last_steps.insert(run.steps.last().map(|&step| step_name(model, step))));
    let outcomes = Outcomes::new(model, goal, budget);
    let mut found: Vec<Finding> = Vec::new();
    for finding in scenarios
        .into_iter()
        .take(MOST_SCENARIOS)
        .filter_map(|run| Some(with_scenario(model, outcomes.after(run)?, run)))
    {
        match found
            .iter_mut()
            .find(|earlier| !model.notation.is_net() && has_same_site(earlier, &finding))
        {
            Some(earlier) => earlier.details.extend(
                finding
                    .details
                    .first()
                    .map(|also| format!("likewise, {also}")),
            ),
            None => found.push(finding),
        }
    }
    if found.is_empty() {
        found.extend(outcomes.collision_after(&Run::default()));
    }
    for fault in survey
        .faults
        .iter()
        .filter(|fault| fault.run().is_some() && replay::fault(&model.net, goal, fault).is_ok())
    {
        let finding = findings::describe(model, goal, fault);
        let is_known = |earlier: &Finding| match finding.kind {
            Kind::LackOfSynchronization => has_same_site(earlier, &finding),
            // Every scenario already stands for the hopeless markings that follow it.
            Kind::Deadlock | Kind::Livelock => {
                has_same_site(earlier, &finding) || earlier.scenario_length.is_some()
            }
            kind => earlier.kind == kind,
        };
        if !found.iter().any(is_known) {
            found.push(finding);
        }
    }
    found
}

fn has_same_site(one: &Finding, other: &Finding) -> bool {
    one.kind == other.kind && one.elements().next() == other.elements().next()
}

fn step_name(model: &Model, step: TransitionId) -> (ElementId, Vec<ElementId>) {
    let origin = &model.origins[step];
    match &origin.role {
        StepRole::Chooses(chosen) => (origin.element, chosen.clone()),
        _ => (origin.element, Vec::new()),
    }
}

fn with_scenario(model: &Model, mut finding: Finding, scenario: &Run) -> Finding {
    finding.scenario_length = Some(scenario.steps.len());
    let Some(&last) = scenario.steps.last() else {
        finding
            .details
            .insert(0, "no case can complete, whatever is chosen".to_owned());
        return finding;
    };
    let element = model.origins[last].element;
    let name = model
        .trace(&[last])
        .pop()
        .map_or_else(|| model.short_name(element), |step| step.text);
    finding.details.insert(
        0,
        format!("a clean end is impossible from the step '{name}' on"),
    );
    let is_mentioned = finding.elements().any(|mentioned| mentioned == element);
    match is_mentioned {
        true => finding,
        false => finding.on(element, "the point of no return"),
    }
}
