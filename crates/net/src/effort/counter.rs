//! Work counted in steps, so that an attempt ends at the same point on every run.

use crate::{Budget, Limit};

/// A step is a few nanoseconds' work, such as looking at one arc.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

/// The steps that one attempt may take. Running out is [`Limit::States`].
pub struct Effort<'a> {
    budget: &'a Budget,
    allowed: u64,
    spent: u64,
    next_check: u64,
}

impl<'a> Effort<'a> {
    pub fn new(allowed: u64, budget: &'a Budget) -> Self {
        Self {
            budget,
            allowed,
            spent: 0,
            next_check: STEPS_BETWEEN_CHECKS,
        }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        self.spent += steps as u64;
        if self.spent > self.allowed {
            return Err(Limit::States);
        }
        if self.spent >= self.next_check {
            self.next_check = self.spent + STEPS_BETWEEN_CHECKS;
            self.budget.check()?;
        }
        Ok(())
    }
}
