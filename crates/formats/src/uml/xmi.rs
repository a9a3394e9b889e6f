//! XMI's ways to give an element a type, an id and references, whichever tool wrote it.

use hashbrown::{HashMap, HashSet};
use joinwise_model::Invalid;
use joinwise_net::Budget;

use crate::limits;
use crate::xml::Node;

pub(super) struct Index<'a> {
    by_id: HashMap<&'a str, Node<'a>>,
    /// Visual Paradigm stores both kinds of final node alike; only its diagram tells them apart.
    drawn_as_flow_final: HashSet<&'a str>,
}

impl<'a> Index<'a> {
    pub(super) fn of(root: Node<'a>, budget: &Budget) -> Result<Self, Invalid> {
        let mut by_id = HashMap::new();
        let mut drawn_as_flow_final = HashSet::new();
        for (count, node) in root.descendants().enumerate() {
            limits::check_budget(budget, count, node.start_tag())?;
            if let Some(id) = id(node) {
                // Vendors' extensions repeat the model's ids, on elements that have no UML type.
                let known = by_id.entry(id).or_insert(node);
                if uml_type(node).is_some() && uml_type(*known).is_none() {
                    *known = node;
                }
            }
            if node.attribute("preferredShapeType") == Some("FlowFinalNode") {
                drawn_as_flow_final.extend(node.attribute("subject"));
            }
        }
        Ok(Self {
            by_id,
            drawn_as_flow_final,
        })
    }

    pub(super) fn get(&self, id: &str) -> Option<Node<'a>> {
        self.by_id.get(id).copied()
    }

    /// The element that `owner` refers to by this property.
    pub(super) fn follow(&self, owner: Node<'a>, property: &'static str) -> Option<Node<'a>> {
        self.get(references(owner, property).next()?)
    }

    pub(super) fn is_drawn_as_flow_final(&self, node: Node<'_>) -> bool {
        id(node).is_some_and(|id| self.drawn_as_flow_final.contains(id))
    }
}

/// Tells elements apart, whether or not they have an id.
pub(super) fn key(node: Node<'_>) -> usize {
    node.span().start
}

pub(super) fn id(node: Node<'_>) -> Option<&str> {
    prefixed(node, "id")
}

/// Such as "ForkNode": from `xmi:type` or `xsi:type`, or from a tag like `<uml:Activity>`.
pub(super) fn uml_type(node: Node<'_>) -> Option<&str> {
    match prefixed(node, "type") {
        Some(qualified) => qualified.rsplit(':').next(),
        None => Some(node.name()).filter(|name| name.starts_with(char::is_uppercase)),
    }
}

/// It stands for an element that is stored elsewhere.
pub(super) fn is_reference(node: Node<'_>) -> bool {
    referent(node).is_some()
}

/// The ids in an attribute of this name, then those of the children of this name.
pub(super) fn references<'a>(
    owner: Node<'a>,
    property: &'static str,
) -> impl Iterator<Item = &'a str> {
    let listed = owner
        .attribute(property)
        .unwrap_or_default()
        .split_whitespace();
    let listed = listed.map(|id| id.strip_prefix('#').unwrap_or(id));
    listed.chain(owner.children_named(property).filter_map(referent))
}

pub(super) fn name(node: Node<'_>) -> Option<&str> {
    text(node, "name")
}

/// What a guard, a weight or a like specification says. An attribute may hold it directly.
pub(super) fn specification<'a>(owner: Node<'a>, property: &str) -> Option<&'a str> {
    let inner = owner.child(property);
    let value = inner.and_then(|inner| text(inner, "body").or_else(|| text(inner, "value")));
    value.or_else(|| text(owner, property))
}

/// The least number of values that a pin or parameter takes. A literal with no value is 0.
pub(super) fn lower_bound<'a>(owner: Node<'a>) -> &'a str {
    let stated = specification(owner, "lowerValue").or_else(|| text(owner, "lower"));
    stated.unwrap_or(if owner.child("lowerValue").is_some() {
        "0"
    } else {
        "1"
    })
}

fn text<'a>(owner: Node<'a>, property: &str) -> Option<&'a str> {
    let text = owner
        .attribute(property)
        .or_else(|| Some(owner.child(property)?.text()))?;
    Some(text).filter(|text| !text.is_empty())
}

fn referent(node: Node<'_>) -> Option<&str> {
    prefixed(node, "idref").or_else(|| node.attribute("href")?.rsplit('#').next())
}

/// Whatever prefix the file binds XMI to. Without one, `type` is a property of UML's own.
fn prefixed<'a>(node: Node<'a>, name: &str) -> Option<&'a str> {
    node.attributes().iter().find_map(|attribute| {
        let (prefix, local) = attribute.name.split_once(':')?;
        (local == name && prefix != "xmlns").then(|| attribute.value.trim())
    })
}
