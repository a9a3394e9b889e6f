//! Interruptible regions: which nodes lie in each, and which edges and events interrupt it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::activities::Activity;
use super::diagram::{Diagram, Role};
use super::kinds::NodeKind;
use super::xmi::{self, Index};
use crate::control::{NodeId, Taken};
use crate::xml::Node;

/// A tool may store either direction of each relation, or both.
pub(super) struct Regions<'a> {
    regions: Vec<Node<'a>>,
    positions: HashMap<usize, usize>,
    by_edge: HashMap<&'a str, usize>,
}

impl<'a> Regions<'a> {
    pub(super) fn of(activity: &Activity<'a>) -> Self {
        let numbered = activity.regions.iter().copied().zip(0..);
        let edges =
            |(region, at)| xmi::references(region, "interruptingEdge").map(move |edge| (edge, at));
        Self {
            regions: activity.regions.clone(),
            positions: numbered
                .clone()
                .map(|(region, at)| (xmi::key(region), at))
                .collect(),
            by_edge: numbered.flat_map(edges).collect(),
        }
    }

    pub(super) fn interrupted_by(&mut self, edge: Node<'a>, index: &Index<'a>) -> Option<usize> {
        match index.follow(edge, "interrupts") {
            Some(region) => Some(self.position(region)),
            None => self.by_edge.get(xmi::id(edge)?).copied(),
        }
    }

    /// A region may be stored outside its activity, as nodes may.
    fn position(&mut self, region: Node<'a>) -> usize {
        *self.positions.entry(xmi::key(region)).or_insert_with(|| {
            self.regions.push(region);
            self.regions.len() - 1
        })
    }

    /// Gives the diagram its regions, once it has all its edges.
    pub(super) fn fill(mut self, diagram: &mut Diagram<'a>, index: &Index<'a>) {
        let members = self.members(diagram, index);
        let mut nodes_of: HashMap<usize, Vec<NodeId>> = HashMap::new();
        let mut memberships = Vec::new();
        for (id, node) in diagram.wiring.nodes.iter().enumerate() {
            let key = xmi::key(diagram.xml[node.element.index()]);
            match diagram.roles[id] {
                Role::Interruption(region) => memberships.push((region, id)),
                _ => nodes_of.entry(key).or_default().push(id),
            }
        }
        for (region, member) in members {
            let nodes = member
                .descendants()
                .filter_map(|part| nodes_of.get(&xmi::key(part)));
            memberships.extend(nodes.flatten().map(|&node| (region, node)));
        }
        memberships.sort_unstable();
        memberships.dedup();
        diagram.regions = vec![Vec::new(); self.regions.len()];
        for (region, node) in memberships {
            diagram.regions[region].push(node);
            if is_trigger(diagram, node, region) {
                diagram.roles[node] = Role::Trigger(region);
            }
        }
        // Of several regions around an accept action, the innermost enables it.
        let mut largest_first: Vec<usize> = (0..diagram.regions.len()).collect();
        largest_first.sort_by_key(|&region| Reverse(diagram.regions[region].len()));
        for region in largest_first {
            let members = diagram.regions[region].iter().copied();
            let awaited: Vec<_> = members
                .filter(|&node| awaits_visit(diagram, node, region))
                .collect();
            for node in awaited {
                diagram.awaited.insert(node, region);
                diagram.withdraw_routing(node);
            }
        }
    }

