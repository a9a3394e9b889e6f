//! Edits of a flow chart: a graph, a BPMN model or a UML activity.
//!
//! Near the fault come the inverses of the slips that can cause it: a connector of the wrong kind or
//! left out, a flow drawn twice, a mistyped link, a way back into a parallel join.

use joinwise_diagnose::slips::{is_copy, mistyped_links};
use joinwise_model::{Connector, ElementId, Model, Shape, Side};
use joinwise_net::effort::repair::SUSPECTS;

use super::{Neighbourhood, Operations, alternately, flows, messages, subsets};
use crate::chart::Chart;
use crate::cost::is_merge;
use crate::operation::Operation;
use crate::simulation::Symptom;
use crate::subject::{Subject, first_distinct};

pub(super) fn operations<'a>(
    subject: &'a Subject<'_>,
    chart: &'a Chart<'_>,
    neighbourhood: Neighbourhood,
) -> Operations<'a> {
    let model = subject.model;
    match neighbourhood {
        Neighbourhood::Near => {
            let copies = subject.nearest().filter(|&link| is_copy(model, link));
            let links = mistyped_links(model).into_iter();
            let names = links.map(|(event, like)| Operation::RenameLink { event, like });
            let local = suspects(subject, chart)
                .into_iter()
                .flat_map(|node| of_connector(chart, node));
            let awaited = messages::operations(subject, |receiver| subject.distance(receiver) == 0);
            let entries = flows::entries(subject).take(SUSPECTS);
            Box::new(
                copies
                    .map(Operation::RemoveLink)
                    .chain(names)
                    .chain(local)
                    .chain(awaited)
                    .chain(entries),
            )
        }
        Neighbourhood::Anywhere => alternately(
            Box::new(subject.nearest().flat_map(|node| of_connector(chart, node))),
            Box::new(messages::operations(subject, |_| true)),
        ),
        Neighbourhood::Far => alternately(flows::entries(subject), flows::rewirings(subject)),
    }
}

/// The nodes at which runs go wrong, the merges that let a second token through to them, and the
/// partners of those that join.
fn suspects(subject: &Subject<'_>, chart: &Chart<'_>) -> Vec<ElementId> {
    let model = subject.model;
    let has_surplus = subject.symptoms.iter().any(|it| it.0 == Symptom::Surplus);
    let before = |&node: &ElementId| match *model.links(node, Side::Join) {
        [only] if has_surplus => Some(model.end(only, Side::Split)),
        _ => None,
    };
    let with_partners = |&site: &ElementId| {
        let upstream = std::iter::successors(Some(site), before).take(model.elements.len());
        let join = upstream.last().unwrap_or(site);
        let mut groups = chart.branches_into(join);
        let all = model.links(join, Side::Join);
        groups.extend((all.len() > 1).then(|| all.to_vec()));
        let partners = groups.into_iter().filter_map(|links| chart.partner(&links));
        [join, site].into_iter().chain(partners)
    };
    first_distinct(subject.sites.iter().flat_map(with_partners), SUSPECTS)
}

fn of_connector(chart: &Chart<'_>, node: ElementId) -> Vec<Operation> {
    let model = chart.model;
    let is_gateway = matches!(model.elements[node].shape, Shape::Gateway(_));
    let has_kind = is_gateway || model.notation.tasks_have_connectors;
    let mut operations = Vec::new();
    for side in Side::BOTH {
        let links = model.links(node, side);
        if links.len() < 2 {
            continue;
        }
        // Where all links go through a new gateway, a change of kind often does the same.
        let is_mixed = is_gateway && model.links(node, side.opposite()).len() > 1;
        let mut groups = Vec::from_iter((is_mixed || !has_kind).then(|| links.to_vec()));
        groups.extend(
            side.pick(Some(node), None)
                .into_iter()
                .flat_map(|join| chart.branches_into(join)),
        );
        groups.extend(subsets(links, 2));
        let kinds = model.notation.connectors(side);
        for kind in kinds.filter(|&kind| Some(kind) != model.connector(node, side)) {
            operations.extend(has_kind.then_some(Operation::ChangeKind { node, side, kind }));
            let fits = |group: &&Vec<ElementId>| {
                kind != Connector::Or
                    || *group == links
                    || (side == Side::Join && chart.has_inclusive_partner(group))
            };
            let groups = groups.iter().filter(fits).cloned();
            operations.extend(groups.map(|links| Operation::InsertGateway {
                node,
                side,
                kind,
                links,
            }));
        }
        operations.extend(links.iter().map(|&link| Operation::RemoveLink(link)));
    }
    if model.connector(node, Side::Join) == Some(Connector::And) {
        operations.extend(ways_back(chart, node));
    }
    operations
}

/// Lets each way back into a parallel join end at a merge: after the join, before its split, or one
/// that has nothing to merge.
fn ways_back(chart: &Chart<'_>, join: ElementId) -> Vec<Operation> {
    let model = chart.model;
    let (back, forward): (Vec<_>, Vec<_>) =
        (model.links(join, Side::Join).iter()).partition(|&&link| chart.is_way_back(link));
    if back.is_empty() {
        return Vec::new();
    }
    let after = sole_neighbour(model, join, Side::Split).filter(|_| forward.len() > 1);
    let split = chart.partner(&forward).filter(|_| forward.len() > 1);
    let before = split.and_then(|split| sole_neighbour(model, split, Side::Join));
    let idle = (model.elements.iter().map(|(id, _)| id))
        .filter(|&id| model.links(id, Side::Join).len() == 1);
    let merges = after.into_iter().chain(before).chain(idle);
    let merges: Vec<_> = merges.filter(|&node| is_merge(model, node)).collect();
    let (side, kind) = (Side::Join, Connector::Xor);
    let mut operations = Vec::new();
    for link in back {
        let fits = |&&node: &&ElementId| flows::can_link(model, model.end(link, Side::Split), node);
        operations.extend(
            (merges.iter().filter(fits)).map(|&node| Operation::MoveLink { link, side, node }),
        );
        for node in after
            .into_iter()
            .chain(split)
            .filter(|&it| !is_merge(model, it))
        {
            let own = model.links(node, side).iter().copied();
            let own = own.filter(|&it| Some(node) != after || model.end(it, Side::Split) == join);
            let links = own.chain([link]).collect();
            operations.push(Operation::InsertGateway {
                node,
                side,
                kind,
                links,
            });
        }
    }
    operations
}

fn sole_neighbour(model: &Model, node: ElementId, side: Side) -> Option<ElementId> {
    (model.neighbours(node, side).next()).filter(|_| model.links(node, side).len() == 1)
}
