//! Signals that a process may throw before it awaits them. An engine keeps no signal for later.

use std::collections::BTreeMap;
use std::sync::Arc;

use joinwise_model::{
    Connector, Finding, Kind, PlaceRole, Probe, Question, Race, Shape, StepRole, Trigger, wording,
};
use joinwise_net::effort::probes::QUESTIONS_OF_A_KIND;
use joinwise_net::{PlaceId, TransitionId};

use super::{NetIndex, probe};
use crate::bpmn::diagram::Diagram;
use crate::bpmn::kinds;
use crate::control::NodeId;

#[derive(Default)]
struct Signal {
    throws: Vec<NodeId>,
    /// Those on a flow that await nothing else.
    catches: Vec<NodeId>,
}

/// Whether another process throws the signal too is left to the [linking](crate::bpmn::linking).
pub(super) fn probes(diagram: &Diagram<'_>, net: &NetIndex<'_>) -> Vec<Probe> {
    let steps = |events: &[NodeId]| -> Vec<TransitionId> {
        let steps = events
            .iter()
            .flat_map(|&it| net.steps_as(diagram.element(it), StepRole::Occurs));
        steps.collect()
    };
    let signals = own_signals(diagram);
    // The net lets a signal come at any time. That would order throws in ways that no engine does.
    let orders = signals
        .values()
        .map(|it| [steps(&it.throws), steps(&it.catches)]);
    let orders: Arc<[_]> = orders.collect();
    let pairs = signals
        .iter()
        .flat_map(|entry| entry.1.catches.iter().map(move |&it| (entry, it)));
    let probes = pairs.map(|((&(process, name), signal), catch)| {
        let race = Race {
            throws: steps(&signal.throws),
            awaiting: awaiting(diagram, net, catch),
            catches: steps(&[catch]),
            restarts: net.translated.openings[process].clone(),
            orders: Arc::clone(&orders),
        };
        let message = format!(
            "{} can miss the signal {}, which may be thrown before it is awaited",
            diagram.table.describe(diagram.element(catch)),
            wording::quote(name)
        );
        let warning = Finding::warning(Kind::MissedEvent, message)
            .on(diagram.element(catch), "may then wait for ever")
            .with_help("signals are not kept: await it first, or join the branches with a gateway");
        let throws = signal.throws.iter().map(|&it| diagram.element(it));
        probe(
            Question::ComesTooEarly(race),
            throws.fold(warning, |it, throw| it.on(throw, "throws it")),
        )
    });
    probes.take(QUESTIONS_OF_A_KIND).collect()
}

/// By executable process and name: the signals that it both throws and awaits.
fn own_signals<'a>(diagram: &Diagram<'a>) -> BTreeMap<(usize, &'a str), Signal> {
    let mut signals: BTreeMap<_, Signal> = BTreeMap::new();
    for node in 0..diagram.nodes.len() {
        let definitions = diagram.definitions(node);
        let named = definitions
            .iter()
            .filter(|it| it.trigger == Trigger::Signal);
        for name in named.filter_map(|it| it.name()) {
            let signal = signals
                .entry((diagram.process(diagram.scope(node)), name))
                .or_default();
            match diagram.shape(node) {
                shape if kinds::is_throw(shape) => signal.throws.push(node),
                Shape::Intermediate {
                    trigger: Trigger::Signal,
                    ..
                } => signal.catches.push(node),
                _ => {}
            }
        }
    }
    signals.retain(|&(process, _), it| {
        diagram.is_executable(process) && !it.throws.is_empty() && !it.catches.is_empty()
    });
    signals
}

/// The catch's incoming flows, and the places whose token is as good as on one: at an event-based
/// gateway before it, or in the middle of a split.
fn awaiting(diagram: &Diagram<'_>, net: &NetIndex<'_>, catch: NodeId) -> Vec<PlaceId> {
    let wiring = &diagram.wiring;
    let incoming = |node: NodeId| {
        wiring.nodes[node]
            .incoming
            .iter()
            .map(|&it| &wiring.flows[it])
    };
    let gateways =
        incoming(catch).filter(|it| wiring.nodes[it.from].routing.split == Connector::EventBased);
    let flows = incoming(catch).chain(gateways.flat_map(|it| incoming(it.from)));
    let places = flows.flat_map(|flow| {
        let deciding = net.places_as(diagram.element(flow.from), PlaceRole::Holds);
        net.places(flow.element).chain(deciding)
    });
    places.collect()
}
