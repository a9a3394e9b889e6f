//! Changes in a PNML file. A new arc or place is written the way that its neighbours are.

use joinwise_model::{ElementId, Point, Shape, Span};
use joinwise_net::Tokens;

use super::woped;
use crate::edit::markup::{Markup, Tag, has};
use crate::edit::{Change, End, NewNode};
use crate::xml::Node;

/// How far below its twin a new place is drawn.
const PLACE_OFFSET: f64 = 50.0;

pub(crate) fn apply(markup: Markup<'_>, changes: &[Change]) -> Option<String> {
    let mut edit = Edit {
        markup,
        new_place: None,
    };
    for change in changes {
        edit.change(change)?;
    }
    edit.markup.finish()
}

struct Edit<'a> {
    markup: Markup<'a>,
    new_place: Option<(String, Point)>,
}

impl<'a> Edit<'a> {
    fn change(&mut self, change: &Change) -> Option<()> {
        match *change {
            Change::SetConnector { node, side, kind } => {
                woped::set_kind(&mut self.markup, node, side, kind)?
            }
            Change::AddNode {
                kind: NewNode::Place,
                beside,
                ..
            } => self.add_place(beside)?,
            Change::RemovePlace(place) => self.remove_place(self.markup.node(place)?)?,
            Change::AddLink { from, to } => self.add_arc(from, to)?,
            Change::RemoveLink(arc) => self.markup.remove(self.arc(arc)?),
            Change::MoveLink { link, side, to } => {
                let (arc, id) = (self.arc(link)?, self.id(to)?);
                self.markup
                    .set_attribute(arc, side.pick("target", "source"), &id);
            }
            Change::SetWeight { link, weight } => self.set_weight(self.arc(link)?, weight)?,
            _ => return None,
        }
        Some(())
    }

    /// `None` for an operator of several transitions, whose arcs must stay in step.
    fn id(&self, node: End) -> Option<String> {
        let Some(element) = node.old() else {
            return Some(self.new_place.as_ref()?.0.clone());
        };
        let steps = self
            .markup
            .model
            .origins
            .steps
            .iter()
            .filter(|step| step.element == element);
        let id = self
            .markup
            .node(element)?
            .attribute("id")
            .filter(|_| steps.count() < 2)?;
        Some(id.trim().to_owned())
    }

