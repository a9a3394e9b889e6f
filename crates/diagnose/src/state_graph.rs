//! The reachability graph of a small model, or its coverability graph if it is unbounded.
//!
//! Every run is a path of the graph. So a state from which no path leads to one that may be final is
//! doomed for certain, also where it stands for many markings.

use std::collections::BTreeMap;

use joinwise_ladder::reach::{Coverability, OMEGA};
use joinwise_model::{Fate, GraphState, Model, StateGraph};
use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::{GRAPH_EDGES, GRAPH_STATES};
use joinwise_net::{Budget, Goal, Limit, Marking, TransitionId, WeightedPlace};

/// [`Limit::States`] if it is too large to draw.
pub(crate) fn state_graph(model: &Model, budget: &Budget) -> Result<StateGraph, Limit> {
    let fits =
        |it: &Coverability| it.markings.len() <= GRAPH_STATES && it.edges.len() <= GRAPH_EDGES;
    let starts = model.starts();
    let graph = Coverability::of(
        &model.net,
        &starts,
        &mut Effort::new(u64::MAX, budget),
        fits,
    );
    if let Some(limit) = graph.limit.or((!fits(&graph)).then_some(Limit::States)) {
        return Err(limit);
    }
    let goal = model.goal.as_ref().ok();
    let hopeful = graph.leading_to(|node| goal.is_none_or(|goal| may_be_final(goal, node)));
    let state = |(marking, is_hopeful): (&Marking, bool)| {
        let fate = if goal.is_some_and(|goal| goal.is_final(marking)) {
            Some(Fate::Final)
        } else if model.net.enabled(marking).next().is_none() {
            Some(Fate::Dead)
        } else {
            (!is_hopeful).then_some(Fate::Doomed)
        };
        let start = starts.contains(marking).then_some("start");
        let marks: Vec<_> = start.into_iter().chain(fate.map(Fate::name)).collect();
        let label = match marks[..] {
            [] => tokens(model, marking),
            _ => format!("{}\n({})", tokens(model, marking), marks.join(", ")),
        };
        GraphState { label, fate }
    };
    let mut steps = BTreeMap::<_, Vec<String>>::new();
    for &(from, step, to) in &graph.edges {
        steps.entry((from, to)).or_default().push(name(model, step));
    }
    let kind = match graph.markings.iter().any(|it| it.counts().contains(&OMEGA)) {
        true => "Coverability graph, in which ω is any number of tokens",
        false => "Reachability graph",
    };
    Ok(StateGraph {
        caption: format!(
            "{kind}. In a dead state nothing can fire; from a doomed one no run completes."
        ),
        states: graph.markings.iter().zip(hopeful).map(state).collect(),
        edges: steps
            .into_iter()
            .map(|((from, to), names)| (from, to, names.join(", ")))
            .collect(),
    })
}

fn may_be_final(goal: &Goal, node: &Marking) -> bool {
    match goal.finals() {
        [] => node
            .marked()
            .all(|(place, count)| count == OMEGA || goal.may_rest_in(place)),
        finals => finals.iter().any(|end| Coverability::admits(node, end)),
    }
}

/// "a + 2·b + ω·c". The places of a translated net go by their ids in its export.
fn tokens(model: &Model, marking: &Marking) -> String {
    let term = |(place, count): WeightedPlace| {
        let origin = &model.origins[place];
        let name = match model.notation.is_net() {
            true => model.short_name(origin.element),
            false => origin.id.clone(),
        };
        match count {
            1 => name,
            OMEGA => format!("ω·{name}"),
            _ => format!("{count}·{name}"),
        }
    };
    match marking.is_empty() {
        true => "no token".to_owned(),
        false => marking.marked().map(term).collect::<Vec<_>>().join(" + "),
    }
}

fn name(model: &Model, step: TransitionId) -> String {
    let origin = &model.origins[step];
    match model.notation.is_net() {
        true => model.short_name(origin.element),
        false => origin.id.clone(),
    }
}
