//! A depth-first search that fires only a [stubborn set](sets) of the enabled transitions.
//!
//! Take any run from a marking that the search has met. Either one of its steps can be moved to the
//! front and is in the set, or the run is still possible after each member of the set, and ends in
//! a marking that follows from its old end, or in that very marking. So the search could only put a
//! run off for ever by circling: the *ignoring problem*. To rule that out, every bottom component
//! gets a marking at which all that is enabled is fired. Then, by induction on the run,
//!
//! - every transition that can fire at all fires in the search;
//! - every reachable marking leads to one that the search has met, so it can complete if each bottom
//!   component has a final marking, and every deadlock is met itself;
//! - an overfull or improper marking is met if there is one, since no set hides those.

mod dependence;
mod focus;
mod forget;
mod sets;
mod store;

use fixedbitset::FixedBitSet;
use joinwise_net::effort::Effort;
use joinwise_net::{Answer, Fault, Limit, PlaceId, Run, Tokens, TransitionId};

use self::forget::Forgetter;
use self::sets::Chooser;
use self::store::Store;
use super::cursor::Cursor;
use super::outlook;
use super::problem::Problem;

const CLOSED: u32 = u32::MAX;

/// What is known of the component that a marking lies in.
#[derive(Clone, Copy, Default)]
struct Traits {
    has_exit: bool,
    has_final: bool,
    has_abort: bool,
    has_full_expansion: bool,
}

#[derive(Clone, Copy)]
enum Arrival {
    Start(usize),
    /// From this state, by this step.
    Step(u32, TransitionId),
}

struct Frame {
    state: u32,
    /// The lowest open state that it is known to reach.
    lowest: u32,
    traits: Traits,
    /// How long `agenda` and `undo` were before this marking was entered.
    agenda_floor: usize,
    undo_floor: usize,
}

pub(super) struct Stubborn<'a> {
    problem: &'a Problem<'a>,
    cursor: Cursor<'a>,
    chooser: Chooser<'a>,
    forgetter: Forgetter,
    store: Store,
    /// By state: its own number while its component is open, and then [`CLOSED`].
    status: Vec<u32>,
    open: Vec<u32>,
    path: Vec<Frame>,
    /// Where searches are still to begin.
    roots: Vec<Arrival>,
    /// By state: how the search first came there.
    arrivals: Vec<Arrival>,
    /// The steps that the markings on the path have still to take.
    agenda: Vec<TransitionId>,
    undo: Vec<(PlaceId, Tokens)>,
    fired: FixedBitSet,
    enabled_total: u64,
    chosen_total: u64,
    work_total: u64,
}

/// The search cannot tell, however long it goes on.
pub(super) struct Pass;

