//! Edits of a net that the user drew.

use joinwise_formats::edit::Side;
use joinwise_model::{ArcKind, Connector, ElementId, LinkStyle, Subtype};

use super::{Reach, Steps, alternately, balance, diagonally, spare_ends, subsets};
use crate::patch::NetNode;
use crate::scene::Scene;
use crate::step::Step;

/// A join of hundreds of places has too many pairs of them.
const MOST_SIBLINGS: usize = 8;

pub(super) fn steps<'a>(scene: &'a Scene<'_>, reach: Reach) -> Steps<'a> {
    match reach {
        Reach::Near => {
            let local = scene.sites.iter().flat_map(|&site| around(scene, site));
            Box::new(local.chain(balance::steps(scene)))
        }
        Reach::Anywhere => Box::new(scene.nearest().flat_map(|node| of_node(scene, node))),
        Reach::Far => far(scene),
    }
}

fn is_place(scene: &Scene<'_>, node: ElementId) -> bool {
    matches!(scene.patcher.node(node), Some(NetNode::Place(_)))
}

fn around(scene: &Scene<'_>, site: ElementId) -> Vec<Step> {
    let neighbours = Side::BOTH
        .into_iter()
        .flat_map(|side| scene.model.neighbours(site, side));
    let touches_site =
        |step: &Step| matches!(step, Step::ChangeKind { .. }) || step.elements().contains(&site);
    let merges = neighbours
        .take(MOST_SIBLINGS)
        .flat_map(|node| of_node(scene, node))
        .filter(touches_site);
    of_node(scene, site).into_iter().chain(merges).collect()
}

fn of_node(scene: &Scene<'_>, node: ElementId) -> Vec<Step> {
    match scene.patcher.node(node) {
        Some(NetNode::Place(_)) => of_place(scene, node),
        Some(_) => Side::BOTH
            .into_iter()
            .flat_map(|side| of_transition(scene, node, side))
            .collect(),
        None => Vec::new(),
    }
}

fn of_place(scene: &Scene<'_>, place: ElementId) -> Vec<Step> {
    let mut steps = Vec::new();
    let weight_of = |link: &ElementId| match scene.model.elements[*link].link()?.style {
        LinkStyle::Arc {
            kind: ArcKind::Normal,
            weight,
        } => Some(weight),
        _ => None,
    };
    for side in Side::BOTH {
        let links = scene.model.links(place, side);
        let opposite = scene.model.links(place, side.opposite());
        for (&link, old) in links
            .iter()
            .filter_map(|link| Some((link, weight_of(link)?)))
        {
            let others = opposite.iter().take(MOST_SIBLINGS).filter_map(weight_of);
            let usual = [1, old - 1, old.saturating_add(1), old / 2];
            let weights = usual
                .into_iter()
                .chain(others)
                .filter(|&weight| weight != old && weight > 0);
            // In a net without weights, a weight is not what its author forgot.
            steps.extend(
                weights
                    .filter(|_| scene.has_weights)
                    .map(|weight| Step::SetWeight { link, weight }),
            );
        }
        steps.extend(links.iter().map(|&link| Step::RemoveLink(link)));
        if !opposite.is_empty() && is_inner(scene, place) {
            let groups = subsets(links, 1)
                .into_iter()
                .filter(|group| !group.contains(&links[0]));
            steps.extend(groups.map(|links| Step::SplitPlace { place, side, links }));
        }
    }
    steps.extend(is_inner(scene, place).then_some(Step::RemovePlace(place)));
    steps
}

/// No start and no final marking has a token in it.
fn is_inner(scene: &Scene<'_>, place: ElementId) -> bool {
    let goal = scene.machine.goal;
    matches!(scene.patcher.node(place), Some(NetNode::Place(place))
        if !goal.may_rest_in(place) && goal.starts.iter().all(|start| start[place] == 0))
}

fn of_transition(scene: &Scene<'_>, node: ElementId, side: Side) -> Vec<Step> {
    let places: Vec<ElementId> = scene
        .model
        .neighbours(node, side)
        .take(MOST_SIBLINGS)
        .collect();
    let mut steps = Vec::new();
    if places.iter().any(|&place| place != places[0])
        && scene.model.elements[node].subtype == Some(Subtype::Operator)
    {
        let is_choice = scene.patcher.node(node) == Some(NetNode::Operator);
        let kind = if is_choice {
            Connector::And
        } else {
            Connector::Xor
        };
        steps.push(Step::ChangeKind { node, side, kind });
    }
    for (index, &kept) in places.iter().enumerate() {
        let later = places[index + 1..]
            .iter()
            .filter(|&&dropped| dropped != kept && is_inner(scene, dropped));
        steps.extend(later.map(|&dropped| Step::MergePlaces { kept, dropped }));
    }
    steps
}

fn far<'a>(scene: &'a Scene<'_>) -> Steps<'a> {
    let nodes: Vec<ElementId> = scene
        .nearest()
        .filter(|&node| scene.patcher.node(node).is_some())
        .collect();
    let (places, transitions): (Vec<_>, Vec<_>) =
        nodes.iter().partition(|&&node| is_place(scene, node));
    let added = diagonally(places, transitions)
        .flat_map(|(place, transition)| [(place, transition), (transition, place)])
        .filter(|&(from, to)| !scene.model.connects(from, to))
        .map(|(from, to)| Step::AddLink { from, to });
    let fits = |&((link, side), node): &((ElementId, Side), ElementId)| {
        let old = scene.model.end(link, side);
        old != node && is_place(scene, old) == is_place(scene, node)
    };
    let moved = diagonally(spare_ends(scene), nodes).filter(fits);
    alternately(
        Box::new(added),
        Box::new(moved.map(|((link, side), node)| Step::MoveLink { link, side, node })),
    )
}
