//! Proves, by a small search near a place, that the tokens in a set of places stay below a ceiling.
//!
//! The proof is an induction: the inequality holds at every start, and no transition breaks it.
//! The set is grown backwards. A transition that puts more into the set than it takes out must
//! have got the token from one of its inputs, so that input joins the set. Picking the wrong input
//! only loses the proof, since every transition that could break it is checked at the end.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use joinwise_net::effort::ladder::{HUB_NEIGHBOURS, INVARIANT_ARCS};
use joinwise_net::{Marking, PlaceId, Tokens, TransitionId};

use super::arcs::ArcKind::{self, Give, Inhibit, Reset, Take};
use super::draft::Draft;

/// `per_token` times the tokens in `places` is at most `per_ceiling` times those in `ceiling`.
pub struct Bound {
    pub places: BTreeSet<PlaceId>,
    /// `None` stands for a place that always holds one token.
    ceiling: Option<PlaceId>,
    per_token: i128,
    per_ceiling: i128,
}

impl Bound {
    /// The claim that `ratio.1` tokens in `places` mean at least `ratio.0` in `ceiling`.
    pub fn claim(places: &[PlaceId], ceiling: Option<PlaceId>, ratio: (Tokens, Tokens)) -> Self {
        Self {
            places: places.iter().copied().collect(),
            ceiling,
            per_token: ratio.0.into(),
            per_ceiling: ratio.1.into(),
        }
    }

    /// Adds places until the claim is inductive, looking at no more than `reach` arcs.
    pub fn prove(mut self, draft: &Draft, mut reach: usize) -> Option<Self> {
        let mut pending: Vec<TransitionId> = self.threats(draft).take(reach + 1).collect();
        reach = reach.checked_sub(pending.len())?;
        while let Some(step) = pending.pop() {
            if self.survives(draft, step) {
                continue;
            }
            let inputs = draft[step].arcs[Take].ids();
            let fresh = inputs.filter(|&input| !self.mentions(input));
            let input = thinnest(draft, fresh)?;
            let givers = &draft[input].arcs[Give];
            reach = reach.checked_sub(givers.len() + 1)?;
            self.places.insert(input);
            pending.push(step);
            pending.extend(givers.ids());
        }
        let holds_at = |start| self.slack(start) >= 0;
        let is_proved = draft.goal.starts.iter().all(holds_at)
            && self.threats(draft).all(|step| self.survives(draft, step));
        is_proved.then_some(self)
    }

    /// Whether `step` finds at least `wanted` tokens in the ceiling whenever it finds what it
    /// needs in the set.
    pub fn guarantees(&self, draft: &Draft, step: TransitionId, wanted: Tokens) -> bool {
        let needed = self.total(draft, step, Take);
        let needed = needed.max(self.total(draft, step, ArcKind::Read));
        needed * self.per_token > (i128::from(wanted) - 1) * self.per_ceiling
    }

    /// Whether both sides are equal at all times, and in every exact final marking.
    pub fn is_equation(&self, draft: &Draft) -> bool {
        let Some(ceiling) = self.ceiling else {
            return false;
        };
        let resetters = &draft[ceiling].arcs[Reset];
        let keeps_balance = |step: TransitionId| match resetters.contains(step) {
            true => {
                let left = draft[step].arcs[Give].weight(ceiling);
                self.per_token * self.total(draft, step, Give)
                    == self.per_ceiling * i128::from(left)
            }
            false => self.gain(draft, step) == 0,
        };
        let is_balanced = |place: PlaceId| {
            let arcs = &draft[place].arcs;
            arcs[Reset] == *resetters && arcs[Take].ids().chain(arcs[Give].ids()).all(keeps_balance)
        };
        let mut pinned = draft.goal.starts.iter().chain(draft.finals());
        pinned.all(|marking| self.slack(marking) == 0)
            && self
                .places
                .iter()
                .copied()
                .chain([ceiling])
                .all(is_balanced)
    }

    fn mentions(&self, place: PlaceId) -> bool {
        self.ceiling == Some(place) || self.places.contains(&place)
    }

    /// The transitions that lower the ceiling or add to the set.
    fn threats<'a>(&'a self, draft: &'a Draft) -> impl Iterator<Item = TransitionId> + 'a {
        let lowering = self.ceiling.into_iter().flat_map(|ceiling| {
            let arcs = &draft[ceiling].arcs;
            arcs[Take].ids().chain(arcs[Reset].ids())
        });
        let raising = self
            .places
            .iter()
            .flat_map(|&place| draft[place].arcs[Give].ids());
        lowering.chain(raising)
    }

