//! Tasks that can never run, and the fault that is to blame for them, if there is one.

use hashbrown::HashSet;
use joinwise_model::{ElementId, Finding, Kind, LinkStyle, Model, PlaceRole, Shape, wording};
use joinwise_net::{Goal, Marking, TransitionId, WeightedPlace};

use super::flow::{downstream, supplied};
use super::phrases::{awaited, distinct, quoted_list};

/// Puts each dead group under the deadlock that it lies behind, and the rest in a finding of their
/// own. A net's dead transitions always get one, since they are one of its three properties.
/// Returns whether any group is dead.
pub(crate) fn add_dead(
    model: &Model,
    goal: &Goal,
    fired: &[bool],
    findings: &mut Vec<Finding>,
) -> bool {
    let is_dead = |&group: &usize| {
        goal.must_fire[group]
            .iter()
            .all(|step| !fired[step.index()])
    };
    let mut groups: Vec<usize> = (0..goal.must_fire.len()).filter(is_dead).collect();
    let has_dead = !groups.is_empty();
    let deadlocks = findings
        .iter_mut()
        .filter(|finding| finding.kind == Kind::Deadlock && !model.notation.is_net());
    for deadlock in deadlocks {
        let waiter = deadlock.elements().next();
        let waiting = model
            .net
            .transitions()
            .filter(|&step| Some(model.origins[step].element) == waiter);
        let behind = downstream(
            &model.net,
            waiting.filter(|step| !fired[step.index()]),
            |step| !fired[step.index()],
        );
        let lies_behind = |group: &mut usize| {
            goal.must_fire[*group]
                .iter()
                .any(|step| behind.contains(step.index()))
        };
        let victims = elements_of(
            model,
            goal,
            &groups.extract_if(.., lies_behind).collect::<Vec<_>>(),
        );
        if !victims.is_empty() {
            deadlock
                .details
                .push(format!("so {} can never run", quoted_list(model, &victims)));
            *deadlock = victims
                .into_iter()
                .fold(deadlock.clone(), |finding, victim| {
                    finding.on(victim, "never runs")
                });
        }
    }
    if !groups.is_empty() {
        findings.push(dead(model, goal, &groups, Some(fired)));
    }
    has_dead
}

/// One finding for each dead group that no other explains, with those that lie behind it. What lies
/// behind one of the `waiters`, which are stuck, is left out.
pub(crate) fn dead_regions(
    model: &Model,
    goal: &Goal,
    groups: &[usize],
    waiters: &[ElementId],
) -> Vec<Finding> {
    let mut regions = Regions::of(model, goal, groups, waiters);
    let steps = model.net.transitions();
    regions.take_from(steps.filter(|&step| waiters.contains(&model.origins[step].element)));
    let mut findings = Vec::new();
    while let Some(&head) = regions.groups.first() {
        let region = regions.take_from(goal.must_fire[head].iter().copied());
        findings.push(Finding {
            anchor: elements_of(model, goal, &[head]).pop(),
            ..dead(model, goal, &region, None)
        });
    }
    findings
}

struct Regions<'a> {
    model: &'a Model,
    goal: &'a Goal,
    /// Those that follow no other come first, by id.
    groups: Vec<usize>,
    /// The transitions that live ones supply. If one is dead, it is for a reason of its own.
    supplied: fixedbitset::FixedBitSet,
}

impl<'a> Regions<'a> {
    fn of(model: &'a Model, goal: &'a Goal, groups: &[usize], waiters: &[ElementId]) -> Self {
        let net = &model.net;
        let dead: HashSet<TransitionId> = groups
            .iter()
            .flat_map(|&group| &goal.must_fire[group])
            .copied()
            .collect();
        let live = goal
            .must_fire
            .iter()
            .flatten()
            .copied()
            .filter(|step| !dead.contains(step));
        let passes = |step: TransitionId| {
            !dead.contains(&step) && !waiters.contains(&model.origins[step].element)
        };
        let marked = goal.starts.iter().flat_map(Marking::marked);
        let supplied = supplied(net, &Marking::with(net.place_count(), marked), live, passes);
        let is_starved = |step: TransitionId| !supplied.contains(step.index());
        let next = dead
            .iter()
            .flat_map(|&step| &net[step].outputs)
            .flat_map(|arc| net.consumers(arc.0));
        let following = downstream(
            net,
            next.copied().filter(|&step| is_starved(step)),
            is_starved,
        );
        let mut groups = groups.to_vec();
        groups.sort_by_key(|&group| {
            let steps = &goal.must_fire[group];
            let follows = steps.iter().all(|step| following.contains(step.index()));
            (follows, &model.elements[model.origins[steps[0]].element].id)
        });
        Self {
            model,
            goal,
            groups,
            supplied,
        }
    }

    /// Takes out the groups of `steps`, and those that are starved behind them.
    fn take_from(&mut self, steps: impl Iterator<Item = TransitionId>) -> Vec<usize> {
        let behind = downstream(&self.model.net, steps, |step| {
            !self.supplied.contains(step.index())
        });
        let is_behind = |group: &mut usize| {
            self.goal.must_fire[*group]
                .iter()
                .any(|step| behind.contains(step.index()))
        };
        self.groups.extract_if(.., is_behind).collect()
    }
}

