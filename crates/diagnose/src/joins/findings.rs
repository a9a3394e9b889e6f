//! Words each root cause by the choices that lead to it and the nearest improper pair.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use joinwise_model::{Connector, Finding, Kind, Model, Severity, Shape, wording};
use joinwise_net::{Budget, Limit};

use super::faults::JoinFault;
use super::graph::{EdgeId, Graph, NodeId};
use super::instance::Instance;
use super::pairs::{Pair, Pairs};
use super::play::Player;

/// The findings, and the limit that kept the rest from being worded.
pub(super) fn of(
    model: &Model,
    graph: &Graph,
    pairs: &Pairs,
    faults: &[JoinFault],
    budget: &Budget,
) -> (Vec<Finding>, Option<Limit>) {
    /// A limit that was reached during the queries must not cost the user what they found.
    const ALWAYS_WORDED: usize = 3;
    let narrator = Narrator {
        model,
        graph,
        pairs,
    };
    let player = Player::new(model, graph);
    let mut victims = victims(graph, faults);
    let mut findings = Vec::new();
    let mut limit = None;
    for fault in faults.iter().filter(|fault| fault.is_root_cause) {
        limit = budget
            .check()
            .err()
            .filter(|_| findings.len() >= ALWAYS_WORDED);
        if limit.is_some() {
            break;
        }
        let finding = narrator.finding(fault, &std::mem::take(&mut victims[fault.join.index()]));
        findings.push(
            match player.as_ref().and_then(|player| player.witness(fault)) {
                Some(run) => finding.with_run(run),
                None => narrator.as_note(finding),
            },
        );
    }
    findings.sort_by_key(|finding| finding.severity);
    (findings, limit)
}

/// For each root cause, the joins that only suffer from it.
fn victims(graph: &Graph, faults: &[JoinFault]) -> Vec<Vec<NodeId>> {
    let mut victims = vec![Vec::new(); graph.node_count()];
    for fault in faults.iter().filter(|fault| !fault.is_root_cause) {
        // The first faulty join upstream has none before it, so it is a root cause.
        let upstream = graph.upstream(fault.join);
        let mut before = upstream.ones().map(NodeId::new);
        if let Some(cause) = before.find(|&node| fault.instance.fault(graph, node).is_some()) {
            victims[cause.index()].push(fault.join);
            victims[cause.index()].dedup();
        }
    }
    victims
}

struct Narrator<'a> {
    model: &'a Model,
    graph: &'a Graph,
    pairs: &'a Pairs,
}