    fn survives(&self, draft: &Draft, step: TransitionId) -> bool {
        let arcs = &draft[step].arcs;
        let resets_ceiling = self
            .ceiling
            .is_some_and(|place| arcs[Reset].contains(place));
        if !resets_ceiling && self.gain(draft, step) <= 0 {
            return true;
        }
        // If it leaves nothing of what was in the set, only what it gives counts, on both sides.
        let clears =
            |&place: &PlaceId| arcs[Reset].contains(place) || arcs[Inhibit].weight(place) == 1;
        let left_in_ceiling = self.ceiling.map_or(1, |place| arcs[Give].weight(place));
        self.places.iter().all(clears)
            && self.per_token * self.total(draft, step, Give)
                <= self.per_ceiling * i128::from(left_in_ceiling)
    }

    /// How much of the slack `step` uses up, resets aside.
    fn gain(&self, draft: &Draft, step: TransitionId) -> i128 {
        let arcs = &draft[step].arcs;
        let in_set = self.total(draft, step, Give) - self.total(draft, step, Take);
        let in_ceiling = self.ceiling.map_or(0, |place| {
            i128::from(arcs[Give].weight(place)) - i128::from(arcs[Take].weight(place))
        });
        self.per_token * in_set - self.per_ceiling * in_ceiling
    }

    fn slack(&self, marking: &Marking) -> i128 {
        let in_set: i128 = self
            .places
            .iter()
            .map(|&place| i128::from(marking[place]))
            .sum();
        let in_ceiling = self.ceiling.map_or(1, |place| marking[place]);
        self.per_ceiling * i128::from(in_ceiling) - self.per_token * in_set
    }

    /// The summed weight of the arcs of one kind between `step` and the set.
    fn total(&self, draft: &Draft, step: TransitionId, kind: ArcKind) -> i128 {
        let ends = &draft[step].arcs[kind];
        if ends.len() < self.places.len() {
            let inside = ends.iter().filter(|arc| self.places.contains(&arc.0));
            inside.map(|arc| i128::from(arc.1)).sum()
        } else {
            self.places
                .iter()
                .map(|&place| i128::from(ends.weight(place)))
                .sum()
        }
    }
}

/// Of the first few `places`, the one with the fewest arcs: a step of one thread, not a resource.
pub fn thinnest(draft: &Draft, places: impl Iterator<Item = PlaceId>) -> Option<PlaceId> {
    places.take(HUB_NEIGHBOURS).min_by_key(|&place| {
        let arcs = &draft[place].arcs;
        arcs[Take].len() + arcs[Give].len()
    })
}

/// The places on a path from `from` to `target` that avoids `avoided` and prefers thin places,
/// the last first.
pub fn path(
    draft: &Draft,
    from: PlaceId,
    target: TransitionId,
    avoided: &[PlaceId],
    mut reach: usize,
) -> Option<Vec<PlaceId>> {
    let mut came_from: BTreeMap<_, _> = avoided
        .iter()
        .chain([&from])
        .map(|&it| (it, None))
        .collect();
    let mut frontier = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((distance, place))) = frontier.pop() {
        if draft[target].arcs[Take].contains(place) {
            return Some(std::iter::successors(Some(place), |last| came_from[last]).collect());
        }
        for step in draft[place].arcs[Take].ids() {
            reach = reach.checked_sub(draft[step].arcs[Give].len() + 1)?;
            for next in draft[step].arcs[Give].ids() {
                came_from.entry(next).or_insert_with(|| {
                    let width = draft[next].arcs[Take].len();
                    frontier.push(Reverse((distance + width * width, next)));
                    Some(place)
                });
            }
        }
    }
    None
}

/// Whether `place` can hold two tokens only when another safe place does.
///
/// Either a set around it never holds more than one token, or the set stays below a safe place
/// that is taken when `place` is seen to be empty: the mark of a running subprocess.
pub fn is_safe_anyway(draft: &Draft, place: PlaceId) -> bool {
    let watchers = draft[place].arcs[Inhibit].ids().take(HUB_NEIGHBOURS);
    let scopes = watchers.flat_map(|step| draft[step].arcs[Take].ids());
    let scopes = scopes.filter(|&scope| scope != place && draft[scope].is_safe);
    let mut ceilings = scopes.take(HUB_NEIGHBOURS).map(Some).chain([None]);
    ceilings.any(|ceiling| {
        Bound::claim(&[place], ceiling, (1, 1))
            .prove(draft, INVARIANT_ARCS)
            .is_some()
    })
}
