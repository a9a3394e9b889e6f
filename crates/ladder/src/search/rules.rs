//! The [rules](Rule) of a net, indexed by place as well.

use std::ops::Index;

use joinwise_net::{Change, Guard, Marking, Net, PlaceId, Rule, Tokens, TransitionId};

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
pub(super) struct Rules<'a> {
    rules: &'a [Rule],
    uses: Vec<Uses>,
    size: usize,
}

impl<'a> Rules<'a> {
    pub fn of(net: &'a Net) -> Self {
        let rules = net.rules();
        let mut uses = vec![Uses::default(); net.place_count()];
        for (transition, rule) in net.transitions().zip(rules) {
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
            for effect in rule.effects.iter().filter(|it| it.change.resets()) {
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

impl Index<TransitionId> for Rules<'_> {
    type Output = Rule;

    #[inline]
    fn index(&self, transition: TransitionId) -> &Rule {
        &self.rules[transition.index()]
    }
}

impl Index<PlaceId> for Rules<'_> {
    type Output = Uses;

    #[inline]
    fn index(&self, place: PlaceId) -> &Uses {
        &self.uses[place.index()]
    }
}
