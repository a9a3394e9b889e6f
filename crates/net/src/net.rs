//! The net.

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use crate::{Limit, Marking, Rule, Tokens, Transition, index_type};

index_type!(
    /// A place of one [`Net`].
    PlaceId
);
index_type!(
    /// A transition of one [`Net`].
    TransitionId
);

/// A place/transition net with weights, capacities, and read, inhibitor and reset arcs.
#[derive(Clone, Debug)]
pub struct Net {
    capacities: Vec<Option<Tokens>>,
    transitions: Vec<Transition>,
    neighbours: Vec<Neighbours>,
    /// Made at the first use, since most nets are decided without firing anything.
    rules: OnceLock<Vec<Rule>>,
}

impl PartialEq for Net {
    fn eq(&self, other: &Self) -> bool {
        self.capacities == other.capacities && self.transitions == other.transitions
    }
}

impl Eq for Net {}

#[derive(Clone, Debug, Default)]
struct Neighbours {
    producers: Vec<TransitionId>,
    consumers: Vec<TransitionId>,
    readers: Vec<TransitionId>,
    inhibited: Vec<TransitionId>,
    resetters: Vec<TransitionId>,
}

impl Net {
    pub fn place_count(&self) -> usize {
        self.capacities.len()
    }

    pub fn transition_count(&self) -> usize {
        self.transitions.len()
    }

    pub fn places(&self) -> impl DoubleEndedIterator<Item = PlaceId> + Clone + use<> {
        (0..self.place_count()).map(PlaceId::new)
    }

    pub fn transitions(&self) -> impl DoubleEndedIterator<Item = TransitionId> + Clone + use<> {
        (0..self.transition_count()).map(TransitionId::new)
    }

    /// A transition is disabled if firing it would leave more than this in the place.
    pub fn capacity(&self, place: PlaceId) -> Option<Tokens> {
        self.capacities.get(place.index()).copied().flatten()
    }

    pub fn producers(&self, place: PlaceId) -> &[TransitionId] {
        &self.neighbours[place.index()].producers
    }

    pub fn consumers(&self, place: PlaceId) -> &[TransitionId] {
        &self.neighbours[place.index()].consumers
    }

    pub fn readers(&self, place: PlaceId) -> &[TransitionId] {
        &self.neighbours[place.index()].readers
    }

    /// The transitions that tokens in `place` hold back.
    pub fn inhibited(&self, place: PlaceId) -> &[TransitionId] {
        &self.neighbours[place.index()].inhibited
    }

    pub fn resetters(&self, place: PlaceId) -> &[TransitionId] {
        &self.neighbours[place.index()].resetters
    }

    /// No inhibitor arc, reset arc or capacity: extra tokens never change what a run does.
    pub fn is_plain(&self) -> bool {
        let is_plain = |arcs: &Transition| arcs.inhibitors.is_empty() && arcs.resets.is_empty();
        self.capacities.iter().all(Option::is_none) && self.transitions.iter().all(is_plain)
    }

    /// Indexed by transition.
    #[inline]
    pub fn rules(&self) -> &[Rule] {
        let rule = |arcs| Rule::of(self, arcs);
        (self.rules).get_or_init(|| self.transitions.iter().map(rule).collect())
    }

    #[inline]
    pub fn rule(&self, transition: TransitionId) -> &Rule {
        &self.rules()[transition.index()]
    }

    pub fn is_enabled(&self, marking: &Marking, transition: TransitionId) -> bool {
        self.rule(transition).is_enabled(marking)
    }

    pub fn enabled<'a>(&'a self, marking: &'a Marking) -> impl Iterator<Item = TransitionId> + 'a {
        self.transitions()
            .filter(|&transition| self.is_enabled(marking, transition))
    }

    /// Fires an enabled transition. After an overflow the marking is of no further use.
    pub fn fire(&self, marking: &mut Marking, transition: TransitionId) -> Result<(), Limit> {
        self.rule(transition).fire(marking, |_, _, _| ())
    }

    /// The transitions that firing `arcs` can enable, some more than once.
    pub fn may_enable<'a>(&'a self, arcs: &'a Transition) -> impl Iterator<Item = TransitionId> {
        let known = |place: PlaceId| Some((place, self.neighbours.get(place.index())?));
        let raised = arcs.outputs.iter().map(|arc| arc.0).filter_map(known);
        let supplied = raised.flat_map(|(_, near)| [&near.consumers[..], &near.readers]);
        let taken = arcs.inputs.iter().map(|arc| arc.0);
        let lowered = taken.chain(arcs.resets.iter().copied()).filter_map(known);
        let released = lowered.flat_map(|(place, near)| {
            let crowded_out = self.capacity(place).map_or(&[][..], |_| &near.producers);
            [&near.inhibited, crowded_out]
        });
        supplied.chain(released).flatten().copied()
    }

    /// A copy to extend, with the same ids.
    pub fn to_builder(&self) -> NetBuilder {
        NetBuilder {
            capacities: self.capacities.clone(),
            transitions: self.transitions.clone(),
        }
    }
}

impl Index<TransitionId> for Net {
    type Output = Transition;

    #[inline]
    fn index(&self, transition: TransitionId) -> &Transition {
        &self.transitions[transition.index()]
    }
}

#[derive(Clone, Debug, Default)]
pub struct NetBuilder {
    capacities: Vec<Option<Tokens>>,
    transitions: Vec<Transition>,
}

impl NetBuilder {
    pub fn place(&mut self) -> PlaceId {
        self.capacities.push(None);
        PlaceId::new(self.capacities.len() - 1)
    }

    pub fn set_capacity(&mut self, place: PlaceId, capacity: Option<Tokens>) {
        self.capacities[place.index()] = capacity;
    }

    pub fn transition(&mut self, arcs: Transition) -> TransitionId {
        self.transitions.push(arcs);
        TransitionId::new(self.transitions.len() - 1)
    }

    pub fn place_count(&self) -> usize {
        self.capacities.len()
    }

    pub fn transition_count(&self) -> usize {
        self.transitions.len()
    }

    /// Keeps the first `count` transitions.
    pub fn truncate(&mut self, count: usize) {
        self.transitions.truncate(count);
    }

    pub fn build(mut self) -> Net {
        let mut neighbours = vec![Neighbours::default(); self.capacities.len()];
        for (index, arcs) in self.transitions.iter_mut().enumerate() {
            arcs.normalize();
            let transition = TransitionId::new(index);
            for (place, _) in &arcs.inputs {
                neighbours[place.index()].consumers.push(transition);
            }
            for (place, _) in &arcs.outputs {
                neighbours[place.index()].producers.push(transition);
            }
            for (place, _) in &arcs.reads {
                neighbours[place.index()].readers.push(transition);
            }
            for (place, _) in &arcs.inhibitors {
                neighbours[place.index()].inhibited.push(transition);
            }
            for place in &arcs.resets {
                neighbours[place.index()].resetters.push(transition);
            }
        }
        Net {
            capacities: self.capacities,
            transitions: self.transitions,
            neighbours,
            rules: OnceLock::new(),
        }
    }
}

impl Index<TransitionId> for NetBuilder {
    type Output = Transition;

    fn index(&self, transition: TransitionId) -> &Transition {
        &self.transitions[transition.index()]
    }
}

impl IndexMut<TransitionId> for NetBuilder {
    fn index_mut(&mut self, transition: TransitionId) -> &mut Transition {
        &mut self.transitions[transition.index()]
    }
}
