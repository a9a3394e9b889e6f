//! The arcs at one node of a draft, by kind.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use either::Either;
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

/// Up to this many arcs a sorted list is quicker than a tree.
const FEW: usize = 32;

/// The far ends of the arcs of one kind, in order, with their weights.
pub enum Ends<Id> {
    Few(Vec<(Id, Tokens)>),
    Many(BTreeMap<Id, Tokens>),
}

impl<Id: Copy + Ord> PartialEq for Ends<Id> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl<Id: Copy + Ord> Ends<Id> {
    pub fn len(&self) -> usize {
        match self {
            Self::Few(list) => list.len(),
            Self::Many(tree) => tree.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// 0 if there is no such arc.
    pub fn weight(&self, end: Id) -> Tokens {
        let found = match self {
            Self::Few(list) => list.iter().find(|arc| arc.0 == end).map(|arc| &arc.1),
            Self::Many(tree) => tree.get(&end),
        };
        found.copied().unwrap_or(0)
    }

    pub fn contains(&self, end: Id) -> bool {
        self.weight(end) > 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, Tokens)> + '_ {
        match self {
            Self::Few(list) => Either::Left(list.iter().copied()),
            Self::Many(tree) => Either::Right(tree.iter().map(|(&end, &weight)| (end, weight))),
        }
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
        let old = match self {
            Self::Many(tree) if weight == 0 => tree.remove(&end),
            Self::Many(tree) => tree.insert(end, weight),
            Self::Few(list) => match list.binary_search_by_key(&end, |arc| arc.0) {
                Ok(at) if weight == 0 => Some(list.remove(at).1),
                Ok(at) => Some(std::mem::replace(&mut list[at].1, weight)),
                Err(_) if weight == 0 => None,
                Err(at) => {
                    list.insert(at, (end, weight));
                    if list.len() > FEW {
                        *self = Self::Many(list.drain(..).collect());
                    }
                    None
                }
            },
        };
        old.unwrap_or(0)
    }
}

#[derive(PartialEq)]
pub struct Arcs<Id: Copy + Ord>([Ends<Id>; KINDS.len()]);

impl<Id: Copy + Ord> Default for Arcs<Id> {
    fn default() -> Self {
        Self(KINDS.map(|_| Ends::Few(Vec::new())))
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

impl<Id: Copy + Ord> Index<ArcKind> for Arcs<Id> {
    type Output = Ends<Id>;

    fn index(&self, kind: ArcKind) -> &Ends<Id> {
        &self.0[kind as usize]
    }
}

impl<Id: Copy + Ord> IndexMut<ArcKind> for Arcs<Id> {
    fn index_mut(&mut self, kind: ArcKind) -> &mut Ends<Id> {
        &mut self.0[kind as usize]
    }
}