impl<'a> Stubborn<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self {
            problem,
            cursor: Cursor::new(problem),
            chooser: Chooser::new(problem),
            forgetter: Forgetter::new(problem),
            store: Store::default(),
            status: Vec::new(),
            open: Vec::new(),
            path: Vec::new(),
            roots: (0..problem.goal.starts.len())
                .rev()
                .map(Arrival::Start)
                .collect(),
            arrivals: Vec::new(),
            agenda: Vec::new(),
            undo: Vec::new(),
            fired: FixedBitSet::with_capacity(problem.rules.transition_count()),
            enabled_total: 0,
            chosen_total: 0,
            work_total: 0,
        }
    }

    pub fn states(&self) -> u64 {
        self.status.len() as u64
    }

    /// Whether the sets leave out enough to make up for a search that is slower for each marking. On
    /// a huge net it need not be slower, since the full search tests every transition.
    pub fn is_paying_off(&self) -> bool {
        let transitions = self.problem.rules.transition_count() as u64;
        2 * self.chosen_total < self.enabled_total || self.work_total < self.states() * transitions
    }

    /// After [`Limit::States`], a call with fresh effort goes on where this one stopped.
    pub fn resume(&mut self, effort: &mut Effort) -> Result<Result<Answer, Pass>, Limit> {
        loop {
            let work = self.cursor.take_work() + self.chooser.take_work();
            self.work_total += work as u64;
            effort.spend(work)?;
            let fault = match self.path.last() {
                Some(frame)
                    if self.agenda.len() > frame.agenda_floor
                        && let Some(step) = self.agenda.pop() =>
                {
                    self.advance(frame.state, step, effort)?
                }
                Some(_) => match self.retreat() {
                    Ok(fault) => fault,
                    Err(pass) => return Ok(Err(pass)),
                },
                None if let Some(root) = self.roots.pop() => self.begin_at(root, effort)?,
                None => {
                    let dead = self.problem.goal.groups_outside(&self.fired);
                    if dead.is_empty() {
                        return Ok(Ok(Answer::Sound));
                    }
                    Some(Fault::Dead(dead))
                }
            };
            if let Some(fault) = fault {
                return Ok(Ok(Answer::Unsound(fault)));
            }
        }
    }

    fn run_to(&self, mut arrival: Arrival) -> Run {
        let mut steps = Vec::new();
        loop {
            match arrival {
                Arrival::Step(state, step) => {
                    steps.push(step);
                    arrival = self.arrivals[state as usize];
                }
                Arrival::Start(start) => {
                    steps.reverse();
                    return Run { start, steps };
                }
            }
        }
    }

    fn begin_at(&mut self, root: Arrival, effort: &Effort) -> Result<Option<Fault>, Limit> {
        let run = self.run_to(root);
        self.cursor.move_to(&self.problem.goal.starts[run.start]);
        for step in run.steps {
            self.cursor.fire(step, |_, _, _| ())?;
        }
        self.enter(root, 0, effort)
    }

    fn advance(
        &mut self,
        from: u32,
        step: TransitionId,
        effort: &Effort,
    ) -> Result<Option<Fault>, Limit> {
        let undo_floor = self.undo.len();
        self.cursor
            .fire(step, |place, before, _| self.undo.push((place, before)))?;
        self.enter(Arrival::Step(from, step), undo_floor, effort)
    }

    /// Looks at the marking that the cursor has just come to.
    fn enter(
        &mut self,
        arrival: Arrival,
        undo_floor: usize,
        effort: &Effort,
    ) -> Result<Option<Fault>, Limit> {
        if let Arrival::Step(_, step) = arrival {
            self.fired.insert(step.index());
        }
        for place in self.forgetter.stale_places(self.problem, &mut self.cursor) {
            self.undo.push((place, self.cursor.marking()[place]));
            self.cursor.set(place, 0);
        }
        if let Some(known) = self.store.find_or_add(&mut self.cursor, effort.budget())? {
            self.step_back(undo_floor);
            self.report_to_parent(self.status[known as usize], Traits::default());
            return Ok(None);
        }
        if let Some(flaw) = self.cursor.flaw() {
            return Ok(Some(flaw.after(self.run_to(arrival))));
        }
        let state = self.status.len() as u32;
        self.status.push(state);
        self.open.push(state);
        self.arrivals.push(arrival);
        let chosen = self.chooser.choose(&self.cursor);
        let enabled = self.cursor.enabled().len();
        self.enabled_total += enabled as u64;
        self.chosen_total += chosen.len() as u64;
        self.path.push(Frame {
            state,
            lowest: state,
            traits: Traits {
                has_exit: false,
                has_final: self.cursor.is_final(),
                has_abort: !chosen.aborts.is_empty(),
                has_full_expansion: chosen.steps.len() == enabled,
            },
            agenda_floor: self.agenda.len(),
            undo_floor,
        });
        self.agenda.extend(chosen.steps);
        self.roots.extend(
            chosen
                .aborts
                .into_iter()
                .map(|step| Arrival::Step(state, step)),
        );
        Ok(None)
    }

    /// Leaves the last marking of the path, unless it is the root of a bottom component with a flaw.
    fn retreat(&mut self) -> Result<Option<Fault>, Pass> {
        let Some(mut frame) = self.path.pop() else {
            return Ok(None);
        };
        let is_root = frame.lowest == frame.state;
        if is_root && !frame.traits.has_exit {
            if !frame.traits.has_full_expansion {
                frame.traits.has_full_expansion = true;
                self.path.push(frame);
                self.agenda.extend(self.cursor.enabled());
                return Ok(None);
            } else if !frame.traits.has_final {
                // A final marking may lie behind an abort, or be passed by if it enables something.
                let is_certain = (!frame.traits.has_abort && self.problem.finals_are_dead())
                    || outlook::is_hopeless(self.problem, self.cursor.marking());
                let livelock = Some(Fault::Livelock(
                    self.run_to(self.arrivals[frame.state as usize]),
                ));
                return is_certain.then_some(livelock).ok_or(Pass);
            }
        }
        if is_root {
            let first = self.open.partition_point(|&state| state < frame.state);
            for state in self.open.drain(first..) {
                self.status[state as usize] = CLOSED;
            }
            frame.lowest = CLOSED;
        }
        self.step_back(frame.undo_floor);
        self.report_to_parent(frame.lowest, frame.traits);
        Ok(None)
    }

    fn step_back(&mut self, undo_floor: usize) {
        for (place, count) in self.undo.drain(undo_floor..).rev() {
            self.cursor.set(place, count);
        }
    }

    fn report_to_parent(&mut self, lowest: u32, traits: Traits) {
        let Some(parent) = self.path.last_mut() else {
            return;
        };
        if lowest == CLOSED {
            parent.traits.has_exit = true;
        } else {
            parent.lowest = parent.lowest.min(lowest);
            parent.traits.has_exit |= traits.has_exit;
            parent.traits.has_abort |= traits.has_abort;
            parent.traits.has_final |= traits.has_final;
            parent.traits.has_full_expansion |= traits.has_full_expansion;
        }
    }
}
