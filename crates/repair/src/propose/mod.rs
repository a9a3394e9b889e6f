//! The edits worth trying, for each kind of model.

mod balance;
mod blocks;
mod charts;
mod flows;
mod messages;
mod nets;

use joinwise_formats::edit::Side;
use joinwise_model::ElementId;
use joinwise_net::effort::repair::LINKS_IN_SUBSETS;

use super::cost;
use super::operation::Operation;
use super::subject::Subject;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighbourhood {
    /// Edits aimed at the faults that the simulated runs met.
    Near,
    /// Edits of a single element, anywhere.
    Anywhere,
    /// Links added or moved between any two nodes, nearest first. There are too many to try all.
    Far,
}

pub(super) type Operations<'a> = Box<dyn Iterator<Item = Operation> + 'a>;

pub(super) fn operations<'a>(
    subject: &'a Subject<'_>,
    neighbourhood: Neighbourhood,
) -> Operations<'a> {
    let operations = match &subject.chart {
        Some(chart) => charts::operations(subject, chart, neighbourhood),
        None if subject.model.notation.is_net() => nets::operations(subject, neighbourhood),
        None => blocks::operations(subject, neighbourhood),
    };
    if neighbourhood != Neighbourhood::Near {
        return operations;
    }
    // These are few enough to put the likeliest first.
    let mut operations: Vec<_> = operations.collect();
    operations.sort_by_cached_key(|it| cost::of(subject, it));
    Box::new(operations.into_iter())
}

/// Every pair of one from each list, those with the least sum of positions first.
fn diagonally<A: Copy, B: Copy>(firsts: Vec<A>, seconds: Vec<B>) -> impl Iterator<Item = (A, B)> {
    let (rows, columns) = (firsts.len(), seconds.len());
    let diagonal = move |sum: usize| {
        ((sum + 1).saturating_sub(columns)..rows.min(sum + 1)).map(move |row| (row, sum - row))
    };
    (0..rows + columns)
        .flat_map(diagonal)
        .map(move |(row, column)| (firsts[row], seconds[column]))
}

/// Takes from each in turn, until both are spent.
fn alternately<'a>(mut one: Operations<'a>, mut other: Operations<'a>) -> Operations<'a> {
    Box::new(std::iter::from_fn(move || {
        std::mem::swap(&mut one, &mut other);
        other.next().or_else(|| one.next())
    }))
}

/// The sets of `links` to lead through a gateway or place of their own: few, and none with fewer
/// than `least` or all of them.
fn subsets(links: &[ElementId], least: usize) -> Vec<Vec<ElementId>> {
    if links.len() > LINKS_IN_SUBSETS {
        let all_but = |left_out| {
            links
                .iter()
                .copied()
                .filter(|&link| link != left_out)
                .collect()
        };
        return links
            .iter()
            .copied()
            .take(2 * LINKS_IN_SUBSETS)
            .map(all_but)
            .collect();
    }
    let subset = |bits: u32| {
        (0..links.len())
            .filter(|index| bits >> index & 1 == 1)
            .map(|index| links[index])
            .collect()
    };
    (1..(1u32 << links.len()) - 1)
        .filter(|bits| bits.count_ones() as usize >= least)
        .map(subset)
        .collect()
}

/// The ends of links that can be moved without leaving their node with none.
fn spare_ends(subject: &Subject<'_>) -> Vec<(ElementId, Side)> {
    let sides = subject
        .nearest()
        .flat_map(|node| Side::BOTH.map(|side| (subject.model.links(node, side), side)));
    let crowded = sides.filter(|(links, _)| links.len() > 1);
    crowded
        .flat_map(|(links, side)| links.iter().map(move |&link| (link, side)))
        .collect()
}

/// A link on that side of `node`, with `other` at its far end.
fn add_link(node: ElementId, side: Side, other: ElementId) -> Operation {
    match side {
        Side::Join => Operation::AddLink {
            from: other,
            to: node,
        },
        Side::Split => Operation::AddLink {
            from: node,
            to: other,
        },
    }
}
