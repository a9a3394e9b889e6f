//! A model's net, made ready for one formula: its Kripke structure is this net's state space.
//!
//! `done` needs memory. The transitions that end the same atoms share a monitor, a pair of places
//! "not yet" and "done", and each of them is split in two: one copy moves the monitor's token, and
//! the other finds it moved. Exactly one copy is enabled where the transition was, so the runs are
//! the model's own, step for step, and a plain net stays plain.

use std::collections::BTreeMap;

use joinwise_engine::State;
use joinwise_model::{Model, Witness};
use joinwise_net::{
    Budget, Completion, Limit, Marking, Net, NetBuilder, PlaceId, Tokens, TransitionId,
    WeightedPlace,
};

use crate::formula::{Comparison, Formula};
use crate::names::Meaning;

/// In a net, with its neighbours and its firing rule.
const BYTES_PER_ARC: usize = 48;

pub(crate) struct Monitored<'a> {
    pub model: &'a Model,
    pub net: Net,
    pub starts: Vec<Marking>,
    /// For each copy that was added, the transition that it copies.
    copied: Vec<TransitionId>,
    pub tests: Vec<Test>,
    /// The model's starts and exact final markings, without their empty places.
    initials: Vec<Vec<WeightedPlace>>,
    finals: Vec<Vec<WeightedPlace>>,
}

/// An atom as a test of one marking.
pub(crate) enum Test {
    Tokens(Vec<Vec<PlaceId>>, Comparison),
    Enabled(Vec<TransitionId>),
}

/// A marking, however it is stored.
pub(crate) trait MarkingView: Copy {
    fn tokens(self, place: PlaceId) -> Tokens;
    fn marked(self) -> impl Iterator<Item = WeightedPlace>;
    fn enables(self, step: TransitionId) -> bool;
    fn is_stuck(self) -> bool;
}

impl MarkingView for State<'_> {
    #[inline]
    fn tokens(self, place: PlaceId) -> Tokens {
        State::tokens(self, place)
    }

    fn marked(self) -> impl Iterator<Item = WeightedPlace> {
        State::marked(self)
    }

    #[inline]
    fn enables(self, step: TransitionId) -> bool {
        State::enables(self, step)
    }

    fn is_stuck(self) -> bool {
        State::is_stuck(self)
    }
}

impl MarkingView for (&Net, &Marking) {
    fn tokens(self, place: PlaceId) -> Tokens {
        self.1[place]
    }

    fn marked(self) -> impl Iterator<Item = WeightedPlace> {
        self.1.marked()
    }

    fn enables(self, step: TransitionId) -> bool {
        self.0.is_enabled(self.1, step)
    }

    fn is_stuck(self) -> bool {
        self.0.enabled(self.1).next().is_none()
    }
}

impl<'a> Monitored<'a> {
    pub fn new(model: &'a Model, meanings: &[Meaning], budget: &Budget) -> Result<Self, Limit> {
        let mut monitors = Monitors {
            net: halting_at_once(model, budget)?,
            starts: model.starts().iter().map(sparse).collect(),
            flags: vec![Vec::new(); meanings.len()],
            copied: Vec::new(),
        };
        let initials = monitors.starts.clone();
        monitors.watch(meanings);
        let first_copy = model.net.transition_count();
        let copies: BTreeMap<_, _> = monitors.copied.iter().zip(first_copy..).collect();
        let test = |(meaning, flags): (&Meaning, Vec<PlaceId>)| match meaning {
            Meaning::Tokens(sets, comparison) => Test::Tokens(sets.clone(), *comparison),
            Meaning::Done { .. } => Test::Tokens(vec![flags], Comparison::MARKED),
            Meaning::Enabled(steps) => {
                let copy = |step| Some(TransitionId::new(*copies.get(step)?));
                Test::Enabled(steps.iter().filter_map(copy).chain(steps.clone()).collect())
            }
        };
        let tests = meanings.iter().zip(monitors.flags).map(test).collect();
        let net = monitors.net.build();
        let dense = |tokens| Marking::with(net.place_count(), tokens);
        Ok(Self {
            model,
            starts: monitors.starts.into_iter().map(dense).collect(),
            copied: monitors.copied,
            tests,
            initials,
            finals: match model.goal.as_ref().map(|goal| &goal.completion) {
                Ok(Completion::Exactly(finals)) => finals.iter().map(sparse).collect(),
                _ => Vec::new(),
            },
            net,
        })
    }

    /// Whether a propositional formula holds in a marking.
    pub fn holds(&self, formula: &Formula, view: impl MarkingView) -> bool {
        let holds = |part: &Formula| self.holds(part, view);
        match formula {
            Formula::Constant(value) => *value,
            Formula::Initial => self.is_one_of(&self.initials, view),
            Formula::Final => self.is_final(view),
            Formula::Deadlock => view.is_stuck() && !self.is_final(view),
            Formula::Atom(atom) => self.tests[*atom].passes(view),
            Formula::Not(inner) => !holds(inner),
            Formula::All(parts) => parts.iter().all(holds),
            Formula::Any(parts) => parts.iter().any(holds),
            Formula::AtLeastTwo(parts) => parts.iter().filter(|it| holds(it)).nth(1).is_some(),
            Formula::Iff(sides) => holds(&sides[0]) == holds(&sides[1]),
            Formula::Next(..)
            | Formula::Finally(..)
            | Formula::Globally(..)
            | Formula::Until(..) => {
                unreachable!("a temporal formula is labelled, not evaluated in one marking")
            }
        }
    }

