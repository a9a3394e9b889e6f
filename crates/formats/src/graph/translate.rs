//! From a graph to its net: a place for each edge, and for each task a step that begins it and one
//! that ends it. With only AND and XOR connectors, that is a free-choice workflow net.

use std::sync::Arc;

use joinwise_model::{
    Connector, ElementId, Finding, Invalid, Kind, Model, Notation, Notion, PlaceRole, Probe,
    Question, Remark, Source, StepRole,
};
use joinwise_net::{Budget, PlaceId, Transition, TransitionId};

use super::attributes::NodeKind;
use super::loops::{Loop, loops};
use super::shape::Graph;
use crate::control::{Encoder, Exit, FlowId, NodeId, Stay, cyclic_components};

/// A split has steps for each set of counters that can run out there.
const COUNTERS_AT_A_SPLIT: usize = 10;

pub(super) fn model(
    mut graph: Graph,
    notation: &'static Notation,
    source: &Arc<Source>,
    budget: &Budget,
) -> Result<Model, Invalid> {
    let loops = loops(&graph.wiring, |node| graph.depends_on_loops(node), budget)?;
    let mut loops_around: Vec<Vec<&Loop>> = vec![Vec::new(); graph.meanings.len()];
    for outer in &loops {
        let is_counted = outer.members().any(|node| graph.max_runs(node).is_some());
        for node in outer.members() {
            graph.wiring.nodes[node].can_wait |= is_counted;
            if graph.depends_on_loops(node) {
                loops_around[node].push(outer);
            }
        }
    }
    let mut translator = Translator {
        graph: &graph,
        encoder: Encoder::new(&graph.elements, &graph.wiring, budget)?,
        memories: vec![Memory::default(); graph.meanings.len()],
        effects: vec![Transition::default(); graph.wiring.flows.len()],
        counters: vec![Vec::new(); graph.wiring.flows.len()],
        start: Vec::new(),
        must_fire: Vec::new(),
    };
    for (node, loops) in loops_around.iter().enumerate() {
        translator.add_memory(node, loops)?;
    }
    (0..graph.meanings.len()).try_for_each(|node| translator.add_node(node))?;
    let (net, goal) = translator.finish()?;
    let probes = termination_probes(&graph);
    let mut model = Model::new(
        graph.name,
        (notation, Notion::Graph),
        source,
        graph.elements,
        net,
        Ok(goal),
    );
    model.probes = probes;
    Ok(model)
}

impl Graph {
    fn max_runs(&self, node: NodeId) -> Option<u32> {
        let meaning = &self.meanings[node];
        meaning.max_runs.filter(|_| meaning.kind == NodeKind::Task)
    }

    fn depends_on_loops(&self, node: NodeId) -> bool {
        self.max_runs(node).is_some() || self.wiring.join(node) == Connector::Discriminator
    }
}

/// What a node remembers between two tokens.
#[derive(Clone, Copy, Default)]
struct Memory {
    runs_left: Option<PlaceId>,
    /// A discriminator's two states: armed, and spent.
    discriminator: Option<(PlaceId, PlaceId)>,
}

struct Translator<'a> {
    graph: &'a Graph,
    encoder: Encoder<'a>,
    memories: Vec<Memory>,
    /// By flow: what else happens when it is taken.
    effects: Vec<Transition>,
    /// By flow: the counters that must not have run out for it to be taken.
    counters: Vec<Vec<PlaceId>>,
    start: Vec<PlaceId>,
    must_fire: Vec<Vec<TransitionId>>,
}

