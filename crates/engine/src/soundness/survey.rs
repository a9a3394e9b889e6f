//! Every kind of fault, and the steps that lead there.

use std::collections::BTreeMap;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use joinwise_net::effort::engine::MOST_DEADLOCKS;
use joinwise_net::{Budget, Fault, Goal, Limit, Net, Properties, Run, TransitionId};

use super::packed_goal::{Flaw, PackedGoal};
use super::start;
use crate::search::Search;
use crate::space::{StateSet, StateSpace, complement};
use crate::tasks;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// The shortest fault of each kind (of `Unsafe`, for each place; of `Deadlock`, for up to 16
    /// distinct markings), shortest first. A `Livelock` ends where not even a deadlock lies ahead.
    pub faults: Vec<Fault>,
    /// For each transition that can take a case from where it can still complete to where it
    /// cannot, the shortest run that ends in that very step. One empty run if a start is hopeless.
    pub scenarios: Vec<Run>,
    pub properties: Properties,
    /// Indexed by transition: it was seen to fire.
    pub fired: Vec<bool>,
    /// Every reachable marking was seen, and none is overfull.
    pub is_complete: bool,
    /// What ended the survey early. It is `Infinite` beside a fault `Unbounded` too.
    pub limit: Option<Limit>,
    pub states: u64,
}

/// The full search, carried on past every fault.
pub fn survey(net: &Net, goal: &Goal, budget: &Budget) -> Survey {
    let mut search = match start(net, goal, budget) {
        Ok(search) => search,
        Err(limit) => {
            return Survey {
                fired: vec![false; net.transition_count()],
                limit: Some(limit),
                ..Survey::default()
            };
        }
    };
    let mut surveyor = Surveyor {
        packed_goal: PackedGoal::new(goal, &search.space.layout),
        budget,
        survey: Survey::default(),
        overfull: FixedBitSet::with_capacity(net.place_count()),
        has_improper: false,
        deadlocks: 0,
    };
    let limit = surveyor.walk(&mut search).err();
    surveyor.survey.is_complete = limit.is_none() && surveyor.overfull.is_clear();
    let is_intact = match limit {
        None | Some(Limit::Infinite(_)) => true,
        Some(limit) => limit == Limit::States && search.states() > budget.max_states(),
    };
    let later_limit = is_intact.then(|| surveyor.weigh_completion(&search.space).err());
    let mut survey = surveyor.survey;
    survey.limit = later_limit.flatten().or(limit);
    survey.states = search.states();
    let fired = search.fired().clone();
    survey.fired = (0..net.transition_count())
        .map(|step| fired[step])
        .collect();
    let pump = search.pump.filter(|_| goal.needs_boundedness(net));
    survey.faults.extend(pump.map(|pump| pump.to_fault()));
    survey.conclude(goal.groups_outside(&fired));
    survey
}

impl Survey {
    fn conclude(&mut self, silent: Vec<usize>) {
        if silent.is_empty() {
            self.properties.no_dead_transitions = Some(true);
        } else if self.is_complete {
            self.faults.push(Fault::Dead(silent));
        }
        if self.is_complete {
            self.properties.proper_completion = Some(true);
        }
        for fault in &self.faults {
            self.properties.refute(fault);
        }
        self.faults.sort_by_key(|fault| match fault {
            Fault::Unbounded { run, cycle } => run.steps.len() + cycle.len(),
            _ => fault.run().map_or(usize::MAX, |run| run.steps.len()),
        });
    }
}

struct Surveyor<'a> {
    packed_goal: PackedGoal<'a>,
    budget: &'a Budget,
    survey: Survey,
    /// The places that have been seen overfull.
    overfull: FixedBitSet,
    has_improper: bool,
    deadlocks: usize,
}

