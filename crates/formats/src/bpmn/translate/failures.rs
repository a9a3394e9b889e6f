//! How the failure of a task reaches a [catcher that stands for it](crate::bpmn::failures).
//!
//! An interrupting catcher empties its scope, so a step for each task would make the net quadratic.
//! Instead a task may give up its token to its scope's place `failed`. From there the token goes to
//! the place `raised` of some scope around, at which that scope's catchers take it.
//!
//! Until then the token [stands in](crate::control::Encoder::stand_in) for the running task: no step
//! that could tell the difference fires. So each run of the net is one of the model in which the task
//! runs on, and fails at the moment of the catch. And the catch is always possible, so no state is
//! stuck that was not.

use hashbrown::HashMap;
use joinwise_model::{Invalid, StepRole};
use joinwise_net::{PlaceId, Transition};

use super::Translator;
use crate::bpmn::diagram::Catcher;
use crate::control::{NodeId, ScopeId};

#[derive(Default)]
pub(super) struct Failures {
    /// By catcher: the ways in which a failure sets it off.
    pub triggers: HashMap<NodeId, Vec<Transition>>,
}

/// The catchers over one scope.
#[derive(Default)]
struct Watch {
    /// For its interrupting boundary events.
    at_border: Option<PlaceId>,
    /// For its interrupting event subprocesses, with the flag of one. They are disarmed together.
    within: Option<(PlaceId, Option<PlaceId>)>,
    /// Those that may have fired and left the task running. They test for it directly.
    testers: Vec<NodeId>,
}

impl Translator<'_> {
    pub(super) fn add_failures(&mut self) -> Result<(), Invalid> {
        let watches = self.watches();
        (0..self.scopes.len()).try_for_each(|scope| self.add_failures_in(scope, &watches))
    }

    fn watches(&mut self) -> HashMap<ScopeId, Watch> {
        let diagram = self.diagram;
        let mut watches: HashMap<ScopeId, Watch> = HashMap::new();
        for (event, facts) in diagram.nodes.iter().enumerate() {
            let (Some(scope), Some(catcher)) = (facts.catches_failures_in, diagram.catcher(event))
            else {
                continue;
            };
            let watch = watches.entry(scope).or_default();
            let tests = !diagram.is_interrupting(event) || self.has_fellow_starts(event, catcher);
            let armed = self.flag_of(event, catcher);
            let mut new = || (self.encoder).tally(scope, diagram.levels[scope].owner, "raised");
            let raised = match catcher {
                _ if tests => None,
                Catcher::Boundary { .. } => Some(*watch.at_border.get_or_insert_with(new)),
                Catcher::Start { .. } => Some(watch.within.get_or_insert_with(|| (new(), armed)).0),
            };
            watch.testers.extend(tests.then_some(event));
            let taking = raised.map(|place| Transition::between([place], []));
            self.failures.triggers.insert(event, Vec::from_iter(taking));
        }
        watches
    }

    fn add_failures_in(
        &mut self,
        scope: ScopeId,
        watches: &HashMap<ScopeId, Watch>,
    ) -> Result<(), Invalid> {
        let diagram = self.diagram;
        let members = diagram.levels[scope].members.iter();
        let tasks: Vec<(NodeId, PlaceId)> = (members.filter(|&&node| diagram.is_task(node)))
            .filter_map(|&task| Some((task, self.places[task].running?)))
            .collect();
        let mut destinations = Vec::new();
        let mut handler = None;
        for around in diagram.outwards(scope).filter(|_| !tasks.is_empty()) {
            if let Some(watch) = watches.get(&around) {
                self.encoder.check(diagram.levels[scope].owner)?;
                destinations.extend(watch.at_border);
                match (watch.within, handler) {
                    (Some((raised, _)), None) => destinations.push(raised),
                    (Some((raised, armed)), Some(handler)) if self.leaves_armed(handler) => {
                        self.add_failing(&tasks, raised, armed);
                    }
                    _ => {}
                }
                for &tester in &watch.testers {
                    let tests = tasks.iter().map(|it| Transition::default().reading([it.1]));
                    self.failures
                        .triggers
                        .entry(tester)
                        .or_default()
                        .extend(tests);
                }
            }
            let host = diagram.levels[around].host;
            handler = host
                .is_some_and(|it| diagram.is_event_subprocess(it))
                .then_some(around);
        }
        if destinations.is_empty() {
            return Ok(());
        }
        let owner = diagram.levels[scope].owner;
        let failed = self.encoder.tally(scope, owner, "failed");
        self.add_failing(&tasks, failed, None);
        for raised in destinations {
            let arcs = Transition::between([failed], [raised]);
            self.encoder.step(owner, "raise", StepRole::Silent, arcs);
            self.encoder.stand_in(raised, failed);
        }
        Ok(())
    }

    /// Whether the other event subprocesses can still start while the one with this scope runs.
    fn leaves_armed(&self, handler: ScopeId) -> bool {
        let mut starts = self.diagram.wiring.scopes[handler].starts.iter();
        starts.any(|&start| !self.diagram.is_interrupting(start))
    }

    fn add_failing(&mut self, tasks: &[(NodeId, PlaceId)], to: PlaceId, armed: Option<PlaceId>) {
        for &(task, running) in tasks {
            let arcs = Transition::between([running], [to]).reading(armed);
            (self.encoder).step(self.diagram.element(task), "fail", StepRole::Silent, arcs);
            self.encoder.stand_in(to, running);
        }
    }
}
