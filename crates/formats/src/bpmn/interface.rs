//! Sums a model up for the [linking](super::linking) with the other files of a run.

use std::cell::LazyCell;
use std::sync::Arc;

use hashbrown::HashMap;
use joinwise_model::{
    Call, ElementId, ErrorName, Escape, Interface, Kind, Located, Probe, Process, Remark, Shape,
    Trigger,
};

use super::calls;
use super::diagram::Diagram;
use super::kinds::{self, Definition, attribute};
use super::throws::Throw;
use super::ways::Ways;
use crate::control::{NodeId, ScopeId};
use crate::xml;

struct Summary<'a> {
    diagram: &'a Diagram<'a>,
    interface: Interface,
    /// The index of each process, by its element.
    indexes: HashMap<ElementId, usize>,
    /// By catcher.
    awaited_errors: HashMap<NodeId, Vec<Arc<ErrorName>>>,
}

pub(super) fn of(diagram: &Diagram<'_>, root: xml::Node<'_>, probes: &[Probe]) -> Interface {
    let mut summary = Summary {
        diagram,
        interface: Interface::default(),
        indexes: HashMap::new(),
        awaited_errors: HashMap::new(),
    };
    let tasks = root.children().filter(|it| it.name().starts_with("global"));
    summary.interface.callable_tasks = tasks
        .filter_map(|it| Some(attribute(it, "id")?.into()))
        .collect();
    summary.add_processes();
    let calls = diagram.calls();
    summary.add_calls(&calls);
    summary.add_outcomes(&calls);
    summary.add_signals(probes);
    summary.interface
}

impl Summary<'_> {
    fn locate(&self, element: ElementId) -> Located {
        let table = self.diagram.table;
        Located::of(&table.elements, table.source, element)
    }

    fn process_of(&mut self, element: ElementId) -> &mut Process {
        let process = self
            .diagram
            .table
            .outwards(element)
            .last()
            .unwrap_or(element);
        &mut self.interface.processes[self.indexes[&process]]
    }

    fn add_processes(&mut self) {
        let table = self.diagram.table;
        for (id, element) in table.elements.iter() {
            let xml = table.xml[id.index()];
            if element.shape == Shape::Pool && xml.name() == "process" {
                self.indexes.insert(id, self.indexes.len());
                self.interface.processes.push(Process {
                    site: self.locate(id),
                    is_executable: kinds::is_executable(xml),
                    calls: Vec::new(),
                    escapes: Vec::new(),
                    thrown_signals: Vec::new(),
                    awaited_signals: Vec::new(),
                    completes: None,
                });
            }
        }
    }

    fn add_calls(&mut self, calls: &[calls::Call]) {
        let (diagram, table) = (self.diagram, self.diagram.table);
        let callees: HashMap<NodeId, _> = calls.iter().map(|it| (it.node, it.callee)).collect();
        for (element, _) in table.flow_nodes() {
            let Some(target) = table.called_element(element) else {
                continue;
            };
            let node = diagram.node_of[element.index()];
            let callee = node.and_then(|it| callees[&it]);
            let call = Call {
                site: self.locate(element),
                target: target.id.into(),
                callee: callee.map(|it| self.indexes[&diagram.levels[it].owner]),
                catches: self.catches_around(node),
                returns: node
                    .filter(|&it| !diagram.nodes[it].never_returns)
                    .map(Ways::returns),
            };
            self.process_of(element).calls.push(call);
        }
    }

    /// Adds what hangs on the [ways](Ways) through each process: the errors that escape, and which
    /// calls must return for it to complete.
    fn add_outcomes(&mut self, calls: &[calls::Call]) {
        let diagram = self.diagram;
        let nodes = 0..diagram.nodes.len();
        let escapes: Vec<_> = nodes
            .clone()
            .filter_map(|it| Some((it, self.escape(it)?)))
            .collect();
        if calls.is_empty() && escapes.is_empty() {
            return;
        }
        let mut ways = Ways::of(diagram, calls);
        // The verdict on this file has told of these.
        for call in nodes.filter(|&it| diagram.nodes[it].never_returns) {
            ways.implications.add(Ways::returns(call), []);
        }
        let at_worst = ways.implications.follow([]);
        let is_open = |&scope: &ScopeId| !at_worst[ways.completes(scope) as usize];
        let at_best = LazyCell::new(|| {
            ways.implications
                .follow(calls.iter().map(|it| Ways::returns(it.node)))
        });
        for (throw, escape) in escapes {
            if at_best[Ways::is_reached(throw) as usize] {
                self.process_of(diagram.element(throw)).escapes.push(escape);
            }
        }
        let mut goals = Vec::new();
        for scope in diagram.processes().filter(is_open) {
            let completes = Some(ways.completes(scope)).filter(|&it| at_best[it as usize]);
            self.process_of(diagram.levels[scope].owner).completes = completes;
            goals.extend(completes);
        }
        if !goals.is_empty() {
            self.interface.ways = ways.implications.narrowed_to(goals);
        }
    }

    fn escape(&self, node: NodeId) -> Option<Escape> {
        let diagram = self.diagram;
        let Some(Throw::Ends(process)) = diagram.nodes[node].throw else {
            return None;
        };
        let thrown = diagram
            .thrown_by(node)
            .filter(|it| it.trigger == Trigger::Error)?;
        Some(Escape {
            site: self.locate(diagram.element(node)),
            error: error_name(&thrown),
            is_nested: diagram.scope(node) != process,
        })
    }

    /// The inside of an ad-hoc subprocess has no nodes, and may catch anything.
    fn catches_around(&mut self, call: Option<NodeId>) -> Vec<Arc<ErrorName>> {
        let (diagram, Some(call)) = (self.diagram, call) else {
            return vec![Arc::default()];
        };
        let own = diagram.wiring.nodes[call]
            .attached
            .iter()
            .map(|it| it.event);
        let mut catches = Vec::new();
        for event in own.chain(diagram.catchers_around(diagram.scope(call)).flatten()) {
            catches.extend_from_slice(self.awaited_errors.entry(event).or_insert_with(|| {
                let errors = diagram
                    .definitions(event)
                    .iter()
                    .filter(|it| it.trigger == Trigger::Error);
                errors.map(|it| Arc::new(error_name(it))).collect()
            }));
        }
        catches
    }

    fn add_signals(&mut self, probes: &[Probe]) {
        let table = self.diagram.table;
        let signals = |event: ElementId| {
            let definitions = table.definitions[event.index()].iter();
            definitions
                .filter(|it| it.trigger == Trigger::Signal)
                .filter_map(|it| Some(Box::from(it.name()?)))
        };
        for (throw, _) in table.flow_nodes().filter(|it| kinds::is_throw(&it.1.shape)) {
            self.process_of(throw).thrown_signals.extend(signals(throw));
        }
        for probe in probes {
            if let Remark::Finding(warning) = &probe.remark
                && let (Kind::MissedEvent, Some(catch)) = (warning.kind, warning.elements().next())
            {
                self.process_of(catch)
                    .awaited_signals
                    .extend(signals(catch).map(|it| (it, catch)));
            }
        }
    }
}

fn error_name(definition: &Definition<'_>) -> ErrorName {
    ErrorName {
        id: definition.reference.map(|it| it.id.into()),
        code: definition.code().map(Into::into),
        lacks_code: definition.is_known_to_lack_code(),
    }
}