impl Surveyor<'_> {
    fn walk(&mut self, search: &mut Search) -> Result<(), Limit> {
        search.skips_redundant_moves = search.space.safe.is_clear();
        while search.advance()? {
            let space = &search.space;
            for (state, flaw) in self.packed_goal.flaws(space, &search.batch, self.budget)? {
                self.record(space, state, flaw)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, space: &StateSpace, state: usize, flaw: Flaw) -> Result<(), Limit> {
        let run = || space.run_to(state, self.budget);
        let (faults, properties) = (&mut self.survey.faults, &mut self.survey.properties);
        match flaw {
            Flaw::Overfull => {
                for place in self.packed_goal.overfull_places(space.state(state)) {
                    if !self.overfull.put(place.index()) {
                        faults.push(Fault::Unsafe { run: run()?, place });
                    }
                }
                if self.packed_goal.is_improper(space, space.state(state)) {
                    properties.proper_completion = Some(false);
                }
            }
            Flaw::Improper if !self.has_improper => {
                self.has_improper = true;
                faults.push(Fault::Improper(run()?));
            }
            Flaw::Deadlock if self.deadlocks < MOST_DEADLOCKS => {
                self.deadlocks += 1;
                faults.push(Fault::Deadlock(run()?));
            }
            Flaw::Improper | Flaw::Deadlock => {}
        }
        Ok(())
    }

    /// Decides the option to complete, as far as the stored states show it.
    fn weigh_completion(&mut self, space: &StateSpace) -> Result<(), Limit> {
        let budget = self.budget;
        let can_complete = self.packed_goal.can_complete(space, budget)?;
        let Some(first_hopeless) = can_complete.zeroes().next() else {
            self.survey.properties.option_to_complete = self.survey.is_complete.then_some(true);
            return Ok(());
        };
        self.survey.properties.option_to_complete = Some(false);
        self.find_livelock(space, &can_complete)?;
        if first_hopeless < space.start_count() {
            (self.survey.scenarios).push(space.run_to(first_hopeless, budget)?);
        }
        let sure = if self.survey.is_complete {
            can_complete.clone()
        } else {
            let finals = space.filter(budget, |state| self.packed_goal.is_final(state.packed()))?;
            space.can_reach(&finals, None, budget)?
        };
        for (state, transition) in fatal_steps(space, &sure, &can_complete, budget)? {
            budget.check()?;
            let mut run = space.run_to(state as usize, budget)?;
            run.steps.push(TransitionId::new(transition as usize));
            self.survey.scenarios.push(run);
        }
        Ok(())
    }

    fn find_livelock(&mut self, space: &StateSpace, can_complete: &StateSet) -> Result<(), Limit> {
        let budget = self.budget;
        let stuck = space.filter(budget, |state| {
            !can_complete.contains(state.number()) && state.is_stuck()
        })?;
        let mut can_end = space.can_reach(&stuck, Some(&complement(can_complete)), budget)?;
        can_end.union_with(can_complete);
        // An improper marking is a fault of its own kind.
        let mut endless = can_end.zeroes();
        if let Some(state) =
            endless.find(|&at| !self.packed_goal.is_improper(space, space.state(at)))
        {
            (self.survey.faults).push(Fault::Livelock(space.run_to(state, budget)?));
        }
        Ok(())
    }
}

/// For each transition that leads from `sure` out of `can_complete`, the first state in which it does.
fn fatal_steps(
    space: &StateSpace,
    sure: &StateSet,
    can_complete: &StateSet,
    budget: &Budget,
) -> Result<Vec<(u32, u32)>, Limit> {
    let task = |scratch: &mut _, states: Range<usize>| {
        let mut first = BTreeMap::new();
        let sources = states.filter(|&state| sure.contains(state));
        space.edges_from(sources, scratch, |step, target| {
            if !can_complete.contains(target) {
                first.entry(step.transition).or_insert(step.state);
            }
        });
        Ok(first)
    };
    let found = tasks::map_with(0..space.len(), space.task_states(), budget, task)?;
    let mut seen = FixedBitSet::with_capacity(space.rules.transition_count());
    let mut steps: Vec<_> = (found.into_iter().flatten())
        .filter(|&(transition, _)| !seen.put(transition as usize))
        .map(|(transition, state)| (state, transition))
        .collect();
    steps.sort_unstable();
    Ok(steps)
}
