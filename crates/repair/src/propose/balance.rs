//! Arcs that would balance a place.
//!
//! In a run that completes, an inner place is given as many tokens as are taken from it. The trial
//! runs say by how much each place is off in each run, and how often each transition fired. An arc
//! helps as far as its transition's firings match that error, which picks a few arcs out of all.

use std::cmp::Reverse;

use joinwise_formats::edit::Side;
use joinwise_model::ElementId;
use joinwise_net::{PlaceId, TransitionId};

use super::add_link;
use crate::patch::NetNode;
use crate::scene::Scene;
use crate::step::Step;
use crate::trial::{Record, Symptom};

const MOST_ADDED: usize = 5;
const MOST_MOVED: usize = 2;
const MOST_ARCS: usize = 12;

pub(super) fn steps(scene: &Scene<'_>) -> Vec<Step> {
    let mut steps = Vec::new();
    for &(place, symptom) in &scene.symptoms {
        let balance = Balance::of(scene, place, symptom);
        let element = scene.model.origins[place].element;
        // A missing token wants another producer, and any other another consumer.
        let wanted = if symptom == Symptom::Missing {
            Side::Join
        } else {
            Side::Split
        };
        steps.extend(
            balance
                .best(None, MOST_ADDED)
                .map(|other| add_link(element, wanted, other)),
        );
        for side in Side::BOTH {
            for &link in scene.model.links(element, side).iter().take(MOST_ARCS) {
                steps.extend(balance.moves(link, side, side == wanted));
            }
        }
    }
    steps
}

struct Balance<'a> {
    scene: &'a Scene<'a>,
    place: PlaceId,
    /// For each trial run, how many tokens the place was off by.
    errors: Vec<i64>,
}

impl<'a> Balance<'a> {
    fn of(scene: &'a Scene<'a>, place: PlaceId, symptom: Symptom) -> Self {
        let error = |record: &Record| {
            let own = record
                .mishaps
                .iter()
                .filter(|mishap| (mishap.place, mishap.symptom) == (place, symptom));
            own.map(|mishap| i64::from(mishap.tokens)).sum()
        };
        Self {
            scene,
            place,
            errors: scene.baseline.records.iter().map(error).collect(),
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
            let runs = self.scene.baseline.records.iter().zip(&self.errors);
            let gain_in = |(record, &error): (&Record, &i64)| {
                let fired = |step: TransitionId| i64::from(record.fired[step.index()]);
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
        let scene = self.scene;
        let gains = scene
            .model
            .net
            .transitions()
            .map(|step| (gain(step), scene.model.origins[step].element));
        let mut useful: Vec<_> = gains.filter(|&(gain, _)| gain > 0).collect();
        useful.sort_by_key(|&(gain, element)| (Reverse(gain), scene.distance(element)));
        useful
            .into_iter()
            .take(most)
            .map(|(_, element)| element)
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// Other ends for one of the place's arcs, which lessens its error or else causes it.
    fn moves(&self, link: ElementId, side: Side, lessens_error: bool) -> Vec<Step> {
        let scene = self.scene;
        let Some(NetNode::Transition(step)) =
            scene.patcher.node(scene.model.end(link, side.opposite()))
        else {
            return Vec::new();
        };
        let others = self.best(Some((step, if lessens_error { -1 } else { 1 })), MOST_MOVED);
        let mut steps: Vec<Step> = others
            .map(|node| Step::MoveLink {
                link,
                side: side.opposite(),
                node,
            })
            .collect();
        if lessens_error {
            return steps;
        }
        let troubled = scene.troubled.iter().filter(|&&other| other != self.place);
        steps.extend(troubled.map(|&other| Step::MoveLink {
            link,
            side,
            node: scene.model.origins[other].element,
        }));
        if side == Side::Join {
            let fires_along = |other: TransitionId| {
                let same =
                    |record: &Record| record.fired[other.index()] == record.fired[step.index()];
                i64::from(
                    scene.machine.rank(other) > scene.machine.rank(step)
                        && scene.baseline.records.iter().all(same),
                )
            };
            steps.extend(
                self.nearest_with(fires_along, MOST_MOVED)
                    .map(|to| Step::Reroute { link, to }),
            );
        }
        steps
    }
}
