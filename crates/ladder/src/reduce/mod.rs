//! Shrinks a net by local rules that keep its verdict, until none applies.
//!
//! Each [rule](rules) keeps the verdict by itself, so any order of them does, and so does stopping
//! early. An [agenda] picks the cheapest next, and the fuel keeps the work linear in the net.

mod agenda;
mod arcs;
mod bound;
mod draft;
mod recipe;
mod reduced;
mod rules;
#[cfg(test)]
mod tests;

use hashbrown::HashMap;
use joinwise_net::effort::ladder::{INVARIANT_ARCS, REDUCTION_PER_ARC, REDUCTION_SPARE_ARCS};
use joinwise_net::{Budget, Completion, Goal, Limit, Net, PlaceId, TransitionId};

use agenda::Job;
use arcs::ArcKind::{Give, Take};
use draft::Draft;
pub use reduced::Reduced;
use rules::{Effort, Rule};

/// The budget is checked once for this much work.
const CHECK_EVERY: u64 = 4_096;

pub fn reduce(net: &Net, goal: &Goal, budget: &Budget) -> Result<Reduced, Limit> {
    reduce_with(net, goal, budget, &mut |_, apply| apply())
}

/// Is handed each attempt at a rule, to make or to leave out. Tests watch single rules through it.
type Referee<'a> = dyn FnMut(Rule, &mut dyn FnMut() -> bool) -> bool + 'a;

fn reduce_with(
    net: &Net,
    goal: &Goal,
    budget: &Budget,
    referee: &mut Referee,
) -> Result<Reduced, Limit> {
    let mut draft = Draft::new(net, goal);
    for transition in net.transitions() {
        if (transition.index() as u64).is_multiple_of(CHECK_EVERY) {
            budget.check()?;
        }
        draft.import(net, transition);
    }
    let mut reducer = Reducer {
        fuel: REDUCTION_PER_ARC * (draft.agenda.edits + REDUCTION_SPARE_ARCS),
        draft,
        referee,
        places_seen: HashMap::with_capacity(net.place_count()),
        steps_seen: HashMap::with_capacity(net.transition_count()),
    };
    reducer.remove_never_enabled();
    let is_starved = |step: &TransitionId| reducer.draft[*step].is_removed;
    let starved =
        (0..goal.must_fire.len()).filter(|&group| goal.must_fire[group].iter().all(is_starved));
    let starved = starved.collect();
    if !has_nested_finals(goal) {
        reducer.run(budget)?;
    }
    Reduced::new(reducer.draft, starved, budget)
}

/// Where one final marking covers another, a token more or less can turn improper into final.
fn has_nested_finals(goal: &Goal) -> bool {
    let Completion::Exactly(finals) = &goal.completion else {
        return false;
    };
    finals
        .iter()
        .any(|one| finals.iter().any(|other| one.strictly_covers(other)))
}

struct Reducer<'a, 'b, 'c> {
    draft: Draft<'a>,
    referee: &'b mut Referee<'c>,
    places_seen: HashMap<u64, PlaceId>,
    steps_seen: HashMap<u64, TransitionId>,
    fuel: u64,
}

