//! Arcs that would balance a place.
//!
//! In a run that completes, an inner place is given as many tokens as are taken from it. The trial
//! runs say by how much each place is off in each run, and how often each transition fired. An arc
//! helps as far as its transition's firings match that error, which picks a few arcs out of all.

use std::cmp::Reverse;

use joinwise_formats::edit::Side;
use joinwise_model::ElementId;
use joinwise_net::effort::repair::{MOVED_ARCS, NEW_ARCS, SUSPECTS};
use joinwise_net::{PlaceId, TransitionId};

use super::add_link;
use crate::operation::Operation;
use crate::patch::NetNode;
use crate::simulation::{Symptom, Trace};
use crate::subject::Subject;

pub(super) fn operations(subject: &Subject<'_>) -> Vec<Operation> {
    let mut operations = Vec::new();
    for &(symptom, place) in &subject.symptoms {
        let balance = Balance::of(subject, place, symptom);
        let element = subject.model.origins[place].element;
        // A missing token wants another producer, and any other another consumer.
        let wanted = if symptom == Symptom::Missing {
            Side::Join
        } else {
            Side::Split
        };
        operations.extend(
            balance
                .best(None, NEW_ARCS)
                .map(|other| add_link(element, wanted, other)),
        );
        for side in Side::BOTH {
            for &link in subject.model.links(element, side).iter().take(SUSPECTS) {
                operations.extend(balance.moves(link, side, side == wanted));
            }
        }
    }
    operations
}

struct Balance<'a> {
    subject: &'a Subject<'a>,
    place: PlaceId,
    /// For each simulated run, how many tokens the place was off by.
    errors: Vec<i64>,
}

impl<'a> Balance<'a> {
    fn of(subject: &'a Subject<'a>, place: PlaceId, symptom: Symptom) -> Self {
        let error = |trace: &Trace| {
            let own = trace
                .deviations
                .iter()
                .filter(|deviation| (deviation.place, deviation.symptom) == (place, symptom));
            own.map(|deviation| i64::from(deviation.tokens)).sum()
        };
        Self {
            subject,
            place,
            errors: subject.baseline.traces.iter().map(error).collect(),
        }
    }

    /// The transitions that would lessen the error most. With `instead`, a transition and a sign,
    /// each takes over that one's arc, which adds to the error (1) or takes from it (-1).
    fn best(
        &self,
        instead: Option<(TransitionId, i64)>,
        most: usize,
    ) -> impl Iterator<Item = ElementId> + use<'a> {
        let gain = |step: TransitionId| {
            let runs = self.subject.baseline.traces.iter().zip(&self.errors);
            let gain_in = |(trace, &error): (&Trace, &i64)| {
                let fired = |step: TransitionId| i64::from(trace.fired[step.index()]);
                let change = instead.map_or(-fired(step), |(old, sign)| {
                    sign * (fired(step) - fired(old))
                });
                error.abs() - (error + change).abs()
            };
            runs.map(gain_in).sum::<i64>()
        };
        self.nearest_with(gain, most)
    }

    /// The transitions with the greatest positive gain, and of those the nearest.
    fn nearest_with<Gain: Fn(TransitionId) -> i64>(
        &self,
        gain: Gain,
        most: usize,
    ) -> std::vec::IntoIter<ElementId> {
        let subject = self.subject;
        let gains = subject
            .model
            .net
            .transitions()
            .map(|step| (gain(step), subject.model.origins[step].element));
        let mut useful: Vec<_> = gains.filter(|&(gain, _)| gain > 0).collect();
        useful.sort_by_key(|&(gain, element)| (Reverse(gain), subject.distance(element)));
        useful
            .into_iter()
            .take(most)
            .map(|(_, element)| element)
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// Other ends for one of the place's arcs, which lessens its error or else causes it.
    fn moves(&self, link: ElementId, side: Side, lessens_error: bool) -> Vec<Operation> {
        let subject = self.subject;
        let Some(NetNode::Transition(step)) = subject
            .patcher
            .node(subject.model.end(link, side.opposite()))
        else {
            return Vec::new();
        };
        let others = self.best(Some((step, if lessens_error { -1 } else { 1 })), MOVED_ARCS);
        let mut operations: Vec<Operation> = others
            .map(|node| Operation::MoveLink {
                link,
                side: side.opposite(),
                node,
            })
            .collect();
        if lessens_error {
            return operations;
        }
        let troubled = subject
            .troubled
            .iter()
            .filter(|&&other| other != self.place);
        operations.extend(troubled.map(|&other| Operation::MoveLink {
            link,
            side,
            node: subject.model.origins[other].element,
        }));
        if side == Side::Join {
            let fires_along = |other: TransitionId| {
                let same = |trace: &Trace| trace.fired[other.index()] == trace.fired[step.index()];
                i64::from(
                    subject.simulator.rank(other) > subject.simulator.rank(step)
                        && subject.baseline.traces.iter().all(same),
                )
            };
            operations.extend(
                self.nearest_with(fires_along, MOVED_ARCS)
                    .map(|to| Operation::Reroute { link, to }),
            );
        }
        operations
    }
}
