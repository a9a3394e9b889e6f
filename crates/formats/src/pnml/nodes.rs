//! Places, transitions, and the references that stand for them on other pages.

use hashbrown::HashMap;
use joinwise_model::{Element, ElementId, Invalid, Shape, Subtype, wording::quote};
use joinwise_net::TransitionId;

use super::pages::{Contents, Item};
use super::{graphics, labels, record, woped};
use crate::petri::Draft;
use crate::workflow::NetNode;
use crate::xml::Node;

/// Returns the transitions with their XML.
pub(super) fn add<'a>(
    draft: &mut Draft<'a>,
    contents: &Contents<'a>,
) -> Result<Vec<(TransitionId, Node<'a>)>, Invalid> {
    for &item in &contents.places {
        add_place(draft, item)?;
    }
    let mut operators = HashMap::new();
    let transitions = (contents.transitions.iter())
        .map(|&item| Ok((add_transition(draft, item, &mut operators)?, item.node)))
        .collect::<Result<_, Invalid>>()?;
    add_references(draft, &contents.references)?;
    Ok(transitions)
}

fn element(item: Item<'_>, id: &str, noun: &'static str, shape: Shape) -> Element {
    let mut element = Element::new(id, noun, shape, item.node.span());
    element.head = item.node.start_tag();
    element.label = labels::text(item.node, "name").map(str::to_owned);
    element.geometry.bounds = graphics::bounds(item.node);
    element.geometry.sheet = item.sheet;
    element
}

fn add_place<'a>(draft: &mut Draft<'a>, item: Item<'a>) -> Result<(), Invalid> {
    let id = labels::required(item.node, "id")?;
    let element = draft.element(element(item, id, "place", Shape::Place))?;
    let place = draft.place(id, element, labels::MARKING.count(item.node)?)?;
    let capacity = Some(labels::CAPACITY.count(item.node)?).filter(|&capacity| capacity > 0);
    let capacity = record::capacity(item.node)?.or(capacity);
    draft.net.set_capacity(place, capacity);
    Ok(())
}

/// WoPeD stores an operator as one transition for each way through it. They share one element.
fn add_transition<'a>(
    draft: &mut Draft<'a>,
    item: Item<'a>,
    operators: &mut HashMap<&'a str, ElementId>,
) -> Result<TransitionId, Invalid> {
    let id = labels::required(item.node, "id")?;
    let shape = Shape::Transition {
        is_silent: is_silent(item.node),
    };
    let operator = operator(item.node);
    let element = match operator.and_then(|operator| operators.get(operator)) {
        Some(&known) => known,
        None => draft.element(Element {
            subtype: woped::operator(item.node).map(|_| Subtype::Operator),
            ..element(item, operator.unwrap_or(id), "transition", shape)
        })?,
    };
    operators.extend(operator.map(|operator| (operator, element)));
    draft.transition(id, element)
}

fn operator(transition: Node<'_>) -> Option<&str> {
    let mut tools =
        labels::of_tool(transition, "WoPeD").chain(labels::of_tool(transition, record::TOOL));
    let id = tools.find_map(|tool| tool.child("operator")?.attribute("id"))?;
    Some(id).filter(|id| !id.is_empty())
}

fn is_silent(transition: Node<'_>) -> bool {
    let is_true = |text: &str| text.eq_ignore_ascii_case("true");
    let says_so = |tool: Node<'_>| {
        let activity = tool.attribute("activity");
        activity.is_some_and(|activity| activity.contains("$invisible$"))
            || (tool.attribute("tool") == Some(record::TOOL) && tool.child("silent").is_some())
            || tool.children_named("property").any(|property| {
                property.attribute("key") == Some("invisible") && is_true(property.text())
            })
    };
    transition.attribute("invisible").is_some_and(is_true)
        || transition.children_named("toolspecific").any(says_so)
}

/// Each chain of references is followed once: its links are named as soon as its end is known.
fn add_references<'a>(draft: &mut Draft<'a>, references: &[Item<'a>]) -> Result<(), Invalid> {
    let mut unresolved = HashMap::new();
    for &Item { node, .. } in references {
        let id = labels::required(node, "id")?;
        for setting in [labels::MARKING, labels::FINAL_MARKING, labels::CAPACITY] {
            if setting.count(node)? > 0 {
                let message = "a reference has no marking or capacity of its own";
                let help = "give it to the place that is referred to";
                return Err(Invalid::syntax(node.start_tag(), message).with_help(help));
            }
        }
        if unresolved.insert(id, node).is_some() {
            let message = format!("two nodes share the id {}", quote(id));
            return Err(Invalid::syntax(node.start_tag(), message));
        }
    }
    let is_reference: hashbrown::HashSet<&str> = unresolved.keys().copied().collect();
    for item in references {
        let mut chain = Vec::new();
        let mut id = labels::required(item.node, "id")?;
        while let Some(node) = unresolved.remove(id) {
            chain.push((id, node));
            id = labels::required(node, "ref")?;
        }
        let Some(&(_, last)) = chain.last() else {
            continue;
        };
        if draft.get(id).is_none() && is_reference.contains(id) {
            let message = format!("the references that lead to {} form a cycle", quote(id));
            return Err(Invalid::syntax(last.start_tag(), message));
        }
        let target = draft.node(id, "the reference", last.start_tag())?;
        for (id, node) in chain {
            require_same_kind(node, target)?;
            draft.name(id, target, node.start_tag())?;
        }
    }
    Ok(())
}

fn require_same_kind(reference: Node<'_>, target: NetNode) -> Result<(), Invalid> {
    let found = match (reference.name(), target) {
        ("referencePlace", NetNode::Transition(_)) => "transition",
        ("referenceTransition", NetNode::Place(_)) => "place",
        _ => return Ok(()),
    };
    let message = format!("this <{}> refers to a {found}", reference.name());
    Err(Invalid::syntax(reference.start_tag(), message))
}
