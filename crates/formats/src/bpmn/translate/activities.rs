//! Tasks and subprocesses.

use joinwise_model::{PlaceRole, Repetition, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::{NodePlaces, Translator, combined};
use crate::control::{Attachment, Exit, NodeId};

impl Translator<'_> {
    pub(super) fn add_activity(
        &mut self,
        node: NodeId,
        running: PlaceId,
        mut entries: Vec<Transition>,
        exits: Vec<Exit>,
    ) {
        let diagram = self.diagram;
        let (element, inner) = (diagram.element(node), diagram.nodes[node].inner);
        if entries.is_empty() && !diagram.wiring.nodes[node].is_triggered {
            // Nothing leads here, and the goal needs a step to call dead.
            let scope = diagram.scope(node);
            let ready = self
                .encoder
                .token(scope, element, "ready", PlaceRole::Ready);
            entries.push(Transition::between([ready], []));
        }
        let opening = inner.map(|inner| self.scopes[inner].starting);
        for entry in entries {
            self.begin(node, entry.giving(opening));
        }

        if diagram.nodes[node].never_returns {
            let arcs = Transition::default().reading([running]);
            self.encoder
                .step(element, "recurse", StepRole::Occurs, arcs);
            return;
        }

        let contents_done = inner.map_or_else(Transition::default, |inner| self.completion(inner));
        let ends = combined(
            &self.disarmings(node),
            &[contents_done.clone().taking([running])],
        );
        let ends = combined(&ends, &self.fulfilments(node));
        let mut steps = self.encoder.pass(node, &StepRole::Ends, ends, exits);
        // A task that waits for a message would seem to be busy for ever, and not stuck.
        let repeats = diagram.table.elements[element].repetition == Some(Repetition::Loop)
            && (inner.is_some() || diagram.is_spontaneous(node));
        if repeats {
            let again = contents_done
                .reading([running])
                .giving(opening)
                .giving(self.inner_flags(node));
            steps.push(
                self.encoder
                    .step(element, "repeat", StepRole::Silent, again),
            );
        }
        if let Some(inner) = inner {
            steps
                .into_iter()
                .for_each(|step| self.completes(step, inner));
        }
    }

    /// `entry` also says where the first token inside a subprocess goes.
    pub(super) fn begin(&mut self, node: NodeId, entry: Transition) -> TransitionId {
        let arcs = (entry.with(&self.sending(node)))
            .giving(self.places[node].running)
            .giving(self.boundary_flags(node))
            .giving(self.inner_flags(node));
        let element = self.diagram.element(node);
        let step = self.encoder.step(element, "begin", StepRole::Begins, arcs);
        self.begins[node].push(step);
        step
    }

    /// The ways to take back the flags of the host's boundary events, as it ends or is interrupted.
    pub(super) fn disarmings(&self, host: NodeId) -> Vec<Transition> {
        let attached = self.diagram.wiring.nodes[host].attached.iter();
        attached.fold(
            vec![Transition::default()],
            |ways, &Attachment { event, .. }| {
                let NodePlaces { armed, spent, .. } = self.places[event];
                let skipped = Transition::between(armed, self.encoder.account_of_event(event));
                match spent {
                    Some(spent) => combined(&ways, &[skipped, Transition::between([spent], [])]),
                    None => combined(&ways, &[Transition::default().resetting(armed)]),
                }
            },
        )
    }

    fn boundary_flags(&self, host: NodeId) -> Vec<PlaceId> {
        let attached = self.diagram.wiring.nodes[host].attached.iter();
        attached
            .filter_map(|it| self.places[it.event].armed)
            .collect()
    }

    fn inner_flags(&self, node: NodeId) -> Vec<PlaceId> {
        let inner = self.diagram.nodes[node].inner;
        inner
            .map(|inner| self.side_doors(inner))
            .unwrap_or_default()
    }
}