    /// The same steps, as those of the model's own net.
    pub fn lift(&self, mut witness: Witness) -> Witness {
        let first_copy = self.model.net.transition_count();
        for step in witness.run.steps.iter_mut().chain(&mut witness.cycle) {
            if let Some(copy) = step.index().checked_sub(first_copy) {
                *step = self.copied[copy];
            }
        }
        witness
    }

    fn is_final(&self, view: impl MarkingView) -> bool {
        match self.model.goal.as_ref().map(|goal| &goal.completion) {
            Ok(Completion::Resting { places, .. }) => {
                let mut marked = self.own_tokens(view);
                marked.all(|(place, _)| places.contains(place.index()))
            }
            _ => self.is_one_of(&self.finals, view),
        }
    }

    fn is_one_of(&self, markings: &[Vec<WeightedPlace>], view: impl MarkingView) -> bool {
        markings.iter().any(|marking| {
            marking
                .iter()
                .all(|&(place, count)| view.tokens(place) == count)
                && self.own_tokens(view).count() == marking.len()
        })
    }

    fn own_tokens(&self, view: impl MarkingView) -> impl Iterator<Item = WeightedPlace> {
        let own_places = self.model.net.place_count();
        view.marked()
            .filter(move |(place, _)| place.index() < own_places)
    }
}

impl Test {
    #[inline]
    fn passes(&self, view: impl MarkingView) -> bool {
        match self {
            Self::Tokens(sets, comparison) => sets.iter().any(|places| {
                let tokens = places.iter().map(|&place| u64::from(view.tokens(place)));
                comparison.admits(tokens.sum())
            }),
            Self::Enabled(steps) => steps.iter().any(|&step| view.enables(step)),
        }
    }
}

fn sparse(marking: &Marking) -> Vec<WeightedPlace> {
    marking.marked().collect()
}

/// The model's net, in which a step that ends the case also clears what would be drained.
pub(crate) fn halting_at_once(model: &Model, budget: &Budget) -> Result<NetBuilder, Limit> {
    let mut net = model.net.to_builder();
    if let (Some(halt), Ok(goal)) = (model.halt, &model.goal) {
        let mut halting = model.net.producers(halt).to_vec();
        halting.retain(|&step| model.net[step].takes(halt) == 0);
        budget.check_room_for((BYTES_PER_ARC * halting.len()).saturating_mul(net.place_count()))?;
        for step in halting {
            let busy = model.net.places().filter(|&place| !goal.may_rest_in(place));
            net[step].resets.extend(busy);
        }
    }
    Ok(net)
}

struct Monitors {
    net: NetBuilder,
    starts: Vec<Vec<WeightedPlace>>,
    /// For each atom, the places of which a token in any makes it done.
    flags: Vec<Vec<PlaceId>>,
    copied: Vec<TransitionId>,
}

impl Monitors {
    fn watch(&mut self, meanings: &[Meaning]) {
        let mut atoms_of_step = BTreeMap::<TransitionId, Vec<usize>>::new();
        for (atom, meaning) in meanings.iter().enumerate() {
            if let Meaning::Done { steps, places } = meaning {
                self.flag_starts(atom, places);
                for &step in steps {
                    atoms_of_step.entry(step).or_default().push(atom);
                }
            }
        }
        let mut steps_of_atoms = BTreeMap::<Vec<usize>, Vec<TransitionId>>::new();
        for (step, atoms) in atoms_of_step {
            steps_of_atoms.entry(atoms).or_default().push(step);
        }
        for (atoms, steps) in steps_of_atoms {
            let done = self.monitor(&steps);
            atoms
                .into_iter()
                .for_each(|atom| self.flags[atom].push(done));
        }
    }

    fn flag_starts(&mut self, atom: usize, places: &[PlaceId]) {
        if places.is_empty() {
            return;
        }
        let from_the_start = self.net.place();
        self.flags[atom].push(from_the_start);
        for start in &mut self.starts {
            if start.iter().any(|(place, _)| places.contains(place)) {
                start.push((from_the_start, 1));
            }
        }
    }

    fn monitor(&mut self, steps: &[TransitionId]) -> PlaceId {
        let (not_yet, done) = (self.net.place(), self.net.place());
        self.starts
            .iter_mut()
            .for_each(|start| start.push((not_yet, 1)));
        for &step in steps {
            let arcs = self.net[step].clone();
            self.net[step] = arcs.clone().taking([not_yet]).giving([done]);
            self.net.transition(arcs.reading([done]));
            self.copied.push(step);
        }
        done
    }
}
