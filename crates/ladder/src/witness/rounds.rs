//! Takes needless rounds of loops out of a run, without changing where it ends.
//!
//! Wherever a marking comes back, the steps in between can go. Markings are compared by a hash, so
//! the shorter run is replayed, and used only if it ends in the same marking.

use hashbrown::HashMap;
use joinwise_net::{Marking, Net, PlaceId, TransitionId, replay};

use super::past::changed_places;
use crate::scramble;

pub fn without_rounds(net: &Net, start: &Marking, steps: &[TransitionId]) -> Vec<TransitionId> {
    let mut marking = start.clone();
    let mut prints = vec![0_u64];
    let mut position: HashMap<u64, usize> = HashMap::from([(0, 0)]);
    let mut kept = Vec::new();
    let mut changed: Vec<PlaceId> = Vec::new();
    for &step in steps {
        changed.clear();
        changed.extend(changed_places(net, step));
        changed.sort_unstable();
        changed.dedup();
        let before = print(&marking, &changed);
        if net.fire(&mut marking, step).is_err() {
            return steps.to_vec();
        }
        let now = prints[kept.len()] ^ before ^ print(&marking, &changed);
        if let Some(&earlier) = position.get(&now) {
            kept.truncate(earlier);
            for forgotten in prints.drain(earlier + 1..) {
                position.remove(&forgotten);
            }
        } else {
            kept.push(step);
            prints.push(now);
            position.insert(now, kept.len());
        }
    }
    let is_same = kept.len() == steps.len() || replay::steps(net, start, &kept) == Ok(marking);
    if is_same { kept } else { steps.to_vec() }
}

fn print(marking: &Marking, places: &[PlaceId]) -> u64 {
    let one = |place: PlaceId| scramble((place.index() as u64) << 32 | u64::from(marking[place]));
    places.iter().fold(0, |sum, &place| sum ^ one(place))
}
