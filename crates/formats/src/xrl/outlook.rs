//! What the position of each element says about it, whatever the events do.
//!
//! Events are known here only by bounds. A `may_` fact supposes that every event occurs, so it
//! holds wherever the behaviour is possible. A `can_` fact supposes that none does, so it holds
//! only where the behaviour is possible. A `terminate` elsewhere spoils neither, since a run can
//! always put it off.

use std::ops::Index;

use joinwise_model::ElementId;

use super::route::{Construct, Route};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospects {
    pub may_start: bool,
    pub can_start: bool,
    pub may_complete: bool,
    pub can_complete: bool,
    /// Its paths may all stop, so that it neither completes nor waits.
    pub may_vanish: bool,
    /// It is a join that a `stop` may leave waiting for ever.
    pub may_strand: bool,
    /// It is or holds an element that detaches work.
    pub leaves_work: bool,
    /// A loop around it may go round.
    pub is_repeated: bool,
    /// It is detached in a loop, so several rounds may be inside it at once.
    pub overlaps_itself: bool,
    /// Another path may be running or waiting beside it.
    pub has_company: bool,
}

pub(super) struct Outlook(Vec<Prospects>);

impl Index<ElementId> for Outlook {
    type Output = Prospects;

    fn index(&self, id: ElementId) -> &Prospects {
        &self.0[id.index()]
    }
}

impl Outlook {
    pub fn of(route: &Route) -> Self {
        let mut outlook = Self(vec![Prospects::default(); route.nodes.len()]);
        for id in route.ids().rev() {
            outlook.0[id.index()] = Prospects {
                may_complete: outlook.completes(route, id, true),
                can_complete: outlook.completes(route, id, false),
                may_vanish: outlook.vanishes(route, id),
                may_strand: outlook.strands(route, id),
                leaves_work: route.detaches(id)
                    || outlook.count(route.children(id), |child| child.leaves_work) > 0,
                ..Prospects::default()
            };
        }
        let root = &mut outlook.0[Route::ROOT.index()];
        (root.may_start, root.can_start, root.has_company) = (true, true, root.leaves_work);
        for id in route.ids() {
            outlook.hand_down(route, id);
        }
        outlook
    }

    /// Each element that detaches work inside a loop, and then those loops.
    pub fn sources_of_growth(&self, route: &Route) -> Vec<ElementId> {
        let repeated = route
            .ids()
            .filter(|&id| route.detaches(id) && self[id].may_start && self[id].is_repeated);
        let loops = route.ids().filter(|&id| self.piles_up_work(route, id));
        let sources: Vec<_> = repeated.collect();
        if sources.is_empty() {
            return sources;
        }
        sources.into_iter().chain(loops).collect()
    }

    /// It is a loop that may go round, with detached work inside.
    pub fn piles_up_work(&self, route: &Route, id: ElementId) -> bool {
        self.goes_round(route, id) && self[id].leaves_work
    }

    /// Joins at which tokens of different rounds can meet, which a plain net cannot tell apart.
    pub fn joins_that_mix_rounds(&self, route: &Route) -> impl Iterator<Item = ElementId> {
        route.ids().filter(move |&id| {
            let is_reentered = route.detaches(id) && self[id].is_repeated;
            self[id].may_start && (self[id].overlaps_itself || is_reentered) && route.joins(id)
        })
    }

    pub fn count(&self, ids: &[ElementId], test: impl Fn(&Prospects) -> bool) -> usize {
        ids.iter().filter(|&&id| test(&self[id])).count()
    }

    fn goes_round(&self, route: &Route, id: ElementId) -> bool {
        route.construct(id) == Construct::WhileDo
            && self.count(route.children(id), |body| body.may_complete) > 0
    }

    fn completes(&self, route: &Route, id: ElementId, events_occur: bool) -> bool {
        let does = |child: &Prospects| match events_occur {
            true => child.may_complete,
            false => child.can_complete,
        };
        let all = |ids: &[ElementId]| self.count(ids, does) == ids.len();
        let children = route.children(id);
        match route.construct(id) {
            Construct::Stop | Construct::Terminate => false,
            Construct::EventRef(_) => events_occur,
            Construct::ParallelNoSync | Construct::WhileDo => true,
            Construct::Choice | Construct::WaitAll | Construct::WaitAny => {
                self.count(children, does) > 0
            }
            Construct::Condition => all(&route.side(id, true)) || all(&route.side(id, false)),
            Construct::ParallelPartSync(number) => self.count(children, does) >= number,
            _ => all(children),
        }
    }

    fn vanishes(&self, route: &Route, id: ElementId) -> bool {
        let vanishing = |ids: &[ElementId]| self.count(ids, |child| child.may_vanish);
        let all = |ids: &[ElementId]| !ids.is_empty() && vanishing(ids) == ids.len();
        let children = route.children(id);
        match route.construct(id) {
            Construct::Stop => true,
            Construct::ParallelNoSync => false,
            Construct::AnySequence => children.len() == 1 && all(children),
            Construct::ParallelSync | Construct::ParallelPartSync(_) => all(children),
            Construct::Condition => all(&route.side(id, true)) || all(&route.side(id, false)),
            _ => vanishing(children) > 0,
        }
    }

    fn strands(&self, route: &Route, id: ElementId) -> bool {
        let vanishing = |ids: &[ElementId]| self.count(ids, |child| child.may_vanish);
        let may_fall_short = |ids: &[ElementId], needed: usize| {
            needed > 1
                && vanishing(ids) > ids.len() - needed
                && self.count(ids, |child| child.may_complete) > 0
        };
        let may_miss_one = |ids: &[ElementId]| may_fall_short(ids, ids.len());
        let children = route.children(id);
        match route.construct(id) {
            Construct::AnySequence => children.len() > 1 && vanishing(children) > 0,
            Construct::ParallelSync => may_miss_one(children),
            Construct::ParallelPartSync(number) => may_fall_short(children, number),
            Construct::Condition => {
                may_miss_one(&route.side(id, true)) || may_miss_one(&route.side(id, false))
            }
            _ => false,
        }
    }

    fn hand_down(&mut self, route: &Route, id: ElementId) {
        let parent = self[id];
        let is_repeated = parent.is_repeated || self.goes_round(route, id);
        let overlaps = route.detaches(id) && parent.is_repeated;
        let has_company = parent.has_company || route.joins(id);
        let (mut may_start, mut can_start) = (parent.may_start, parent.can_start);
        for child in route.children(id) {
            let child = &mut self.0[child.index()];
            (child.may_start, child.can_start) = (may_start, can_start);
            child.is_repeated = is_repeated;
            child.overlaps_itself = parent.overlaps_itself || overlaps;
            child.has_company = has_company;
            if route.construct(id) == Construct::Sequence {
                may_start &= child.may_complete;
                can_start &= child.can_complete;
            }
        }
    }
}
