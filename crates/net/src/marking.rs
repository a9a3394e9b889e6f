//! A marking as a plain vector of counts. The engine packs its own.

use std::ops::{Index, IndexMut};

use crate::{PlaceId, WeightedPlace};

pub type Tokens = u32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marking(Vec<Tokens>);

impl Marking {
    pub fn empty(place_count: usize) -> Self {
        Self(vec![0; place_count])
    }

    pub fn with(place_count: usize, tokens: impl IntoIterator<Item = WeightedPlace>) -> Self {
        let mut marking = Self::empty(place_count);
        for (place, count) in tokens {
            marking[place] += count;
        }
        marking
    }

    pub fn counts(&self) -> &[Tokens] {
        &self.0
    }

    pub fn counts_mut(&mut self) -> &mut [Tokens] {
        &mut self.0
    }

    /// The places that hold a token, with their counts.
    pub fn marked(&self) -> impl Iterator<Item = WeightedPlace> + '_ {
        let counts = self.0.iter().enumerate();
        counts.filter_map(|(index, &count)| (count > 0).then_some((PlaceId::new(index), count)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&count| count == 0)
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(ours, theirs)| ours >= theirs)
    }

    pub fn strictly_covers(&self, other: &Self) -> bool {
        self.covers(other) && self != other
    }
}

impl From<Vec<Tokens>> for Marking {
    fn from(counts: Vec<Tokens>) -> Self {
        Self(counts)
    }
}

impl Index<PlaceId> for Marking {
    type Output = Tokens;

    #[inline]
    fn index(&self, place: PlaceId) -> &Tokens {
        &self.0[place.index()]
    }
}

impl IndexMut<PlaceId> for Marking {
    #[inline]
    fn index_mut(&mut self, place: PlaceId) -> &mut Tokens {
        &mut self.0[place.index()]
    }
}
