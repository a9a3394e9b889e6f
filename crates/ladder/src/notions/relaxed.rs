//! Relaxed soundness (Dehnert and Rittgen): every transition lies on some run that completes.
//!
//! A run that completes shows it for all its transitions, so one is sought for each transition that
//! has none yet. A transition is *useless* if the state equation strikes it out, if its search runs
//! dry, or if no path of the coverability graph leads from it to a final marking. No run that
//! completes has a useless transition, so the others are looked at again without it.

use fixedbitset::FixedBitSet;
use joinwise_engine::{State, StateSpace};
use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::LISTING_STEPS;
use joinwise_net::{Budget, Goal, Limit, Method, Net, Run, TransitionId};

use super::{Shortcuts, nearby, proved_by};
use crate::reach::{Coverability, Directed, Region, turns, whole_graph};

pub struct Usefulness {
    /// Each completes. They have all the useful transitions, unless the net is classically sound.
    pub runs: Vec<Run>,
    /// In order.
    pub useless: Vec<TransitionId>,
    /// In order, and empty unless some transition is useless.
    pub undecided: Vec<TransitionId>,
    pub method: Method,
    pub states: u64,
}

pub fn usefulness(
    net: &Net,
    goal: &Goal,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Usefulness, Limit> {
    tally(net, goal, shortcuts, LISTING_STEPS, budget)
}

/// Stops at the first useless transition.
pub fn is_relaxed_sound(
    net: &Net,
    goal: &Goal,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<bool, Limit> {
    tally(net, goal, shortcuts, 0, budget).map(|found| found.useless.is_empty())
}

fn tally(
    net: &Net,
    goal: &Goal,
    shortcuts: Shortcuts,
    listing_steps: u64,
    budget: &Budget,
) -> Result<Usefulness, Limit> {
    let mut tally = Tally {
        net,
        goal,
        listing_steps,
        runs: Vec::new(),
        open: FixedBitSet::with_capacity(net.transition_count()),
        useless: FixedBitSet::with_capacity(net.transition_count()),
        method: Method::StateSpace,
        states: 0,
    };
    tally.open.insert_range(..);
    match tally.settle(shortcuts, budget) {
        Err(limit) if tally.useless.is_clear() || limit == Limit::Interrupted => Err(limit),
        _ => Ok(Usefulness {
            useless: tally.useless.ones().map(TransitionId::new).collect(),
            undecided: tally.open.ones().map(TransitionId::new).collect(),
            runs: tally.runs,
            method: tally.method,
            states: tally.states,
        }),
    }
}

struct Tally<'a> {
    net: &'a Net,
    goal: &'a Goal,
    /// The most that a search may take once the verdict is in.
    listing_steps: u64,
    runs: Vec<Run>,
    /// Neither on one of the runs, nor known to be useless.
    open: FixedBitSet,
    useless: FixedBitSet,
    /// The one that found the first useless transition, or else the last run.
    method: Method,
    states: u64,
}

impl<'a> Tally<'a> {
    fn settle(&mut self, shortcuts: Shortcuts, budget: &Budget) -> Result<(), Limit> {
        let Shortcuts::Within(steps) = shortcuts else {
            return self.by_state_space(budget);
        };
        match self.by_state_space(&nearby(self.net, budget)) {
            Err(Limit::States | Limit::Infinite(_) | Limit::Tokens) => {}
            settled => return settled,
        }
        let mut classical = self.goal.clone();
        classical.must_fire = self.net.transitions().map(|step| vec![step]).collect();
        if let Some(method) = proved_by(self.net, &classical, budget) {
            self.method = method;
            self.open.clear();
            return Ok(());
        }
        match self.by_turns(steps, budget) {
            Err(Limit::States) if self.useless.is_clear() => self.by_state_space(budget),
            outcome => outcome,
        }
    }

    fn by_state_space(&mut self, budget: &Budget) -> Result<(), Limit> {
        let (space, finals) = (
            StateSpace::build(self.net, &self.goal.starts, budget)?,
            self.goal.finals(),
        );
        let is_final = |state: State| finals.iter().any(|end| state.marked().eq(end.marked()));
        let ends = space.filter(budget, is_final)?;
        let hopeful = space.can_reach(&ends, None, budget)?;
        for state in hopeful.ones() {
            if self.open.is_clear() {
                break;
            }
            budget.check()?;
            for (step, next) in space.successors(state) {
                if self.open.contains(step.index()) && hopeful.contains(next) {
                    let mut run = space.run_to(state, budget)?;
                    run.steps.push(step);
                    if !ends.contains(next) {
                        let onward = space.path(next, &ends, None, budget)?.into_iter().flatten();
                        run.steps.extend(onward.map(|(step, _)| step));
                    }
                    self.add_run(run, Method::StateSpace);
                }
            }
        }
        self.keep_only(&FixedBitSet::new(), Method::StateSpace);
        self.states = space.len() as u64;
        Ok(())
    }

    fn by_turns(&mut self, steps: u64, budget: &Budget) -> Result<(), Limit> {
        let mut searches = self.searches(&mut Effort::new(steps, budget))?;
        let mut is_covered = false;
        for turn in turns(steps) {
            let useless = self.useless.count_ones(..);
            if self.open.is_clear() || self.affordable(turn) == 0 {
                break;
            }
            self.seek_runs(&mut searches, turn, budget)?;
            if !self.open.is_clear()
                && !is_covered
                && let Some(graph) =
                    whole_graph(self.net, &self.goal.starts, self.affordable(turn), budget)?
            {
                self.keep_only(&self.on_paths_to_an_end(&graph), Method::Coverability);
                is_covered = true;
            }
            if !self.open.is_clear() && self.useless.count_ones(..) > useless {
                searches = self.searches(&mut Effort::new(steps, budget))?;
            }
        }
        self.open.is_clear().then_some(()).ok_or(Limit::States)
    }

    fn affordable(&self, steps: u64) -> u64 {
        match self.useless.is_clear() {
            true => steps,
            false => steps.min(self.listing_steps),
        }
    }

    /// One for each start and final marking that the state equation leaves, with that start.
    fn searches(&mut self, effort: &mut Effort) -> Result<Vec<(usize, Directed<'a>)>, Limit> {
        let Self { net, goal, .. } = *self;
        let (mut searches, mut possible) =
            (Vec::new(), FixedBitSet::with_capacity(self.open.len()));
        for (start, marking) in goal.starts.iter().enumerate() {
            for region in goal.finals().iter().map(Region::exactly) {
                let steps = self.useless.zeroes().map(TransitionId::new);
                if let Some(search) = Directed::new(net, marking, &region, steps, effort)? {
                    possible.extend(search.steps().map(TransitionId::index));
                    searches.push((start, search));
                }
            }
        }
        self.keep_only(&possible, Method::StateEquation);
        Ok(searches)
    }

    fn seek_runs(
        &mut self,
        searches: &mut [(usize, Directed)],
        turn: u64,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let goal = self.goal;
        let share = turn / (self.open.count_ones(..) * searches.len()).max(1) as u64;
        for step in self.net.transitions() {
            let mut is_possible = false;
            for (start, search) in &mut *searches {
                if !self.open.contains(step.index()) || !search.steps().any(|it| it == step) {
                    continue;
                }
                let effort = &mut Effort::new(self.affordable(share), budget);
                match search.search(Some(step), &|marking| goal.is_final(marking), effort) {
                    Ok(Some(steps)) => {
                        let start = *start;
                        self.add_run(Run { start, steps }, Method::GuidedSearch);
                    }
                    Ok(None) => {}
                    Err(Limit::States | Limit::Tokens) => is_possible = true,
                    Err(limit) => return Err(limit),
                }
            }
            if !is_possible && self.open.contains(step.index()) {
                self.add_useless(step.index(), Method::GuidedSearch);
            }
        }
        Ok(())
    }

    fn on_paths_to_an_end(&self, graph: &Coverability) -> FixedBitSet {
        let finals = self.goal.finals();
        let hopeful =
            graph.leading_to(|node| finals.iter().any(|it| Coverability::admits(node, it)));
        let edges = graph.edges.iter().filter(|&&(.., to)| hopeful[to]);
        edges.map(|(_, step, _)| step.index()).collect()
    }

    fn add_run(&mut self, run: Run, method: Method) {
        (run.steps.iter()).for_each(|step| self.open.remove(step.index()));
        self.runs.push(run);
        self.credit(method);
    }

    fn add_useless(&mut self, step: usize, method: Method) {
        self.credit(method);
        self.open.remove(step);
        self.useless.insert(step);
    }

    /// Every open transition but these is useless.
    fn keep_only(&mut self, possible: &FixedBitSet, method: Method) {
        for step in self.open.difference(possible).collect::<Vec<_>>() {
            self.add_useless(step, method);
        }
    }

    fn credit(&mut self, method: Method) {
        if self.useless.is_clear() {
            self.method = method;
        }
    }
}
