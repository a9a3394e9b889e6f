//! Further senders for a message that may not come.

use joinwise_model::{ElementId, LinkStyle, Model, Shape, Subtype, Trigger};
use joinwise_net::effort::repair::SENDERS;

use crate::operation::Operation;
use crate::simulation::{Symptom, Trace};
use crate::subject::Subject;

/// For each message that a run lacks at a receiver which `is_wanted`, the nodes of the sender's pool
/// that ran instead, the last first: by then it is certain that the message does not come.
pub(super) fn operations<'a>(
    subject: &'a Subject<'_>,
    is_wanted: impl Fn(ElementId) -> bool + 'a,
) -> impl Iterator<Item = Operation> + 'a {
    let model = subject.model;
    let links = model.elements.links();
    let flows =
        links.filter(move |(_, link)| link.style == LinkStyle::Message && is_wanted(link.to));
    flows.flat_map(move |(like, link)| {
        let lacks_it = |trace: &&Trace| {
            let mut missing = trace
                .deviations
                .iter()
                .filter(|it| it.symptom == Symptom::Missing);
            missing.any(|it| model.origins[it.place].element == like)
        };
        let lacking = subject.baseline.traces.iter().find(lacks_it);
        let has_fired = |step: &_| lacking.is_some_and(|trace| trace.has_fired(*step));
        let mut steps: Vec<_> = model.net.transitions().filter(has_fired).collect();
        steps.sort_by_key(|&step| std::cmp::Reverse(subject.simulator.rank(step)));
        let nodes = steps.into_iter().map(|step| model.origins[step].element);
        let others = nodes.filter(|&node| {
            node != link.from
                && can_send(model, node)
                && pool(model, node) == pool(model, link.from)
        });
        let senders = crate::subject::first_distinct(others, SENDERS).into_iter();
        senders.map(move |from| Operation::AddMessage { like, from })
    })
}

/// A plain end event becomes a message end event.
fn can_send(model: &Model, node: ElementId) -> bool {
    match model.elements[node].shape {
        Shape::Task => model.elements[node].subtype != Some(Subtype::ReceiveTask),
        Shape::End(trigger) => matches!(trigger, Trigger::None | Trigger::Message),
        Shape::Intermediate { trigger, is_throw } => is_throw && trigger == Trigger::Message,
        _ => false,
    }
}

fn pool(model: &Model, node: ElementId) -> Option<ElementId> {
    std::iter::successors(model.elements[node].parent, |&up| model.elements[up].parent).last()
}
