//! A chart as a file, with its nodes and flows in a random order.

use std::fmt::Write;

use fastrand::Rng;

use super::{Chart, Kind, Scope};

#[derive(Clone, Copy)]
enum Item {
    Node(usize),
    Flow(usize),
}

impl Chart {
    /// DOT. Panics if the chart has elements that only BPMN knows.
    pub fn to_graph(&self) -> String {
        let mut text = String::from("digraph chart {\n");
        for (item, _) in self.items() {
            let _ = match item {
                Item::Flow(flow) => {
                    let (from, to) = self.flows[flow];
                    writeln!(text, "n{from} -> n{to};")
                }
                Item::Node(node) => {
                    writeln!(text, "n{node} [kind={}];", graph_kind(self.nodes[node].0))
                }
            };
        }
        text + "}\n"
    }

    pub fn to_bpmn(&self) -> String {
        let mut contents = vec![Vec::new(); self.nodes.len() + 1];
        for (item, scope) in self.items() {
            contents[scope.unwrap_or(self.nodes.len())].push(item);
        }
        let mut text = String::from(
            "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>\n<process id='chart'>\n",
        );
        let mut open = vec![self.nodes.len()];
        while let Some(&scope) = open.last() {
            match contents[scope].pop() {
                Some(Item::Flow(flow)) => {
                    let (from, to) = self.flows[flow];
                    let _ = writeln!(
                        text,
                        "<sequenceFlow id='f{flow}' sourceRef='n{from}' targetRef='n{to}'/>"
                    );
                }
                Some(Item::Node(node)) => {
                    text += &bpmn_node(node, self.nodes[node].0);
                    open.extend((self.nodes[node].0 == Kind::Subprocess).then_some(node));
                }
                None if open.len() > 1 => {
                    text += "</subProcess>\n";
                    open.pop();
                }
                None => break,
            }
        }
        text + "</process>\n</definitions>\n"
    }

    fn items(&self) -> Vec<(Item, Scope)> {
        let scope = |node: usize| self.nodes[node].1;
        let nodes = (0..self.nodes.len()).map(|node| (Item::Node(node), scope(node)));
        let flows = (0..self.flows.len()).map(|flow| (Item::Flow(flow), scope(self.flows[flow].0)));
        let mut items: Vec<_> = nodes.chain(flows).collect();
        Rng::with_seed(self.seed).shuffle(&mut items);
        items
    }
}

fn graph_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Start => "start",
        Kind::End => "end",
        Kind::Task => "task",
        Kind::And => "and",
        Kind::Xor => "xor",
        Kind::Or => "or",
        _ => panic!("a graph has no {kind:?}"),
    }
}

/// A subprocess is left open.
fn bpmn_node(node: usize, kind: Kind) -> String {
    let plain = |tag| format!("<{tag} id='n{node}'/>\n");
    let end = |cause| format!("<endEvent id='n{node}'><{cause}EventDefinition/></endEvent>\n");
    let boundary = |cause, host, interrupts| {
        format!(
            "<boundaryEvent id='n{node}' attachedToRef='n{host}' cancelActivity='{interrupts}'>\
             <{cause}EventDefinition/></boundaryEvent>\n"
        )
    };
    match kind {
        Kind::Start => plain("startEvent"),
        Kind::End => plain("endEvent"),
        Kind::Task => plain("task"),
        Kind::And => plain("parallelGateway"),
        Kind::Xor => plain("exclusiveGateway"),
        Kind::Or => plain("inclusiveGateway"),
        Kind::Terminate => end("terminate"),
        Kind::ErrorEnd => end("error"),
        Kind::Subprocess => format!("<subProcess id='n{node}'>\n"),
        Kind::Timer { host, interrupts } => boundary("timer", host, interrupts),
        Kind::ErrorCatch { host } => boundary("error", host, true),
    }
}
