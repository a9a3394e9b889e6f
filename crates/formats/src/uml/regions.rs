//! Interruptible regions: which nodes lie in each, and which edges and events interrupt it.

use hashbrown::HashMap;

use super::activities::Activity;
use super::diagram::{Diagram, Role};
use super::xmi::{self, Index};
use crate::control::NodeId;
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
        members.sort_by_key(|&(region, xml)| (region, xmi::key(xml)));
        members.dedup_by_key(|&mut (region, xml)| (region, xmi::key(xml)));
        members
    }
}

/// An awaited event that nothing leads to, and whose one edge interrupts the region.
fn is_trigger(diagram: &Diagram<'_>, id: NodeId, region: usize) -> bool {
    let node = &diagram.wiring.nodes[id];
    let interrupts =
        |flow: usize| diagram.roles[diagram.wiring.flows[flow].to] == Role::Interruption(region);
    xmi::uml_type(diagram.xml[node.element.index()]) == Some("AcceptEventAction")
        && node.incoming.is_empty()
        && matches!(node.outgoing[..], [flow] if interrupts(flow))
}
