//! What a report says besides its verdict. Some warnings are certain from the drawing. The others
//! depend on what can happen, and become questions about the net.

mod flows;
mod handlers;
mod leftovers;
mod links;
mod recursion;
mod rescues;
mod signals;

use std::cell::OnceCell;

use hashbrown::HashSet;
use joinwise_model::{ElementId, Finding, PlaceRole, Probe, Question, Remark, StepRole};
use joinwise_net::{PlaceId, TransitionId};

use super::diagram::Diagram;
use super::translate::Translated;
use crate::control::NodeId;

#[derive(Default)]
pub(super) struct Warnings {
    pub certain: Vec<Finding>,
    pub probes: Vec<Probe>,
}

pub(super) fn of(diagram: &Diagram<'_>, translated: &Translated) -> Warnings {
    let net = NetIndex {
        translated,
        elements: diagram.table.elements.len(),
        nodes: OnceCell::new(),
    };
    let mut warnings = Warnings {
        certain: links::unmatched(diagram),
        probes: leftovers::probes(diagram, translated),
    };
    warnings.certain.extend(flows::duplicates(diagram));
    warnings.certain.extend(flows::ambiguous_choices(diagram));
    warnings.certain.extend(recursion::endless_calls(diagram));
    warnings.certain.extend(handlers::without_trigger(diagram));
    handlers::add_idle_compensations(diagram, &net, &mut warnings);
    warnings.probes.extend(rescues::probes(diagram, &net));
    warnings.probes.extend(signals::probes(diagram, &net));
    warnings
}

/// The first activities from these nodes on that a token can get to in no other way.
pub(super) fn first_activities(
    diagram: &Diagram<'_>,
    nodes: impl IntoIterator<Item = NodeId>,
) -> Vec<ElementId> {
    let (mut activities, mut pending) = (Vec::new(), Vec::from_iter(nodes));
    let mut seen = HashSet::new();
    while let Some(node) = pending.pop() {
        match diagram.is_activity(node) {
            _ if diagram.wiring.nodes[node].incoming.len() > 1 || !seen.insert(node) => {}
            true => activities.push(diagram.element(node)),
            false => pending.extend(diagram.wiring.successors(node)),
        }
    }
    activities
}

fn probe(question: Question, warning: Finding) -> Probe {
    Probe {
        question,
        remark: Remark::Finding(warning),
    }
}

/// Finds the places and steps of an element. Most models never ask.
struct NetIndex<'a> {
    translated: &'a Translated,
    elements: usize,
    nodes: OnceCell<Vec<(Vec<PlaceId>, Vec<TransitionId>)>>,
}

impl NetIndex<'_> {
    fn at(&self, element: ElementId) -> &(Vec<PlaceId>, Vec<TransitionId>) {
        let nodes = self.nodes.get_or_init(|| {
            let (net, origins) = &self.translated.net;
            let mut nodes = vec![(Vec::new(), Vec::new()); self.elements];
            net.places()
                .for_each(|it| nodes[origins[it].element.index()].0.push(it));
            net.transitions()
                .for_each(|it| nodes[origins[it].element.index()].1.push(it));
            nodes
        });
        &nodes[element.index()]
    }

    fn places(&self, element: ElementId) -> impl Iterator<Item = PlaceId> {
        self.at(element).0.iter().copied()
    }

    fn places_as(&self, element: ElementId, role: PlaceRole) -> impl Iterator<Item = PlaceId> {
        self.places(element)
            .filter(move |&it| self.translated.net.1[it].role == role)
    }

    fn steps_as(&self, element: ElementId, role: StepRole) -> impl Iterator<Item = TransitionId> {
        let steps = self.at(element).1.iter().copied();
        steps.filter(move |&it| self.translated.net.1[it].role == role)
    }
}
