//! Changes in a graph that is written as DOT.
//!
//! One statement can hold many edges, as `a -> b -> {c d}` does. A change to one of them writes
//! that statement anew, and any other is a splice or a new statement at the end.

use std::collections::BTreeMap;
use std::ops::Range;

use joinwise_model::{ElementId, Model, Span};

use crate::edit::splice::Splices;
use crate::edit::{Change, End, NewNode, kind_attribute, kind_name};
use crate::graph::{Draft, DraftEdge};

pub(crate) fn apply(model: &Model, draft: &Draft, changes: &[Change]) -> Option<String> {
    let splices = Splices::new(&model.source.text);
    let mut edit = Edit {
        draft,
        splices,
        new_node: String::new(),
        edges: BTreeMap::new(),
    };
    for change in changes {
        edit.change(model, change)?;
    }
    while let Some(&first) = edit.edges.keys().next() {
        edit.rewrite(statement_of(&draft.edges, first))?;
    }
    edit.splices.finish()
}

struct Edit<'a> {
    draft: &'a Draft,
    splices: Splices<'a>,
    new_node: String,
    /// The new ends of each edge that changes, or `None` for one that goes.
    edges: BTreeMap<usize, Option<(String, String)>>,
}

impl Edit<'_> {
    fn change(&mut self, model: &Model, change: &Change) -> Option<()> {
        let index = |link: ElementId| link.index() - self.draft.nodes.len();
        match *change {
            Change::SetConnector { node, side, kind } => {
                self.set_attribute(node, kind_attribute(model, node, side), kind_name(kind)?)?
            }
            Change::AddNode {
                kind: NewNode::Gateway(kind),
                side,
                ..
            } => {
                self.new_node = self.splices.new_id(side.pick("join", "split"));
                self.append(&format!("{} [kind={}]", self.new_node, kind_name(kind)?))?;
            }
            Change::AddLink { from, to } => {
                self.append(&format!("{} -> {}", self.id(from), self.id(to)))?
            }
            Change::RemoveLink(link) => _ = self.edges.insert(index(link), None),
            Change::MoveLink {
                link,
                side,
                to: node,
            } => {
                let (from, to) = self.ends(index(link));
                self.edges.insert(
                    index(link),
                    Some(side.pick((from, self.id(node)), (self.id(node), to))),
                );
            }
            _ => return None,
        }
        Some(())
    }

    fn id(&self, node: End) -> String {
        let written = |node: ElementId| self.splices.get(self.draft.nodes[node.index()].id.span);
        node.old()
            .map_or(self.new_node.as_str(), written)
            .to_owned()
    }

    fn ends(&self, edge: usize) -> (String, String) {
        let edge = &self.draft.edges[edge];
        (
            self.splices.get(edge.from.span).to_owned(),
            self.splices.get(edge.to.span).to_owned(),
        )
    }

    /// A value that other nodes share is overridden, and so is an m-of-n, whose `m` would be stray.
    fn set_attribute(&mut self, id: ElementId, name: &str, value: &str) -> Option<()> {
        let node = &self.draft.nodes[id.index()];
        let users = |span| {
            self.draft
                .nodes
                .iter()
                .filter(|other| other.attribute(name).is_some_and(|word| word.span == span))
                .count()
        };
        let is_own = |span: Span| {
            node.span.range().contains(&span.start)
                && users(span) == 1
                && node.attribute("m").is_none()
        };
        match node.attribute(name).filter(|old| is_own(old.span)) {
            Some(old) => {
                let value = if old.text == old.text.to_uppercase() {
                    value.to_uppercase()
                } else {
                    value.to_owned()
                };
                self.splices.replace(
                    old.span,
                    self.splices.get(old.span).replace(&old.text, &value),
                );
            }
            None => self.append(&format!("{} [{name}={value}]", self.id(End::Old(id))))?,
        }
        Some(())
    }

    fn append(&mut self, statement: &str) -> Option<()> {
        let text = self.splices.text;
        let end = text[..self.draft.end].trim_end().len();
        let gap = self
            .splices
            .gap_of_line(self.draft.edges.last()?.span.start);
        self.splices.insert(end, format!("{gap}{statement};"));
        Some(())
    }

    fn rewrite(&mut self, statement: Range<usize>) -> Option<()> {
        let (first, last) = (
            &self.draft.edges[statement.start],
            &self.draft.edges[statement.end - 1],
        );
        let chain = Span::new(first.span.start, last.span.end);
        let attributes = attribute_lists(&self.splices.text[chain.end..]);
        let kept = |edge| {
            self.edges
                .remove(&edge)
                .unwrap_or_else(|| Some(self.ends(edge)))
        };
        let kept: Vec<(String, String)> = statement.filter_map(kept).collect();
        // A group may declare nodes, which would be lost.
        if self.splices.get(chain).contains('[') {
            return None;
        }
        let mut written = String::new();
        for (index, (from, to)) in kept.iter().enumerate() {
            written += &match index.checked_sub(1).map(|before| &kept[before].1) {
                Some(reached) if reached == from => format!(" -> {to}"),
                Some(_) => format!("{attributes}; {from} -> {to}"),
                None => format!("{from} -> {to}"),
            };
        }
        let end = chain.end + attributes.len();
        match kept.is_empty() {
            true => self.splices.remove(Span::new(
                chain.start,
                end + usize::from(self.splices.text[end..].starts_with(';')),
            )),
            false => self.splices.replace(chain, written),
        }
        Some(())
    }
}

/// The edges of one statement follow each other, and their spans overlap.
fn statement_of(edges: &[DraftEdge], edge: usize) -> Range<usize> {
    let continues = |&next: &usize| edges[next].span.start < edges[next - 1].span.end;
    let start = edge - (1..=edge).rev().take_while(continues).count();
    start..edge + 1 + (edge + 1..edges.len()).take_while(continues).count()
}

/// The lists in brackets that `text` starts with, and the space before them.
fn attribute_lists(text: &str) -> &str {
    let (mut end, mut is_inside, mut is_quoted) = (0, false, false);
    let mut signs = text.char_indices();
    while let Some((at, sign)) = signs.next() {
        match sign {
            '\\' if is_quoted => _ = signs.next(),
            '"' if is_inside => is_quoted = !is_quoted,
            '[' if !is_quoted => is_inside = true,
            ']' if !is_quoted => (end, is_inside) = (at + 1, false),
            _ if is_inside || sign.is_whitespace() => {}
            _ => break,
        }
    }
    &text[..end]
}
