//! The reachable markings as a decision diagram, which can hold more than any search could list.
//!
//! What a diagram costs depends on the order of the places, and an order can be a hundred times
//! better than its own reverse. Nothing tells which beforehand, so several take turns, and the
//! first to hold all markings is kept.

mod backward;
mod census;
mod events;
mod forest;
mod forward;
mod order;
mod reachable;
mod sets;
mod soundness;

use fixedbitset::FixedBitSet;
use joinwise_net::effort::Effort;
use joinwise_net::effort::engine::{
    DIAGRAM_PLACES, DIAGRAM_STEPS, DIAGRAM_STEPS_PER_STATE, FIRST_DIAGRAM_TURN,
    TURN_OF_FURTHER_ORDERS,
};
use joinwise_net::{Answer, Budget, Census, Goal, Limit, Marking, Net, PlaceId};

use reachable::Reachable;

/// Work on one net that can be put aside and resumed. Each call is given some more steps, of
/// some tens of nanoseconds each, and says `None` if they were not enough.
pub struct Diagrams<'a> {
    net: &'a Net,
    starts: &'a [Marking],
    safe: FixedBitSet,
    budget: &'a Budget,
    /// `None` until they are worked out; then those that are still to be tried, the best last.
    orders: Option<Vec<Vec<PlaceId>>>,
    trials: Vec<Reachable<'a>>,
    /// Steps that were given and are not yet spent.
    credit: u64,
    /// Steps that may still be spent in all.
    left: u64,
    /// Steps that each trial gets in its next turn.
    turn: u64,
}

impl<'a> Diagrams<'a> {
    pub fn new(net: &'a Net, starts: &'a [Marking], budget: &'a Budget) -> Self {
        let is_suited = (1..=DIAGRAM_PLACES).contains(&net.place_count()) && !starts.is_empty();
        let allowed = budget.max_states().saturating_mul(DIAGRAM_STEPS_PER_STATE);
        let allowed = if is_suited {
            allowed.min(DIAGRAM_STEPS)
        } else {
            0
        };
        Self {
            net,
            starts,
            safe: FixedBitSet::new(),
            budget,
            orders: None,
            trials: Vec::new(),
            credit: 0,
            left: allowed.saturating_sub(order::cost(net)),
            turn: FIRST_DIAGRAM_TURN,
        }
    }

    pub fn for_goal(net: &'a Net, goal: &'a Goal, budget: &'a Budget) -> Self {
        let safe = goal.safe.clone();
        Self {
            safe,
            ..Self::new(net, &goal.starts, budget)
        }
    }

    /// `goal` must be that of [`Diagrams::for_goal`]. A fault's run need not be the shortest.
    pub fn decide(&mut self, goal: &Goal, steps: u64) -> Result<Option<Answer>, Limit> {
        self.resume(steps, |reachable| reachable.decide(goal))
    }

    pub fn census(&mut self, liveness: bool, steps: u64) -> Result<Option<Census>, Limit> {
        self.resume(steps, |reachable| reachable.census(liveness))
    }

    /// No number of steps will bring an answer.
    pub fn has_given_up(&self) -> bool {
        self.left < self.turn
    }

    fn resume<T>(
        &mut self,
        steps: u64,
        question: impl Fn(&mut Reachable) -> Result<T, Limit>,
    ) -> Result<Option<T>, Limit> {
        self.credit = self.credit.saturating_add(steps);
        let outcome = self.take_turns(question);
        if matches!(outcome, Err(Limit::Memory | Limit::Tokens)) || self.has_given_up() {
            (self.left, self.trials) = (0, Vec::new());
        }
        match outcome {
            Err(Limit::Memory | Limit::Tokens) => Ok(None),
            outcome => outcome,
        }
    }

    fn take_turns<T>(
        &mut self,
        question: impl Fn(&mut Reachable) -> Result<T, Limit>,
    ) -> Result<Option<T>, Limit> {
        while !self.has_given_up() && self.credit >= self.turn && self.admit_orders()? {
            for index in 0..self.trials.len() {
                let trial = &mut self.trials[index];
                trial.forest.effort = Effort::new(self.turn, self.budget);
                match question(trial) {
                    Err(Limit::States) => {}
                    outcome => return outcome.map(Some),
                }
                self.credit = self.credit.saturating_sub(self.turn);
                self.left = self.left.saturating_sub(self.turn);
                if trial.is_saturated() {
                    self.trials = vec![self.trials.swap_remove(index)];
                    self.orders = Some(Vec::new());
                    break;
                }
            }
            self.turn += self.turn / 4;
        }
        Ok(None)
    }

    /// Starts the trials that are due. False while the credit does not pay for finding the orders.
    fn admit_orders(&mut self) -> Result<bool, Limit> {
        let orders = match &mut self.orders {
            Some(orders) => orders,
            None => {
                let Some(credit) = self.credit.checked_sub(order::cost(self.net)) else {
                    return Ok(false);
                };
                self.credit = credit;
                (self.orders).insert(order::candidates(self.net, self.budget)?)
            }
        };
        let is_due = self.trials.is_empty() || self.turn >= TURN_OF_FURTHER_ORDERS;
        if let Some(order) = orders.pop_if(|_| is_due) {
            let reversed = order.iter().rev().copied().collect();
            let (net, starts, budget) = (self.net, self.starts, self.budget);
            let trial = |order| Reachable::new(net, starts, self.safe.clone(), order, budget);
            self.trials.extend([order, reversed].map(trial));
        }
        Ok(true)
    }
}
