//! The firing rule: every kind of arc as two things only, a range that a place must lie in and a
//! change to it.
//!
//! An arc pair that takes a token and puts it back becomes a range with no change, as a read arc
//! does. A capacity becomes an upper end of the range of each producer. Whatever fires transitions,
//! or compiles them to words, diagrams or clauses, starts from here; only [`crate::replay`] does not.

use crate::{Limit, Marking, Net, PlaceId, Tokens, Transition};

/// The place must hold from `least` to `most` tokens. The range may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub place: PlaceId,
    pub least: Tokens,
    pub most: Tokens,
}

impl Guard {
    #[inline]
    pub fn admits(self, tokens: Tokens) -> bool {
        self.least <= tokens && tokens <= self.most
    }

    pub fn has_ceiling(self) -> bool {
        self.most < Tokens::MAX
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Negative for a loss.
    Add(i64),
    Set(Tokens),
}

impl Change {
    /// `None` if the count would overflow.
    #[inline]
    pub fn apply(self, tokens: Tokens) -> Option<Tokens> {
        match self {
            Self::Add(gain) => Tokens::try_from(i64::from(tokens) + gain).ok(),
            Self::Set(count) => Some(count),
        }
    }

    /// What is added to the count, after it is emptied if it is set.
    pub fn gain(self) -> i64 {
        match self {
            Self::Add(gain) => gain,
            Self::Set(count) => count.into(),
        }
    }

    pub fn resets(self) -> bool {
        matches!(self, Self::Set(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub place: PlaceId,
    pub change: Change,
}

impl Effect {
    pub fn may_raise(self) -> bool {
        matches!(self.change, Change::Add(1..) | Change::Set(1..))
    }

    pub fn may_lower(self) -> bool {
        matches!(self.change, Change::Add(..0) | Change::Set(_))
    }
}

/// One transition. Both lists are sorted by place, and name a place once.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub guards: Vec<Guard>,
    pub effects: Vec<Effect>,
}

impl Rule {
    /// The arcs must be normalized. They need not be in `net`, which only gives the capacities.
    pub fn of(net: &Net, arcs: &Transition) -> Self {
        let mut rule = Self::default();
        let weighted = [&arcs.inputs, &arcs.outputs, &arcs.reads, &arcs.inhibitors];
        let mut places: Vec<PlaceId> = weighted.into_iter().flatten().map(|arc| arc.0).collect();
        places.extend(&arcs.resets);
        places.sort_unstable();
        places.dedup();
        for place in places {
            let change = match arcs.resets.binary_search(&place) {
                Ok(_) => Change::Set(arcs.gives(place)),
                Err(_) => Change::Add(i64::from(arcs.gives(place)) - i64::from(arcs.takes(place))),
            };
            let guard = guard_on(place, net.capacity(place), arcs, change);
            if guard.least > 0 || guard.has_ceiling() {
                rule.guards.push(guard);
            }
            if change != Change::Add(0) {
                rule.effects.push(Effect { place, change });
            }
        }
        rule
    }

    #[inline]
    pub fn is_enabled(&self, marking: &Marking) -> bool {
        (self.guards.iter()).all(|guard| guard.admits(marking[guard.place]))
    }

    /// Fires in a marking that enables it, and tells `changed` each place that changes, with its
    /// count before and after. After an overflow the marking is of no further use.
    #[inline]
    pub fn fire(
        &self,
        marking: &mut Marking,
        mut changed: impl FnMut(PlaceId, Tokens, Tokens),
    ) -> Result<(), Limit> {
        for effect in &self.effects {
            let before = marking[effect.place];
            let after = effect.change.apply(before).ok_or(Limit::Tokens)?;
            marking[effect.place] = after;
            if before != after {
                changed(effect.place, before, after);
            }
        }
        Ok(())
    }

    /// The places whose count it depends on and leaves as it is.
    pub fn tested(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let guarded = self.guards.iter().map(|guard| guard.place);
        guarded.filter(|&place| self.effect_on(place).is_none())
    }

    /// The places that it changes, and then those that it only tests.
    pub fn places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.effects.iter().map(|it| it.place).chain(self.tested())
    }

    pub fn size(&self) -> usize {
        1 + self.guards.len() + self.effects.len()
    }

    /// The places that must hold a token.
    pub fn needed(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let needing = self.guards.iter().filter(|guard| guard.least > 0);
        needing.map(|guard| guard.place)
    }

    pub fn raised(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let raising = self.effects.iter().filter(|effect| effect.may_raise());
        raising.map(|effect| effect.place)
    }

    pub fn lowered(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let lowering = self.effects.iter().filter(|effect| effect.may_lower());
        lowering.map(|effect| effect.place)
    }

    /// The ways in which it may move a count: twice the place's index, plus one for upwards.
    pub fn movements(&self) -> impl Iterator<Item = usize> + '_ {
        let falls = self.lowered().map(|place| 2 * place.index());
        falls.chain(self.raised().map(|place| 2 * place.index() + 1))
    }

    /// The range that `place` must lie in, which may be all counts.
    pub fn guard_on(&self, place: PlaceId) -> Guard {
        let found = self.guards.binary_search_by_key(&place, |it| it.place);
        let any_count = Guard {
            place,
            least: 0,
            most: Tokens::MAX,
        };
        found.map_or(any_count, |at| self.guards[at])
    }

    pub fn effect_on(&self, place: PlaceId) -> Option<Effect> {
        let found = self.effects.binary_search_by_key(&place, |it| it.place);
        found.ok().map(|at| self.effects[at])
    }

    pub fn change_to(&self, place: PlaceId) -> Change {
        self.effect_on(place).map_or(Change::Add(0), |it| it.change)
    }

    pub fn overwrites(&self, place: PlaceId) -> bool {
        self.change_to(place).resets()
    }

    /// The places that are sure to hold a token once it has fired.
    pub fn left_marked(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let is_kept = |&place: &PlaceId| {
            self.effect_on(place).is_none_or(|effect| {
                !effect.may_raise() && effect.change.apply(self.guard_on(place).least) != Some(0)
            })
        };
        self.raised().chain(self.needed().filter(is_kept))
    }
}

fn guard_on(place: PlaceId, capacity: Option<Tokens>, arcs: &Transition, change: Change) -> Guard {
    let weight_in = |list: &[(PlaceId, Tokens)]| {
        let found = list.binary_search_by_key(&place, |arc| arc.0);
        found.ok().map(|at| list[at].1)
    };
    let least = arcs.takes(place).max(weight_in(&arcs.reads).unwrap_or(0));
    let uninhibited = weight_in(&arcs.inhibitors).map_or(Tokens::MAX, |weight| weight - 1);
    let fitting = match (capacity.filter(|_| arcs.gives(place) > 0), change) {
        (Some(capacity), Change::Add(delta)) => i64::from(capacity) - delta,
        (Some(capacity), Change::Set(count)) if count > capacity => -1,
        _ => i64::MAX,
    };
    let (least, most) = match Tokens::try_from(fitting.min(i64::from(uninhibited))) {
        Ok(most) => (least, most),
        Err(_) => (1, 0),
    };
    Guard { place, least, most }
}