impl Translator<'_> {
    /// `loops` are those around the node, outermost first.
    fn add_memory(&mut self, node: NodeId, loops: &[&Loop]) -> Result<(), Invalid> {
        let (wiring, element) = (&self.graph.wiring, ElementId::new(node));
        self.encoder.check(element)?;
        if let (Some(runs), Some(innermost)) = (self.graph.max_runs(node), loops.last()) {
            let runs_left = self
                .encoder
                .resting(element, "runs_left", PlaceRole::Bookkeeping, 0);
            for &flow in &innermost.entries {
                self.effects[flow].resets.push(runs_left);
                self.effects[flow].outputs.push((runs_left, runs));
            }
            for flow in innermost.flows_back(wiring, node) {
                self.counters[flow].push(runs_left);
            }
            self.memories[node].runs_left = Some(runs_left);
        }
        if wiring.join(node) == Connector::Discriminator {
            let armed = self
                .encoder
                .resting(element, "armed", PlaceRole::Bookkeeping, 1);
            let spent = self
                .encoder
                .resting(element, "spent", PlaceRole::Bookkeeping, 0);
            for flow in loops
                .iter()
                .flat_map(|outer| outer.returns_after(wiring, node))
            {
                self.effects[flow].resets.extend([armed, spent]);
                self.effects[flow].outputs.push((armed, 1));
            }
            self.memories[node].discriminator = Some((armed, spent));
        }
        Ok(())
    }

    fn add_node(&mut self, node: NodeId) -> Result<(), Invalid> {
        let element = ElementId::new(node);
        self.encoder.check(element)?;
        let mut entries = self.entries(node);
        let mut exits = self.exits(node)?;
        let role = match self.graph.meanings[node].kind {
            NodeKind::Connector => StepRole::Routes,
            NodeKind::Start => {
                self.start
                    .push(self.encoder.token(0, element, "ready", PlaceRole::Ready));
                entries = vec![Transition::between(self.start.clone(), [])];
                StepRole::Routes
            }
            NodeKind::End => {
                let reached = self
                    .encoder
                    .resting(element, "reached", PlaceRole::Holds, 0);
                self.encoder.require_safe(reached);
                exits = vec![Exit::giving([reached])];
                StepRole::Routes
            }
            NodeKind::Task => {
                let running = self
                    .encoder
                    .stay(node, Stay::Running, "running", PlaceRole::Running);
                let begin = |entry: Transition| {
                    let arcs = entry
                        .taking(self.memories[node].runs_left)
                        .giving([running]);
                    self.encoder.step(element, "begin", StepRole::Begins, arcs)
                };
                self.must_fire
                    .push(entries.into_iter().map(begin).collect());
                entries = vec![Transition::between([running], [])];
                StepRole::Ends
            }
        };
        self.encoder.pass(node, &role, entries, exits);
        Ok(())
    }

    fn entries(&mut self, node: NodeId) -> Vec<Transition> {
        let entries = self.encoder.entries(node);
        let Some((armed, spent)) = self.memories[node].discriminator else {
            return entries;
        };
        let first_arrival = |entry: Transition| {
            let later_arrival = entry.clone().reading([spent]);
            self.encoder.step(
                ElementId::new(node),
                "absorb",
                StepRole::Silent,
                later_arrival,
            );
            entry.taking([armed]).giving([spent])
        };
        entries.into_iter().map(first_arrival).collect()
    }

    fn exits(&mut self, node: NodeId) -> Result<Vec<Exit>, Invalid> {
        let outgoing = &self.graph.wiring.nodes[node].outgoing;
        if matches!(
            self.graph.wiring.split(node),
            Connector::And | Connector::Xor
        ) {
            let mut exits = self.encoder.exits(node)?;
            for exit in &mut exits {
                let counters = exit
                    .flows()
                    .iter()
                    .flat_map(|&flow| self.counters[flow].clone());
                exit.arcs = exit.arcs.clone().reading(counters.collect::<Vec<_>>());
            }
            return Ok(exits);
        }
        let mut counters: Vec<PlaceId> = outgoing
            .iter()
            .flat_map(|&flow| &self.counters[flow])
            .copied()
            .collect();
        counters.sort_unstable();
        counters.dedup();
        if counters.len() > COUNTERS_AT_A_SPLIT {
            let message = format!(
                "this split is past the limit of {COUNTERS_AT_A_SPLIT} tasks with 'max_runs' that it leads back to"
            );
            return Err(Invalid::too_large(
                self.graph.elements[ElementId::new(node)].head,
                message,
            ));
        }
        let mut exits = Vec::new();
        for set in 0..1usize << counters.len() {
            let positions = (0..counters.len()).filter(|at| set >> at & 1 == 1);
            let marked: Vec<PlaceId> = positions.map(|at| counters[at]).collect();
            let is_open = |flow: &FlowId| {
                self.counters[*flow]
                    .iter()
                    .all(|counter| marked.contains(counter))
            };
            let (open, barred): (Vec<_>, Vec<_>) = outgoing.iter().copied().partition(is_open);
            for mut exit in self.encoder.exits_among(node, &open, &barred)? {
                exit.arcs = exit.arcs.reading(marked.iter().copied());
                exits.push(exit);
            }
        }
        Ok(exits)
    }

    fn finish(
        mut self,
    ) -> Result<
        (
            (joinwise_net::Net, joinwise_model::Origins),
            joinwise_net::Goal,
        ),
        Invalid,
    > {
        self.encoder.when_taken(&self.effects);
        self.encoder.finish(&[self.start], self.must_fire)
    }
}

/// For a graph with a loop: whether every run ends, or only can.
fn termination_probes(graph: &Graph) -> Vec<Probe> {
    let wiring = &graph.wiring;
    let mut cycles = cyclic_components(wiring.nodes.len(), |node| wiring.successors(node));
    let is_unbounded =
        |cycle: &Vec<NodeId>| cycle.iter().all(|&node| graph.max_runs(node).is_none());
    cycles.sort_by_key(|cycle| (!is_unbounded(cycle), cycle[0]));
    let Some(first) = cycles.first() else {
        return Vec::new();
    };
    let mut endless = Finding::note(
        Kind::Termination,
        "every run can end, but some need not: a loop can repeat for ever",
    )
    .with_help("to bound a loop, give one of its tasks 'max_runs'");
    if is_unbounded(first) {
        let is_outside = |&flow: &FlowId| first.binary_search(&wiring.flows[flow].from).is_err();
        let is_head = |&&node: &&NodeId| wiring.nodes[node].incoming.iter().any(is_outside);
        let head = first.iter().find(is_head).unwrap_or(&first[0]);
        endless = endless.on(ElementId::new(*head), "a loop starts here");
    }
    let ends = Finding::note(
        Kind::Termination,
        "every run ends: no loop can repeat for ever",
    );
    let probe = |(question, note)| Probe {
        question,
        remark: Remark::Finding(note),
    };
    // In a sound graph every join fires in the end, so a token can be steered round any cycle, unless
    // a counter bars the way or a discriminator absorbs it.
    if !(0..wiring.nodes.len()).any(|node| graph.depends_on_loops(node)) {
        return vec![probe((Question::Always, endless))];
    }
    [
        (Question::EveryRunEnds, ends),
        (Question::SomeRunIsEndless, endless),
    ]
    .map(probe)
    .into()
}
