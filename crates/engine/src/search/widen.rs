//! Chooses how many bits each place gets: one, until a count does not fit.

use joinwise_net::effort::engine::FREE_REPACKING;
use joinwise_net::{Limit, Marking, Net, PlaceId, Tokens};

use crate::packed::{Layout, Move};
use crate::space::StateSpace;

pub struct Widths {
    widths: Vec<u8>,
    /// Tokens that start in one place tend to gather in others, so counters begin this wide.
    usual: u8,
    /// The words repacked so far.
    spent: usize,
    widened: Vec<PlaceId>,
}

impl Widths {
    /// Wide enough for the given markings, and for what any one transition adds.
    pub fn new<'a>(net: &Net, given: impl Iterator<Item = &'a Marking>) -> Self {
        let mut widths = vec![1; net.place_count()];
        let outputs = net.transitions().flat_map(|step| &net[step].outputs);
        for (place, count) in given.flat_map(Marking::marked).chain(outputs.copied()) {
            widths[place.index()] = widths[place.index()].max(Layout::width_for(count));
        }
        Self {
            usual: widths.iter().max().map_or(1, |&widest| widest.min(8)),
            widths,
            spent: 0,
            widened: Vec::new(),
        }
    }

    pub fn layout(&self) -> Layout {
        Layout::new(&self.widths)
    }

    pub fn has_counter(&self) -> bool {
        self.usual > 1 || self.spent > 0
    }

    /// The places that have overflowed since the last call.
    pub fn take_widened(&mut self) -> Vec<PlaceId> {
        std::mem::take(&mut self.widened)
    }

    /// A layout in which the moves fit.
    pub fn widen(&mut self, space: &StateSpace, overflows: &[Move]) -> Result<Layout, Limit> {
        let mut widest = 0;
        for step in overflows {
            let marking = space.store.marking(step.state as usize);
            let clauses = space.rules.of_transition(step.transition as usize);
            for clause in clauses.iter().filter(|clause| !clause.resets) {
                let field = space.layout.field(clause.place);
                let count = i64::from(field.read(marking)) + clause.change;
                let needed = Layout::width_for(Tokens::try_from(count).or(Err(Limit::Tokens))?);
                let width = &mut self.widths[clause.place.index()];
                if needed > *width {
                    *width = needed.max(self.usual).max(*width + *width / 2).min(32);
                    widest = widest.max(*width);
                    self.widened.push(clause.place);
                }
            }
        }
        // Widening thousands of places one by one would repack the store thousands of times.
        let cost = space.store.markings().len() + space.rules.all().len() + self.widths.len();
        self.spent += cost;
        if self.spent > 8 * cost + FREE_REPACKING {
            self.spent = cost;
            for width in &mut self.widths {
                *width = widest.max(*width);
            }
        }
        Ok(self.layout())
    }
}
