//! Shorter markings, with one counter for each state machine in a net.
//!
//! Take a set of places that holds one token at every start, and in which each transition needs at
//! most one place, and moves that token within the set or leaves it be. The set then holds one token
//! for ever. So a counter can say where it is, and sixty places take six bits. A transition asks for
//! the exact count of its place, and changes it to that of the next. The two nets have the same
//! transitions and the same runs, and their markings correspond one to one.

use std::cmp::Reverse;

use joinwise_net::effort::Effort;
use joinwise_net::effort::engine::{STATE_MACHINE_PLACES, STATE_MACHINE_STEPS};
use joinwise_net::{Budget, Change, Limit, Marking, Net, NetBuilder, PlaceId, Tokens, Transition};

pub struct Folded {
    pub net: Net,
    pub starts: Vec<Marking>,
    /// The first places are counters, and those after them are the net's own.
    pub counters: usize,
}

pub fn fold(net: &Net, starts: &[Marking], budget: &Budget) -> Result<Folded, Limit> {
    let mut machines = Finder::new(net, starts, budget).machines()?;
    machines.sort_by_key(|machine| Reverse(machine.len()));
    let mut builder = NetBuilder::default();
    // By place: its counter, and the count that stands for it.
    let mut codes: Vec<Option<(PlaceId, Tokens)>> = vec![None; net.place_count()];
    for machine in machines {
        if machine.len() > 1 && machine.iter().all(|place| codes[place.index()].is_none()) {
            let counter = builder.place();
            for (code, place) in (0..).zip(machine) {
                codes[place.index()] = Some((counter, code));
            }
        }
    }
    let counters = builder.place_count();
    let new_home = |place: PlaceId| {
        codes[place.index()].unwrap_or_else(|| {
            let kept = builder.place();
            builder.set_capacity(kept, net.capacity(place));
            (kept, 1)
        })
    };
    let homes: Vec<_> = net.places().map(new_home).collect();
    let moved = |&(place, weight): &(PlaceId, Tokens)| {
        let (home, factor) = homes[place.index()];
        (home, weight * factor)
    };
    for arcs in net.transitions().map(|step| &net[step]) {
        let exact = arcs.needs().filter_map(|(place, _)| codes[place.index()]);
        let ceilings = exact.map(|(counter, code)| (counter, code + 1));
        builder.transition(Transition {
            inputs: arcs.inputs.iter().map(moved).collect(),
            outputs: arcs.outputs.iter().map(moved).collect(),
            reads: arcs.reads.iter().map(moved).collect(),
            inhibitors: arcs.inhibitors.iter().map(moved).chain(ceilings).collect(),
            resets: arcs.resets.iter().map(|it| homes[it.index()].0).collect(),
        });
    }
    let places = builder.place_count();
    let start = |it: &Marking| Marking::with(places, it.marked().map(|tokens| moved(&tokens)));
    Ok(Folded {
        starts: starts.iter().map(start).collect(),
        net: builder.build(),
        counters,
    })
}

/// Grows a set from a marked place, with backtracking, until every transition gives to it what it
/// takes.
struct Finder<'a> {
    net: &'a Net,
    starts: &'a [Marking],
    effort: Effort<'a>,
    members: Vec<PlaceId>,
    /// By transition: how many members it needs, and to how many it gives.
    contacts: Vec<[u8; 2]>,
    /// By transition: the tokens that it adds to the set.
    balances: Vec<i64>,
    /// By place: no start marks it, and it is [simple](Finder::is_simple).
    may_join: Vec<bool>,
    largest: Vec<PlaceId>,
}

impl<'a> Finder<'a> {
    fn new(net: &'a Net, starts: &'a [Marking], budget: &'a Budget) -> Self {
        let may_join = |it| Self::is_simple(net, it) && starts.iter().all(|start| start[it] == 0);
        Self {
            net,
            starts,
            effort: Effort::new(0, budget),
            members: Vec::new(),
            contacts: vec![[0; 2]; net.transition_count()],
            balances: vec![0; net.transition_count()],
            may_join: net.places().map(may_join).collect(),
            largest: Vec::new(),
        }
    }