impl Reducer<'_, '_, '_> {
    /// A change wakes only its neighbours, and an invariant can hang on arcs further away. So the
    /// fixed point is reached when a look at every node changes nothing.
    fn run(&mut self, budget: &Budget) -> Result<(), Limit> {
        while self.fuel > 0 {
            let edits = self.draft.agenda.edits;
            let steps = self.draft.live_steps().map(Job::Step);
            let jobs: Vec<Job> = steps
                .chain(self.draft.live_places().map(Job::Place))
                .collect();
            for job in jobs {
                self.draft.agenda.push(job, 0);
            }
            self.work_off_agenda(budget)?;
            if self.draft.agenda.edits == edits {
                break;
            }
            self.remove_never_enabled();
            let nodes = self.draft.places.len() + self.draft.steps.len();
            self.fuel = self.fuel.saturating_sub(nodes as u64);
        }
        Ok(())
    }

    fn work_off_agenda(&mut self, budget: &Budget) -> Result<(), Limit> {
        let mut unchecked = 0;
        while let Some((job, level)) = self.draft.agenda.pop().filter(|_| self.fuel > 0) {
            let Some(cost) = self.cost(job, level) else {
                continue;
            };
            if agenda::level(cost) > level {
                self.draft.agenda.push(job, agenda::level(cost));
                continue;
            }
            match job {
                Job::Step(step) => self.look_at_step(step),
                Job::Place(place) => self.look_at_place(place),
                Job::Probe(place) => self.probe(place),
            }
            self.fuel = self.fuel.saturating_sub(cost as u64 + 1);
            unchecked += cost as u64 + 1;
            if unchecked >= CHECK_EVERY {
                unchecked = 0;
                budget.check()?;
            }
        }
        Ok(())
    }

    /// About how many arcs the job looks at or moves; `None` if its node is gone. Counting stops
    /// once the job is known to be too dear for `level`.
    fn cost(&self, job: Job, level: usize) -> Option<usize> {
        let draft = &self.draft;
        let (place, extra) = match job {
            Job::Step(step) => return (!draft[step].is_removed).then(|| draft[step].arcs.len()),
            Job::Place(place) => (&draft[place], 0),
            Job::Probe(place) => (&draft[place], INVARIANT_ARCS),
        };
        if place.is_removed {
            return None;
        }
        let own = place.arcs.len() + extra;
        if agenda::level(own) > level {
            return Some(own);
        }
        // Agglomeration moves the far arcs of a neighbour that has no other arc on the near side.
        let moved = |near, far| -> usize {
            let neighbours = place.arcs[near].ids().map(|step| &draft[step].arcs);
            neighbours
                .filter(|arcs| arcs[near].len() == 1)
                .map(|arcs| arcs[far].len())
                .sum()
        };
        let before = if place.arcs[Give].len() == 1 {
            moved(Give, Take)
        } else {
            0
        };
        Some(own + before + moved(Take, Give))
    }

    fn attempt(&mut self, rule: Rule, mut apply: impl FnMut(&mut Draft) -> bool) -> bool {
        (self.referee)(rule, &mut || apply(&mut self.draft))
    }

    fn remove_never_enabled(&mut self) {
        self.attempt(Rule::NeverEnabled, rules::never_enabled::apply);
    }

    fn look_at_step(&mut self, step: TransitionId) {
        let (draft, seen) = (&mut self.draft, &mut self.steps_seen);
        (self.referee)(Rule::ParallelTransitions, &mut || {
            rules::parallel_transitions::apply(draft, step, seen)
        });
        for (_, place, _) in draft.steps[step.index()].arcs.iter() {
            draft.agenda.push(Job::Place(place), 0);
        }
    }

    fn look_at_place(&mut self, place: PlaceId) {
        use rules::{constant_place, parallel_places, self_loop};
        let has_changed = self.attempt(Rule::SelfLoop, |draft| self_loop::apply(draft, place))
            || self.agglomerate(place, Effort::Quick)
            || self.attempt(Rule::ConstantPlace, |draft| {
                constant_place::apply(draft, place)
            })
            || (self.referee)(Rule::ParallelPlaces, &mut || {
                parallel_places::apply(&mut self.draft, place, &mut self.places_seen)
            });
        let next = if has_changed {
            Job::Place(place)
        } else {
            Job::Probe(place)
        };
        self.draft.agenda.push(next, 0);
    }

    fn probe(&mut self, place: PlaceId) {
        use rules::{deferred_choice, implicit_place, implicit_read, unobserved_place};
        let _ = self.attempt(Rule::UnobservedPlace, |draft| {
            unobserved_place::apply(draft, place)
        }) || self.attempt(Rule::ImplicitRead, |draft| {
            implicit_read::apply(draft, place)
        }) || self.agglomerate(place, Effort::Thorough)
            || self.attempt(Rule::ImplicitPlace, |draft| {
                implicit_place::apply(draft, place)
            })
            || self.attempt(Rule::DeferredChoice, |draft| {
                deferred_choice::apply(draft, place)
            })
            || self.attempt(Rule::ReversiblePlace, |draft| {
                rules::reversible_place::apply(draft, place)
            });
    }

    fn agglomerate(&mut self, place: PlaceId, effort: Effort) -> bool {
        use rules::{post_agglomeration as post, pre_agglomeration as pre};
        self.attempt(Rule::PostAgglomeration, |draft| {
            post::apply(draft, place, effort)
        }) || self.attempt(Rule::PreAgglomeration, |draft| {
            pre::apply(draft, place, effort)
        })
    }
}
