//! What an XRL route does, by rewriting its tree step by step. No net is involved.

use std::collections::{BTreeSet, HashMap};

use crate::routes::Step;

/// All that a route can do.
pub struct Behaviour {
    pub can_always_complete: bool,
    pub dead_tasks: BTreeSet<usize>,
    /// The running tasks and the events that have occurred, in each state before a `terminate`.
    pub snapshots: BTreeSet<(Vec<usize>, Events)>,
}

/// Bit `n` stands for event `n`.
pub type Events = u64;

impl Behaviour {
    /// `rounds` limits how often loops go round in one run, all loops together.
    /// `None` if there are more than `max_states` states.
    pub fn of(route: &Step, rounds: Option<u32>, max_states: usize) -> Option<Self> {
        let mut numbering = Numbering::default();
        let paths = vec![numbering.term(route)];
        let start = State {
            paths,
            events: numbering.initial_events,
            rounds,
        };
        let mut states = vec![start.clone()];
        let mut index = HashMap::from([(start, 0)]);
        let mut successors: Vec<Vec<usize>> = Vec::new();
        let mut snapshots = BTreeSet::new();
        while let Some(state) = states.get(successors.len()).cloned() {
            if states.len() > max_states {
                return None;
            }
            snapshots.insert(state.snapshot());
            let intern = |next: State| {
                *index.entry(next).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                })
            };
            successors.push(state.successors().into_iter().map(intern).collect());
        }
        let mut completes: Vec<bool> = states.iter().map(|at| at.paths.is_empty()).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (state, next) in successors.iter().enumerate().rev() {
                if !completes[state] && next.iter().any(|&next| completes[next]) {
                    (completes[state], has_changed) = (true, true);
                }
            }
        }
        let runs = |task: &usize| snapshots.iter().any(|(running, _)| running.contains(task));
        Some(Self {
            can_always_complete: completes.iter().all(|&can| can),
            dead_tasks: (0..numbering.tasks).filter(|task| !runs(task)).collect(),
            snapshots,
        })
    }

    pub fn is_sound(&self) -> bool {
        self.can_always_complete && self.dead_tasks.is_empty()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// The main path and the detached ones, as far as they are running or waiting.
    paths: Vec<Term>,
    events: Events,
    rounds: Option<u32>,
}

impl State {
    fn successors(&self) -> Vec<Self> {
        let mut successors = Vec::new();
        for (index, path) in self.paths.iter().enumerate() {
            for (rest, effect) in path.moves(self.events) {
                if effect.goes_round && self.rounds == Some(0) {
                    continue;
                }
                let mut next = self.clone();
                next.paths[index] = rest;
                next.paths.extend(effect.detaches);
                let is_over = |path: &Term| matches!(path, Term::Completed | Term::Stopped);
                next.paths
                    .retain(|path| !effect.terminates && !is_over(path));
                next.paths.sort();
                next.events |= effect.sets;
                next.rounds = self.rounds.map(|left| left - u32::from(effect.goes_round));
                successors.push(next);
            }
        }
        successors
    }

    fn snapshot(&self) -> (Vec<usize>, Events) {
        let mut running = Vec::new();
        let mut open: Vec<&Term> = self.paths.iter().collect();
        while let Some(term) = open.pop() {
            match term {
                Term::Running(task, _) => running.push(*task),
                Term::Then(first, _) | Term::Turn(first, _) => open.push(first),
                Term::Join { branches, .. } => open.extend(branches),
                _ => {}
            }
        }
        running.sort_unstable();
        (running, self.events)
    }
}

/// What is left to do of an element.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Term {
    Completed,
    Stopped,
    /// A join that has heard from some branches and will hear from no more.
    Stuck,
    Skip,
    Task(usize, Events),
    Running(usize, Events),
    Then(Box<Term>, Box<Term>),
    AnyOrder(Vec<Term>),
    /// The child that has the turn, and those that have not had it.
    Turn(Box<Term>, Vec<Term>),
    OneOf(Vec<Term>),
    Join {
        needed: usize,
        arrived: usize,
        branches: Vec<Term>,
    },
    Detach(Vec<Term>),
    /// The sets of events that end the wait, and what follows each timeout.
    Wait(Vec<Events>, Vec<Term>),
    Loop(Box<Term>),
    Stop,
    Terminate,
}

#[derive(Default)]
struct Effect {
    sets: Events,
    detaches: Vec<Term>,
    terminates: bool,
    goes_round: bool,
}

