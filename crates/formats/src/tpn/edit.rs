//! Changes in a `.tpn` file, where an arc is a place's name in a list of its transition.

use joinwise_model::{ElementId, LinkStyle, Model, Shape, Span};

use crate::edit::splice::Splices;
use crate::edit::{Change, End, NewNode, Side};

pub(crate) fn apply(model: &Model, changes: &[Change]) -> Option<String> {
    let mut edit = Edit {
        model,
        splices: Splices::new(&model.source.text),
        new_place: String::new(),
    };
    for change in changes {
        edit.change(change)?;
    }
    edit.splices.finish()
}

struct Edit<'a> {
    model: &'a Model,
    splices: Splices<'a>,
    new_place: String,
}

impl Edit<'_> {
    fn change(&mut self, change: &Change) -> Option<()> {
        let elements = &self.model.elements;
        match *change {
            Change::AddNode {
                kind: NewNode::Place,
                beside,
                ..
            } => {
                self.new_place = self.splices.new_id("place_");
                let beside = elements[beside].span;
                let gap = Some(self.splices.gap_of_line(beside.start)).filter(|gap| *gap != " ");
                let gap = gap.unwrap_or_else(|| self.splices.gap_of_line(self.splices.text.len()));
                self.splices
                    .insert(beside.end, format!("{gap}place {};", self.new_place));
            }
            Change::RemovePlace(place) => self.splices.remove(elements[place].span),
            Change::RemoveLink(link) => self.remove_arc(elements[link].span),
            Change::AddLink { from, to } => self.add_arc(from, to, 1)?,
            Change::MoveLink { link, side, to } => self.move_arc(link, side, to)?,
            Change::SetWeight { link, weight } => {
                let arc = elements[link].link()?;
                let place = if self.is_place(End::Old(arc.from)) {
                    arc.from
                } else {
                    arc.to
                };
                self.splices
                    .replace(elements[link].span, self.mentions(End::Old(place), weight)?);
            }
            _ => return None,
        }
        Some(())
    }

    fn is_place(&self, node: End) -> bool {
        node.old()
            .is_none_or(|node| self.model.elements[node].shape == Shape::Place)
    }

    /// The place's name as its declaration writes it, `times` times.
    fn mentions(&self, place: End, times: u32) -> Option<String> {
        let name = match place {
            End::New => &self.new_place,
            End::Old(place) => self
                .splices
                .get(self.model.elements[place].head)
                .strip_prefix("place")?
                .trim_start(),
        };
        Some(vec![name; times as usize].join(" "))
    }

    /// With a comma beside it, if its list has commas.
    fn remove_arc(&mut self, name: Span) {
        let text = self.splices.text;
        let before = text[..name.start].trim_end_matches(' ').strip_suffix(',');
        self.splices.remove(match before {
            Some(before) => Span::new(before.len(), name.end),
            None => Span::new(
                name.start,
                name.end + usize::from(text[name.end..].starts_with(',')),
            ),
        });
    }

    fn move_arc(&mut self, link: ElementId, side: Side, to: End) -> Option<()> {
        let element = &self.model.elements[link];
        let arc = element.link()?;
        let LinkStyle::Arc { weight, .. } = arc.style else {
            return None;
        };
        if self.is_place(to) {
            self.splices
                .replace(element.span, self.mentions(to, weight)?);
            return Some(());
        }
        self.remove_arc(element.span);
        let (from, to) = side.pick((End::Old(arc.from), to), (to, End::Old(arc.to)));
        self.add_arc(from, to, weight)
    }

    fn add_arc(&mut self, from: End, to: End, weight: u32) -> Option<()> {
        let (place, transition, side) = match self.is_place(from) {
            true => (from, to.old()?, Side::Join),
            false => (to, from.old()?, Side::Split),
        };
        let elements = &self.model.elements;
        let mentions = self.mentions(place, weight)?;
        match self.model.links(transition, side).last() {
            Some(&last) => self
                .splices
                .insert(elements[last].span.end, format!(" {mentions}")),
            None => self.splices.insert(
                elements[transition].span.end - 1,
                format!(" {} {mentions}", side.pick("in", "out")),
            ),
        }
        Some(())
    }
}
