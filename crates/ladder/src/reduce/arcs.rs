//! The arcs at one node of a draft, by kind.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use joinwise_net::Tokens;

/// What the transition does to the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArcKind {
    Take,
    Give,
    Read,
    Inhibit,
    /// Always of weight 1.
    Reset,
}

const KINDS: [ArcKind; 5] = [
    ArcKind::Take,
    ArcKind::Give,
    ArcKind::Read,
    ArcKind::Inhibit,
    ArcKind::Reset,
];

/// The far ends of the arcs of one kind, in order, with their weights.
#[derive(PartialEq, Eq)]
pub struct Ends<Id>(BTreeMap<Id, Tokens>);

impl<Id: Copy + Ord> Ends<Id> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// 0 if there is no such arc.
    pub fn weight(&self, end: Id) -> Tokens {
        self.0.get(&end).copied().unwrap_or(0)
    }

    pub fn contains(&self, end: Id) -> bool {
        self.weight(end) > 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, Tokens)> + '_ {
        self.0.iter().map(|(&end, &weight)| (end, weight))
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.iter().map(|arc| arc.0)
    }

    pub fn to_vec(&self) -> Vec<(Id, Tokens)> {
        self.iter().collect()
    }

    /// The arc, if there is exactly one.
    pub fn only(&self) -> Option<(Id, Tokens)> {
        (self.len() == 1).then(|| self.iter().next()).flatten()
    }

    /// Returns the weight that the arc had.
    pub fn set(&mut self, end: Id, weight: Tokens) -> Tokens {
        let old = match weight {
            0 => self.0.remove(&end),
            _ => self.0.insert(end, weight),
        };
        old.unwrap_or(0)
    }
}

#[derive(PartialEq, Eq)]
pub struct Arcs<Id>([Ends<Id>; KINDS.len()]);

impl<Id> Default for Arcs<Id> {
    fn default() -> Self {
        Self(KINDS.map(|_| Ends(BTreeMap::new())))
    }
}

impl<Id: Copy + Ord> Arcs<Id> {
    pub fn len(&self) -> usize {
        self.0.iter().map(Ends::len).sum()
    }

    pub fn has_none(&self, kinds: &[ArcKind]) -> bool {
        kinds.iter().all(|&kind| self[kind].is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = (ArcKind, Id, Tokens)> + '_ {
        let of_kind = |kind| {
            self[kind]
                .iter()
                .map(move |(end, weight)| (kind, end, weight))
        };
        KINDS.into_iter().flat_map(of_kind)
    }

    pub fn to_vec(&self) -> Vec<(ArcKind, Id, Tokens)> {
        self.iter().collect()
    }
}

impl<Id> Index<ArcKind> for Arcs<Id> {
    type Output = Ends<Id>;

    fn index(&self, kind: ArcKind) -> &Ends<Id> {
        &self.0[kind as usize]
    }
}

impl<Id> IndexMut<ArcKind> for Arcs<Id> {
    fn index_mut(&mut self, kind: ArcKind) -> &mut Ends<Id> {
        &mut self.0[kind as usize]
    }
}