    /// `None` for one of an operator's copies of an arc.
    fn arc(&self, arc: ElementId) -> Option<Node<'a>> {
        let elements = &self.markup.model.elements;
        let link = elements[arc].link()?;
        let is_copied = elements
            .links()
            .any(|(other, twin)| other != arc && twin == link);
        let is_at_operator = [link.from, link.to]
            .iter()
            .any(|&end| self.id(End::Old(end)).is_none());
        self.markup
            .node(arc)
            .filter(|_| !(is_copied && is_at_operator))
    }

    fn position(&self, node: End) -> Point {
        let Some(element) = node.old() else {
            return self
                .new_place
                .as_ref()
                .map_or(Point::default(), |place| place.1);
        };
        let bounds = self.markup.model.elements[element]
            .geometry
            .bounds
            .unwrap_or_default();
        Point {
            x: bounds.x + bounds.width / 2.0,
            y: bounds.y + bounds.height / 2.0,
        }
    }

    fn add_place(&mut self, beside: ElementId) -> Option<()> {
        let twin = self.markup.node(beside)?;
        let id = self.markup.splices.new_id("place_");
        let Point { x, y } = self.position(End::Old(beside));
        let at = Point {
            x,
            y: y + PLACE_OFFSET,
        };
        let name = twin.child("name").map(|name| label_like(name, &id));
        let graphics = twin.child("graphics").map(|graphics| {
            let position = Tag::like(graphics, "position")
                .with("x", at.x)
                .with("y", at.y);
            let size = graphics.child("dimension").map(|size| {
                let copy = |tag: Tag, axis| tag.with(axis, size.attribute(axis).unwrap_or("40"));
                ["x", "y"]
                    .into_iter()
                    .fold(Tag::like(size, "dimension"), copy)
            });
            Tag::like(graphics, "graphics")
                .with_children([position])
                .with_children(size)
        });
        let place = Tag::like(twin, "place")
            .with("id", &id)
            .with_children(name)
            .with_children(graphics);
        self.markup.insert_after(twin, &place);
        self.new_place = Some((id, at));
        Some(())
    }

    /// ProM's final markings list the empty places too.
    fn remove_place(&mut self, place: Node<'a>) -> Option<()> {
        let id = place.attribute("id")?.trim();
        let net = place.ancestors().find(|node| node.name() == "net")?;
        let mentions = net
            .descendants()
            .filter(|&node| node.name() == "place" && has(node, "idref", id));
        mentions
            .chain([place])
            .for_each(|node| self.markup.remove(node));
        Some(())
    }

    fn add_arc(&mut self, from: End, to: End) -> Option<()> {
        let elements = &self.markup.model.elements;
        let transition = [from, to]
            .into_iter()
            .filter_map(End::old)
            .find(|&end| elements[end].shape != Shape::Place)?;
        let page = self.markup.node(transition)?.parent()?;
        let last = page
            .children_named("arc")
            .last()
            .or_else(|| page.children().last())?;
        let (source, target) = (self.id(from)?, self.id(to)?);
        let arc = Tag::like(last, "arc").with("id", self.markup.splices.new_id("arc_"));
        let inscription = last
            .child("inscription")
            .map(|model| label_like(model, &weight_like(model, 1)));
        // PIPE draws an arc from its path alone.
        let path = last.child("arcpath").into_iter().flat_map(|model| {
            let point = move |(id, at): (&str, Point)| {
                Tag::like(model, "arcpath")
                    .with("id", id)
                    .with("x", at.x)
                    .with("y", at.y)
                    .with("curvePoint", false)
            };
            [("000", self.position(from)), ("001", self.position(to))].map(point)
        });
        let arc = arc
            .with("source", source)
            .with("target", target)
            .with_children(inscription)
            .with_children(path);
        self.markup.insert_after(last, &arc);
        Some(())
    }

    fn set_weight(&mut self, arc: Node<'a>, weight: Tokens) -> Option<()> {
        let names = ["inscription", "weight"];
        if let Some(label) = names.into_iter().find_map(|name| arc.child(name)) {
            let holder = holder(label).unwrap_or(label);
            let inside = Span::new(holder.start_tag().end, holder.span().end);
            let start = inside.start
                + self
                    .markup
                    .splices
                    .get(inside)
                    .find(holder.text())
                    .filter(|_| !holder.text().is_empty())?;
            self.markup.splices.replace(
                Span::new(start, start + holder.text().len()),
                weight_like(label, weight),
            );
        } else if let Some(name) = names.into_iter().find(|name| arc.attribute(name).is_some()) {
            self.markup.set_attribute(arc, name, &weight.to_string());
        } else {
            let text = Tag::like(arc, "text").with_text(&weight.to_string());
            self.markup.insert_child(
                arc,
                |_| true,
                Tag::like(arc, "inscription").with_children([text]),
            );
        }
        Some(())
    }
}

fn holder(label: Node<'_>) -> Option<Node<'_>> {
    label.child("text").or_else(|| label.child("value"))
}

fn label_like(model: Node<'_>, text: &str) -> Tag {
    let holder = Tag::like(model, holder(model).map_or("text", Node::name)).with_text(text);
    Tag::like(model, model.name()).with_children([holder])
}

/// PIPE writes a colour before the count.
fn weight_like(inscription: Node<'_>, weight: Tokens) -> String {
    match holder(inscription).and_then(|holder| holder.text().split_once(',')) {
        Some((colour, _)) => format!("{colour},{weight}"),
        None => weight.to_string(),
    }
}
