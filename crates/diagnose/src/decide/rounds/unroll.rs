//! The net of a route whose loops go round a limited number of times.
//!
//! Each round takes a ticket. Where no join lies in detached work, the tokens of all rounds can share
//! their places. Otherwise a join would mix them, so each round gets its own copy of the loop's body.
//! An inner loop's copies serve all the copies of the outer one, and remember which to return to.

use hashbrown::HashMap;
use joinwise_model::Rounds;
use joinwise_net::{
    Budget, Completion, Goal, Limit, Marking, Net, NetBuilder, PlaceId, Transition, TransitionId,
    WeightedPlace,
};

use super::outer_loop;

pub(super) struct Unrolled {
    pub net: Net,
    pub goal: Goal,
    /// The transition that each one is a copy of. They keep their order.
    pub originals: Vec<TransitionId>,
}

impl Unrolled {
    /// `allowed` has the rounds of each loop.
    pub fn of(
        net: &Net,
        goal: &Goal,
        rounds: &Rounds,
        allowed: &[u32],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut unroller = Unroller::new(net, rounds, allowed);
        let entered: HashMap<TransitionId, usize> =
            rounds.repeats.iter().copied().zip(0..).collect();
        let (mut originals, mut copies) = (Vec::new(), Vec::new());
        for step in net.transitions() {
            budget.check()?;
            let arcs = unroller.copies_of(&net[step], entered.get(&step).copied());
            originals.extend(arcs.iter().map(|_| step));
            let ids = arcs
                .into_iter()
                .map(|arcs| unroller.builder.transition(arcs));
            copies.push(ids.collect::<Vec<_>>());
        }
        Ok(Self {
            goal: unroller.goal(goal, allowed, &copies),
            net: unroller.builder.build(),
            originals,
        })
    }
}

struct Unroller<'a> {
    net: &'a Net,
    rounds: &'a Rounds,
    builder: NetBuilder,
    /// By place and copy. The first copy keeps the place's id.
    places: Vec<Vec<PlaceId>>,
    /// By loop and copy. Each round hands a ticket to the next copy, so they are used in one order.
    tickets: Vec<Vec<PlaceId>>,
    /// By loop, its copy, and the copy of the outer loop that entered it.
    callers: HashMap<(usize, usize, usize), PlaceId>,
}

impl<'a> Unroller<'a> {
    fn new(net: &'a Net, rounds: &'a Rounds, allowed: &[u32]) -> Self {
        let mut builder = NetBuilder::default();
        let copies = |index: usize| {
            if rounds.loops[index].mixes_rounds {
                allowed[index]
            } else {
                1
            }
        };
        let mut places: Vec<_> = net.places().map(|_| vec![builder.place()]).collect();
        for (place, owner) in places.iter_mut().zip(&rounds.loop_of) {
            place.extend((1..owner.map_or(1, copies)).map(|_| builder.place()));
        }
        let tickets =
            (0..allowed.len()).map(|index| (0..copies(index)).map(|_| builder.place()).collect());
        Self {
            net,
            rounds,
            places,
            tickets: tickets.collect(),
            builder,
            callers: HashMap::new(),
        }
    }

    /// `entered` is the loop of which the transition starts a round.
    fn copies_of(&mut self, arcs: &Transition, entered: Option<usize>) -> Vec<Transition> {
        let loop_of = |place: PlaceId| self.rounds.loop_of[place.index()];
        let Some(own) = entered.or_else(|| arcs.inputs.iter().find_map(|arc| loop_of(arc.0)))
        else {
            // The route's first step fills the counters of every copy.
            let in_every_copy = |&(place, weight): &WeightedPlace| {
                self.places[place.index()]
                    .iter()
                    .map(move |&copy| (copy, weight))
            };
            let outputs = arcs.outputs.iter().flat_map(in_every_copy).collect();
            return vec![Transition {
                outputs,
                ..arcs.clone()
            }];
        };
        let (head, _) = self.net[self.rounds.repeats[own]].inputs[0];
        let outer = outer_loop(self.net, self.rounds, own)
            .filter(|_| entered.is_some() || arcs.gives(head) > 0);
        let outer_copies = outer.map_or(1, |outer| self.tickets[outer].len());
        let mut copies = Vec::new();
        for (round, &ticket) in self.tickets[own].iter().enumerate() {
            for caller in 0..outer_copies {
                let moved = |&(place, weight): &WeightedPlace| {
                    let copy = match loop_of(place) {
                        None => 0,
                        Some(owner) if owner == own => round,
                        Some(_) => caller,
                    };
                    (self.places[place.index()][copy], weight)
                };
                let memory = (outer_copies > 1).then(|| {
                    *(self.callers.entry((own, round, caller)))
                        .or_insert_with(|| self.builder.place())
                });
                let copy = Transition {
                    inputs: arcs.inputs.iter().map(moved).collect(),
                    outputs: arcs.outputs.iter().map(moved).collect(),
                    ..Transition::default()
                };
                let next_ticket = self.tickets[own].get(round + 1).copied();
                copies.push(match entered {
                    Some(_) => copy.taking([ticket]).giving(next_ticket).giving(memory),
                    None => copy.taking(memory),
                });
            }
        }
        copies
    }

    /// `copies` has those of each transition.
    fn goal(&self, goal: &Goal, allowed: &[u32], copies: &[Vec<TransitionId>]) -> Goal {
        let count = self.builder.place_count();
        let mut goal = goal.clone();
        goal.safe.grow(count);
        let tickets = (self.tickets.iter().zip(allowed))
            .map(|(tickets, rounds)| (tickets[0], rounds / tickets.len() as u32));
        for start in &mut goal.starts {
            *start = Marking::with(count, start.marked().chain(tickets.clone()));
        }
        for group in &mut goal.must_fire {
            *group = group
                .iter()
                .flat_map(|step| &copies[step.index()])
                .copied()
                .collect();
        }
        if let Completion::Resting { places, .. } = &mut goal.completion {
            places.grow(count);
            places.insert_range(self.places.len()..);
            for copies in &self.places {
                let may_rest = places.contains(copies[0].index());
                copies
                    .iter()
                    .for_each(|copy| places.set(copy.index(), may_rest));
            }
        }
        goal
    }
}
