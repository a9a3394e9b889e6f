//! What the translation of an activity approximates or leaves out, by element.

use hashbrown::HashSet;
use joinwise_model::{Assumption, Connector, ElementId};

use super::activities::Activity;
use super::diagram::{self, Diagram, Role};
use super::ignored;
use super::kinds::NodeKind;
use super::xmi::{self, Index};
use crate::assumptions::List;
use crate::control::NodeId;
use crate::xml::Node;

pub(super) fn assumptions<'a>(
    activity: &Activity<'a>,
    diagram: &Diagram<'a>,
    index: &Index<'a>,
) -> Vec<Assumption> {
    let mut list = List::default();
    let targets = activity
        .edges
        .iter()
        .flat_map(|&edge| xmi::references(edge, "target"));
    let handlers = activity.handlers.iter();
    let caught = handlers.flat_map(|&handler| xmi::references(handler, "exceptionInput"));
    let targets: HashSet<&str> = targets.chain(caught).collect();
    for (id, node) in diagram.wiring.nodes.iter().enumerate() {
        let xml = diagram.xml[node.element.index()];
        let mut add = |message| list.add(message, node.element);
        match diagram.roles[id] {
            Role::Drawn(kind, _) => {
                of_type(kind, xml, index).into_iter().for_each(&mut add);
                of_edges(kind, id, diagram).into_iter().for_each(&mut add);
                for pin in pins(xml, index).filter(|_| kind.is_action()) {
                    ignored::of(pin, index).for_each(&mut add);
                    if ignored::is_input_pin(pin)
                        && xmi::id(pin).is_some_and(|id| !targets.contains(id))
                    {
                        add("an input pin with no edge is not waited for");
                    }
                }
                if diagram.awaited.contains_key(&id) {
                    add("the event can occur while a token is in its region, once for each visit");
                } else if diagram.optional_pins.contains_key(&id) && node.incoming.is_empty() {
                    add(
                        "an action whose edges all end at optional pins begins when any one has a token",
                    );
                }
            }
            Role::Trigger(_) => {
                add("the event can interrupt its region at any time while a token is in it")
            }
            Role::Interruption(_) => {
                add("an interrupting edge empties its region as its token moves on")
            }
            Role::Opening | Role::Exception | Role::Entry(_) | Role::Rest => {}
        }
    }
    for (element, _) in diagram.elements.iter() {
        ignored::of(diagram.xml[element.index()], index).for_each(|it| list.add(it, element));
    }
    for catch in diagram
        .catches
        .iter()
        .filter(|catch| catch.raisers.is_empty())
    {
        let body = diagram.wiring.nodes[catch.event].element;
        list.add(
            "an exception can occur whenever an action of the protected node runs",
            body,
        );
    }
    for flow in &diagram.wiring.flows {
        if diagram.elements[flow.element].link().is_some() {
            of_flow(flow.element, [flow.from, flow.to], diagram, &mut list);
        }
    }
    for &handler in &diagram.idle_handlers {
        list.add("a handler that no raised exception reaches and that leads nowhere does not run: the protected node ends as usual", handler);
    }
    for &group in diagram.groups.values() {
        list.add(
            "a structured node with no edge of its own only groups its contents",
            group,
        );
    }
    list.finish()
}

fn of_type(kind: NodeKind, xml: Node<'_>, index: &Index<'_>) -> Option<&'static str> {
    let says = |property, defaults: &[&str]| {
        xmi::specification(xml, property).is_some_and(|value| !defaults.contains(&value))
    };
    let calls = || xmi::references(xml, "behavior").next().is_some();
    Some(match xmi::uml_type(xml).unwrap_or_default() {
        _ if kind == NodeKind::Opaque => {
            "a loop, conditional or sequence node counts as one action, and its contents are not checked"
        }
        "ExpansionRegion" => "one run of an expansion region stands for all",
        "Activity" => CALLED,
        "CallBehaviorAction" if calls() => CALLED,
        "AcceptEventAction" | "AcceptCallAction" => {
            "an awaited event can occur at any time, once for each token that awaits it"
        }
        "DataStoreNode" => "a data store passes each token on once, and keeps no copy",
        _ if says("joinSpec", &["true", "and"]) => {
            "a join specification is ignored: the join waits for all its edges"
        }
        _ if says("upperBound", &["*", "-1"]) => {
            "an upper bound is ignored: no edge may hold two tokens anyway"
        }
        _ if NodeKind::of(xml, index).is_some() || kind == NodeKind::Parameter => return None,
        _ if kind == NodeKind::Object => {
            "an element that is no activity node counts as an object node"
        }
        _ => "an element that is no activity node counts as an action",
    })
}

const CALLED: &str = "a called activity counts as one action, and is checked on its own";

fn of_edges(kind: NodeKind, node: NodeId, diagram: &Diagram<'_>) -> Option<&'static str> {
    let incoming = diagram.wiring.nodes[node].incoming.iter();
    let edges = incoming.map(|&flow| diagram.xml[diagram.wiring.flows[flow].element.index()]);
    let object_flows = edges.filter(|&edge| xmi::uml_type(edge) == Some("ObjectFlow"));
    match (kind, diagram.wiring.nodes[node].outgoing.len()) {
        (NodeKind::Initial, 2..) => Some("an initial node gives a token to each of its edges"),
        (NodeKind::Object | NodeKind::Parameter | NodeKind::Pin, 2..) => Some(
            "an object node chooses one of its edges without looking whether the target is ready",
        ),
        (NodeKind::ActivityFinal | NodeKind::FlowFinal, 1..) => {
            Some("an edge out of a final node never carries a token")
        }
        (NodeKind::Action, 1..) if diagram.raises(node) => {
            Some("an edge out of an action that raises an exception never carries a token")
        }
        (NodeKind::Join, _) if object_flows.count() > 1 => {
            Some("a join passes on one token for all the objects that it takes")
        }
        _ => None,
    }
}

fn pins<'a>(action: Node<'a>, index: &Index<'a>) -> impl Iterator<Item = Node<'a>> {
    (action.children()).filter(|&child| NodeKind::of(child, index) == Some(NodeKind::Pin))
}

fn of_flow(link: ElementId, [from, to]: [NodeId; 2], diagram: &Diagram<'_>, list: &mut List) {
    let (xml, nodes) = (diagram.xml[link.index()], &diagram.wiring.nodes);
    if diagram::guard(xml).is_some() {
        let chooses = nodes[from].routing.split == Connector::Xor && nodes[from].outgoing.len() > 1;
        list.add(
            match chooses {
                true => "guards are not evaluated: every outcome is possible",
                false => {
                    "a guard that is not at a decision is ignored: its edge always gets the token"
                }
            },
            link,
        );
    }
    if xmi::specification(xml, "weight").is_some_and(|weight| !["0", "1"].contains(&weight)) {
        list.add(
            "a weight is ignored: the edge carries one token at a time",
            link,
        );
    }
    if nodes[from].scope != nodes[to].scope {
        list.add("an edge across the border of a structured node carries its token whether or not that node runs", link);
    }
}
