//! What mined nets most often have wrong, and their readers most often cannot see: a transition with
//! no input place, a part that is not connected, and silent transitions.

use joinwise_model::{ElementId, Finding, Kind, Model, Severity};
use joinwise_net::{Fault, Goal, Run, TransitionId, replay};
use petgraph::unionfind::UnionFind;

use super::phrases::{distinct, quoted_list};

/// Puts the simple causes of an unsound net before its other errors. Doing so again adds nothing.
pub(crate) fn lead_with_simple_causes(model: &Model, goal: &Goal, findings: &mut Vec<Finding>) {
    let loose = loose_parts(model, goal);
    if model.notion.is_about_every_run() {
        let causes = [without_input(model, goal), cut_off(model, goal, &loose)];
        for cause in causes.into_iter().flatten().rev() {
            let named: Vec<ElementId> = cause.elements().collect();
            let says_no_more = |it: &Finding| {
                it.kind == cause.kind && it.elements().all(|element| named.contains(&element))
            };
            findings.retain(|finding| !says_no_more(finding));
            findings.insert(0, cause);
        }
    }
    let unconnected = steps_of(model, loose.concat());
    let mut remark = (!unconnected.is_empty()).then(|| {
        let names = quoted_list(model, &unconnected);
        format!("no chain of arcs connects {names} with the start")
    });
    for error in findings
        .iter_mut()
        .filter(|it| it.severity == Severity::Error)
    {
        let silent = distinct(error.elements())
            .into_iter()
            .filter_map(|element| {
                let whereabouts = model.silent_whereabouts(element)?;
                Some(format!(
                    "{} is a silent transition {whereabouts}",
                    model.quote(element)
                ))
            });
        for detail in remark.take().into_iter().chain(silent.take(2)) {
            if !error.details.contains(&detail) {
                error.details.push(detail);
            }
        }
    }
}

/// A transition that needs nothing and gives something can fire for ever.
fn without_input(model: &Model, goal: &Goal) -> Option<Finding> {
    let net = &model.net;
    let is_free = |&step: &TransitionId| net[step].needs_nothing() && !net[step].outputs.is_empty();
    let free: Vec<TransitionId> = net.transitions().filter(is_free).collect();
    let (run, cycle) = (Run::default(), vec![*free.first()?]);
    let mut finding = super::unbounded(model, &run, &cycle);
    replay::fault(net, goal, &Fault::Unbounded { run, cycle }).ok()?;
    let outputs = free.iter().flat_map(|&step| &net[step].outputs);
    let piles = distinct(outputs.map(|&(place, _)| model.origins[place].element));
    let elements = steps_of(model, free);
    let (verb, pronoun) = if elements.len() == 1 {
        ("has", "it")
    } else {
        ("have", "they")
    };
    finding.message = format!(
        "{} {verb} no input place, so {pronoun} can fire at any time, and tokens pile up in {}",
        quoted_list(model, &elements),
        quoted_list(model, &piles)
    );
    finding.mentions.clear();
    let steps = elements.into_iter().map(|it| (it, "has no input place"));
    let mentions = steps.chain(piles.into_iter().map(|it| (it, "grows without limit")));
    let finding = mentions.fold(finding, |finding, (element, note)| {
        finding.on(element, note)
    });
    Some(finding.with_help("give each transition an input place that says when it may fire"))
}

/// Nothing ever puts a token into a loose part in which every transition needs one.
fn cut_off(model: &Model, goal: &Goal, loose: &[Part]) -> Option<Finding> {
    let needs_a_token = |&step: &TransitionId| !model.net[step].needs_nothing();
    let idle = loose.iter().filter(|part| part.iter().all(needs_a_token));
    let elements = steps_of(model, idle.flatten().copied());
    if elements.is_empty() || goal.must_fire.len() < model.net.transition_count() {
        return None;
    }
    let message = format!(
        "a part of the net is not connected to the start, so {} can never fire",
        quoted_list(model, &elements)
    );
    let finding =
        Finding::error(Kind::DeadTransition, message).with_help("connect it, or remove it");
    Some((elements.into_iter()).fold(finding, |finding, it| finding.on(it, "is not connected")))
}

/// The transitions that arcs connect, in either direction.
type Part = Vec<TransitionId>;

/// The parts with a transition and no token at the start.
fn loose_parts(model: &Model, goal: &Goal) -> Vec<Part> {
    let net = &model.net;
    let node = |step: TransitionId| net.place_count() + step.index();
    let mut sets = UnionFind::new(net.place_count() + net.transition_count());
    for step in net.transitions() {
        let rule = net.rule(step);
        let guarded = rule.guards.iter().map(|guard| guard.place);
        for place in guarded.chain(rule.effects.iter().map(|effect| effect.place)) {
            sets.union(node(step), place.index());
        }
    }
    let roots = sets.into_labeling();
    let mut parts = vec![Part::new(); roots.len()];
    for step in net.transitions() {
        parts[roots[node(step)]].push(step);
    }
    for (place, _) in goal.starts.iter().flat_map(|start| start.marked()) {
        parts[roots[place.index()]].clear();
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn steps_of(model: &Model, steps: impl IntoIterator<Item = TransitionId>) -> Vec<ElementId> {
    distinct(steps.into_iter().map(|step| model.origins[step].element))
}
