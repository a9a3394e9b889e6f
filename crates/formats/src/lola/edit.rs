//! Changes in a LoLA net. Each changes the entries of a list, which is then written anew.

use std::collections::BTreeMap;

use joinwise_model::{ElementId, LinkStyle, Model, Shape, Side, Span};
use joinwise_net::{Budget, Tokens};

use super::syntax::{self, File, List};
use crate::edit::splice::Splices;
use crate::edit::{Change, End, NewNode};
use crate::language::Apply;

pub(super) fn editor<'a>(model: &'a Model, budget: &Budget) -> Option<Apply<'a>> {
    let file = syntax::parse(&model.source.text, budget).ok()?;
    Some(Box::new(move |changes| {
        let mut edit = Edit {
            model,
            file: &file,
            splices: Splices::new(&model.source.text),
            new_place: String::new(),
            changed: BTreeMap::new(),
        };
        changes.iter().try_for_each(|change| edit.change(change))?;
        edit.finish()
    }))
}

struct Edit<'a> {
    model: &'a Model,
    file: &'a File<'a>,
    splices: Splices<'a>,
    new_place: String,
    /// By where it ends, each list that changes, and its entries. One that is removed is empty.
    changed: BTreeMap<usize, (&'a List<'a>, Vec<String>)>,
}

impl<'a> Edit<'a> {
    fn change(&mut self, change: &Change) -> Option<()> {
        let model = self.model;
        match *change {
            Change::AddNode {
                kind: NewNode::Place,
                ..
            } => {
                self.new_place = self.splices.new_id("place_");
                let name = self.new_place.clone();
                self.entries(self.file.places.last()?).push(name);
            }
            Change::RemovePlace(element) | Change::RemoveLink(element) => {
                self.entry(element)?.clear()
            }
            Change::AddLink { from, to } => self.add_arc(from, to, 1)?,
            Change::MoveLink { link, side, to } => {
                let arc = model.elements[link].link()?;
                let LinkStyle::Arc { weight, .. } = arc.style else {
                    return None;
                };
                self.entry(link)?.clear();
                let (from, to) = side.pick((End::Old(arc.from), to), (to, End::Old(arc.to)));
                self.add_arc(from, to, weight)?;
            }
            Change::SetWeight { link, weight } => {
                let ends = Side::BOTH.map(|side| End::Old(model.end(link, side)));
                let place = ends.into_iter().find_map(|end| self.place_name(end))?;
                *self.entry(link)? = format!("{place}: {weight}");
            }
            _ => return None,
        }
        Some(())
    }

    fn place_name(&self, node: End) -> Option<String> {
        let Some(element) = node.old().map(|node| &self.model.elements[node]) else {
            return Some(self.new_place.clone());
        };
        (element.shape == Shape::Place).then(|| element.id.clone())
    }

    fn add_arc(&mut self, from: End, to: End, weight: Tokens) -> Option<()> {
        let (place, transition, list) = match self.place_name(from) {
            Some(place) => (place, to.old()?, 0),
            None => (self.place_name(to)?, from.old()?, 1),
        };
        let head = self.model.elements[transition].head;
        let written = self.file.transitions.iter().find(|it| it.head == head)?;
        self.entries(&written.arcs[list])
            .push(format!("{place}: {weight}"));
        Some(())
    }

    /// The text of a place's declaration, or of an arc.
    fn entry(&mut self, element: ElementId) -> Option<&mut String> {
        let span = self.model.elements[element].span;
        let arcs = self.file.transitions.iter().flat_map(|it| &it.arcs);
        let list = self
            .file
            .places
            .iter()
            .chain(arcs)
            .find(|list| list.end >= span.end)?;
        let position = list.entries.iter().position(|entry| entry.span == span)?;
        self.entries(list).get_mut(position)
    }

    fn entries(&mut self, list: &'a List<'a>) -> &mut Vec<String> {
        let written = list
            .entries
            .iter()
            .map(|entry| self.splices.get(entry.span).to_owned());
        &mut self
            .changed
            .entry(list.end)
            .or_insert_with(|| (list, written.collect()))
            .1
    }

    fn finish(mut self) -> Option<String> {
        for (list, mut entries) in self.changed.into_values() {
            entries.retain(|entry| !entry.is_empty());
            match list.entries.first().zip(list.entries.last()) {
                Some((first, last)) => {
                    let gap = Some(self.splices.gap_before(last.span.start))
                        .filter(|_| list.entries.len() > 1);
                    let text = entries.join(&format!(",{}", gap.unwrap_or(" ")));
                    self.splices
                        .replace(Span::new(first.span.start, last.span.end), text);
                }
                None => self
                    .splices
                    .insert(list.end, format!(" {}", entries.join(", "))),
            }
        }
        self.splices.finish()
    }
}