/// `fired` tells for every transition whether it ever fires, where that is known.
pub(super) fn dead(
    model: &Model,
    goal: &Goal,
    groups: &[usize],
    fired: Option<&[bool]>,
) -> Finding {
    let elements = elements_of(model, goal, &causes_first(model, goal, groups));
    let verb = if model.notation.is_net() {
        "fire"
    } else {
        "run"
    };
    let subject = match elements[..] {
        [element] => model.describe(element),
        _ => quoted_list(model, &elements),
    };
    let mut finding = Finding::error(Kind::DeadTransition, format!("{subject} can never {verb}"));
    for &element in &elements {
        finding = finding.on(element, format!("never {verb}s"));
    }
    let ordered = Regions::of(model, goal, groups, &[]).groups;
    finding.anchor = elements_of(model, goal, &ordered[..1]).pop();
    let first = elements[0];
    let has_flow = |element| {
        model.elements.links().any(|(_, link)| {
            link.to == element
                && link.style != LinkStyle::Message
                && link.style != LinkStyle::Association
        })
    };
    if let Shape::Subprocess {
        is_event_triggered: true,
        ..
    } = model.elements[first].shape
    {
        let subprocess = model.quote(first);
        finding = finding.with_detail(format!(
            "nothing triggers {subprocess} while its process or subprocess runs"
        ));
    } else if model.elements[first].routing.is_some() && !has_flow(first) {
        finding = finding
            .with_detail(format!("no flow leads to {}", model.quote(first)))
            .with_help(crate::slips::advice::give_an_entry(model, first));
    } else if let Some(reason) = fired.and_then(|fired| first_obstacle(model, goal, groups, fired))
    {
        finding = finding.with_detail(reason);
    }
    let dead: HashSet<ElementId> = elements.into_iter().collect();
    let mut lost_flows = model
        .remarks
        .iter()
        .filter(|remark| remark.kind == Kind::IgnoredFlow && !is_about_a_message(model, remark));
    let likely = lost_flows
        .clone()
        .find(|remark| remark.elements().any(|element| dead.contains(&element)));
    match likely.or_else(|| lost_flows.next()) {
        Some(lost) => finding.with_detail(format!("a likely cause: {}", lost.message)),
        None => finding,
    }
}

/// A message flow that is read as one at the border only lets more happen.
fn is_about_a_message(model: &Model, remark: &Finding) -> bool {
    let mut links = remark
        .elements()
        .filter_map(|element| model.elements[element].link());
    links.any(|link| link.style == LinkStyle::Message)
}

fn elements_of(model: &Model, goal: &Goal, groups: &[usize]) -> Vec<ElementId> {
    distinct(
        groups
            .iter()
            .map(|&group| model.origins[goal.must_fire[group][0]].element),
    )
}

/// Those that follow no other dead group come first.
fn causes_first(model: &Model, goal: &Goal, groups: &[usize]) -> Vec<usize> {
    let net = &model.net;
    let dead_steps = groups.iter().flat_map(|&group| &goal.must_fire[group]);
    let next_steps = dead_steps
        .flat_map(|&step| &net[step].outputs)
        .flat_map(|&(place, _)| net.consumers(place));
    let following = downstream(net, next_steps.copied(), |_| true);
    let mut ordered = groups.to_vec();
    ordered.sort_by_key(|&group| {
        goal.must_fire[group]
            .iter()
            .any(|step| following.contains(step.index()))
    });
    ordered
}

/// A step on the way to the dead groups whose inputs each get a token, but never all at once.
fn first_obstacle(model: &Model, goal: &Goal, groups: &[usize], fired: &[bool]) -> Option<String> {
    let net = &model.net;
    let gets_token = |place| {
        net.producers(place).iter().any(|step| fired[step.index()])
            || goal.starts.iter().any(|start| start[place] > 0)
    };
    let mut pending: Vec<TransitionId> = goal.must_fire[groups[0]].clone();
    let mut seen: HashSet<TransitionId> = pending.iter().copied().collect();
    while let Some(step) = pending.pop() {
        let starved: Vec<_> = net[step]
            .needs()
            .filter(|&(place, _)| !gets_token(place))
            .collect();
        let is_visible = |&(place, _): &WeightedPlace| {
            !matches!(
                model.origins[place].role,
                PlaceRole::Bookkeeping | PlaceRole::Running
            )
        };
        let needs: Vec<_> = net[step].needs().filter(is_visible).collect();
        let element = model.origins[step].element;
        if starved.is_empty() && needs.len() > 1 && model.elements[element].block().is_none() {
            let needs = wording::list(
                needs
                    .into_iter()
                    .map(|(place, weight)| awaited(model, place, weight)),
                "and",
            );
            return Some(format!(
                "{} needs {needs} at the same time, and can never go on",
                model.describe(element)
            ));
        }
        pending.extend(
            starved
                .iter()
                .flat_map(|&(place, _)| net.producers(place))
                .filter(|&&producer| seen.insert(producer)),
        );
    }
    None
}