impl Narrator<'_> {
    fn finding(&self, fault: &JoinFault, victims: &[NodeId]) -> Finding {
        let (mut finding, culprit) = match fault.kind {
            Kind::Deadlock => self.deadlock(fault.join, &fault.instance),
            _ => self.lack_of_synchronization(fault.join, &fault.instance),
        };
        if let Some(pair) = self.nearest_improper_pair(fault.join, culprit) {
            finding = finding.with_detail(format!(
                "{} does not match {}, where its branches meet{}",
                self.connector(pair.split, self.graph[pair.split].split, "split"),
                self.connector(pair.join, self.graph[pair.join].join, "join"),
                if pair.is_strong { "" } else { " again" },
            ));
        }
        if !victims.is_empty() {
            let names = wording::list(victims.iter().map(|&join| self.quote(join)), "and");
            let verb = if victims.len() == 1 { "fails" } else { "fail" };
            finding = finding.with_detail(format!("{names} {verb} only as a result"));
        }
        finding
    }

    /// The finding, and the choice that turns the missing token away.
    fn deadlock(&self, join: NodeId, instance: &Instance) -> (Finding, Option<NodeId>) {
        let graph = self.graph;
        let senders = self.senders(instance.inactive(&graph[join].incoming), "or");
        let diverting = self.diverting_choices(join, instance);
        let cause = match diverting.is_empty() {
            true => "which nothing starts".to_owned(),
            false => format!(
                "which never comes when {}",
                self.choices(&diverting, instance)
            ),
        };
        let message = format!(
            "{} waits for a token from {senders}, {cause}",
            self.describe(join)
        );
        let arrived = self.senders(instance.active(&graph[join].incoming), "and");
        let mut finding = Finding::error(Kind::Deadlock, message);
        finding = self.mention(finding, join, format!("is reached only from {arrived}"));
        for &choice in diverting.iter().take(2) {
            finding = self.mention(finding, choice, "sends the case another way".to_owned());
        }
        (finding, diverting.first().copied())
    }

    /// The finding, and the split at which the colliding branches part.
    fn lack_of_synchronization(
        &self,
        join: NodeId,
        instance: &Instance,
    ) -> (Finding, Option<NodeId>) {
        let graph = self.graph;
        let senders = self.senders(instance.active(&graph[join].incoming), "and");
        let (fork, choices) = self.fork(join, instance);
        let mut message = match graph[join].join {
            Connector::MOfN(m) => format!(
                "{} needs {m} tokens but gets {}, from {senders}",
                self.describe(join),
                instance.arrivals(graph, join)
            ),
            _ => format!(
                "{} is reached from {senders} in the same case",
                self.describe(join)
            ),
        };
        if graph[fork].element.is_some() {
            message += &format!(", on parallel branches of {}", self.quote(fork));
        }
        if !choices.is_empty() {
            message += &format!(", when {}", self.choices(&choices, instance));
        }
        let finding = Finding::error(Kind::LackOfSynchronization, message);
        let finding = self.mention(finding, join, "passes on more than one token".to_owned());
        (
            self.mention(finding, fork, "the branches start here".to_owned()),
            Some(fork),
        )
    }

    fn as_note(&self, mut finding: Finding) -> Finding {
        finding.severity = Severity::Note;
        match self.graph.nodes().any(|(_, node)| node.terminates) {
            true => finding.with_detail("the case still completes, as its end clears every token"),
            false => finding,
        }
    }

    /// The splits that are reached and pass over a path to an empty edge of `join`, nearest first.
    fn diverting_choices(&self, join: NodeId, instance: &Instance) -> Vec<NodeId> {
        let graph = self.graph;
        let mut seen = FixedBitSet::with_capacity(graph.node_count());
        let mut open: VecDeque<EdgeId> = instance.inactive(&graph[join].incoming).collect();
        let mut choices = Vec::new();
        while let Some(edge) = open.pop_front() {
            let from = graph[edge].from;
            if seen.put(from.index()) {
                continue;
            }
            match instance.arrivals(graph, from) {
                0 => open.extend(&graph[from].incoming),
                _ => choices.push(from),
            }
        }
        choices
    }

    /// The last node on active paths to two edges of `join`, and the choices between there and it.
    fn fork(&self, join: NodeId, instance: &Instance) -> (NodeId, Vec<NodeId>) {
        let graph = self.graph;
        let sources = |node: NodeId| {
            instance
                .active(&graph[node].incoming)
                .map(|edge| graph[edge].from)
        };
        let mut heads: Vec<NodeId> = sources(join).take(2).collect();
        let mut choices = Vec::new();
        // Stepping back from the later of two paths cannot pass the node that they share.
        loop {
            heads.sort_unstable();
            let [earlier, later] = heads[..] else {
                return (Graph::ROOT, choices);
            };
            choices.extend(graph[later].is_choice().then_some(later));
            if earlier == later {
                choices.reverse();
                return (later, choices);
            }
            heads.pop();
            heads.extend(sources(later).next());
        }
    }

    /// One that ends at `join` if there is one, with `culprit` as its split if possible.
    fn nearest_improper_pair(&self, join: NodeId, culprit: Option<NodeId>) -> Option<&Pair> {
        let is_shown = |pair: &&Pair| !pair.is_proper && self.graph[pair.split].element.is_some();
        let own = self.pairs.ending_at(join).filter(is_shown);
        own.max_by_key(|pair| (Some(pair.split) == culprit, pair.split))
            .or_else(|| {
                let upstream = self.graph.upstream(join);
                let others = self.pairs.all.iter().filter(is_shown);
                let apart = |node: NodeId| node.index().abs_diff(join.index());
                others
                    .filter(|pair| upstream.contains(pair.split.index()))
                    .min_by_key(|pair| {
                        (
                            Some(pair.split) != culprit,
                            apart(pair.split) + apart(pair.join),
                        )
                    })
            })
    }

    /// "'In stock?' chooses 'Cancel' and 'Paid?' chooses 'Remind'".
    fn choices(&self, splits: &[NodeId], instance: &Instance) -> String {
        let choice = |&split: &NodeId| {
            let taken = instance.active(&self.graph[split].outgoing);
            let names = wording::list(taken.map(|edge| self.branch(edge)), "and");
            match self.graph[split].element {
                Some(_) => format!("{} chooses {names}", self.quote(split)),
                None => format!("the case starts at {names}"),
            }
        };
        wording::list(splits.iter().map(choice), "and")
    }

    /// The label on the edge, or else where it leads.
    fn branch(&self, edge: EdgeId) -> String {
        let link = self.graph[edge].link.map(|link| &self.model.elements[link]);
        match link
            .and_then(|link| link.label.as_deref())
            .filter(|label| !label.trim().is_empty())
        {
            Some(label) => wording::quote(label),
            None => self.quote(self.graph[edge].to),
        }
    }

    fn senders(&self, edges: impl Iterator<Item = EdgeId>, conjunction: &str) -> String {
        let mut names: Vec<String> = edges
            .map(|edge| self.quote(self.graph[edge].from))
            .collect();
        names.dedup();
        wording::list(names, conjunction)
    }

    /// "the AND split 'Fork'", or "the XOR join at the task 'Ship'".
    fn connector(&self, node: NodeId, kind: Connector, side: &str) -> String {
        let kind = match kind {
            Connector::And => "AND",
            Connector::Xor => "XOR",
            Connector::Or => "OR",
            _ => "m-of-n",
        };
        match self.graph[node]
            .element
            .map(|element| &self.model.elements[element])
        {
            Some(element)
                if matches!(element.shape, Shape::Gateway(_)) && !element.is_anonymous =>
            {
                format!("the {kind} {side} {}", self.quote(node))
            }
            _ => format!("the {kind} {side} at {}", self.describe(node)),
        }
    }

    fn mention(&self, finding: Finding, node: NodeId, note: String) -> Finding {
        match self.graph[node].element {
            Some(element) => finding.on(element, note),
            None => finding,
        }
    }

    fn describe(&self, node: NodeId) -> String {
        let element = self.graph[node].element;
        element.map_or_else(
            || "the start".to_owned(),
            |element| self.model.describe(element),
        )
    }

    fn quote(&self, node: NodeId) -> String {
        let element = self.graph[node].element;
        element.map_or_else(
            || "the start".to_owned(),
            |element| self.model.quote(element),
        )
    }
}
