//! CTL against fixpoints taken straight from the definitions.

use std::collections::HashMap;

use fastrand::Rng;
use joinwise_engine::StateSpace;
use joinwise_model::{Model, Witness};
use joinwise_net::{Budget, Marking, PlaceId, TransitionId};
use joinwise_testkit::cases;

use super::{ask_with, query};
use crate::formula::{Body, Formula, Paths, Predicate};
use crate::monitored::Monitored;
use crate::names::Names;
use crate::{Options, Query, ctl};

/// A marking, and the set of transitions that have fired.
type State = (Marking, u32);

struct Kripke<'a> {
    model: &'a Model,
    query: &'a Query,
    states: Vec<State>,
    next: Vec<Vec<usize>>,
    /// Where a path that counts may stay for ever.
    endings: Vec<bool>,
}

impl<'a> Kripke<'a> {
    fn of(model: &'a Model, query: &'a Query, is_fair: bool) -> Option<Self> {
        let mut kripke = Self {
            model,
            query,
            states: model.starts().into_iter().map(|start| (start, 0)).collect(),
            next: Vec::new(),
            endings: Vec::new(),
        };
        let mut index: HashMap<State, usize> = kripke.states.iter().cloned().zip(0..).collect();
        while let Some(state) = kripke.states.get(kripke.next.len()).cloned() {
            if kripke.states.len() > 120 {
                return None;
            }
            let mut next = Vec::new();
            for step in model.net.enabled(&state.0) {
                let after = kripke.fire(&state, step);
                next.push(*index.entry(after.clone()).or_insert_with(|| {
                    kripke.states.push(after);
                    kripke.states.len() - 1
                }));
            }
            next.extend(next.is_empty().then_some(kripke.next.len()));
            kripke.next.push(next);
        }
        let all = 0..kripke.states.len();
        let reaching = |target| {
            kripke.fixpoint(false, |at, z| {
                at == target || kripke.step(Paths::Some, at, z)
            })
        };
        let reaches: Vec<_> = all.clone().filter(|_| is_fair).map(reaching).collect();
        let is_bottom = |at: usize| {
            all.clone()
                .all(|other| !reaches[other][at] || reaches[at][other])
        };
        kripke.endings = all.clone().map(|at| !is_fair || is_bottom(at)).collect();
        Some(kripke)
    }

    /// Remembers only the transitions that the formula names, to keep the structure small.
    fn fire(&self, (marking, done): &State, step: TransitionId) -> State {
        let mut marking = marking.clone();
        assert!(self.model.net.is_enabled(&marking, step));
        self.model.net.fire(&mut marking, step).unwrap();
        let mut atoms = (self.query.atoms.iter()).filter(|it| it.predicate == Predicate::Done);
        let is_named = atoms.any(|atom| atom.name.text == format!("t{}", step.index()));
        (marking, done | u32::from(is_named) << step.index())
    }

    fn step(&self, paths: Paths, at: usize, set: &[bool]) -> bool {
        match paths {
            Paths::Some => self.next[at].iter().any(|&next| set[next]),
            Paths::All => self.next[at].iter().all(|&next| set[next]),
        }
    }

    fn each(&self, holds: impl Fn(usize) -> bool) -> Vec<bool> {
        (0..self.states.len()).map(holds).collect()
    }

    fn fixpoint(&self, from: bool, improve: impl Fn(usize, &[bool]) -> bool) -> Vec<bool> {
        let mut set = self.each(|_| from);
        loop {
            let next = self.each(|at| improve(at, &set));
            if next == set {
                return set;
            }
            set = next;
        }
    }

    /// On all paths that count, or on one, `p` holds until `q` does.
    fn until(&self, paths: Paths, p: &[bool], q: &[bool]) -> Vec<bool> {
        let strong = self.fixpoint(false, |at, z| q[at] || (p[at] && self.step(paths, at, z)));
        if paths == Paths::Some || self.endings.iter().all(|&ends| ends) {
            return strong;
        }
        // A fair path ends up in a bottom component, and only there must it get on.
        self.fixpoint(true, |at, z| match self.endings[at] {
            true => strong[at],
            false => q[at] || (p[at] && self.step(paths, at, z)),
        })
    }

