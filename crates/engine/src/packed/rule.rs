//! The net's rules, with the guard and the effect on each place side by side, so that they can be
//! packed, swapped and reversed.

use joinwise_net::{Net, PlaceId, Rule};

/// What one transition asks of one place, and does to it.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub place: PlaceId,
    pub least: i64,
    /// [`UNLIMITED`], or else possibly below `least`, and then the transition never fires.
    pub most: i64,
    /// The count is set to zero before the change is added.
    pub resets: bool,
    pub change: i64,
}

pub const UNLIMITED: i64 = i64::MAX;

impl Clause {
    fn new(rule: &Rule, place: PlaceId) -> Self {
        let guard = rule.guard_on(place);
        let change = rule.change_to(place);
        Self {
            place,
            least: guard.least.into(),
            most: match guard.has_ceiling() {
                true => guard.most.into(),
                false => UNLIMITED,
            },
            resets: change.resets(),
            change: change.gain(),
        }
    }

    /// Undoes the clause. A reset is undone to the least count that it accepts.
    pub fn reversed(self) -> Self {
        let (most, change) = if self.resets {
            (self.most.min(self.least), self.change - self.least)
        } else {
            (self.most, self.change)
        };
        Self {
            place: self.place,
            least: self.least + change,
            most: if most == UNLIMITED {
                most
            } else {
                most + change
            },
            resets: false,
            change: -change,
        }
    }

    /// Whether `next` takes up the token that this clause leaves. An exact count is the position of
    /// a token in a state machine.
    pub fn hands_over_to(&self, next: &Self) -> bool {
        match self.least == self.most && next.least == next.most {
            true => self.change != 0 && next.change != 0 && next.least == self.least + self.change,
            false => self.change > 0 && next.change < 0,
        }
    }

    /// Whether, as far as this place goes, `next` can always fire first instead, to the same end.
    pub fn can_swap_with(&self, next: &Self) -> bool {
        let next_is_enabled_before = match self.change {
            0 => true,
            1.. => next.least == 0,
            _ => next.most == UNLIMITED,
        };
        let stays_enabled = match next.change {
            0 => true,
            1.. => self.most == UNLIMITED,
            _ => next.least - self.change + next.change >= self.least,
        };
        !self.resets && !next.resets && next_is_enabled_before && stays_enabled
    }
}

/// The clauses of every transition, sorted by place.
#[derive(Clone, Debug)]
pub struct Rules {
    clauses: Vec<Clause>,
    starts: Vec<usize>,
}

impl Rules {
    pub fn of(net: &Net) -> Self {
        let mut clauses = Vec::with_capacity(2 * net.transition_count());
        let mut starts = Vec::with_capacity(net.transition_count() + 1);
        starts.push(0);
        for rule in net.rules() {
            let first = clauses.len();
            clauses.extend(rule.places().map(|place| Clause::new(rule, place)));
            clauses[first..].sort_unstable_by_key(|clause| clause.place);
            starts.push(clauses.len());
        }
        Self { clauses, starts }
    }

    /// Rules that lead from a marking to its predecessors, but for those that
    /// [lose tokens](Clause::reversed) to a reset.
    pub fn reversed(&self) -> Self {
        Self {
            clauses: self.clauses.iter().map(|each| each.reversed()).collect(),
            starts: self.starts.clone(),
        }
    }

    pub fn transition_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn all(&self) -> &[Clause] {
        &self.clauses
    }

    pub fn of_transition(&self, transition: usize) -> &[Clause] {
        &self.clauses[self.starts[transition]..self.starts[transition + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Clause]> {
        (0..self.transition_count()).map(|transition| self.of_transition(transition))
    }
}
