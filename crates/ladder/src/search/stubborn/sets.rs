//! Finds a small set of enabled transitions that may be fired before all others.
//!
//! A set is *stubborn* if no [rival](Dependence::rivals) of a member can fire before some member
//! has, or before a transition that [absorbs](Dependence::absorbers) all members. What can fire
//! until then is bounded from above as in [`outlook`](crate::search::outlook), starting from the
//! other enabled transitions, one at a time. One that may lead to a rival joins the set.

use fixedbitset::FixedBitSet;
use joinwise_net::{PlaceId, TransitionId};

use super::dependence::Dependence;
use super::focus::Focus;
use crate::search::cursor::Cursor;
use crate::search::problem::Problem;

/// A set of this size is taken without a look at others.
const SMALL: usize = 8;
const SEEDS: usize = 4;
/// The work for one seed, in passes over the net.
const PASSES: usize = 6;

pub(super) struct Chooser<'a> {
    problem: &'a Problem<'a>,
    focus: Focus<'a>,
    dependences: Vec<Option<Dependence>>,
    /// The members and the absorbers.
    withheld: FixedBitSet,
    forbidden: FixedBitSet,
    /// By transition: how many of its failing guards may have come to hold.
    met: Vec<u32>,
    /// Two for each place: it may have fallen, and it may have risen.
    moved: FixedBitSet,
    /// The entries of `moved`, in the order in which they were set.
    moves: Vec<usize>,
    work: usize,
}

