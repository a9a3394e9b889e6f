//! A net's silent transitions, whose names mean nothing to a reader, told by their visible neighbours.

use hashbrown::HashSet;
use joinwise_net::{PlaceId, TransitionId};

use crate::{ElementId, Model, Shape, Side, StepRole, wording};

impl Model {
    /// "after 'Register' and before 'Pay' or 'Reject'". `None` unless it is a silent transition.
    pub fn silent_whereabouts(&self, element: ElementId) -> Option<String> {
        if self.elements[element].shape != (Shape::Transition { is_silent: true }) {
            return None;
        }
        let step = (self.net.transitions()).find(|&step| self.origins[step].element == element)?;
        let phrase = |word, side| {
            let names = self.visible_neighbours(step, side);
            (!names.is_empty()).then(|| format!("{word} {}", wording::list(names, "or")))
        };
        Some(
            match (phrase("after", Side::Join), phrase("before", Side::Split)) {
                (Some(earlier), Some(later)) => format!("{earlier} and {later}"),
                (Some(only), None) | (None, Some(only)) => only,
                (None, None) => "with no visible neighbour".to_owned(),
            },
        )
    }

    /// The names of the nearest transitions that are not silent, or of a place where the net ends.
    fn visible_neighbours(&self, step: TransitionId, side: Side) -> Vec<String> {
        let net = &self.net;
        let places = |step: TransitionId| side.pick(&net[step].inputs, &net[step].outputs).iter();
        let mut pending: Vec<PlaceId> = places(step).map(|arc| arc.0).collect();
        let (mut seen, mut found) = (HashSet::<TransitionId>::from([step]), Vec::new());
        let mut visited: HashSet<PlaceId> = HashSet::new();
        while !pending.is_empty() {
            for place in std::mem::take(&mut pending) {
                if !visited.insert(place) {
                    continue;
                }
                let beyond = side.pick(net.producers(place), net.consumers(place));
                found.extend(beyond.is_empty().then(|| self.origins[place].element));
                for &next in beyond.iter().filter(|&&next| seen.insert(next)) {
                    match self.origins[next].role {
                        StepRole::Silent => pending.extend(places(next).map(|arc| arc.0)),
                        _ => found.push(self.origins[next].element),
                    }
                }
            }
        }
        found
            .into_iter()
            .map(|element| self.quote(element))
            .collect()
    }
}
