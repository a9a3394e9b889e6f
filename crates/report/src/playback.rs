//! A witness as tokens that move on a drawing.
//!
//! Its steps are those of [`Model::trace`], so the player lists what the text report prints. Each
//! takes along the unseen steps of the net that follow it. Only changes are recorded, so the size
//! grows with the length of the run and not with the size of the model.

use hashbrown::HashMap;
use joinwise_model::{ElementId, Model, PlaceRole, Witness};
use joinwise_net::{Marking, PlaceId, Tokens, TransitionId};
use serde::Serialize;

use crate::draw::{Point, Scene};
use crate::markup::plain;

/// Where tokens can lie: an element, and for an XRL element its entry, inside or exit.
pub struct Spot {
    pub element: ElementId,
    pub role: PlaceRole,
    /// `None` if the element is not drawn.
    pub anchor: Option<Point>,
}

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
    pub moves: Vec<Move>,
}

/// The index of an element that fires, and what that changes.
#[derive(Serialize)]
pub struct Move(pub usize, pub Vec<Change>);

/// A spot, the tokens that it gains or loses, and the index of the edge that they pass along.
#[derive(Serialize)]
pub struct Change(pub usize, pub i64, pub Option<usize>);

pub struct Recorder<'a> {
    model: &'a Model,
    scene: &'a Scene,
    /// The drawn edges, by their ends.
    edges: HashMap<(ElementId, ElementId), ElementId>,
    spot_indices: HashMap<(ElementId, u8), usize>,
    /// Those that the playbacks so far refer to.
    pub spots: Vec<Spot>,
}

impl<'a> Recorder<'a> {
    pub fn new(model: &'a Model, scene: &'a Scene) -> Self {
        let drawn = model
            .elements
            .links()
            .filter(|&(id, _)| scene.edge(id).is_some());
        Self {
            model,
            scene,
            edges: drawn.map(|(id, link)| ((link.from, link.to), id)).collect(),
            spot_indices: HashMap::new(),
            spots: Vec::new(),
        }
    }

    /// `None` if the witness is no run of the model.
    pub fn record(&mut self, witness: &Witness) -> Option<Playback> {
        let mut marking = self.model.starts().into_iter().nth(witness.run.start)?;
        let start = self.tokens(&marking);
        let mut steps = self.steps(&mut marking, &witness.run.steps)?;
        let cycle_start = steps.len();
        steps.extend(self.steps(&mut marking, &witness.cycle)?);
        Some(Playback {
            start,
            steps,
            cycle_start,
        })
    }

    /// Spots with their counts. Several places can share a spot.
    pub fn tokens(&mut self, marking: &Marking) -> Vec<(usize, Tokens)> {
        let mut counts = std::collections::BTreeMap::<usize, Tokens>::new();
        for (place, count) in marking.marked() {
            if let Some(spot) = self.spot(place) {
                let sum = counts.entry(spot).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        counts.into_iter().collect()
    }

    fn steps(&mut self, marking: &mut Marking, run: &[TransitionId]) -> Option<Vec<Step>> {
        let mut trace = self.model.trace(run).into_iter().peekable();
        let step = |text: &str| Step {
            text: plain(text),
            moves: Vec::new(),
        };
        let mut current = step(
            &trace
                .next()
                .map_or("(silent steps)".to_owned(), |first| first.text),
        );
        let mut steps = Vec::new();
        for (position, &transition) in run.iter().enumerate() {
            if let Some(next) = trace.next_if(|next| next.position == position) {
                steps.push(std::mem::replace(&mut current, step(&next.text)));
            }
            current.moves.push(self.fire(marking, transition)?);
        }
        steps.extend((!run.is_empty()).then_some(current));
        Some(steps)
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
                let edge = self
                    .scene
                    .edge(site)
                    .map(|_| site)
                    .or(self.edges.get(&ends).copied());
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
                self.spots.push(Spot {
                    element,
                    role,
                    anchor: self.scene.token_anchor(element, role),
                });
                self.spots.len() - 1
            });
        Some(*index)
    }
}

impl Step {
    /// The indices of the elements that fire in it, and of the edges that its tokens pass along.
    pub fn visited(&self) -> impl Iterator<Item = usize> + '_ {
        self.moves.iter().flat_map(|Move(fired, changes)| {
            std::iter::once(*fired).chain(changes.iter().filter_map(|change| change.2))
        })
    }
}
