//! Notices when a run strictly covers a marking that it has passed.
//!
//! As in Brent's cycle detection, one earlier marking is kept, and replaced at ever longer
//! intervals. Only the places that have changed since are stored, so a step costs its arcs.

use hashbrown::HashMap;
use joinwise_net::{PlaceId, Tokens};

#[derive(Default)]
pub(super) struct Pump {
    /// How many steps led to the kept marking.
    since: usize,
    kept: HashMap<PlaceId, Tokens>,
    places_below: usize,
    gain: i64,
}

impl Pump {
    pub fn note(&mut self, place: PlaceId, before: Tokens, after: Tokens) {
        let kept = *self.kept.entry(place).or_insert(before);
        self.places_below += usize::from(after < kept);
        self.places_below -= usize::from(before < kept);
        self.gain += i64::from(after) - i64::from(before);
    }

    /// Call this after each step. Gives the length of the run to the marking that is covered.
    pub fn covered(&mut self, steps: usize) -> Option<usize> {
        if self.places_below == 0 && self.gain > 0 {
            return Some(self.since);
        }
        if steps > self.since + self.since / 2 {
            self.kept.clear();
            (self.since, self.places_below, self.gain) = (steps, 0, 0);
        }
        None
    }
}
