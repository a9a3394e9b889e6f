//! Exception handlers: which one each raised exception reaches, and where the case goes on.

use hashbrown::{HashMap, HashSet};

use super::activities::Activity;
use super::diagram::{Catch, Diagram, Role};
use super::xmi::{self, Index};
use crate::control::{Attachment, NodeId};
use crate::xml::Node;

pub(super) struct Handler<'a> {
    xml: Node<'a>,
    pub protected: Node<'a>,
    body: Node<'a>,
}

pub(super) fn handlers<'a>(activity: &Activity<'a>, index: &Index<'a>) -> Vec<Handler<'a>> {
    let handler = |&xml: &Node<'a>| {
        Some(Handler {
            xml,
            protected: index.follow(xml, "protectedNode").or(xml.parent())?,
            body: index.follow(xml, "handlerBody")?,
        })
    };
    activity.handlers.iter().filter_map(handler).collect()
}

/// A handler is entered as from an interrupting boundary event. `node` finds a drawn node.
pub(super) fn wire<'a>(
    diagram: &mut Diagram<'a>,
    handlers: &[Handler<'a>],
    node: impl Fn(Node<'a>) -> Option<NodeId>,
    index: &Index<'a>,
) {
    let is_action =
        |&node: &NodeId| matches!(diagram.roles[node], Role::Drawn(kind, _) if kind.is_action());
    let ends = |handler: &Handler<'a>| {
        node(handler.protected)
            .filter(is_action)
            .zip(node(handler.body))
    };
    let ends: Vec<_> = handlers.iter().map(ends).collect();
    let mut by_protected: HashMap<usize, Vec<usize>> = HashMap::new();
    for (at, handler) in handlers
        .iter()
        .enumerate()
        .filter(|&(at, _)| ends[at].is_some())
    {
        by_protected
            .entry(xmi::key(handler.protected))
            .or_default()
            .push(at);
    }
    let mut raisers = vec![Vec::new(); handlers.len()];
    for raiser in 0..diagram.roles.len() {
        if diagram.raises(raiser) {
            let action = diagram.xml_of(raiser);
            let reached = reached_from(action, handlers, &by_protected, index);
            diagram
                .uncaught
                .extend(reached.is_empty().then_some(raiser));
            reached.into_iter().for_each(|at| raisers[at].push(raiser));
            diagram.withdraw_routing(raiser);
            diagram.has_jumps = true;
        }
    }
    let mut entered = HashMap::new();
    for (ends, raisers) in ends.into_iter().zip(raisers) {
        let Some((host, body)) = ends else { continue };
        let known: Option<&(NodeId, Option<NodeId>)> = entered.get(&body);
        let leads_on = !diagram.wiring.nodes[body].outgoing.is_empty()
            && known.is_none_or(|(_, done)| done.is_none());
        if raisers.is_empty() && !leads_on {
            continue;
        }
        let (event, done) = *entered
            .entry(body)
            .or_insert_with(|| enclose(diagram, body));
        let is_interrupting = true;
        diagram.wiring.nodes[host].attached.push(Attachment {
            event,
            is_interrupting,
        });
        diagram.has_jumps |= diagram.wiring.nodes[host].scope != diagram.wiring.nodes[body].scope;
        diagram.withdraw_routing(host);
        diagram.catches.push(Catch {
            host,
            event,
            done,
            raisers,
        });
    }
    let bodies = handlers.iter().filter_map(|handler| node(handler.body));
    let idle = bodies.filter(|body| !entered.contains_key(body));
    diagram.idle_handlers = idle
        .map(|body| diagram.wiring.nodes[body].element)
        .collect();
}

/// Adds the node that starts a handler's body, and one for its end if it has no edge to go on by.
fn enclose(diagram: &mut Diagram<'_>, body: NodeId) -> (NodeId, Option<NodeId>) {
    let event = diagram.node_beside(body, Role::Exception);
    diagram.wiring.nodes[event].is_triggered = true;
    diagram.implied_flow(event, body);
    let done = diagram.wiring.nodes[body]
        .outgoing
        .is_empty()
        .then(|| diagram.node_beside(body, Role::Rest));
    done.into_iter()
        .for_each(|done| diagram.implied_flow(body, done));
    (event, done)
}

/// The handlers for the exception's type on the nearest node that has any. UML leaves open which of
/// several runs.
fn reached_from<'a>(
    raiser: Node<'a>,
    handlers: &[Handler<'a>],
    by_protected: &HashMap<usize, Vec<usize>>,
    index: &Index<'a>,
) -> Vec<usize> {
    let raised = types_raised(raiser, index);
    let catches = |&at: &usize| {
        let mut caught = xmi::references(handlers[at].xml, "exceptionType").peekable();
        raised.is_empty() || caught.peek().is_none() || caught.any(|id| raised.contains(id))
    };
    let around = raiser
        .ancestors()
        .filter_map(|node| by_protected.get(&xmi::key(node)));
    let mut matching = around.map(|own| own.iter().copied().filter(catches).collect::<Vec<_>>());
    matching.find(|found| !found.is_empty()).unwrap_or_default()
}

/// The type of the action's exception with all its supertypes, or none if the file names no type.
fn types_raised<'a>(raiser: Node<'a>, index: &Index<'a>) -> HashSet<&'a str> {
    let pin = raiser.child("exception");
    let typed = pin
        .into_iter()
        .chain(pin.and_then(|pin| pin.child("value")));
    let mut pending: Vec<&str> = typed.flat_map(|it| xmi::references(it, "type")).collect();
    let mut types = HashSet::new();
    while let Some(id) = pending.pop() {
        if let Some(class) = index.get(id).filter(|_| !types.contains(id)) {
            let generalizations = class.children_named("generalization");
            pending.extend(generalizations.flat_map(|it| xmi::references(it, "general")));
        }
        types.insert(id);
    }
    types
}
