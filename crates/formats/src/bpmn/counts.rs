//! An upper bound on how often each node fires in one case. A message buffer that can never be full
//! needs no arcs to guard it, and an end that is reached once needs no search for a second time.

use joinwise_model::{Connector, Repetition};

use super::diagram::{Catcher, Diagram};
use crate::control::{ScopeId, cyclic_components};

/// Counting stops here.
pub(super) const MANY: u8 = 3;

/// By node.
pub(super) fn most_firings(diagram: &Diagram<'_>, is_thread: impl Fn(ScopeId) -> bool) -> Vec<u8> {
    let wiring = &diagram.wiring;
    let run_of = |scope: ScopeId| wiring.nodes.len() + scope;
    let mut is_on_cycle = vec![false; wiring.nodes.len()];
    for node in cyclic_components(wiring.nodes.len(), |node| wiring.successors(node)).concat() {
        is_on_cycle[node] = true;
    }
    // Each firing of a node, and each run of a scope, allows one more of all that it feeds.
    let mut feeds = vec![Vec::new(); run_of(wiring.scopes.len())];
    let mut pending = Vec::new();
    for (id, node) in wiring.nodes.iter().enumerate() {
        if is_thread(node.scope) && !is_on_cycle[id] {
            feeds[run_of(node.scope)].push(id);
            continue;
        }
        let enough = if wiring.join(id) == Connector::And {
            1
        } else {
            node.incoming.len()
        };
        for &flow in &node.incoming[..enough] {
            feeds[wiring.flows[flow].from].push(id);
        }
        if let Some(Catcher::Boundary { host }) = diagram.catcher(id) {
            feeds[host].push(id);
        } else if node.is_triggered {
            feeds[run_of(node.scope)].push(id);
        }
    }
    for (scope, level) in diagram.levels.iter().enumerate() {
        let run = run_of(scope);
        match level.host {
            Some(host) => feeds[host].push(run),
            None if diagram.is_due(scope) => pending.push(run),
            None => {}
        }
        let is_loop = diagram.table.elements[level.owner].repetition == Some(Repetition::Loop);
        feeds[run].extend(is_loop.then_some(run));
        let starts = &wiring.scopes[scope].starts;
        for message in diagram.starting_messages(scope) {
            feeds[diagram.messages[message].from].push(run);
        }
        // A message that is only read can start the process again, if its reader is cut short.
        let only_reads = starts.iter().any(|&it| diagram.nodes[it].starts_on_event);
        if only_reads && !diagram.starting_messages(scope).is_empty() {
            feeds[run].push(run);
        }
    }
    let mut counts = vec![0; feeds.len()];
    while let Some(next) = pending.pop() {
        if counts[next] < MANY {
            counts[next] += 1;
            pending.extend(&feeds[next]);
        }
    }
    counts.truncate(wiring.nodes.len());
    counts
}
