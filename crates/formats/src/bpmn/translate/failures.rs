//! How the failure of a task reaches a [catcher that stands for it](crate::bpmn::failures).
//!
//! An interrupting catcher empties its scope, so a step for each task would make the net quadratic.
//! Instead a task may give up its token to its scope's place `failed`. One step takes it from there,
//! empties the nearest scope that has such catchers, and marks that scope's place `stopped`. There a
//! catcher takes the token, or another such step does for the next scope.
//!
//! Until the catch nobody can tell that the task is not running. Its token stays in the scopes around
//! it, an inclusive join [waits](crate::control::Encoder::stand_in) for `failed` as for the task, and
//! the tokens that are removed early might as well have stood still. So each run of the net is one of
//! the model in which the task fails at the moment of the catch. And the catch is always possible, so
//! no state is stuck that was not.
//!
//! Where the stopped scope is [silent](crate::bpmn::diagram::Diagram::silent_scopes), it does not
//! matter which of its tasks fails, or when: the rest of the model could have done all that it did
//! while one chosen task ran, and the state after the stop is the same. So if the net is sound with
//! only that task failing, it is sound with all, and their steps are *spare*.

use hashbrown::HashMap;
use joinwise_model::{Invalid, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::Translator;
use crate::bpmn::diagram::Catcher;
use crate::control::{NodeId, ScopeId};

#[derive(Default)]
pub(super) struct Failures {
    /// By catcher: the ways in which a failure sets it off.
    pub triggers: HashMap<NodeId, Vec<Transition>>,
    /// The steps in which a task fails.
    pub steps: Vec<TransitionId>,
    /// See [`Model::spare_steps`](joinwise_model::Model::spare_steps).
    pub spare: Vec<(TransitionId, TransitionId)>,
}

/// The catchers over one scope.
#[derive(Default)]
struct Watch {
    stopped: Option<PlaceId>,
    /// A boundary event takes from `stopped`.
    has_boundary: bool,
    /// The starts of the event subprocesses that take from `stopped`.
    handlers: Vec<NodeId>,
    /// Those that may have fired and left the task running. They test for it directly.
    testers: Vec<NodeId>,
}

/// Whether the event subprocesses of a scope can start while a task runs in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Armed {
    Yes,
    No,
    /// The task lies in one with several starts, of which some interrupt.
    Perhaps,
}

impl Translator<'_> {
    pub(super) fn add_failures(&mut self) -> Result<(), Invalid> {
        let watches = self.watches();
        if watches.is_empty() {
            return Ok(());
        }
        let is_silent = self.diagram.silent_scopes();
        // By the catchers that a failure meets: the step that stands for all such.
        let mut chosen = HashMap::new();
        for scope in 0..self.scopes.len() {
            self.encoder.check(self.diagram.levels[scope].owner)?;
            let over = self.watches_over(scope, &watches);
            let is_sure =
                |&(_, watch, armed): &(_, &Watch, _)| watch.has_boundary || armed == Armed::Yes;
            let stops = over.iter().copied().filter(is_sure);
            let mut stops = stops.filter_map(|(around, watch, _)| Some((around, watch.stopped?)));
            let nearest = stops.next();
            let known = self.failures.steps.len();
            self.add_tasks(scope, &over, nearest);
            if let Some(&first) = self.failures.steps.get(known)
                && nearest.is_some_and(|it| is_silent[it.0])
            {
                let way: Vec<_> = over
                    .iter()
                    .map(|&(around, _, armed)| (around, armed))
                    .collect();
                let kept = *chosen.entry(way).or_insert(first);
                let others = self.failures.steps[known..]
                    .iter()
                    .filter(|&&it| it != kept);
                self.failures.spare.extend(others.map(|&it| (it, kept)));
            }
            if let Some((_, stopped)) = nearest.filter(|it| it.0 == scope)
                && let Some(next) = stops.next()
            {
                self.add_stop(stopped, next);
            }
        }
        Ok(())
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
            let mut triggers = Vec::new();
            if !diagram.is_interrupting(event) || self.has_fellow_starts(event, catcher) {
                watch.testers.push(event);
            } else {
                let new = || (self.encoder).tally(scope, diagram.levels[scope].owner, "stopped");
                triggers.push(Transition::between(
                    [*watch.stopped.get_or_insert_with(new)],
                    [],
                ));
                match catcher {
                    Catcher::Boundary { .. } => watch.has_boundary = true,
                    Catcher::Start { .. } => watch.handlers.push(event),
                }
            }
            self.failures.triggers.insert(event, triggers);
        }
        watches
    }

    /// The nearest first.
    fn watches_over<'w>(
        &self,
        scope: ScopeId,
        watches: &'w HashMap<ScopeId, Watch>,
    ) -> Vec<(ScopeId, &'w Watch, Armed)> {
        let diagram = self.diagram;
        let (mut over, mut armed) = (Vec::new(), Armed::Yes);
        for around in diagram.outwards(scope) {
            over.extend(watches.get(&around).map(|watch| (around, watch, armed)));
            let starts = &diagram.wiring.scopes[around].starts;
            let interrupts =
                |&&it: &&NodeId| diagram.catcher(it).is_some() && diagram.is_interrupting(it);
            armed = match starts.iter().filter(interrupts).count() {
                0 => Armed::Yes,
                count if count == starts.len() => Armed::No,
                _ => Armed::Perhaps,
            };
        }
        over
    }

    fn add_tasks(
        &mut self,
        scope: ScopeId,
        over: &[(ScopeId, &Watch, Armed)],
        stop: Option<(ScopeId, PlaceId)>,
    ) {
        let (diagram, level) = (self.diagram, &self.diagram.levels[scope]);
        let tasks: Vec<(NodeId, PlaceId)> =
            (level.members.iter().filter(|&&it| diagram.is_task(it)))
                .filter_map(|&task| Some((task, self.places[task].running?)))
                .collect();
        for &(_, watch, armed) in over {
            let unsure = watch.handlers.iter().filter(|_| armed == Armed::Perhaps);
            for &tester in watch.testers.iter().chain(unsure) {
                let tests = tasks.iter().map(|it| Transition::default().reading([it.1]));
                self.failures
                    .triggers
                    .entry(tester)
                    .or_default()
                    .extend(tests);
            }
        }
        let Some(stop) = stop.filter(|_| !tasks.is_empty()) else {
            return;
        };
        let failed = self.encoder.tally(scope, level.owner, "failed");
        for (task, running) in tasks {
            let arcs = Transition::between([running], [failed]);
            let step = (self.encoder).step(diagram.element(task), "fail", StepRole::Silent, arcs);
            self.failures.steps.push(step);
            self.encoder.stand_in(failed, running);
        }
        self.add_stop(failed, stop);
    }

    /// Whether the scope's event subprocesses are armed is for their own steps to test.
    fn add_stop(&mut self, from: PlaceId, (scope, stopped): (ScopeId, PlaceId)) {
        let (owner, arcs) = (
            self.diagram.levels[scope].owner,
            Transition::between([from], [stopped]),
        );
        let step = self.encoder.step(owner, "stop", StepRole::Silent, arcs);
        self.encoder
            .empty_scope_but(step, scope, self.side_doors(scope));
    }
}