    fn label(&self, formula: &Formula) -> Vec<bool> {
        let goal = self.model.goal.as_ref().unwrap();
        let marking = |at: usize| &self.states[at].0;
        let each_of = |parts: &[Formula]| parts.iter().map(|it| self.label(it)).collect::<Vec<_>>();
        let not = |set: Vec<bool>| self.each(|at| !set[at]);
        match formula {
            Formula::Constant(value) => self.each(|_| *value),
            Formula::Initial => self.each(|at| goal.starts.contains(marking(at))),
            Formula::Final => self.each(|at| goal.is_final(marking(at))),
            Formula::Deadlock => self.each(|at| {
                !goal.is_final(marking(at)) && self.model.net.enabled(marking(at)).count() == 0
            }),
            Formula::Atom(atom) => self.each(|at| self.atom(*atom, &self.states[at])),
            Formula::Not(inner) => not(self.label(inner)),
            Formula::All(parts) | Formula::Any(parts) | Formula::AtLeastTwo(parts) => {
                let needed = if matches!(formula, Formula::All(_)) {
                    parts.len()
                } else {
                    1
                };
                let sets = each_of(parts);
                self.each(|at| sets.iter().filter(|set| set[at]).count() >= needed)
            }
            Formula::Iff(sides) => {
                let sets = each_of(&sides[..]);
                self.each(|at| sets[0][at] == sets[1][at])
            }
            Formula::Next(paths, inner) => {
                let set = self.label(inner);
                self.each(|at| self.step(*paths, at, &set))
            }
            Formula::Finally(paths, inner) => {
                self.until(*paths, &self.each(|_| true), &self.label(inner))
            }
            Formula::Globally(paths, inner) => {
                let dual = if *paths == Paths::All {
                    Paths::Some
                } else {
                    Paths::All
                };
                not(self.until(dual, &self.each(|_| true), &not(self.label(inner))))
            }
            Formula::Until(paths, sides) => {
                self.until(*paths, &self.label(&sides[0]), &self.label(&sides[1]))
            }
        }
    }

    fn atom(&self, atom: usize, (marking, done): &State) -> bool {
        let atom = &self.query.atoms[atom];
        let number: usize = atom.name.text[1..].parse().unwrap();
        match atom.predicate {
            Predicate::Tokens(comparison) => {
                comparison.admits(marking[PlaceId::new(number)].into())
            }
            Predicate::Enabled => self
                .model
                .net
                .is_enabled(marking, TransitionId::new(number)),
            Predicate::Done | Predicate::Running => done >> number & 1 == 1,
        }
    }

    fn holds(&self, formula: &Formula) -> bool {
        self.label(formula)[..self.model.starts().len()]
            .iter()
            .all(|&holds| holds)
    }

    /// Checks that the run is one on which the outermost operator is seen to have its value.
    fn check_witness(&self, formula: &Formula, holds: bool, witness: &Witness) -> bool {
        let steps = witness.run.steps.iter().chain(&witness.cycle);
        let mut path = vec![witness.run.start];
        for &step in steps {
            let after = self.fire(&self.states[path[path.len() - 1]], step);
            path.push(
                self.states
                    .iter()
                    .position(|state| *state == after)
                    .unwrap(),
            );
        }
        let last = path[path.len() - 1];
        let along = |part: &Formula| {
            let set = self.label(part);
            path.iter().map(|&at| set[at] == holds).collect::<Vec<_>>()
        };
        match (formula, holds) {
            (Formula::Finally(Paths::Some, inner), true)
            | (Formula::Globally(Paths::All, inner), false) => along(inner).contains(&true),
            (Formula::Globally(Paths::Some, inner), true)
            | (Formula::Finally(Paths::All, inner), false) => {
                let is_closed = match witness.cycle.len() {
                    0 => self.model.net.enabled(&self.states[last].0).count() == 0,
                    length => path[path.len() - 1 - length] == last,
                };
                is_closed && self.endings[last] && !along(inner).contains(&false)
            }
            (Formula::Until(Paths::Some, sides), true) => {
                let arrival = along(&sides[1]).iter().position(|&holds| holds);
                arrival.is_some_and(|at| !along(&sides[0])[..at].contains(&false))
            }
            _ => self.label(formula)[path[0]] == holds,
        }
    }
}

