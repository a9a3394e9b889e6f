//! Ranks edits of one size by how likely they are what the modeller meant.

use joinwise_formats::edit::Side;
use joinwise_model::{Connector, ElementId, LinkStyle, Model, Shape};

use super::operation::Operation;

/// From here on, an edit adds or drops a path.
pub(super) const REWIRING: u32 = 8;
/// From here on, an edit makes the model sound by making it say something else.
pub(super) const LAST_RESORT: u32 = 13;

/// Lower is likelier. A join comes before a split, whose kind decides which tasks run. An inclusive
/// connector, which accepts whatever it is given, comes after those that say something.
pub(super) fn of(operation: &Operation, model: &Model) -> u32 {
    let at_split = |side| u32::from(side == Side::Split);
    let of_connector = |node, side, kind| match kind {
        Connector::And | Connector::Or if side == Side::Split && is_decision(model, node) => {
            LAST_RESORT + u32::from(kind == Connector::Or)
        }
        Connector::Or => 6 + 4 * at_split(side),
        _ => 2 * at_split(side),
    };
    let closes_loop = |from, to| LAST_RESORT * u32::from(model.leads(to, from));
    match *operation {
        Operation::ChangeKind { node, side, kind } => of_connector(node, side, kind),
        Operation::InsertGateway {
            node, side, kind, ..
        } => of_connector(node, side, kind) + 1,
        Operation::SetWeight { .. } | Operation::MoveAfter { .. } => 0,
        Operation::SplitPlace { side, .. } => 3 + at_split(side),
        Operation::MergePlaces { .. } | Operation::AddTimeout(_) => 3,
        Operation::ChangeBlock { .. } => 4,
        // A second sender on the path of the first sends the message whatever is decided.
        Operation::AddMessage { like, from, .. } => {
            let sender = model.end(like, Side::Split);
            match model.leads(from, sender) || model.leads(sender, from) {
                true => REWIRING + 1,
                false => 4,
            }
        }
        Operation::RemoveLink(_) => REWIRING,
        Operation::AddLink { from, to } => closes_loop(from, to).max(REWIRING),
        Operation::MoveLink { link, side, node } => {
            let [to, from] = Side::BOTH.map(|side| model.end(link, side));
            let (new_from, new_to) = side.pick((from, node), (node, to));
            let new_loop = closes_loop(new_from, new_to).saturating_sub(closes_loop(from, to));
            new_loop.max(REWIRING + 1)
        }
        Operation::Reroute { .. } => REWIRING + 2,
        Operation::RemovePlace(_) => REWIRING + 4,
    }
}

/// Its author wrote down a question or its answers, and so meant only one way to be taken.
fn is_decision(model: &Model, node: ElementId) -> bool {
    let elements = &model.elements;
    let is_answer = |&link: &ElementId| {
        let style = elements[link].link().map(|link| link.style);
        elements[link].name() != elements[link].id || style != Some(LinkStyle::Sequence)
    };
    let is_choice = matches!(
        elements[node].shape,
        Shape::Gateway(Connector::Xor | Connector::EventBased)
    );
    is_choice
        && (elements[node].name().contains('?')
            || model.links(node, Side::Split).iter().any(is_answer))
}
