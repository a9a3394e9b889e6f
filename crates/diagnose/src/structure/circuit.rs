//! Liveness and boundedness of the short-circuited net, which has a step from each final marking
//! back to the start.
//!
//! Take a plain net with one start and one final marking. If it is sound, that step fires only in the
//! final marking itself, so the circuit has the same markings, and each leads to all. If the circuit
//! is bounded, no marking is improper, since the step would turn it into more than the start; and if
//! it is also live, the net is sound (Van der Aalst, "Verification of Workflow Nets"). So the verdict
//! and its witnesses settle most nets, however large. The others are searched.

use joinwise_engine::StateSpace;
use joinwise_model::{Explanation, Finding, Kind, Model, ShortCircuit};
use joinwise_net::effort::structure::LIVENESS;
use joinwise_net::{Budget, Goal, Limit, Net, Transition, TransitionId};

use super::liveness;

/// The added steps come last.
pub(super) fn short_circuited(net: &Net, goal: &Goal) -> Net {
    let mut builder = net.to_builder();
    for end in goal.finals() {
        for start in &goal.starts {
            builder.transition(Transition {
                inputs: end.marked().collect(),
                outputs: start.marked().collect(),
                ..Transition::default()
            });
        }
    }
    builder.build()
}

/// Adds liveness, boundedness and the transitions that are not live to an explanation that has the
/// structure. `known` is whether the net is classically sound, and its findings.
pub(crate) fn add_circuit(
    model: &Model,
    goal: &Goal,
    (is_sound, findings): (Option<bool>, &[Finding]),
    explanation: &mut Explanation,
    budget: &Budget,
) {
    let Some(structure) = &mut explanation.structure else {
        return;
    };
    let evidence = Evidence {
        is_sound,
        findings,
        is_conservative: structure.is_conservative,
    };
    let (circuit, lost) = judge(model, goal, &evidence, budget);
    explanation.short_circuit = Some(circuit);
    match lost {
        Ok(lost) => {
            let origins = lost
                .iter()
                .filter_map(|it| model.origins.steps.get(it.index()));
            structure.non_live_transitions = origins.map(|origin| origin.element).collect();
            structure.non_live_transitions.dedup();
        }
        Err(limit) => explanation.undecided.push(match limit {
            Limit::Infinite(_) => {
                "non-live transitions: the short-circuited net is unbounded".into()
            }
            _ => format!("non-live transitions: {}", super::reason(limit)),
        }),
    }
}

/// What is known before any search of the circuit.
struct Evidence<'a> {
    is_sound: Option<bool>,
    findings: &'a [Finding],
    is_conservative: bool,
}

/// Also the transitions that some run loses for good, or why they are not known.
fn judge(
    model: &Model,
    goal: &Goal,
    evidence: &Evidence,
    budget: &Budget,
) -> (ShortCircuit, Result<Vec<TransitionId>, Limit>) {
    let is_ordinary = model.net.is_plain() && goal.starts.len() == 1 && goal.finals().len() == 1;
    let both = |live, bounded| ShortCircuit { live, bounded };
    if is_ordinary && evidence.is_sound == Some(true) {
        return (both(Some(true), Some(true)), Ok(Vec::new()));
    }
    let circuit = short_circuited(&model.net, goal);
    let mut known = both(None, evidence.is_conservative.then_some(true));
    let mut is_stuck = false;
    for finding in evidence.findings {
        let Some(end) = (finding.witness.as_ref()).and_then(|it| model.marking_after(&it.run))
        else {
            continue;
        };
        is_stuck |= circuit.enabled(&end).next().is_none();
        let grows = finding.kind == Kind::Unbounded || goal.is_improper(&model.net, &end);
        if is_ordinary && grows {
            known.bounded = Some(false);
        }
    }
    let mut lost = Ok(circuit.transitions().collect());
    if !is_stuck || known.bounded.is_none() {
        let budget = &budget.capped(LIVENESS / (circuit.transition_count() as u64).max(1));
        let space = StateSpace::build(&circuit, &goal.starts, budget);
        known.bounded = match space {
            Ok(_) => Some(true),
            Err(Limit::Infinite(_)) => Some(false),
            Err(_) => known.bounded,
        };
        if !is_stuck {
            lost = space.and_then(|space| liveness::non_live(&circuit, &space, budget));
        }
    }
    known.live = match &lost {
        Ok(lost) => Some(lost.is_empty()),
        Err(_)
            if is_ordinary && (evidence.is_sound, known.bounded) == (Some(false), Some(true)) =>
        {
            Some(false)
        }
        Err(_) => liveness::loses_a_transition(&circuit, &goal.starts, budget).then_some(false),
    };
    (known, lost)
}
