//! Edits of the message flows between BPMN pools.

use joinwise_model::{ElementId, LinkStyle, Model, Shape, Trigger};
use joinwise_net::effort::repair::SENDERS;

use crate::operation::Operation;
use crate::subject::Subject;

/// For each message flow: to remove it, or to send its message on another path too.
pub(super) fn operations<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = Operation> + 'a {
    let model = subject.model;
    let message = |id| {
        let link = model.elements[id].link()?;
        (link.style == LinkStyle::Message).then_some((id, link.from, link.to))
    };
    let flows = subject.nearest().filter_map(message);
    flows.flat_map(move |(flow, sender, to)| {
        let distances = crate::wiring::distances(subject.model, &[sender]);
        let is_other = |&node: &ElementId| {
            node != sender && can_send(model, node) && pool(model, node) == pool(model, sender)
        };
        let mut others: Vec<ElementId> = subject.nearest().filter(is_other).collect();
        others.sort_by_key(|node| distances[node.index()]);
        let others = others.into_iter().take(SENDERS);
        let added = others.map(move |from| Operation::AddMessage {
            like: flow,
            from,
            to,
        });
        added.chain([Operation::RemoveLink(flow)])
    })
}

/// A plain end event becomes a message end event.
fn can_send(model: &Model, node: ElementId) -> bool {
    matches!(
        model.elements[node].shape,
        Shape::Task
            | Shape::End(Trigger::None | Trigger::Message)
            | Shape::Intermediate {
                trigger: Trigger::Message,
                is_throw: true
            }
    )
}

fn pool(model: &Model, node: ElementId) -> Option<ElementId> {
    std::iter::successors(model.elements[node].parent, |&up| model.elements[up].parent).last()
}
