//! What a net must do to be sound. Every notion of soundness is one [`Goal`].

use fixedbitset::FixedBitSet;

use crate::{Marking, Net, PlaceId, Tokens, TransitionId};

/// A net meets its goal when, over the markings reachable from any start:
///
/// 1. no safe place ever holds two tokens;
/// 2. a final marking stays reachable;
/// 3. no marking is [improper](Goal::is_improper);
/// 4. in each group, some transition can fire.
///
/// A marking that breaks the first is a fault in itself, and no search goes on from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub starts: Vec<Marking>,
    pub completion: Completion,
    /// Indexed by place.
    pub safe: FixedBitSet,
    pub must_fire: Vec<Vec<TransitionId>>,
}

/// Which markings are final.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Completion {
    /// One of these. Any other marking that covers one is improper.
    Exactly(Vec<Marking>),
    /// Every token lies in one of `places`, however many there are; the empty marking is final.
    Resting {
        /// Indexed by place.
        places: FixedBitSet,
        /// A final marking that enables a transition is improper, as for extended workflow nets.
        must_be_dead: bool,
    },
}

impl Goal {
    /// Classical soundness: from `start` to one of `finals`, with no dead transition.
    pub fn classical(net: &Net, start: Marking, finals: Vec<Marking>) -> Self {
        Self {
            starts: vec![start],
            completion: Completion::Exactly(finals),
            safe: FixedBitSet::with_capacity(net.place_count()),
            must_fire: net
                .transitions()
                .map(|transition| vec![transition])
                .collect(),
        }
    }

    /// Classical soundness from one token in `source` to one in `sink`.
    pub fn workflow(net: &Net, source: PlaceId, sink: PlaceId) -> Self {
        let one_token = |place| Marking::with(net.place_count(), [(place, 1)]);
        Self::classical(net, one_token(source), vec![one_token(sink)])
    }

    /// The same, where transitions may be dead.
    pub fn weakened(&self) -> Self {
        Self {
            must_fire: Vec::new(),
            ..self.clone()
        }
    }

    /// The places that a start and a final marking both mark. All cases share their tokens.
    pub fn resources(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let marked = self.starts.iter().flat_map(Marking::marked);
        marked
            .map(|(place, _)| place)
            .filter(|&place| self.may_rest_in(place))
    }

    /// What `marking` is to one case, for this many. `None` if a count overflows.
    pub fn times(&self, marking: &Marking, cases: Tokens) -> Option<Marking> {
        let mut product = marking.clone();
        self.resources().for_each(|place| product[place] = 0);
        for count in product.counts_mut() {
            *count = count.checked_mul(cases)?;
        }
        self.resources()
            .for_each(|place| product[place] = marking[place]);
        Some(product)
    }

    /// A goal with exact final markings, for this many cases at once. `None` if a count overflows.
    pub fn for_cases(&self, cases: Tokens) -> Option<Self> {
        let all = |markings: &[Marking]| -> Option<Vec<Marking>> {
            markings.iter().map(|it| self.times(it, cases)).collect()
        };
        Some(Self {
            starts: all(&self.starts)?,
            completion: Completion::Exactly(all(self.finals())?),
            ..self.clone()
        })
    }

    /// The final markings, if the goal lists them, and else none.
    pub fn finals(&self) -> &[Marking] {
        match &self.completion {
            Completion::Exactly(finals) => finals,
            Completion::Resting { .. } => &[],
        }
    }

    /// A final marking that enables a transition is improper.
    pub fn must_end_dead(&self) -> bool {
        matches!(self.completion, Completion::Resting { must_be_dead, .. } if must_be_dead)
    }

    pub fn is_final(&self, marking: &Marking) -> bool {
        match &self.completion {
            Completion::Exactly(finals) => finals.contains(marking),
            Completion::Resting { places, .. } => marking
                .marked()
                .all(|(place, _)| places.contains(place.index())),
        }
    }

    /// The case looks complete, yet something is left over or can still happen.
    pub fn is_improper(&self, net: &Net, marking: &Marking) -> bool {
        match &self.completion {
            Completion::Exactly(finals) => {
                !finals.contains(marking) && finals.iter().any(|end| marking.covers(end))
            }
            Completion::Resting { must_be_dead, .. } => {
                *must_be_dead && self.is_final(marking) && net.enabled(marking).next().is_some()
            }
        }
    }

    /// The first safe place that holds more than one token.
    pub fn overfull_place(&self, marking: &Marking) -> Option<PlaceId> {
        self.safe
            .ones()
            .map(PlaceId::new)
            .find(|&place| marking[place] > 1)
    }

    /// The groups that must fire and have no transition in `firing`.
    pub fn groups_outside(&self, firing: &FixedBitSet) -> Vec<usize> {
        let fires = |step: &TransitionId| firing.contains(step.index());
        let is_silent = |&group: &usize| !self.must_fire[group].iter().any(fires);
        (0..self.must_fire.len()).filter(is_silent).collect()
    }

    /// Whether tokens in `place` can be part of a final marking.
    pub fn may_rest_in(&self, place: PlaceId) -> bool {
        match &self.completion {
            Completion::Exactly(finals) => finals.iter().any(|end| end[place] > 0),
            Completion::Resting { places, .. } => places.contains(place.index()),
        }
    }

    /// Whether a cycle that gains tokens for ever disproves the goal, wherever the tokens gather.
    ///
    /// It does for exact final markings on a plain net: the run that completes without the extra
    /// tokens also fires with them, and leaves them behind.
    pub fn needs_boundedness(&self, net: &Net) -> bool {
        matches!(self.completion, Completion::Exactly(_)) && net.is_plain()
    }
}
