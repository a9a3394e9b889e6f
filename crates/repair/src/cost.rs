//! Ranks edits by how likely they are what the modeller meant.
//!
//! Most faults come from one slip of the hand, so an edit that undoes a slip comes first. Where a
//! split and its join differ, the join gives way, since the split decides which tasks run; unless
//! what is written on the split shows that it was the one drawn wrongly.

use joinwise_diagnose::slips::{asks, decides, has_answers, is_copy};
use joinwise_model::{Connector, ElementId, Model, Shape, Side};

use super::chart::Chart;
use super::operation::Operation;
use super::subject::Subject;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    /// It undoes a slip that the model itself gives away.
    Evident,
    /// It undoes a slip that may have been made.
    Slip,
    /// It keeps every path, but says something new, as an inclusive join with no such split does.
    Guess,
    /// It adds or drops a path.
    Rewiring,
}

/// Lower is likelier. The number ranks edits of one grade.
pub(super) type Cost = (Grade, u32);

/// A flow drawn twice, or a link with no partner. Its edit is decided whatever the runs say of it.
pub(super) const CERTAIN: Cost = (Grade::Evident, 0);

/// A split of a flow chart changes its kind, with no sign that it was drawn wrongly.
pub(super) const ANOTHER_SPLIT: Cost = (Grade::Slip, 8);

impl Grade {
    /// Whether an edit of the `other` grade is worth offering beside one of this.
    pub fn admits(self, other: Self) -> bool {
        other <= self || self >= Self::Guess
    }
}

pub(super) fn of(subject: &Subject<'_>, operation: &Operation) -> Cost {
    use Grade::{Rewiring, Slip};
    let model = subject.model;
    if let Some(cost) = (subject.chart.as_ref()).and_then(|chart| in_chart(chart, operation)) {
        return cost;
    }
    let at_split = |side| u32::from(side == Side::Split);
    let closes_loop = |from, to| u32::from(model.leads(to, from));
    match *operation {
        Operation::SetWeight { .. } | Operation::MoveAfter { .. } => (Slip, 0),
        Operation::ChangeKind { side, .. } => (Slip, 2 * at_split(side)),
        Operation::SplitPlace { side, .. } => (Slip, 3 + at_split(side)),
        Operation::MergePlaces { .. } | Operation::AddTimeout(_) => (Slip, 3),
        Operation::ChangeBlock { .. } => (Slip, 4),
        Operation::AddLink { from, to } => (Rewiring, 5 * closes_loop(from, to)),
        Operation::MoveLink { link, side, node } => {
            let [to, from] = Side::BOTH.map(|side| model.end(link, side));
            let (new_from, new_to) = side.pick((from, node), (node, to));
            (
                Rewiring,
                1 + 4 * closes_loop(new_from, new_to).saturating_sub(closes_loop(from, to)),
            )
        }
        Operation::Reroute { .. } => (Rewiring, 2),
        Operation::RemovePlace(_) => (Rewiring, 4),
        _ => (Rewiring, 0),
    }
}

fn in_chart(chart: &Chart<'_>, operation: &Operation) -> Option<Cost> {
    use Grade::{Guess, Rewiring, Slip};
    let model = chart.model;
    let of_join = |kind, links: &[ElementId], rank| match kind {
        Connector::Or if chart.has_inclusive_partner(links) => (Slip, rank + 1),
        Connector::Or => (Guess, rank),
        _ => (Slip, rank),
    };
    Some(match *operation {
        Operation::RenameLink { .. } => CERTAIN,
        Operation::RemoveLink(link) if is_copy(model, link) => CERTAIN,
        Operation::ChangeKind { node, side, kind } => {
            let is_gateway = matches!(model.elements[node].shape, Shape::Gateway(_));
            match side == Side::Split || (is_gateway && model.links(node, Side::Split).len() > 1) {
                true => of_split(chart, node, kind),
                false => of_join(kind, model.links(node, side), 2),
            }
        }
        Operation::InsertGateway {
            node,
            side: Side::Join,
            kind,
            ref links,
        } => {
            let from_elsewhere = links
                .iter()
                .any(|&link| model.end(link, Side::Join) != node);
            of_join(kind, links, 4 + 2 * u32::from(from_elsewhere))
        }
        Operation::InsertGateway {
            kind: Connector::Or,
            ..
        } => (Rewiring, 3),
        Operation::InsertGateway { .. } => (Slip, 9),
        Operation::MoveLink {
            link,
            side: Side::Join,
            node,
        } if chart.is_way_back(link)
            && model.connector(model.end(link, Side::Join), Side::Join) == Some(Connector::And)
            && is_merge(model, node) =>
        {
            // A merge with one way in has lost another.
            (
                Slip,
                if model.links(node, Side::Join).len() == 1 {
                    3
                } else {
                    5
                },
            )
        }
        // A second sender on the path of the first sends the message whatever is decided.
        Operation::AddMessage { like, from } => {
            let sender = model.end(like, Side::Split);
            match chart.precedes(from, sender) || chart.precedes(sender, from) {
                true => (Rewiring, 1),
                false => (Guess, 0),
            }
        }
        _ => return None,
    })
}

pub(super) fn is_merge(model: &Model, node: ElementId) -> bool {
    model.elements[node].shape == Shape::Gateway(Connector::Xor)
        && model.links(node, Side::Split).len() == 1
}

fn of_split(chart: &Chart<'_>, split: ElementId, kind: Connector) -> Cost {
    let model = chart.model;
    let is_parallel = model.connector(split, Side::Split) == Some(Connector::And);
    let inclusive = u32::from(kind == Connector::Or);
    match kind {
        Connector::Xor | Connector::Or if is_parallel && asks(model, split) => {
            (Grade::Evident, 1 + inclusive)
        }
        Connector::Xor | Connector::Or if is_parallel && has_answers(model, split) => {
            (Grade::Slip, inclusive)
        }
        Connector::Xor if is_parallel && meets_at_an_end(chart, split) => (Grade::Slip, 1),
        Connector::And if is_the_only_silent_choice(model, split) => (Grade::Slip, 1),
        Connector::Or => (Grade::Rewiring, 2),
        _ => ANOTHER_SPLIT,
    }
}

/// Parallel branches would reach that end twice, which alternatives do not.
fn meets_at_an_end(chart: &Chart<'_>, split: ElementId) -> bool {
    let ends = (chart.model.elements.iter()).filter(|(_, it)| matches!(it.shape, Shape::End(_)));
    let mut arrivals = ends.map(|(end, _)| chart.model.links(end, Side::Join));
    arrivals.any(|links| links.len() > 1 && chart.partner(links) == Some(split))
}

/// The author says at every other choice what is decided, so this one was not meant as a choice.
fn is_the_only_silent_choice(model: &Model, split: ElementId) -> bool {
    let is_choice = |&node: &ElementId| {
        matches!(
            model.elements[node].shape,
            Shape::Gateway(Connector::Xor | Connector::Or)
        ) && model.links(node, Side::Split).len() > 1
    };
    let nodes = model.elements.iter().map(|(id, _)| id);
    let mut others = nodes
        .filter(|&node| node != split)
        .filter(is_choice)
        .peekable();
    others.peek().is_some() && others.all(|node| decides(model, node))
}
