//! Which of the arrows that a file writes are edges of its workflow.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Finding, Kind, wording::quote};

use super::tokens;
use crate::graph::draft::{Attribute, Draft, DraftEdge};

/// What a statement, or a default, says of an edge.
#[derive(Clone, Default)]
pub(super) struct Look {
    label: Option<String>,
    is_invisible: Option<bool>,
    points_back: Option<bool>,
}

impl Look {
    pub fn of(attributes: &[Attribute]) -> Self {
        Self {
            label: last(attributes, "label").map(|label| tokens::label(label, "")),
            is_invisible: last(attributes, "style").map(is_invisible),
            points_back: last(attributes, "dir").map(|direction| direction == "back"),
        }
    }

    /// `self`, and `earlier` for whatever it does not say.
    pub fn over(&self, earlier: &Self) -> Self {
        Self {
            label: self.label.as_ref().or(earlier.label.as_ref()).cloned(),
            is_invisible: self.is_invisible.or(earlier.is_invisible),
            points_back: self.points_back.or(earlier.points_back),
        }
    }
}

pub(super) fn last<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a str> {
    let found = attributes.iter().rfind(|it| it.name.text == name)?;
    Some(&found.value.text)
}

fn is_invisible(style: &str) -> bool {
    let mut parts = style.split([',', ' ']);
    parts.any(|part| matches!(part, "invis" | "invisible"))
}

#[derive(Default)]
pub(super) struct Edges {
    /// No two edges have the same ends.
    pub is_strict: bool,
    written: Vec<(DraftEdge, Look)>,
    /// Those that a later statement can name again, by their ends and key.
    named: HashMap<[String; 3], usize>,
}

impl Edges {
    pub fn len(&self) -> usize {
        self.written.len()
    }

    /// A statement that names an edge again only changes its look.
    pub fn add(&mut self, edge: DraftEdge, key: Option<&str>, own: &Look, defaults: &Look) {
        if let Some(key) = if self.is_strict { Some("") } else { key } {
            let name = [&*edge.from.text, &edge.to.text, key].map(str::to_owned);
            let position = *self.named.entry(name).or_insert(self.written.len());
            if let Some((_, look)) = self.written.get_mut(position) {
                *look = own.over(look);
                return;
            }
        }
        self.written.push((edge, own.over(defaults)));
    }

    /// Leaves out the invisible edges, and the invisible nodes that have no other.
    pub fn finish(self, draft: &mut Draft) {
        for (edge, look) in self.written {
            let mut warn = |what| {
                let [from, to] = [&edge.from, &edge.to].map(|end| quote(&end.text));
                let message = format!("the edge from {from} to {to} {what}");
                let warning = Finding::warning(Kind::IgnoredFlow, message);
                draft.warnings.push(warning.at(edge.span, ""));
            };
            if look.is_invisible == Some(true) {
                warn("is left out, since it is invisible");
                continue;
            }
            if look.points_back == Some(true) {
                warn("is read as it is written, though `dir=back` draws it the other way");
            }
            let label = look.label;
            draft.edges.push(DraftEdge { label, ..edge });
        }
        let is_hidden =
            |attributes: &[Attribute]| last(attributes, "style").is_some_and(is_invisible);
        if draft.nodes.iter().any(|node| is_hidden(&node.attributes)) {
            let ends = draft.edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
            let connected: HashSet<&str> = ends.map(|end| &*end.text).collect();
            draft.nodes.retain(|node| {
                let is_spacer = is_hidden(&node.attributes) && node.attribute("kind").is_none();
                !is_spacer || connected.contains(&*node.id.text)
            });
        }
    }
}