    /// It has no capacity, and only ordinary and read arcs of weight one.
    fn is_simple(net: &Net, place: PlaceId) -> bool {
        let mut users = (net.consumers(place).iter()).chain(net.readers(place));
        net.capacity(place).is_none()
            && net.inhibited(place).is_empty()
            && net.resetters(place).is_empty()
            && users.all(|&step| net.rule(step).guard_on(place).least == 1)
            && (net.producers(place).iter()).all(|&step| net[step].gives(place) == 1)
    }

    /// For each marked place, the largest state machine that its share of the effort finds.
    fn machines(mut self) -> Result<Vec<Vec<PlaceId>>, Limit> {
        let is_seed = |&place: &PlaceId| {
            Self::is_simple(self.net, place) && self.starts.iter().all(|start| start[place] == 1)
        };
        let seeds: Vec<_> = self.net.places().filter(is_seed).collect();
        let share = STATE_MACHINE_STEPS / seeds.len().max(1) as u64;
        let machine = |seed| {
            self.effort = Effort::new(share, self.effort.budget());
            match self.try_with(seed) {
                Ok(()) | Err(Limit::States) => Ok(std::mem::take(&mut self.largest)),
                Err(limit) => Err(limit),
            }
        };
        seeds.into_iter().map(machine).collect()
    }

    fn try_with(&mut self, place: PlaceId) -> Result<(), Limit> {
        self.members.push(place);
        self.count(place, 1);
        let outcome = self.grow();
        self.count(place, -1);
        self.members.pop();
        outcome
    }

    /// Balances the transition that leaves the fewest choices, in each way.
    fn grow(&mut self) -> Result<(), Limit> {
        let net = self.net;
        self.effort.spend(net.transition_count() / 4)?;
        let mut fewest: Option<Vec<PlaceId>> = None;
        for (rule, &balance) in net.rules().iter().zip(&self.balances) {
            if balance != 0 && fewest.as_ref().is_none_or(|choices| choices.len() > 1) {
                self.effort.spend(8 * rule.effects.len())?;
                let opposite =
                    (rule.effects.iter()).filter(|it| it.change == Change::Add(-balance));
                let places = opposite.map(|effect| effect.place);
                let choices = places.filter(|&place| self.fits(place)).collect();
                fewest = fewest.into_iter().chain([choices]).min_by_key(Vec::len);
            }
        }
        match fewest {
            None if self.members.len() > self.largest.len() => self.largest = self.members.clone(),
            Some(choices) if self.members.len() < STATE_MACHINE_PLACES => {
                return choices.into_iter().try_for_each(|it| self.try_with(it));
            }
            _ => {}
        }
        Ok(())
    }

    fn fits(&self, place: PlaceId) -> bool {
        let is_free = |(step, side): (usize, usize)| self.contacts[step][side] == 0;
        self.may_join[place.index()] && contacts(self.net, place).all(is_free)
    }

    fn count(&mut self, place: PlaceId, sign: i8) {
        for (step, side) in contacts(self.net, place) {
            self.contacts[step][side] = self.contacts[step][side].wrapping_add_signed(sign);
        }
        for (steps, gain) in [
            (self.net.consumers(place), -1),
            (self.net.producers(place), 1),
        ] {
            (steps.iter()).for_each(|step| self.balances[step.index()] += gain * i64::from(sign));
        }
    }
}

/// The transitions that need the place, with 0, and those that give to it, with 1.
fn contacts(net: &Net, place: PlaceId) -> impl Iterator<Item = (usize, usize)> {
    let needing = net.consumers(place).iter().chain(net.readers(place));
    let giving = net.producers(place).iter().map(|step| (step.index(), 1));
    needing.map(|step| (step.index(), 0)).chain(giving)
}