impl Term {
    fn moves(&self, events: Events) -> Vec<(Term, Effect)> {
        let quietly = |rest: Term| (rest, Effect::default());
        let completing = |change: &dyn Fn(&mut Effect)| {
            let mut effect = Effect::default();
            change(&mut effect);
            vec![(Term::Completed, effect)]
        };
        let within = |inner: &Term, wrap: &dyn Fn(Term) -> Term| {
            let moves = inner.moves(events).into_iter();
            moves.map(|(rest, effect)| (wrap(rest), effect)).collect()
        };
        match self {
            Term::Completed | Term::Stopped | Term::Stuck => Vec::new(),
            Term::Skip => vec![quietly(Term::Completed)],
            Term::Stop => vec![quietly(Term::Stopped)],
            Term::Terminate => completing(&|effect| effect.terminates = true),
            Term::Task(task, sets) => vec![quietly(Term::Running(*task, *sets))],
            Term::Running(_, sets) => completing(&|effect| effect.sets = *sets),
            Term::Detach(paths) => completing(&|effect| effect.detaches = paths.clone()),
            Term::OneOf(options) => options.iter().cloned().map(quietly).collect(),
            Term::Then(first, second) => within(first, &|rest| match rest {
                Term::Completed => (**second).clone(),
                Term::Stopped => Term::Stopped,
                rest => Term::Then(Box::new(rest), second.clone()),
            }),
            Term::AnyOrder(queue) => (0..queue.len())
                .map(|picked| {
                    let mut others = queue.clone();
                    quietly(Term::Turn(Box::new(others.remove(picked)), others))
                })
                .collect(),
            Term::Turn(child, queue) => within(child, &|rest| match rest {
                Term::Completed if queue.is_empty() => Term::Completed,
                Term::Completed => Term::AnyOrder(queue.clone()),
                Term::Stopped => Term::Stuck,
                rest => Term::Turn(Box::new(rest), queue.clone()),
            }),
            Term::Wait(exits, timeouts) => {
                let is_over = exits.iter().any(|exit| exit & !events == 0);
                let by_event = is_over.then_some(Term::Completed);
                let exits = timeouts.iter().cloned().chain(by_event);
                exits.map(quietly).collect()
            }
            Term::Loop(body) => {
                let again = Term::Then(body.clone(), Box::new(self.clone()));
                let effect = Effect {
                    goes_round: true,
                    ..Effect::default()
                };
                vec![quietly(Term::Completed), (again, effect)]
            }
            Term::Join {
                needed,
                arrived,
                branches,
            } => (0..branches.len())
                .flat_map(|index| join_moves(*needed, *arrived, branches, index, events))
                .collect(),
        }
    }
}

fn join_moves(
    needed: usize,
    arrived: usize,
    branches: &[Term],
    index: usize,
    events: Events,
) -> impl Iterator<Item = (Term, Effect)> {
    let moves = branches[index].moves(events).into_iter();
    moves.map(move |(rest, mut effect)| {
        let arrived = arrived + usize::from(rest == Term::Completed);
        let mut branches = branches.to_vec();
        branches[index] = rest;
        branches.retain(|branch| !matches!(branch, Term::Completed | Term::Stopped));
        if arrived == needed {
            effect.detaches.extend(branches);
            return (Term::Completed, effect);
        }
        let join = match (branches.is_empty(), arrived) {
            (true, 0) => Term::Stopped,
            (true, _) => Term::Stuck,
            (false, _) => Term::Join {
                needed,
                arrived,
                branches,
            },
        };
        (join, effect)
    })
}

#[derive(Default)]
struct Numbering {
    tasks: usize,
    initial_events: Events,
}

impl Numbering {
    fn term(&mut self, step: &Step) -> Term {
        let set = |events: &[usize]| events.iter().fold(0, |set, event| set | 1 << event);
        match step {
            Step::Task(events) => {
                self.tasks += 1;
                Term::Task(self.tasks - 1, set(events))
            }
            Step::State(events) => {
                self.initial_events |= set(events);
                Term::Skip
            }
            Step::Sequence(steps) => {
                let backwards = self.terms(steps).into_iter().rev();
                let then = |second, first| Term::Then(Box::new(first), Box::new(second));
                backwards.reduce(then).unwrap_or(Term::Skip)
            }
            Step::AnySequence(steps) if steps.len() == 1 => self.term(&steps[0]),
            Step::AnySequence(steps) => Term::AnyOrder(self.terms(steps)),
            Step::Choice(steps) => Term::OneOf(self.terms(steps)),
            Step::Condition(yes, no) => {
                Term::OneOf(vec![self.join(yes.len(), yes), self.join(no.len(), no)])
            }
            Step::ParallelSync(steps) => self.join(steps.len(), steps),
            Step::ParallelPartSync(number, steps) => self.join(*number, steps),
            Step::ParallelNoSync(steps) => Term::Detach(self.terms(steps)),
            Step::Wait {
                needs_all,
                events,
                timeouts,
            } => {
                let exits = match needs_all {
                    true if !events.is_empty() => vec![set(events)],
                    _ => events.iter().map(|event| 1 << event).collect(),
                };
                let after = |child: &Option<Step>| match child {
                    Some(child) => self.term(child),
                    None => Term::Skip,
                };
                Term::Wait(exits, timeouts.iter().map(after).collect())
            }
            Step::WhileDo(body) => Term::Loop(Box::new(self.term(body))),
            Step::Stop => Term::Stop,
            Step::Terminate => Term::Terminate,
        }
    }

    fn terms(&mut self, steps: &[Step]) -> Vec<Term> {
        steps.iter().map(|step| self.term(step)).collect()
    }

    fn join(&mut self, needed: usize, steps: &[Step]) -> Term {
        if steps.is_empty() {
            return Term::Skip;
        }
        Term::Join {
            needed,
            arrived: 0,
            branches: self.terms(steps),
        }
    }
}
