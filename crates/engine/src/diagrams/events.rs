//! Transitions and conditions as chains that run down the levels of a diagram.
//!
//! A transition treats each place on its own, so it needs no diagram: a list of what it asks of a
//! place and does to it, from the top down, is enough. Equal tails are stored once. So transitions
//! that reset or test the same long list of places share the work on it.

use std::collections::VecDeque;

use hashbrown::HashMap;
use joinwise_net::{
    Change, Effect, Guard, Limit, Marking, Net, PlaceId, Rule, Tokens, TransitionId,
};

joinwise_net::index_type!(
    /// A chain, from one of its links on.
    Link
);

impl Link {
    /// Asks nothing and changes nothing.
    pub const END: Self = Self::new(0);
}

/// What a chain asks of one level and does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    level: usize,
    least: Tokens,
    most: Tokens,
    pub change: Change,
    /// For the levels below.
    pub rest: Link,
}

impl Local {
    fn idle(level: usize, rest: Link) -> Self {
        Self {
            level,
            least: 0,
            most: Tokens::MAX,
            change: Change::Add(0),
            rest,
        }
    }

    #[inline]
    pub fn admits(&self, count: Tokens) -> bool {
        self.least <= count && count <= self.most
    }

    #[inline]
    pub fn apply(&self, count: Tokens) -> Result<Tokens, Limit> {
        self.change.apply(count).ok_or(Limit::Tokens)
    }
}

pub struct Events {
    /// By level.
    pub places: Vec<PlaceId>,
    /// By place.
    levels: Vec<usize>,
    locals: Vec<Local>,
    links: HashMap<Local, Link>,
    /// By transition.
    pub chains: Vec<Link>,
    /// By level: the transitions that touch it and none above, upstream first, so that one pass
    /// over them goes far.
    pub topped_at: Vec<Vec<(TransitionId, Link)>>,
}

impl Events {
    /// `places` are those of the net, from the top down; there must be one.
    pub fn new(net: &Net, starts: &[Marking], places: Vec<PlaceId>) -> Self {
        let mut levels = vec![0; places.len()];
        for (level, place) in places.iter().enumerate() {
            levels[place.index()] = level;
        }
        let mut events = Self {
            locals: vec![Local::idle(places.len(), Link::END)],
            topped_at: vec![Vec::new(); places.len()],
            links: HashMap::new(),
            chains: Vec::new(),
            places,
            levels,
        };
        events.chains = net.rules().iter().map(|rule| events.chain(rule)).collect();
        for transition in upstream_first(net, starts) {
            let link = events.chains[transition.index()];
            events.topped_at[events.locals[link.index()].level].push((transition, link));
        }
        events
    }

    /// What the chain asks of `level` and does to it. It must not begin above.
    #[inline]
    pub fn at(&self, level: usize, link: Link) -> Local {
        match self.locals[link.index()] {
            local if local.level == level => local,
            _ => Local::idle(level, link),
        }
    }

    /// The markings that pass all of `guards`, which are sorted by place.
    pub fn condition(&mut self, guards: impl IntoIterator<Item = Guard>) -> Link {
        let (guards, effects) = (guards.into_iter().collect(), Vec::new());
        self.chain(&Rule { guards, effects })
    }

    /// Leads from any marking to the one with these counts, by place.
    pub fn assignment(&mut self, counts: &[Tokens]) -> Link {
        let effect = |(place, &count)| Effect {
            place: PlaceId::new(place),
            change: Change::Set(count),
        };
        let (guards, effects) = (Vec::new(), counts.iter().enumerate().map(effect).collect());
        self.chain(&Rule { guards, effects })
    }

    /// Never [`Link::END`], so that every transition has a top level.
    fn chain(&mut self, rule: &Rule) -> Link {
        let mut places: Vec<_> = rule.places().collect();
        places.sort_unstable_by_key(|place| self.levels[place.index()]);
        if places.is_empty() {
            places.extend(self.places.last());
        }
        places.into_iter().rev().fold(Link::END, |rest, place| {
            let Guard { least, most, .. } = rule.guard_on(place);
            let local = Local {
                level: self.levels[place.index()],
                least,
                most,
                change: rule.change_to(place),
                rest,
            };
            *self.links.entry(local).or_insert_with(|| {
                self.locals.push(local);
                Link::new(self.locals.len() - 1)
            })
        })
    }
}

/// All transitions, breadth-first from the starts. A join waits for all the places that it needs.
fn upstream_first(net: &Net, starts: &[Marking]) -> Vec<TransitionId> {
    let mut is_marked = vec![false; net.place_count()];
    let mut ranks = vec![usize::MAX; net.transition_count()];
    let marked = starts.iter().flat_map(Marking::marked);
    marked.for_each(|(place, _)| is_marked[place.index()] = true);
    let (mut waiting, mut rank): (VecDeque<_>, _) = (net.transitions().collect(), 0);
    while let Some(step) = waiting.pop_front() {
        let rule = net.rule(step);
        if ranks[step.index()] == usize::MAX && rule.needed().all(|it| is_marked[it.index()]) {
            (ranks[step.index()], rank) = (rank, rank + 1);
            for place in rule.raised() {
                if !std::mem::replace(&mut is_marked[place.index()], true) {
                    waiting.extend(net.consumers(place).iter().chain(net.readers(place)));
                }
            }
        }
    }
    let mut order: Vec<_> = net.transitions().collect();
    order.sort_by_key(|step| ranks[step.index()]);
    order
}
