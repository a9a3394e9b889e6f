//! The edits of a flow chart that are never offered, since they change what the business does.
//!
//! What a language itself forbids is refused by its editor.

use joinwise_diagnose::slips::{decides, has_conditions, is_copy, is_left_over};
use joinwise_model::{Connector, ElementId, LinkStyle, Shape, Side};

use super::chart::Chart;
use super::operation::Operation;

pub(super) fn permit(chart: &Chart<'_>, operation: &Operation) -> bool {
    let model = chart.model;
    let is_gateway = |node: ElementId| matches!(model.elements[node].shape, Shape::Gateway(_));
    let source = |link| model.end(link, Side::Split);
    let connects_left_over = || (operation.elements().iter()).any(|&it| is_left_over(model, it));
    match *operation {
        // A race stays a race, and a decision never takes more ways than it did.
        Operation::ChangeKind { node, side, kind } => match model.connector(node, Side::Split) {
            _ if side == Side::Join && !is_gateway(node) => true,
            Some(Connector::EventBased) => false,
            Some(Connector::And) => true,
            _ => matches!(kind, Connector::Xor | Connector::EventBased) || !decides(model, node),
        },
        Operation::InsertGateway {
            node,
            side,
            kind,
            ref links,
        } => {
            let mut far_ends: Vec<_> = links
                .iter()
                .map(|&it| model.end(it, side.opposite()))
                .collect();
            far_ends.sort_unstable();
            far_ends.dedup();
            // The flows of a task that decides may all go to a gateway, which then decides for it.
            let is_taken_over =
                !is_gateway(node) && kind == Connector::Xor && links == model.links(node, side);
            far_ends.len() == links.len()
                && (side == Side::Join || !decides(model, node) || is_taken_over)
        }
        Operation::RemoveLink(link) => is_copy(model, link) || !decides(model, source(link)),
        Operation::AddLink { from, to } => {
            !connects_left_over()
                && !has_conditions(model, from)
                && !chart.would_close_loop(from, to)
        }
        Operation::MoveLink { link, side, node } => {
            let (from, to) = side.pick((source(link), node), (node, model.end(link, Side::Join)));
            let style = model.elements[link].link().map(|link| link.style);
            let may_move = match side {
                // What leads into a branch that has no entry is for its author to say.
                Side::Join => !model.links(node, side).is_empty(),
                Side::Split => {
                    style == Some(LinkStyle::Sequence)
                        && !decides(model, source(link))
                        && !has_conditions(model, node)
                }
            };
            may_move
                && !connects_left_over()
                && (chart.is_way_back(link) || !chart.would_close_loop(from, to))
        }
        _ => !connects_left_over(),
    }
}
