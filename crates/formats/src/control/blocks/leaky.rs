//! Blocks that tokens may leave for good: by an early end, or on a reminder that never rejoins.
//!
//! An inclusive join takes no notice of a token that has no path to it. So all that it needs of a
//! block is that the part of the model upstream of it is one. That part is cut out, and searched as
//! a model of its own. A branch of it may lose its token, but never gains one.

use super::Blocks;
use crate::control::{NodeId, Scope, Wiring};

/// Whether in a sound model the inclusive join fires exactly when some branch has arrived, and no
/// token is left in any. `upstream` lists the nodes with a path to it, and itself, in ascending order.
pub(in crate::control) fn closes_leaky_block(
    wiring: &Wiring,
    join: NodeId,
    upstream: &[NodeId],
) -> bool {
    let index = |node: NodeId| upstream.binary_search(&node).ok();
    let scope = &wiring.scopes[wiring.nodes[join].scope];
    let mut part = Wiring::default();
    part.scopes.push(Scope {
        parent: None,
        starts: scope.starts.iter().filter_map(|&it| index(it)).collect(),
        has_side_entries: scope.has_side_entries,
    });
    for node in upstream.iter().map(|&it| &wiring.nodes[it]) {
        let copy = part.add_node(node.element, 0, node.routing);
        let copy = &mut part.nodes[copy];
        (copy.is_triggered, copy.can_wait) = (node.is_triggered, node.can_wait);
        for mut attachment in node.attached.iter().copied() {
            if let Some(event) = index(attachment.event) {
                attachment.event = event;
                copy.attached.push(attachment);
            }
        }
    }
    let flows = upstream.iter().flat_map(|&it| &wiring.nodes[it].incoming);
    for flow in flows.map(|&it| &wiring.flows[it]) {
        if let (Some(from), Some(to)) = (index(flow.from), index(flow.to)) {
            part.add_flow(flow.element, from, to, flow.taken);
        }
    }
    index(join).is_some_and(|join| Blocks::of(&part).entries.contains_key(&join))
}
