//! From a route to a plain extended workflow net, of a size linear in the route's.
//!
//! Each element leads from its entry place to the exit that its parent gives it. The net's end
//! places are its traps, as the paper defines them, and they are exactly the places in which a
//! token is no running or waiting path: so the net's final markings are the route's final states.

mod blocks;
mod notes;
mod rounds;
mod tasks;

use fixedbitset::FixedBitSet;
use joinwise_model::{
    ElementId, Invalid, Origins, PlaceRole, Probe, Rounds, Source, StepRole, Translation,
};
use joinwise_net::{
    Budget, Completion, Goal, Marking, Net, PlaceId, Tokens, Transition, TransitionId,
};

use super::check_budget;
use super::outlook::Outlook;
use super::route::{Construct, Route};

pub(super) struct Translated {
    pub net: Net,
    pub origins: Origins,
    pub goal: Goal,
    pub probes: Vec<Probe>,
    pub rounds: Option<Rounds>,
    pub halt: Option<PlaceId>,
}

pub(super) fn translate(
    route: &Route,
    outlook: &Outlook,
    source: &Source,
    budget: &Budget,
) -> Result<Translated, Invalid> {
    let mut translator = Translator::new(route, outlook, source);
    let start = translator.place(Route::ROOT, "start", PlaceRole::Ready);
    let end = translator.place(Route::ROOT, "end", PlaceRole::Bookkeeping);
    let entry = translator.connect(Route::ROOT, end);
    let arcs = Transition::between([start], [entry]);
    let begin = translator.step(Route::ROOT, "begin", StepRole::Silent, arcs);
    translator.declare_events();
    for id in route.ids() {
        check_budget(budget, route.elements[id].head)?;
        translator.element(id);
    }
    let initial = std::mem::take(&mut translator.initial_tokens);
    translator.built.net[begin].outputs.extend(initial);
    translator.bridge_dead_parts(start);
    Ok(translator.finish(start))
}

struct Translator<'a> {
    route: &'a Route,
    outlook: &'a Outlook,
    source: &'a Source,
    built: Translation,
    /// For each element that control passes through, where it enters and where it leaves.
    ends: Vec<Option<(PlaceId, PlaceId)>>,
    event_places: Vec<PlaceId>,
    /// What the first step hands out beside control.
    initial_tokens: Vec<(PlaceId, Tokens)>,
    /// The entries of steps that follow one which never completes.
    cut_off: Vec<PlaceId>,
    task_begins: Vec<Vec<TransitionId>>,
    repeats: Vec<TransitionId>,
    /// The places that tell whether a repeated task has ended before, in whichever round.
    first_ends: Vec<PlaceId>,
    /// Marked once a `terminate` has occurred with other paths about.
    halt: Option<PlaceId>,
    has_terminate: bool,
    probes: Vec<Probe>,
}

/// A place whose tokens the encoding counts.
///
/// Where they may be left over in a final state, the place must be a trap. It then holds one token
/// more than it counts, and whoever takes from it puts that one back.
#[derive(Clone, Copy)]
struct Counter {
    place: PlaceId,
    is_trap: bool,
}

impl Counter {
    fn counted_down_by(self, arcs: Transition) -> Transition {
        match self.is_trap {
            true => arcs.taking([self.place; 2]).giving([self.place]),
            false => arcs.taking([self.place]),
        }
    }
}

/// A plain net tests a place by taking a token and putting it back.
fn testing(arcs: Transition, places: &[PlaceId]) -> Transition {
    let places = places.iter().copied();
    arcs.taking(places.clone()).giving(places)
}

impl<'a> Translator<'a> {
    fn new(route: &'a Route, outlook: &'a Outlook, source: &'a Source) -> Self {
        Self {
            route,
            outlook,
            source,
            built: Translation::default(),
            ends: vec![None; route.nodes.len()],
            event_places: Vec::new(),
            initial_tokens: Vec::new(),
            cut_off: Vec::new(),
            task_begins: Vec::new(),
            repeats: Vec::new(),
            first_ends: Vec::new(),
            halt: None,
            has_terminate: route.has(Construct::Terminate),
            probes: Vec::new(),
        }
    }