impl<'a> Chooser<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let count = problem.rules.transition_count();
        Self {
            problem,
            focus: Focus::new(problem),
            dependences: vec![None; count],
            withheld: FixedBitSet::with_capacity(count),
            forbidden: FixedBitSet::with_capacity(count),
            met: vec![0; count],
            moved: FixedBitSet::with_capacity(2 * problem.rules.place_count()),
            moves: Vec::new(),
            work: 0,
        }
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Depends on the marking alone, so that runs which meet go on alike.
    pub fn choose(&mut self, cursor: &Cursor) -> Vec<TransitionId> {
        let mut enabled = cursor.enabled().to_vec();
        if enabled.len() <= 1 {
            return enabled;
        }
        self.work += 4 * enabled.len();
        self.focus.sort(&mut enabled);
        if let Some(&step) = enabled.iter().find(|&&step| self.has_no_rival(step)) {
            return vec![step];
        }
        let awaited = self.focus.awaited(cursor, &mut self.work);
        let mut best: Option<Vec<TransitionId>> = None;
        let mut tried = Vec::new();
        for &seed in awaited.iter().chain(&enabled) {
            if tried.len() == SEEDS || best.as_ref().is_some_and(|best| best.len() <= SMALL) {
                break;
            } else if tried.contains(&seed) || best.iter().flatten().any(|&member| member == seed) {
                continue;
            }
            tried.push(seed);
            let limit = best.as_ref().map_or(enabled.len(), Vec::len);
            best = self.grow(seed, &enabled, limit, cursor).or(best);
        }
        best.unwrap_or(enabled)
    }

    fn dependence(&mut self, step: TransitionId) -> &Dependence {
        self.dependences[step.index()].get_or_insert_with(|| {
            let (dependence, work) = Dependence::of(self.problem, step);
            self.work += work;
            dependence
        })
    }

    fn has_no_rival(&mut self, step: TransitionId) -> bool {
        let dependence = self.dependence(step);
        !dependence.can_hide_impropriety
            && dependence.rivals.len() <= dependence.absorbers.len()
            && (dependence.rivals.iter())
                .all(|rival| dependence.absorbers.binary_search(rival).is_ok())
    }

    /// A stubborn set around `seed` with fewer than `limit` members.
    fn grow(
        &mut self,
        seed: TransitionId,
        enabled: &[TransitionId],
        limit: usize,
        cursor: &Cursor,
    ) -> Option<Vec<TransitionId>> {
        let give_up_at = self.work + PASSES * self.problem.rules.size();
        let mut members = vec![seed];
        loop {
            let is_settled = self.forbid_rivals(&mut members, limit, cursor)?;
            if is_settled {
                return Some(members);
            }
            let size = members.len();
            for &outsider in enabled {
                let floor = self.moves.len();
                if !self.withheld.contains(outsider.index()) && !self.spread(outsider, cursor) {
                    self.take_back(floor, cursor);
                    members.push(outsider);
                }
                if members.len() >= limit || self.work > give_up_at {
                    self.take_back(0, cursor);
                    return None;
                }
            }
            self.take_back(0, cursor);
            if members.len() == size {
                return Some(members);
            }
        }
    }

    /// Adds the enabled rivals to `members`, and forbids the others. Says whether there is no other.
    fn forbid_rivals(
        &mut self,
        members: &mut Vec<TransitionId>,
        limit: usize,
        cursor: &Cursor,
    ) -> Option<bool> {
        loop {
            self.withheld.clear();
            self.forbidden.clear();
            self.work += self.withheld.len() / 64;
            let mut absorbers = self.dependence(members[0]).absorbers.clone();
            let mut rivals = Vec::new();
            let mut can_hide = false;
            for &member in &*members {
                let dependence = self.dependence(member);
                absorbers.retain(|it| dependence.absorbers.binary_search(it).is_ok());
                rivals.extend(&dependence.rivals);
                can_hide |= dependence.can_hide_impropriety;
            }
            if can_hide {
                rivals.extend(self.finishers(cursor)?);
            }
            self.work += rivals.len() + members.len();
            self.withheld
                .extend(members.iter().chain(&absorbers).map(|it| it.index()));
            rivals.retain(|rival: &TransitionId| {
                !self.withheld.contains(rival.index()) && !self.forbidden.put(rival.index())
            });
            let size = members.len();
            members.extend(rivals.iter().filter(|&&rival| cursor.is_enabled(rival)));
            if members.len() >= limit {
                return None;
            } else if members.len() == size {
                return Some(rivals.is_empty());
            }
        }
    }

    /// Transitions of which one must fire before a final marking is covered, if there are such.
    fn finishers(&mut self, cursor: &Cursor) -> Option<Vec<TransitionId>> {
        let rules = &self.problem.rules;
        let mut finishers = Vec::new();
        for end in self.problem.finals()? {
            self.work += self.problem.resting.count_ones(..);
            let places = self.problem.resting.ones().map(PlaceId::new);
            let short = places.filter(|&place| cursor.marking()[place] < end[place]);
            finishers
                .extend(&rules[short.min_by_key(|&place| rules[place].lowerers.len())?].raisers);
        }
        Some(finishers)
    }

    /// Takes in all that `step` may lead to. Stops, and says no, at a forbidden transition.
    fn spread(&mut self, step: TransitionId, cursor: &Cursor) -> bool {
        let rules = &self.problem.rules;
        let mut pending = vec![step];
        while let Some(step) = pending.pop() {
            if self.forbidden.contains(step.index()) {
                return false;
            }
            self.work += rules[step].effects.len();
            for movement in rules[step].movements() {
                if self.moved.put(movement) {
                    continue;
                }
                self.moves.push(movement);
                self.work += 2 * rules[PlaceId::new(movement / 2)].guards.len();
                for helped in rules.helped_by(movement, cursor.marking()) {
                    self.met[helped.index()] += 1;
                    if self.met[helped.index()] == cursor.unmet(helped)
                        && !self.withheld.contains(helped.index())
                    {
                        pending.push(helped);
                    }
                }
            }
        }
        true
    }

    fn take_back(&mut self, floor: usize, cursor: &Cursor) {
        for movement in self.moves.drain(floor..) {
            self.moved.remove(movement);
            for helped in self.problem.rules.helped_by(movement, cursor.marking()) {
                self.met[helped.index()] -= 1;
            }
        }
    }
}
