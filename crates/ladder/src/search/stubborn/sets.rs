//! Finds a small set of enabled transitions that may be fired before all others.
//!
//! A set is *stubborn* if no [rival](Dependence::rivals) of a member can fire before some member
//! has, or before a transition that [absorbs](Dependence::absorbers) all members. What can fire
//! until then is bounded from above as in [`outlook`](crate::search::outlook), starting from the
//! other enabled transitions, one at a time. One that may lead to a rival joins the set.
//!
//! A member that overwrites all that the first one changes is an *abort*. What it absorbs is no rival of its: a run that
//! fires those before the abort ends in the same marking without them. It does not keep other runs
//! possible, though, so it is no ordinary step of the search, but starts one of its own.

use fixedbitset::FixedBitSet;
use joinwise_net::effort::ladder::{PASSES_PER_SEED, SMALL_STUBBORN_SET, STUBBORN_SEEDS};
use joinwise_net::{PlaceId, TransitionId};

use super::dependence::{Dependence, absorbs};
use super::focus::Focus;
use crate::search::cursor::Cursor;
use crate::search::problem::Problem;
use crate::search::rules::Rules;

/// The dependences of a transition with more arcs are worked out only when a set needs them.
const WIDE: usize = 32;

#[derive(Default)]
pub(super) struct Set {
    pub steps: Vec<TransitionId>,
    pub aborts: Vec<TransitionId>,
}

impl Set {
    pub fn len(&self) -> usize {
        self.steps.len() + self.aborts.len()
    }

    fn of(steps: Vec<TransitionId>) -> Self {
        Self {
            steps,
            ..Self::default()
        }
    }

    fn add(&mut self, rules: &Rules, step: TransitionId) {
        let first = &rules[self.steps[0]].effects;
        match !first.is_empty() && first.iter().all(|it| rules[step].overwrites(it.place)) {
            true => self.aborts.push(step),
            false => self.steps.push(step),
        }
    }
}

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
    pub fn choose(&mut self, cursor: &Cursor) -> Set {
        let mut enabled = cursor.enabled().to_vec();
        if enabled.len() <= 1 {
            return Set::of(enabled);
        }
        self.work += 4 * enabled.len();
        self.focus.sort(&mut enabled);
        if let Some(&step) = enabled.iter().find(|&&step| self.has_no_rival(step)) {
            return Set::of(vec![step]);
        }
        let mut best: Option<Set> = None;
        let mut tried = 0;
        for &seed in &enabled {
            if tried == STUBBORN_SEEDS
                || best
                    .as_ref()
                    .is_some_and(|best| best.len() <= SMALL_STUBBORN_SET)
            {
                break;
            } else if !best.iter().any(|best| best.steps.contains(&seed)) {
                tried += 1;
                let limit = best.as_ref().map_or(enabled.len(), Set::len);
                best = self.grow(seed, &enabled, limit, cursor).or(best);
            }
        }
        if (best.is_some() || tried < enabled.len())
            && let Some(awaited) = self.focus.awaited(cursor, &mut self.work)
            && !best.iter().any(|best| best.steps.contains(&awaited))
        {
            let limit = best
                .as_ref()
                .map_or(usize::MAX, |best| best.len().max(SMALL_STUBBORN_SET) + 1);
            best = self
                .grow(awaited, &enabled, limit.min(enabled.len()), cursor)
                .or(best);
        }
        best.unwrap_or(Set::of(enabled))
    }

    fn dependence(&mut self, step: TransitionId) -> &Dependence {
        self.dependences[step.index()].get_or_insert_with(|| {
            let (dependence, work) = Dependence::of(self.problem, step);
            self.work += work;
            dependence
        })
    }

    fn has_no_rival(&mut self, step: TransitionId) -> bool {
        if self.problem.rules[step].size() > WIDE {
            return false;
        }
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
    ) -> Option<Set> {
        let rules = &self.problem.rules;
        let give_up_at = self.work + PASSES_PER_SEED * rules.size();
        let mut set = Set::of(vec![seed]);
        while self.forbid_rivals(&mut set, limit, cursor)? {
            let size = set.len();
            for &outsider in enabled {
                let floor = self.moves.len();
                if !self.withheld.contains(outsider.index()) && !self.spread(outsider, cursor) {
                    self.take_back(floor, cursor);
                    set.add(rules, outsider);
                }
                if set.len() >= limit || self.work > give_up_at {
                    self.take_back(0, cursor);
                    return None;
                }
            }
            self.take_back(0, cursor);
            if set.len() == size {
                break;
            }
        }
        Some(set)
    }

    /// Adds the enabled rivals to the set, and forbids the others. Says whether there are others.
    fn forbid_rivals(&mut self, set: &mut Set, limit: usize, cursor: &Cursor) -> Option<bool> {
        let rules = &self.problem.rules;
        loop {
            let mut absorbers = self.dependence(set.steps[0]).absorbers.clone();
            let mut rivals = Vec::new();
            let mut can_hide = false;
            let mut doubles: Vec<TransitionId> = Vec::new();
            for &step in &set.steps {
                let dependence = self.dependence(step);
                absorbers.retain(|it| dependence.absorbers.binary_search(it).is_ok());
                rivals.extend(&dependence.rivals);
                doubles.extend(&dependence.doubles);
                can_hide |= dependence.can_hide_impropriety;
            }
            if can_hide {
                rivals.extend(self.finishers(cursor)?);
            }
            self.withheld.clear();
            let withheld = set
                .steps
                .iter()
                .chain(&set.aborts)
                .chain(&absorbers)
                .chain(&doubles);
            self.withheld.extend(withheld.map(|it| it.index()));
            for &abort in &set.aborts {
                let mut theirs = self.dependence(abort).rivals.clone();
                self.work += 4 * theirs.len();
                theirs.retain(|&it| {
                    !self.withheld.contains(it.index()) && !absorbs(&rules[abort], &rules[it])
                });
                rivals.extend(theirs);
            }
            self.work += rivals.len() + set.len() + self.withheld.len() / 64;
            self.forbidden.clear();
            rivals.retain(|it: &TransitionId| {
                !self.withheld.contains(it.index()) && !self.forbidden.put(it.index())
            });
            let size = set.len();
            for &rival in rivals.iter().filter(|&&rival| cursor.is_enabled(rival)) {
                set.add(rules, rival);
            }
            if set.len() >= limit {
                return None;
            } else if set.len() == size {
                return Some(!rivals.is_empty());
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