    /// Each stands for itself, its pins and its contents.
    fn members(&mut self, diagram: &Diagram<'a>, index: &Index<'a>) -> Vec<(usize, Node<'a>)> {
        let mut members = Vec::new();
        for &xml in &diagram.xml {
            let regions =
                xmi::references(xml, "inInterruptibleRegion").filter_map(|id| index.get(id));
            members.extend(regions.map(|region| (self.position(region), xml)));
        }
        for (at, &region) in self.regions.iter().enumerate() {
            let listed =
                xmi::references(region, "node").chain(xmi::references(region, "containedNode"));
            members.extend(
                listed
                    .filter_map(|id| index.get(id))
                    .chain([region])
                    .map(|xml| (at, xml)),
            );
        }
        // A body that runs in place of its protected node is interrupted with it.
        let mut bodies: HashMap<usize, Vec<Node<'a>>> = HashMap::new();
        for catch in diagram.catches.iter().filter(|catch| catch.done.is_some()) {
            let host = xmi::key(diagram.xml_of(catch.host));
            bodies
                .entry(host)
                .or_default()
                .push(diagram.xml_of(catch.event));
        }
        for (region, member) in members.clone() {
            let own = bodies.get(&xmi::key(member)).into_iter().flatten();
            members.extend(own.map(|&body| (region, body)));
        }
        members.sort_by_key(|&(region, xml)| (region, xmi::key(xml)));
        members.dedup_by_key(|&mut (region, xml)| (region, xmi::key(xml)));
        members
    }
}

/// Puts a node on each flow that enters a region in which an event is awaited.
pub(super) fn add_entries(diagram: &mut Diagram<'_>) {
    let mut regions_of: HashMap<NodeId, Vec<usize>> = HashMap::new();
    for (region, members) in diagram.regions.iter().enumerate() {
        for &member in members {
            regions_of.entry(member).or_default().push(region);
        }
    }
    for region in diagram.awaited.values().copied().collect::<BTreeSet<_>>() {
        let is_inside = |node: NodeId| {
            diagram.roles[node] != Role::Interruption(region)
                && diagram.regions[region].binary_search(&node).is_ok()
        };
        let inside = diagram.regions[region]
            .iter()
            .filter(|&&node| is_inside(node));
        let arriving = inside
            .flat_map(|&node| &diagram.wiring.nodes[node].incoming)
            .copied();
        let entering: Vec<_> = arriving
            .filter(|&flow| !is_inside(diagram.wiring.flows[flow].from))
            .collect();
        for flow in entering {
            let target = diagram.wiring.flows[flow].to;
            let entry = diagram.node_beside(target, Role::Entry(region));
            diagram.wiring.flows[flow].to = entry;
            diagram.wiring.nodes[entry].incoming.push(flow);
            diagram.wiring.nodes[target]
                .incoming
                .retain(|&other| other != flow);
            let edge = diagram.wiring.flows[flow].element;
            diagram.wiring.add_flow(edge, entry, target, Taken::Always);
            // An interruption still clears the edge.
            let around = regions_of[&target].clone();
            around
                .iter()
                .for_each(|&outer| diagram.regions[outer].push(entry));
            regions_of.insert(entry, around);
        }
    }
}

fn is_unfed_accept(diagram: &Diagram<'_>, node: NodeId) -> bool {
    let uml_type = xmi::uml_type(diagram.xml_of(node));
    diagram.roles[node] == Role::Drawn(NodeKind::Action, None)
        && matches!(uml_type, Some("AcceptEventAction" | "AcceptCallAction"))
        && diagram.wiring.nodes[node].incoming.is_empty()
}

/// Inside a structured node of the region, an accept action starts with that node instead.
fn awaits_visit(diagram: &Diagram<'_>, node: NodeId, region: usize) -> bool {
    let opening = diagram.opening(diagram.wiring.nodes[node].scope);
    is_unfed_accept(diagram, node) && diagram.regions[region].binary_search(&opening).is_err()
}

/// An awaited event that nothing leads to, and whose one edge interrupts the region.
fn is_trigger(diagram: &Diagram<'_>, id: NodeId, region: usize) -> bool {
    let node = &diagram.wiring.nodes[id];
    let interrupts =
        |flow: usize| diagram.roles[diagram.wiring.flows[flow].to] == Role::Interruption(region);
    is_unfed_accept(diagram, id) && matches!(node.outgoing[..], [flow] if interrupts(flow))
}