    fn element(&mut self, id: ElementId) {
        let Some((entry, exit)) = self.ends[id.index()] else {
            return;
        };
        match self.route.construct(id) {
            Construct::Route | Construct::Sequence => self.sequence(id, entry, exit),
            Construct::Task => self.task(id, entry, exit),
            Construct::AnySequence => self.any_sequence(id, entry, exit),
            Construct::Choice => self.choice(id, entry, exit),
            Construct::Condition => self.condition(id, entry, exit),
            Construct::ParallelSync => self.parallel_sync(id, entry, exit),
            Construct::ParallelNoSync => self.parallel_no_sync(id, entry, exit),
            Construct::ParallelPartSync(number) => self.partial_join(id, number, entry, exit),
            Construct::WaitAll | Construct::WaitAny => self.wait(id, entry, exit),
            Construct::WhileDo => self.while_do(id, entry, exit),
            Construct::Stop => self.stop(id, entry),
            Construct::Terminate => self.terminate(id, entry),
            Construct::Event(_)
            | Construct::State
            | Construct::Side(_)
            | Construct::EventRef(_)
            | Construct::Timeout => {}
        }
    }

    /// Makes the entry of `id`, and has it leave by `exit` when its turn comes to be translated.
    fn connect(&mut self, id: ElementId, exit: PlaceId) -> PlaceId {
        let entry = self.entry(id);
        self.ends[id.index()] = Some((entry, exit));
        entry
    }

    /// A sequence has no step of its own, so its entry is that of its first step.
    fn entry(&mut self, id: ElementId) -> PlaceId {
        let first_step = |&outer: &ElementId| match self.route.construct(outer) {
            Construct::Route | Construct::Sequence => self.route.steps(outer).next(),
            _ => None,
        };
        let innermost = std::iter::successors(Some(id), first_step).last();
        self.place(innermost.unwrap_or(id), "ready", PlaceRole::Ready)
    }

    fn name(&self, id: ElementId, suffix: &str) -> String {
        format!("{}_{suffix}", self.route.elements[id].id.replace('#', "_"))
    }

    fn place(&mut self, id: ElementId, suffix: &str, role: PlaceRole) -> PlaceId {
        self.built.place(self.name(id, suffix), id, role)
    }

    fn step(
        &mut self,
        id: ElementId,
        suffix: &str,
        role: StepRole,
        arcs: Transition,
    ) -> TransitionId {
        self.built.step(self.name(id, suffix), id, role, arcs)
    }

    fn counter(&mut self, id: ElementId, suffix: &str, is_trap: bool) -> Counter {
        let place = self.place(id, suffix, PlaceRole::Bookkeeping);
        if is_trap {
            self.initial_tokens.push((place, 1));
        }
        Counter { place, is_trap }
    }

    /// What follows a `stop` has no way in, and would count as a start place. One transition that
    /// can never fire, for want of a second token at the start, leads there instead.
    fn bridge_dead_parts(&mut self, start: PlaceId) {
        let net = &self.built.net;
        let mut is_fed = FixedBitSet::with_capacity(net.place_count());
        is_fed.insert(start.index());
        for step in (0..net.transition_count()).map(TransitionId::new) {
            is_fed.extend(net[step].outputs.iter().map(|(place, _)| place.index()));
        }
        for place in &self.cut_off {
            is_fed.remove(place.index());
        }
        if !is_fed.is_full() {
            let arcs = Transition::between([start; 2], is_fed.zeroes().map(PlaceId::new));
            self.step(Route::ROOT, "unreachable", StepRole::Silent, arcs);
        }
    }

    /// The places from which some transition takes without putting back.
    fn non_traps(&mut self) -> FixedBitSet {
        let net = &mut self.built.net;
        let mut places = FixedBitSet::with_capacity(net.place_count());
        for step in (0..net.transition_count()).map(TransitionId::new) {
            net[step].normalize();
            let taken = net[step].inputs.iter().map(|&(place, _)| place);
            let emptied = taken.filter(|&place| net[step].gives(place) == 0);
            places.extend(emptied.map(PlaceId::index));
        }
        places
    }

    fn finish(mut self, start: PlaceId) -> Translated {
        let mut places = self.non_traps();
        self.drain(&places);
        places.toggle_range(..);
        let rounds = self.rounds();
        let (net, origins) = self.built.finish();
        let goal = Goal {
            starts: vec![Marking::with(net.place_count(), [(start, 1)])],
            completion: Completion::Resting {
                places,
                must_be_dead: true,
            },
            safe: FixedBitSet::with_capacity(net.place_count()),
            must_fire: self.task_begins,
        };
        Translated {
            net,
            origins,
            goal,
            probes: self.probes,
            rounds,
            halt: self.halt,
        }
    }
}
