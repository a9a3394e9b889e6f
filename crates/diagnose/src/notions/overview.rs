//! Which notions a net meets, for `explain`.
//!
//! Classical soundness implies weak and relaxed soundness, and is the two together. Each of them
//! implies easy soundness, if the net has a transition. So most answers follow from others.

use joinwise_ladder::notions;
use joinwise_model::{Explanation, Model, Notion, Notions, Report, Verdict};
use joinwise_net::effort::diagnose::SURVEY;
use joinwise_net::effort::structure::NOTION_EXTRA_STEPS;
use joinwise_net::{Answer, Budget, Goal};

use crate::{Strategy, structure};

/// Adds the notions, and what they tell of the short-circuited net.
pub(crate) fn add_overview(
    model: &Model,
    goal: &Goal,
    report: &Report,
    explanation: &mut Explanation,
    budget: &Budget,
) {
    let notions = notions_met(model, goal, report, budget);
    explanation.notions = Some(notions);
    structure::add_circuit(
        model,
        goal,
        (notions.classical, &report.findings),
        explanation,
        budget,
    );
}

fn notions_met(model: &Model, goal: &Goal, report: &Report, budget: &Budget) -> Notions {
    let Report {
        verdict,
        properties,
        ..
    } = *report;
    let net = &model.net;
    let budget = &budget.capped(SURVEY / (net.transition_count() as u64).max(1));
    let shortcuts = super::shortcuts(Strategy::Ladder, NOTION_EXTRA_STEPS, budget);
    let is_known = matches!(verdict, Verdict::Sound | Verdict::Unsound);
    let under = |notion| (is_known && model.notion == notion).then_some(verdict == Verdict::Sound);
    let implied = under(Notion::Classical).filter(|&is_sound| is_sound);
    let has_fault =
        [properties.option_to_complete, properties.proper_completion].contains(&Some(false));

    let weak = (implied
        .or(under(Notion::Weak))
        .or(has_fault.then_some(false)))
    .or_else(
        || match joinwise_ladder::decide(net, &goal.weakened(), budget).answer {
            Answer::Unknown(_) => None,
            answer => Some(answer == Answer::Sound),
        },
    );
    let easy = (weak.filter(|&it| it).or(under(Notion::Easy))).or_else(|| {
        let found = notions::completion(net, goal, shortcuts, budget);
        found.ok().map(|found| found.is_possible)
    });
    let is_refuted = (easy == Some(false) && net.transition_count() > 0)
        || properties.no_dead_transitions == Some(false);
    let relaxed = (implied
        .or(under(Notion::Relaxed))
        .or(is_refuted.then_some(false)))
    .or_else(|| notions::is_relaxed_sound(net, goal, shortcuts, budget).ok());
    let both = match (weak, relaxed) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => weak.and(relaxed),
    };
    Notions {
        classical: under(Notion::Classical).or(both),
        weak,
        relaxed,
        easy,
    }
}
