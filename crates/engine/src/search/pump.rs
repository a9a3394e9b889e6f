//! Proves a state space infinite, by a marking that covers one of its ancestors.
//!
//! The steps between the two can be repeated for ever if the places that gain tokens are not safe
//! places, and none of the steps resets them or sets them an upper bound. On a plain net every long
//! enough run has such a pair, with the later marking holding more tokens than any before it
//! (Dickson's lemma), and an infinite space has runs of every length. So it is enough to examine a
//! few of the longest runs now and then, with an effort that grows with the space.

use joinwise_net::effort::engine::{PUMP_COMPARISONS, PUMP_PLACES, PUMP_SAMPLE};
use joinwise_net::{Budget, Fault, Limit, PlaceId, Run, TransitionId};

use crate::packed::UNLIMITED;
use crate::space::StateSpace;

/// `cycle` can follow `run` for ever, and adds tokens to `place` each time.
#[derive(Clone, Debug)]
pub struct Pump {
    pub run: Run,
    pub cycle: Vec<TransitionId>,
    pub place: PlaceId,
}

impl Pump {
    pub fn to_fault(&self) -> Fault {
        Fault::Unbounded {
            run: self.run.clone(),
            cycle: self.cycle.clone(),
        }
    }
}

/// Examines the runs to the fullest states of the newest level, overall and in each widened place.
pub fn find(
    space: &StateSpace,
    widened: &[PlaceId],
    budget: &Budget,
) -> Result<Option<Pump>, Limit> {
    let level = space.waiting().rev();
    let tokens_in =
        |place| move |&state: &usize| space.layout.field(place).read(space.packed(state));
    let widened = widened.iter().take(PUMP_PLACES);
    let mut ends: Vec<usize> = widened
        .filter_map(|&place| level.clone().max_by_key(tokens_in(place)))
        .collect();
    let sample = level.clone().step_by(level.len() / PUMP_SAMPLE + 1);
    ends.extend(sample.max_by_key(|&state| weight(space, state)));
    ends.sort_unstable();
    ends.dedup();
    let mut shortest: Option<Pump> = None;
    for end in ends {
        let found = Ancestry::of(space, end, budget)?.first_pump(budget)?;
        let pumps = shortest.into_iter().chain(found);
        shortest = pumps.min_by_key(|pump| pump.run.steps.len() + pump.cycle.len());
    }
    Ok(shortest)
}

fn weight(space: &StateSpace, state: usize) -> u64 {
    let marked = space.layout.marked(space.packed(state));
    marked.map(|(_, count)| u64::from(count)).sum()
}

/// The states along one shortest run.
struct Ancestry<'a> {
    space: &'a StateSpace,
    states: Vec<usize>,
    /// The comparisons and steps that may still be spent.
    effort: usize,
}

impl<'a> Ancestry<'a> {
    fn of(space: &'a StateSpace, end: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            space,
            states: space.ancestry(end, budget)?,
            effort: 0,
        })
    }

    fn first_pump(&mut self, budget: &Budget) -> Result<Option<Pump>, Limit> {
        let allowance = PUMP_COMPARISONS + 2 * self.space.len();
        self.effort = allowance;
        let mut record = 0;
        for later in 0..self.states.len() {
            if self.effort == 0 {
                break;
            }
            budget.check()?;
            let weight = weight(self.space, self.states[later]);
            // A short run can afford every pair, and so gives the shortest witness.
            if weight > record || later < 32 {
                record = record.max(weight);
                if let Some(pump) = self.pump_ending_at(later) {
                    return Ok(Some(pump));
                }
            }
        }
        self.effort = allowance;
        Ok(self.pump_ending_at(self.states.len() - 1))
    }

    fn pump_ending_at(&mut self, later: usize) -> Option<Pump> {
        let space = self.space;
        let after = space.packed(self.states[later]);
        for earlier in (0..later).rev() {
            self.effort = self.effort.checked_sub(1)?;
            let before = space.packed(self.states[earlier]);
            if space.layout.covers(after, before) {
                self.effort = self.effort.saturating_sub(later - earlier);
                let cycle = &self.states[earlier + 1..=later];
                if let Some(place) = self.gains_for_ever(before, after, cycle) {
                    return Some(Pump {
                        run: space.run_along(&self.states[..=earlier]),
                        cycle: space.steps_into(cycle),
                        place,
                    });
                }
            }
        }
        None
    }

    /// The first place that gains tokens, if no gain can ever get in the way of the cycle.
    fn gains_for_ever(&self, before: &[u64], after: &[u64], cycle: &[usize]) -> Option<PlaceId> {
        let space = self.space;
        let gain: Vec<u64> = after.iter().zip(before).map(|(a, b)| a - b).collect();
        let gains = |place| space.layout.field(place).read(&gain) > 0;
        let steps = cycle.iter().map(|&state| space.store.arrival(state));
        let mut clauses = steps.flat_map(|step| space.rules.of_transition(step as usize));
        let mut gainers = space
            .layout
            .marked(&gain)
            .map(|(place, _)| place)
            .peekable();
        let first = *gainers.peek()?;
        let is_checked = gainers.any(|place| space.safe.contains(place.index()))
            || clauses.any(|each| (each.resets || each.most != UNLIMITED) && gains(each.place));
        (!is_checked).then_some(first)
    }
}