fn formula(rng: &mut Rng, model: &Model, depth: u32) -> String {
    let (place, step) = (
        rng.usize(..model.net.place_count()),
        rng.usize(..model.net.transition_count()),
    );
    let (paths, kind) = (["E", "A"][rng.usize(..2)], rng.u8(..10));
    let mut part = || formula(rng, model, depth - 1);
    match (depth, kind) {
        (0, 0) => "initial".to_owned(),
        (0, 1) => "final".to_owned(),
        (0, 2) => "deadlock".to_owned(),
        (0, 3 | 4) => format!("marked(p{place})"),
        (0, 5) => format!("tokens(p{place}) != 1"),
        (0, 6) => format!("enabled(t{step})"),
        (0, _) => format!("done(t{step})"),
        (_, 0) => format!("!{}", part()),
        (_, 1 | 2) => format!(
            "({} {} {})",
            part(),
            ["&", "|", "->", "<->"][(place + step) % 4],
            part()
        ),
        (_, 3) => format!("{paths}X {}", part()),
        (_, 4 | 5) => format!("{paths}F {}", part()),
        (_, 6 | 7) => format!("{paths}G {}", part()),
        _ => format!("{paths}[{} U {}]", part(), part()),
    }
}

fn generated(count: u64, mut check: impl FnMut(&Kripke<'_>, &Formula, Options, &str)) {
    for seed in cases(count) {
        let mut rng = Rng::with_seed(seed);
        let model = super::arbitrary_net(&mut rng);
        let depth = rng.u32(1..4);
        let query = query(&formula(&mut rng, &model, depth));
        let options = Options {
            fair: rng.bool(),
            no_reduce: false,
        };
        if let (Some(kripke), Body::Ctl(formula)) =
            (Kripke::of(&model, &query, options.fair), &query.body)
        {
            check(
                &kripke,
                formula,
                options,
                &format!("seed {seed}: {}", query.text()),
            );
        }
    }
}

#[test]
fn answers_and_runs_agree_with_the_fixpoints() {
    let (mut answers, mut cycles) = ([0, 0], 0);
    generated(6_000, |kripke, formula, options, case| {
        let answer = ask_with(kripke.model, kripke.query.text(), options);
        let holds = kripke.holds(formula);
        assert_eq!(answer.holds, Some(holds), "{case}");
        let is_existential = matches!(
            formula,
            Formula::Finally(Paths::Some, _)
                | Formula::Globally(Paths::Some, _)
                | Formula::Until(Paths::Some, _)
        );
        assert!(
            answer.witness.is_some() || (holds && !is_existential),
            "{case}"
        );
        if let Some(witness) = &answer.witness {
            assert!(
                kripke.check_witness(formula, holds, witness),
                "{case}: {witness:?}"
            );
            cycles += usize::from(!witness.cycle.is_empty());
        }
        answers[usize::from(holds)] += 1;
    });
    assert!(
        answers.iter().all(|&count| count > 1_000) && cycles > 25,
        "{answers:?} {cycles}"
    );
}

#[test]
fn what_a_part_of_the_space_settles_is_so() {
    let mut settled_early = 0;
    generated(3_000, |kripke, formula, options, case| {
        let budget = Budget::unlimited();
        let resolved = Names::of(kripke.model).resolve(kripke.query).unwrap();
        let monitored =
            Monitored::new(kripke.model, &resolved.meanings, &Budget::unlimited()).unwrap();
        for states in [2, 5, 12] {
            let space =
                StateSpace::prefix(&monitored.net, &monitored.starts, states, &budget).unwrap();
            if let Some(outcome) =
                ctl::judge(&monitored, formula, &space, options.fair, &budget).unwrap()
            {
                assert_eq!(outcome.holds, kripke.holds(formula), "{case}");
                let shows = |witness| kripke.check_witness(formula, outcome.holds, witness);
                assert!(outcome.witness.as_ref().is_none_or(shows), "{case}");
                settled_early += usize::from(space.expanded_count() < space.len());
            }
        }
    });
    assert!(settled_early > 500, "{settled_early}");
}

#[test]
fn what_a_single_run_settles_is_so() {
    let (mut settled, mut cycles) = ([0, 0], 0);
    generated(4_000, |kripke, formula, options, case| {
        let resolved = Names::of(kripke.model).resolve(kripke.query).unwrap();
        let monitored =
            Monitored::new(kripke.model, &resolved.meanings, &Budget::unlimited()).unwrap();
        if let Some(outcome) =
            ctl::runs::check(&monitored, formula, options.fair, &Budget::unlimited()).unwrap()
        {
            assert_eq!(outcome.holds, kripke.holds(formula), "{case}");
            let witness = outcome.witness.unwrap();
            assert!(
                kripke.check_witness(formula, outcome.holds, &witness),
                "{case}"
            );
            settled[usize::from(outcome.holds)] += usize::from(!witness.run.steps.is_empty());
            cycles += usize::from(!witness.cycle.is_empty());
        }
    });
    assert!(
        settled.iter().all(|&count| count > 100) && cycles > 5,
        "{settled:?} {cycles}"
    );
}
