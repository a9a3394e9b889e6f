//! Every kind of arc as two things only: a range that a place must lie in, and a change to it.
//!
//! An arc pair that takes a token and puts it back becomes a range with no change, so it is a read
//! arc to every rung. A capacity becomes an upper end of the range of each producer.

use std::ops::Index;

use joinwise_net::{Marking, Net, PlaceId, Tokens, Transition, TransitionId};

/// The place must hold from `least` to `most` tokens. The range may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Guard {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Add(i64),
    Set(Tokens),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Effect {
    pub place: PlaceId,
    pub change: Change,
}

impl Effect {
    /// `None` if the count would overflow.
    #[inline]
    pub fn apply(self, tokens: Tokens) -> Option<Tokens> {
        match self.change {
            Change::Add(delta) => Tokens::try_from(i64::from(tokens) + delta).ok(),
            Change::Set(count) => Some(count),
        }
    }

    pub fn may_raise(self) -> bool {
        matches!(self.change, Change::Add(1..) | Change::Set(1..))
    }

    pub fn may_lower(self) -> bool {
        matches!(self.change, Change::Add(..0) | Change::Set(_))
    }
}

/// One transition. Both lists are sorted by place, and name a place once.
#[derive(Debug, Default)]
pub(super) struct Rule {
    pub guards: Vec<Guard>,
    pub effects: Vec<Effect>,
}

impl Rule {
    fn of(net: &Net, arcs: &Transition) -> Self {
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

    pub fn overwrites(&self, place: PlaceId) -> bool {
        matches!(
            self.effect_on(place),
            Some(Effect {
                change: Change::Set(_),
                ..
            })
        )
    }

    /// The places that are sure to hold a token once it has fired.
    pub fn left_marked(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let is_kept = |&place: &PlaceId| {
            self.effect_on(place).is_none_or(|effect| {
                !effect.may_raise() && effect.apply(self.guard_on(place).least) != Some(0)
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

/// The transitions around one place.
#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    pub guards: Vec<(TransitionId, Guard)>,
    pub raisers: Vec<TransitionId>,
    pub lowerers: Vec<TransitionId>,
    /// Those of the lowerers that overwrite the count.
    pub setters: Vec<TransitionId>,
    /// Every transition that changes the count, and how.
    pub changes: Vec<(TransitionId, Change)>,
}

/// A whole net, indexed by transition and by place.
pub(super) struct Rules {
    rules: Vec<Rule>,
    uses: Vec<Uses>,
    size: usize,
}

impl Rules {
    pub fn of(net: &Net) -> Self {
        let rules: Vec<Rule> = net
            .transitions()
            .map(|id| Rule::of(net, &net[id]))
            .collect();
        let mut uses = vec![Uses::default(); net.place_count()];
        for (transition, rule) in net.transitions().zip(&rules) {
            for &guard in &rule.guards {
                uses[guard.place.index()].guards.push((transition, guard));
            }
            for effect in &rule.effects {
                uses[effect.place.index()]
                    .changes
                    .push((transition, effect.change));
            }
            for place in rule.raised() {
                uses[place.index()].raisers.push(transition);
            }
            for place in rule.lowered() {
                uses[place.index()].lowerers.push(transition);
            }
            for effect in rule
                .effects
                .iter()
                .filter(|it| matches!(it.change, Change::Set(_)))
            {
                uses[effect.place.index()].setters.push(transition);
            }
        }
        let size = uses.len() + rules.iter().map(Rule::size).sum::<usize>();
        Self { rules, uses, size }
    }

    /// The steps that one pass over the net takes.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn place_count(&self) -> usize {
        self.uses.len()
    }

    pub fn transition_count(&self) -> usize {
        self.rules.len()
    }

    pub fn places(&self) -> impl Iterator<Item = PlaceId> + use<> {
        (0..self.uses.len()).map(PlaceId::new)
    }

    pub fn transitions(&self) -> impl Iterator<Item = TransitionId> + use<> {
        (0..self.rules.len()).map(TransitionId::new)
    }

    /// The transitions with a guard that fails in `marking`, and that a [movement](Rule::movements)
    /// may make hold.
    pub fn helped_by(
        &self,
        movement: usize,
        marking: &Marking,
    ) -> impl Iterator<Item = TransitionId> {
        let (place, is_up) = (PlaceId::new(movement / 2), movement % 2 == 1);
        let tokens = marking[place];
        let is_helped =
            move |guard: Guard| !guard.admits(tokens) && (tokens < guard.least) == is_up;
        (self[place].guards.iter())
            .filter_map(move |&(waiting, guard)| is_helped(guard).then_some(waiting))
    }

    /// The transitions that may move `tokens` towards the range of `guard`.
    pub fn helpers(&self, guard: Guard, tokens: Tokens) -> &[TransitionId] {
        let uses = &self[guard.place];
        if tokens < guard.least {
            &uses.raisers
        } else {
            &uses.lowerers
        }
    }
}

impl Index<TransitionId> for Rules {
    type Output = Rule;

    #[inline]
    fn index(&self, transition: TransitionId) -> &Rule {
        &self.rules[transition.index()]
    }
}

impl Index<PlaceId> for Rules {
    type Output = Uses;

    #[inline]
    fn index(&self, place: PlaceId) -> &Uses {
        &self.uses[place.index()]
    }
}
