//! A story as tokens that move between a model's elements, for any drawing of it.
//!
//! Only changes are recorded, so the size grows with the length of the run and not with the size of
//! the model.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use joinwise_model::{ElementId, Form, Model, PlaceRole, StepRole};
use joinwise_net::{Marking, PlaceId, Tokens, TransitionId};
use serde::Serialize;

use crate::draw::Passage;
use crate::markup::plain;
use crate::story::{self, Story};

/// Where tokens can lie: an element, and for an XRL element its entry, inside or exit.
pub struct Spot {
    pub element: ElementId,
    pub role: PlaceRole,
}

/// `assets/cursor.js` declares its type.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Playback {
    /// Spots with their counts.
    pub start: Vec<(usize, Tokens)>,
    pub steps: Vec<Step>,
    /// The steps from this one on can be repeated for ever.
    pub cycle_start: usize,
}

#[derive(Serialize)]
pub struct Step {
    pub text: String,
    /// The index of the element that it is named after; `None` for steps that are folded.
    pub element: Option<usize>,
    pub moves: Vec<Move>,
    /// The indices of the figures that it adds to the path of the run.
    pub path: Vec<usize>,
}

/// The index of an element that fires, and what that changes.
#[derive(Serialize)]
pub struct Move(pub usize, pub Vec<Change>);

/// A spot, the tokens that it gains or loses, and the index of the edge that they pass along.
#[derive(Serialize)]
pub struct Change(pub usize, pub i64, pub Option<usize>);

pub struct Recorder<'a> {
    model: &'a Model,
    /// The edges, by their ends.
    edges: HashMap<(ElementId, ElementId), ElementId>,
    spot_indices: HashMap<(ElementId, u8), usize>,
    /// Those that the playbacks so far refer to.
    pub spots: Vec<Spot>,
}

impl<'a> Recorder<'a> {
    pub fn new(model: &'a Model) -> Self {
        let links = model.elements.links();
        Self {
            model,
            edges: links.map(|(id, link)| ((link.from, link.to), id)).collect(),
            spot_indices: HashMap::new(),
            spots: Vec::new(),
        }
    }

    /// `None` if the story is no run of the model.
    pub fn record(&mut self, story: &Story) -> Option<Playback> {
        let mut marking = self.model.starts().into_iter().nth(story.start)?;
        let start = self.tokens(&marking);
        let steps = story.run.iter().chain(&story.cycle);
        let steps = steps.map(|step| self.step(&mut marking, step));
        Some(Playback {
            start,
            steps: steps.collect::<Option<_>>()?,
            cycle_start: story.run.len(),
        })
    }

    /// Spots with their counts. Several places can share a spot.
    pub fn tokens(&mut self, marking: &Marking) -> Vec<(usize, Tokens)> {
        let mut counts = BTreeMap::<usize, Tokens>::new();
        for (place, count) in marking.marked() {
            if let Some(spot) = self.spot(place) {
                let sum = counts.entry(spot).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        counts.into_iter().collect()
    }

    fn step(&mut self, marking: &mut Marking, step: &story::Step) -> Option<Step> {
        let moves = step.transitions.iter().map(|&it| self.fire(marking, it));
        let moves: Vec<Move> = moves.collect::<Option<_>>()?;
        let mut path = Vec::new();
        for (&transition, made) in step.transitions.iter().zip(&moves) {
            if !step.is_folded {
                path.push(made.0);
                path.extend(made.1.iter().filter_map(|change| change.2));
                let passages = self.passages(transition, &made.1).into_iter();
                path.extend(passages.map(|it| it.figure(&self.model.elements)));
            }
        }
        path.sort_unstable();
        path.dedup();
        Some(Step {
            text: plain(&step.text),
            element: (!step.is_folded).then(|| step.element.index()),
            moves,
            path,
        })
    }

    /// The ways between blocks that the tokens of a transition take.
    fn passages(&self, transition: TransitionId, changes: &[Change]) -> Vec<Passage> {
        let (elements, origin) = (&self.model.elements, &self.model.origins[transition]);
        if self.model.notation.form != Form::Blocks {
            return Vec::new();
        }
        let mut passages = match &origin.role {
            StepRole::Chooses(chosen) if chosen.is_empty() => vec![Passage::Past(origin.element)],
            StepRole::Chooses(chosen) => chosen.iter().copied().map(Passage::Into).collect(),
            _ => Vec::new(),
        };
        let around = |&inner: &ElementId| elements[inner].parent;
        passages.extend(std::iter::successors(Some(origin.element), around).map(Passage::Into));
        for &Change(spot, delta, _) in changes {
            let Spot { element, role } = self.spots[spot];
            if delta > 0 && role != PlaceRole::Signalled {
                passages.extend(Passage::between(elements, origin.element, element));
                passages.extend((role == PlaceRole::Finished).then_some(Passage::OutOf(element)));
            }
        }
        passages
    }

    fn fire(&mut self, marking: &mut Marking, transition: TransitionId) -> Option<Move> {
        let (net, fired) = (&self.model.net, self.model.origins[transition].element);
        if !net.is_enabled(marking, transition) {
            return None;
        }
        let arcs = &net[transition];
        let emptied = arcs
            .resets
            .iter()
            .map(|&place| (place, marking[place] - arcs.takes(place)));
        let losses = arcs
            .inputs
            .iter()
            .copied()
            .chain(emptied)
            .map(|(place, count)| (place, -i64::from(count)));
        let gains = arcs
            .outputs
            .iter()
            .map(|&(place, count)| (place, i64::from(count)));
        let changes = losses
            .chain(gains)
            .filter(|&(_, delta)| delta != 0)
            .filter_map(|(place, delta)| {
                let spot = self.spot(place)?;
                let site = self.spots[spot].element;
                let ends = if delta < 0 {
                    (site, fired)
                } else {
                    (fired, site)
                };
                let own = self.model.elements[site].link().map(|_| site);
                let edge = own.or(self.edges.get(&ends).copied());
                Some(Change(spot, delta, edge.map(ElementId::index)))
            });
        let changes = changes.collect();
        net.fire(marking, transition).ok()?;
        Some(Move(fired.index(), changes))
    }

    fn spot(&mut self, place: PlaceId) -> Option<usize> {
        let element = self.model.token_site(place)?;
        let role = self.model.origins[place].role;
        let index = self
            .spot_indices
            .entry((element, role as u8))
            .or_insert_with(|| {
                self.spots.push(Spot { element, role });
                self.spots.len() - 1
            });
        Some(*index)
    }
}
