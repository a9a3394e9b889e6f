//! Link events without a partner.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{ElementId, Finding, Kind, wording};
use joinwise_net::effort::probes::QUESTIONS_OF_A_KIND;

use crate::bpmn::diagram::Diagram;
use crate::control::NodeId;

pub(super) fn unmatched(diagram: &Diagram<'_>) -> Vec<Finding> {
    let (throws, catches) = diagram.link_events();
    let jumps = diagram
        .matches()
        .into_iter()
        .filter_map(|(throw, catch)| Some([throw, catch?]));
    let matched: HashSet<NodeId> = jumps.flatten().collect();
    let mut warnings = Vec::new();
    if matched.len() == throws.len() + catches.len() {
        return warnings;
    }
    let mut is_reached = vec![false; diagram.nodes.len()];
    for &start in diagram.wiring.scopes.iter().flat_map(|scope| &scope.starts) {
        newly_reached(diagram, start, &mut is_reached);
    }
    for (events, partners) in [(&throws, &catches), (&catches, &throws)] {
        let namesakes: HashMap<_, _> = partners
            .iter()
            .map(|&it| (diagram.link_name(it), it))
            .collect();
        for (count, &event) in events
            .iter()
            .filter(|it| !matched.contains(*it))
            .enumerate()
        {
            let namesake = namesakes.get(&diagram.link_name(event)).copied();
            let elsewhere = namesake.filter(|&it| diagram.scope(it) != diagram.scope(event));
            let is_compared = count < QUESTIONS_OF_A_KIND;
            let partner =
                elsewhere.or_else(|| is_compared.then(|| nearest(diagram, event, partners))?);
            let cut_off = newly_reached(diagram, event, &mut is_reached);
            warnings.push(
                warning(diagram, event, partner)
                    .explaining(Kind::DeadTransition, cut_off.clone())
                    .explaining(Kind::Deadlock, cut_off),
            );
        }
    }
    warnings
}

/// The partner in the event's scope whose name is most like its own, and not the same.
fn nearest(diagram: &Diagram<'_>, event: NodeId, partners: &[NodeId]) -> Option<NodeId> {
    let own = diagram.link_name(event)?;
    let near = partners
        .iter()
        .filter(|&&it| diagram.scope(it) == diagram.scope(event));
    let mut named = near.filter_map(|&it| Some((diagram.link_name(it)?, it)));
    let name = *wording::nearest(own, named.clone().map(|it| it.0)).first()?;
    Some(named.find(|it| it.0 == name && name != own)?.1)
}

/// The nodes that a token gets to from this one and are not yet reached, and the flows out of them.
fn newly_reached(diagram: &Diagram<'_>, from: NodeId, is_reached: &mut [bool]) -> Vec<ElementId> {
    let wiring = &diagram.wiring;
    let (mut elements, mut pending) = (Vec::new(), vec![from]);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            elements.push(diagram.element(node));
            elements.extend(
                wiring.nodes[node]
                    .outgoing
                    .iter()
                    .map(|&it| wiring.flows[it].element),
            );
            pending.extend(wiring.successors(node));
        }
    }
    elements
}

fn warning(diagram: &Diagram<'_>, event: NodeId, partner: Option<NodeId>) -> Finding {
    let (own, other, effect) = match diagram.is_link_catch(event) {
        true => ("catch", "throw", "no token jumps to it"),
        false => ("throw", "catch", "the token ends there"),
    };
    let name = |event| {
        diagram
            .link_name(event)
            .map_or("with no name".to_owned(), wording::quote)
    };
    let message = format!(
        "the link {own} {} has no {other} in its scope, so {effect}",
        name(event)
    );
    let warning = Finding::warning(Kind::UnmatchedLink, message).on(diagram.element(event), "");
    match partner {
        None => warning.with_help(format!(
            "add a link {other} of that name, or remove the {own}"
        )),
        Some(partner) if diagram.scope(partner) == diagram.scope(event) => warning
            .on(diagram.element(partner), "has the nearest name")
            .with_detail(format!(
                "the {other} with the nearest name is {}",
                name(partner)
            ))
            .with_help("give the throw and the catch the same name"),
        Some(partner) => {
            let scope = diagram
                .table
                .describe(diagram.levels[diagram.scope(partner)].owner);
            warning
                .on(diagram.element(partner), "lies in another scope")
                .with_detail(format!("a {other} of that name lies in {scope}"))
                .with_help("a link cannot cross the border of a pool or subprocess")
        }
    }
}
