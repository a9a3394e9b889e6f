//! What the decision needs to know of the loops that detach work in every round.

use hashbrown::HashSet;
use joinwise_model::{ElementId, Loop, PlaceOrigin, PlaceRole, Rounds};

use super::{Construct, Translator};

impl Translator<'_> {
    pub(super) fn rounds(&self) -> Option<Rounds> {
        let Self { route, outlook, .. } = self;
        if outlook.sources_of_growth(route).is_empty() {
            return None;
        }
        let origins = &self.built.origins;
        let loops: Vec<ElementId> = self
            .repeats
            .iter()
            .map(|&step| origins[step].element)
            .collect();
        let mut innermost = vec![None; route.nodes.len()];
        for id in route.ids() {
            let around = loops.binary_search(&id).ok().or(innermost[id.index()]);
            (route.children(id).iter()).for_each(|child| innermost[child.index()] = around);
        }
        let owner = |origin: &PlaceOrigin| {
            innermost[origin.element.index()].filter(|_| origin.role != PlaceRole::Signalled)
        };
        let mut loop_of: Vec<_> = origins.places.iter().map(owner).collect();
        (self.first_ends.iter()).for_each(|place| loop_of[place.index()] = None);

        let waits = route.ids().filter(|&id| route.is_wait(id));
        let mut awaited: HashSet<usize> = waits
            .clone()
            .flat_map(|wait| route.events_of(wait))
            .collect();
        awaited.retain(|&event| !route.events[event].has_occurred);
        let sets = |id| match route.construct(id) {
            Construct::Event(event) => awaited.get(&event),
            _ => None,
        };
        let may_hang =
            |id| outlook[id].may_strand || route.is_wait(id) && route.timeouts(id).next().is_none();
        let mut may_not_complete = vec![false; route.nodes.len()];
        for id in route.ids().rev() {
            let inside = route
                .children(id)
                .iter()
                .any(|child| may_not_complete[child.index()]);
            may_not_complete[id.index()] = match route.construct(id) {
                Construct::Stop => true,
                Construct::ParallelNoSync => false,
                _ => inside || may_hang(id),
            };
        }
        let mixing: HashSet<_> = outlook
            .joins_that_mix_rounds(route)
            .map(|join| innermost[join.index()])
            .collect();
        let facts = |(index, &id): (usize, &ElementId)| {
            let mut around =
                std::iter::successors(Some(index), |&inner| innermost[loops[inner].index()]);
            Loop {
                events: route
                    .within(id)
                    .filter_map(sets)
                    .collect::<HashSet<_>>()
                    .len() as u32,
                may_deadlock: route.within(id).any(may_hang),
                may_not_complete: may_not_complete[id.index()],
                mixes_rounds: around.any(|outer| mixing.contains(&Some(outer))),
            }
        };
        let is_decisive = |timeout| {
            let ends = |id| matches!(route.construct(id), Construct::Stop | Construct::Terminate);
            route
                .within(timeout)
                .any(|id| ends(id) || sets(id).is_some())
        };
        let mut by_event = waits.filter(|&wait| !route.events_of(wait).is_empty());
        Some(Rounds {
            repeats: self.repeats.clone(),
            loops: loops.iter().enumerate().map(facts).collect(),
            may_deadlock: route.ids().any(may_hang),
            has_decisive_timeout: by_event.any(|wait| route.timeouts(wait).any(is_decisive)),
            loop_of,
            is_exact: mixing.is_empty(),
        })
    }
}
