//! The inclusive join, where no [block](super::blocks) makes it a simpler one.
//!
//! A narrow join has a step for each set of marked flows, inhibited by the places that then block it.
//!
//! A wide one that closes a [leaky block](super::blocks::closes_leaky_block) *gathers* each token that
//! arrives into one place, and fires when nothing else is left upstream. States that differ only in
//! which branches have arrived are then one. A marked flow would excuse a token in its own branch, but
//! such a second token can catch up with the first before that is gathered, so the model is unsound
//! either way.
//!
//! Any other wide one checks its [clauses](super::paths) in turn: a marker moves past each as soon as it
//! holds, and past the last the join fires. A clause that held fails again only when a token enters
//! its blockers or an excusing boundary event is disarmed, and every such step takes the marker
//! away. So the join fires only when all clauses hold at once, and can fire whenever they do. The
//! marker never moves back by itself, so a deadlock stays a deadlock.

use hashbrown::HashMap;
use joinwise_model::{Invalid, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::blocks::closes_leaky_block;
use super::paths::{Clause, Excuse};
use super::split::NARROW;
use super::{Encoder, NodeId};

/// A wide join's clauses, and the places of its marker.
struct Checklist {
    clauses: Vec<Clause>,
    markers: Vec<PlaceId>,
}

impl Encoder<'_> {
    pub(super) fn encode_inclusive_joins(&mut self) -> Result<(), Invalid> {
        let mut hosts = vec![None; self.wiring.nodes.len()];
        for (host, node) in self.wiring.nodes.iter().enumerate() {
            for attachment in &node.attached {
                hosts[attachment.event] = Some(host);
            }
        }
        let mut checklists = Vec::new();
        let joins = std::mem::take(&mut self.inclusive_joins);
        // A join further on must know of these places, so they are all made first.
        let gathering = joins.iter().map(|it| self.gathering_place(it.0, &hosts));
        let gathering = gathering.collect::<Result<Vec<_>, _>>()?;
        for ((join, joined), gathered) in joins.into_iter().zip(gathering) {
            let clauses = self.clauses(join, &hosts)?;
            let incoming = self.wiring.nodes[join].incoming.iter();
            let flows: Vec<PlaceId> = incoming.map(|&flow| self.flow_place(flow)).collect();
            let excuses = clauses.iter().flat_map(|clause| &clause.excuses);
            let flags = excuses.filter(|excuse| excuse.armed.is_some()).count();
            if let Some(gathered) = gathered {
                self.join_by_gathering(join, &flows, &clauses, [gathered, joined]);
            } else if flows.len() <= NARROW && flags <= NARROW {
                self.join_at_once(join, &flows, &clauses, joined);
            } else {
                let markers = self.join_by_checklist(join, &flows, &clauses, joined)?;
                checklists.push(Checklist { clauses, markers });
            }
        }
        self.restart_on_change(&checklists)
    }

    fn gathering_place(
        &mut self,
        join: NodeId,
        hosts: &[Option<NodeId>],
    ) -> Result<Option<PlaceId>, Invalid> {
        let gathers = self.wiring.nodes[join].incoming.len() > NARROW
            && closes_leaky_block(self.wiring, join, &self.nodes_upstream(join, hosts)?);
        Ok(gathers.then(|| self.shared_stay(join, "gathered")))
    }

    fn join_by_gathering(
        &mut self,
        join: NodeId,
        flows: &[PlaceId],
        clauses: &[Clause],
        [gathered, joined]: [PlaceId; 2],
    ) {
        let element = self.wiring.nodes[join].element;
        for &flow in flows {
            let arcs = Transition::between([flow], [gathered]).resetting([gathered]);
            self.step(element, "arrive", StepRole::Silent, arcs);
        }
        let blockers = clauses
            .iter()
            .flat_map(|clause| &clause.blockers)
            .chain(flows);
        let blockers = blockers.copied().filter(|&place| place != gathered);
        let arcs = Transition::between([gathered], [joined]).inhibited_by(blockers);
        self.step(element, "join", StepRole::Silent, arcs);
    }

    fn join_at_once(
        &mut self,
        join: NodeId,
        flows: &[PlaceId],
        clauses: &[Clause],
        joined: PlaceId,
    ) {
        for set in 1..1usize << flows.len() {
            let is_marked = |position: usize| set >> position & 1 == 1;
            let part = |marked| {
                let positions = (0..flows.len()).filter(move |&at| is_marked(at) == marked);
                positions.map(|at| flows[at])
            };
            let mut steps =
                vec![Transition::between(part(true), [joined]).inhibited_by(part(false))];
            for clause in clauses {
                let excuses = clause
                    .excuses
                    .iter()
                    .filter(|excuse| is_marked(excuse.flow));
                let Some(flags) = excuses
                    .map(|excuse| excuse.armed)
                    .collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                let excused = flags
                    .iter()
                    .flat_map(|&flag| steps.iter().map(move |arcs| arcs.clone().reading([flag])));
                let excused: Vec<Transition> = excused.collect();
                let unblocked =
                    |arcs: Transition| arcs.inhibited_by(clause.blockers.iter().copied());
                steps = steps.into_iter().map(unblocked).chain(excused).collect();
            }
            for arcs in steps {
                self.step(
                    self.wiring.nodes[join].element,
                    "join",
                    StepRole::Silent,
                    arcs,
                );
            }
        }
    }

    fn join_by_checklist(
        &mut self,
        join: NodeId,
        flows: &[PlaceId],
        clauses: &[Clause],
        joined: PlaceId,
    ) -> Result<Vec<PlaceId>, Invalid> {
        let (scope, element) = (
            self.wiring.nodes[join].scope,
            self.wiring.nodes[join].element,
        );
        let checking = self.flag(scope, element, "checking");
        let mut marker = self.flag(scope, element, "checked");
        let mut markers = vec![checking, marker];
        for &flow in flows {
            let arcs = Transition::between([], [checking, marker])
                .reading([flow])
                .inhibited_by([checking]);
            self.step(element, "check", StepRole::Silent, arcs);
        }
        for clause in clauses {
            self.check(element)?;
            let next = self.flag(scope, element, "checked");
            let advance = Transition::between([marker], [next]);
            let unblocked = advance
                .clone()
                .inhibited_by(clause.blockers.iter().copied());
            let excused = |excuse: &Excuse| {
                advance
                    .clone()
                    .reading([flows[excuse.flow]])
                    .reading(excuse.armed)
            };
            for arcs in clause.excuses.iter().map(excused).chain([unblocked]) {
                self.step(element, "check", StepRole::Silent, arcs);
            }
            markers.push(next);
            marker = next;
        }
        let arcs =
            Transition::between([checking, marker], [joined]).resetting(flows.iter().copied());
        self.step(element, "join", StepRole::Silent, arcs);
        Ok(markers)
    }

    /// Makes each step that can break a clause take its join's marker away.
    fn restart_on_change(&mut self, checklists: &[Checklist]) -> Result<(), Invalid> {
        let mut blocking: HashMap<PlaceId, Vec<(usize, usize)>> = HashMap::new();
        let mut excusing: HashMap<PlaceId, Vec<usize>> = HashMap::new();
        for (list, checklist) in checklists.iter().enumerate() {
            for (position, clause) in checklist.clauses.iter().enumerate() {
                for &place in &clause.blockers {
                    blocking.entry(place).or_default().push((list, position));
                }
                for armed in clause.excuses.iter().filter_map(|excuse| excuse.armed) {
                    excusing.entry(armed).or_default().push(list);
                }
            }
        }
        if blocking.is_empty() {
            return Ok(());
        }
        for step in (0..self.translation.net.transition_count()).map(TransitionId::new) {
            self.check(self.translation.origins[step].element)?;
            let arcs = &mut self.translation.net[step];
            let clauses_of = |arcs: &[(PlaceId, u32)]| -> hashbrown::HashSet<(usize, usize)> {
                arcs.iter()
                    .filter_map(|arc| blocking.get(&arc.0))
                    .flatten()
                    .copied()
                    .collect()
            };
            let (left, entered) = (clauses_of(&arcs.inputs), clauses_of(&arcs.outputs));
            let emptied = arcs.inputs.iter().map(|arc| &arc.0).chain(&arcs.resets);
            let disarmed = emptied
                .filter_map(|place| excusing.get(place))
                .flatten()
                .copied();
            let mut lists: Vec<usize> = entered
                .difference(&left)
                .map(|clause| clause.0)
                .chain(disarmed)
                .collect();
            lists.sort_unstable();
            lists.dedup();
            arcs.resets
                .extend(lists.iter().flat_map(|&list| &checklists[list].markers));
        }
        Ok(())
    }
}
