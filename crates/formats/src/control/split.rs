//! How tokens leave a node.
//!
//! A narrow split has a step for each set of flows that it can take. A wide one decides flow by
//! flow along a chain of transient places, so that its net stays small.

use hashbrown::HashMap;
use joinwise_model::{Connector, Invalid, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::blocks::Head;
use super::{Encoder, FlowId, NodeId, Stay, Taken};

/// Up to this many flows, every subset has its own step.
pub(super) const NARROW: usize = 3;

/// One way out of a node: the arcs that it adds to a step, and the flows that they take.
#[derive(Clone, Default)]
pub(crate) struct Exit {
    pub arcs: Transition,
    flows: Vec<FlowId>,
}

impl Encoder<'_> {
    /// Adds the steps that lead from each entry to each exit. `role` is what the node does as it
    /// fires; a decision is a step of its own, unless the node only routes.
    ///
    /// Returns the steps that take the entries: one each and in order, if the role is not `Routes`.
    pub fn pass(
        &mut self,
        node: NodeId,
        role: &StepRole,
        entries: Vec<Transition>,
        mut exits: Vec<Exit>,
    ) -> Vec<TransitionId> {
        let element = self.wiring.nodes[node].element;
        // A token at an event-based gateway may wait for good, so it must stay on its flow.
        let stays_on_flow = self.wiring.split(node) == Connector::EventBased;
        let decides_at_once = *role == StepRole::Routes && (entries.len() == 1 || stays_on_flow);
        if exits.len() > 1 && !decides_at_once {
            let deciding = self.stay(node, Stay::Transient, "deciding", PlaceRole::Holds);
            let entry = Transition::between([deciding], []);
            self.pass(node, &StepRole::Routes, vec![entry], exits);
            exits = vec![Exit::giving([deciding])];
        }
        let mut steps = Vec::new();
        for entry in &entries {
            for exit in &exits {
                let (suffix, role) = match role {
                    _ if exits.len() > 1 => ("choose", self.choice(&exit.flows)),
                    StepRole::Ends => ("end", StepRole::Ends),
                    other => ("", other.clone()),
                };
                let arcs = entry.clone().with(&exit.arcs);
                steps.push(self.step(element, suffix, role, arcs));
            }
        }
        steps
    }

    /// The ways out of the node.
    pub fn exits(&mut self, node: NodeId) -> Result<Vec<Exit>, Invalid> {
        let wiring = self.wiring;
        let (barred, open): (Vec<FlowId>, Vec<FlowId>) = (wiring.nodes[node].outgoing.iter())
            .partition(|&&flow| wiring.flows[flow].taken == Taken::Never);
        let mut exits = self.exits_among(node, &open, &barred)?;
        if wiring.nodes[node].can_stick {
            exits.push(self.dead_end(node));
        }
        Ok(exits)
    }

    /// Where an interruption could take the stuck token away, a mark outside every scope stays.
    fn dead_end(&mut self, node: NodeId) -> Exit {
        let (scope, element) = (
            self.wiring.nodes[node].scope,
            self.wiring.nodes[node].element,
        );
        let mut exit = Exit::giving([self.link(node, "stuck")]);
        if !self.is_thread(scope) || self.wiring.scopes[scope].parent.is_some() {
            let mark = self.place(element, "failed", PlaceRole::Holds);
            exit.arcs = exit.arcs.resetting([mark]).giving([mark]);
        }
        exit
    }

    /// The ways out that take only `open` flows, where the node's other flows are `barred`.
    pub fn exits_among(
        &mut self,
        node: NodeId,
        open: &[FlowId],
        barred: &[FlowId],
    ) -> Result<Vec<Exit>, Invalid> {
        let mut exits = match self.wiring.split(node) {
            _ if open.is_empty() && barred.is_empty() => vec![Exit::default()],
            Connector::And if barred.is_empty() => vec![self.exit(open, &[])],
            Connector::And => Vec::new(),
            Connector::Or => self.inclusive_exits(node, open)?,
            Connector::MOfN(m) if open.len() <= NARROW => self.subsets(open, |size| size == m),
            Connector::MOfN(m) => self.exactly(node, open, m as usize)?,
            _ => open.iter().map(|&flow| self.exit(&[flow], &[])).collect(),
        };
        let skips = self.exit(&[], barred);
        exits.iter_mut().for_each(|exit| exit.add(&skips));
        Ok(exits)
    }

    /// The ways to take one or more of the flows.
    pub(super) fn some_of(&mut self, node: NodeId, flows: &[FlowId]) -> Vec<Exit> {
        match flows.len() {
            0..=NARROW => self.subsets(flows, |size| size > 0),
            _ => self.at_least_one(node, flows),
        }
    }

    fn subsets(&self, flows: &[FlowId], is_allowed: impl Fn(u32) -> bool) -> Vec<Exit> {
        let sets = (0..1u32 << flows.len()).filter(|set| is_allowed(set.count_ones()));
        sets.map(|set| {
            let part = |bit| {
                let positions = (0..flows.len()).filter(|at| set >> at & 1 == bit);
                positions.map(|at| flows[at]).collect::<Vec<_>>()
            };
            self.exit(&part(1), &part(0))
        })
        .collect()
    }

    /// Each exit names the first flow that is taken. One chain decides on the later flows, and in a
    /// block another sends word that the earlier ones are skipped.
    fn at_least_one(&mut self, node: NodeId, flows: &[FlowId]) -> Vec<Exit> {
        let mut exits: Vec<Exit> = flows.iter().map(|&flow| self.exit(&[flow], &[])).collect();
        let mut rest = None;
        for at in (1..flows.len()).rev() {
            let deciding = self.link(node, "deciding");
            self.decide(node, deciding, flows[at], true, rest);
            self.decide(node, deciding, flows[at], false, rest);
            rest = Some(deciding);
            exits[at - 1].add(&Exit::giving(rest));
        }
        if self.accounts.contains_key(&Head::Flow(flows[0])) {
            let mut earlier = None;
            for at in 1..flows.len() {
                let skipping = self.link(node, "skipping");
                self.decide(node, skipping, flows[at - 1], false, earlier);
                earlier = Some(skipping);
                exits[at].add(&Exit::giving(earlier));
            }
        }
        exits
    }

    /// A chain with a place for each position, and each number of flows that are still to take.
    fn exactly(&mut self, node: NodeId, flows: &[FlowId], m: usize) -> Result<Vec<Exit>, Invalid> {
        let reports_skips = self.accounts.contains_key(&Head::Flow(flows[0]));
        let mut later: HashMap<usize, PlaceId> = HashMap::new();
        for (at, &flow) in flows.iter().enumerate().rev() {
            self.check(self.wiring.nodes[node].element)?;
            let left = flows.len() - at;
            let fewest = m.saturating_sub(at).max(usize::from(!reports_skips));
            let mut here = HashMap::new();
            for wanted in fewest..=m.min(left) {
                let deciding = self.link(node, "deciding");
                here.insert(wanted, deciding);
                if wanted > 0 {
                    self.decide(
                        node,
                        deciding,
                        flow,
                        true,
                        later.get(&(wanted - 1)).copied(),
                    );
                }
                if wanted < left {
                    self.decide(node, deciding, flow, false, later.get(&wanted).copied());
                }
            }
            later = here;
        }
        Ok(later
            .get(&m)
            .map(|&first| Exit::giving([first]))
            .into_iter()
            .collect())
    }

    pub(super) fn link(&mut self, node: NodeId, suffix: &str) -> PlaceId {
        self.stay(node, Stay::Transient, suffix, PlaceRole::Holds)
    }

    /// One step along a chain.
    fn decide(
        &mut self,
        node: NodeId,
        from: PlaceId,
        flow: FlowId,
        takes: bool,
        to: Option<PlaceId>,
    ) {
        let (suffix, role, exit) = if takes {
            ("take", self.choice(&[flow]), self.exit(&[flow], &[]))
        } else {
            ("skip", StepRole::Silent, self.exit(&[], &[flow]))
        };
        let arcs = exit.arcs.taking([from]).giving(to);
        self.step(self.wiring.nodes[node].element, suffix, role, arcs);
    }

    pub(super) fn exit(&self, taken: &[FlowId], skipped: &[FlowId]) -> Exit {
        let accounts = skipped
            .iter()
            .filter_map(|&flow| self.accounts.get(&Head::Flow(flow)));
        let tokens = taken.iter().map(|&flow| self.flow_place(flow));
        Exit {
            flows: taken.to_vec(),
            ..Exit::giving(tokens.chain(accounts.copied()))
        }
    }

    fn choice(&self, flows: &[FlowId]) -> StepRole {
        let element = |&flow: &FlowId| self.wiring.flows[flow].element;
        match flows {
            [] => StepRole::Silent,
            _ => StepRole::Chooses(flows.iter().map(element).collect()),
        }
    }
}

impl Exit {
    /// A way out that takes no flow.
    pub fn giving(places: impl IntoIterator<Item = PlaceId>) -> Self {
        Self {
            arcs: Transition::between([], places),
            flows: Vec::new(),
        }
    }

    pub fn flows(&self) -> &[FlowId] {
        &self.flows
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.arcs = std::mem::take(&mut self.arcs).with(&other.arcs);
        self.flows.extend(&other.flows);
    }
}
