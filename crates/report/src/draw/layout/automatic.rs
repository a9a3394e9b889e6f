//! Lays out nodes that have no coordinates: each scope by itself, innermost first, so that a
//! subprocess is one box to the scope around it. Pools are stacked.

use hashbrown::HashMap;
use joinwise_model::{ElementId, Shape};
use joinwise_net::effort::report::{MOST_SLOTS, MOST_SLOTS_PER_NODE};

use super::labels::{self, BAND};
use super::layered::{self, Connection, Room};
use super::wires::{self, Ends};
use crate::draw::geometry::{Point, Rect, Size, point, size};
use crate::draw::glyph::Glyph;
use crate::draw::scene::{Caption, Edge, Node, Scene};
use crate::draw::view::View;

const PADDING: f64 = 24.0;
const POOL_GAP: f64 = 48.0;
const EVENT_PITCH: f64 = 44.0;
const EVENT_LABEL_INDENT: f64 = 6.0;
/// The least height between a boundary event and its flow, and between two such flows.
const DROP: f64 = 14.0;

pub fn lay_out(view: &View, top: &[ElementId]) -> Scene {
    let mut outermost_first = top.to_vec();
    let mut next = 0;
    while let Some(&id) = outermost_first.get(next) {
        outermost_first.extend(view.flow_members(Some(id)));
        next += 1;
    }
    let mut scopes = Scopes {
        view,
        slots_per_node: (MOST_SLOTS / view.nodes().count().max(1)).min(MOST_SLOTS_PER_NODE),
        contents: HashMap::new(),
    };
    for &id in outermost_first.iter().rev() {
        let members = view.flow_members(Some(id));
        if !members.is_empty() {
            let scene = scopes.lay_out(&members);
            scopes.contents.insert(id, scene);
        }
    }
    match top {
        // A lone process needs no frame.
        [only] if scopes.is_pool(*only) => scopes.contents.remove(only).unwrap_or_default(),
        _ => scopes.lay_out(top),
    }
}

struct Scopes<'a> {
    view: &'a View<'a>,
    slots_per_node: usize,
    /// What is laid out and waits for the scope around it.
    contents: HashMap<ElementId, Scene>,
}

/// A node with all that moves with it.
struct Unit {
    id: ElementId,
    glyph: Glyph,
    size: Size,
    /// Of a label below the node, or the heading of a subprocess.
    label: Option<Size>,
    events: Vec<ElementId>,
}

impl Scopes<'_> {
    fn is_pool(&self, id: ElementId) -> bool {
        self.view.elements[id].shape == Shape::Pool
    }

    fn lay_out(&mut self, members: &[ElementId]) -> Scene {
        let (pools, nodes): (Vec<_>, Vec<_>) = members.iter().partition(|&&id| self.is_pool(id));
        let mut scene = self.flow(&nodes);
        self.stack_pools(&pools, &mut scene);
        scene
    }

    fn stack_pools(&mut self, pools: &[ElementId], scene: &mut Scene) {
        let contents = pools.iter().filter_map(|pool| self.contents.get(pool));
        let width = contents.map(|it| it.bounds().width()).fold(240.0, f64::max);
        let mut top = scene.bounds().bottom + POOL_GAP;
        for &pool in pools {
            let contents = self.contents.remove(&pool);
            let inner = contents.as_ref().map_or(0.0, |it| it.bounds().height());
            let height = (inner + 2.0 * PADDING).max(if inner > 0.0 { 120.0 } else { 56.0 });
            let frame = Rect::at(point(0.0, top), size(BAND + width + 2.0 * PADDING, height));
            let glyph = self.view.glyph(pool, contents.is_some());
            let caption = Caption::new(self.view.words(pool));
            scene.add_node(Node::new(Some(pool), glyph, frame, caption));
            let corner = point(BAND + PADDING, top + (height - inner) / 2.0);
            scene.insert(contents.unwrap_or_default(), corner);
            top = frame.bottom + POOL_GAP;
        }
    }

    fn flow(&mut self, nodes: &[ElementId]) -> Scene {
        let mut scene = Scene::default();
        let (units, unit_of) = self.units(nodes);
        if units.is_empty() {
            return scene;
        }
        let view = self.view;
        let mut links = Vec::new();
        let mut connections = Vec::new();
        for (from, unit) in units.iter().enumerate() {
            let events = self.drops(unit).map(|(event, drop)| (event, Some(drop)));
            for (node, drop) in std::iter::once((unit.id, None)).chain(events) {
                for (id, link) in view.links_at(node).filter(|(_, link)| link.from == node) {
                    if let Some(&to) = unit_of.get(&link.to).filter(|&&to| to != from) {
                        let label = labels::outside_size(&view.words(id));
                        connections.push(Connection {
                            from,
                            to,
                            label,
                            drop,
                        });
                        links.push((id, *link));
                    }
                }
            }
        }
        let boxes: Vec<Room> = units.iter().map(|unit| self.room(unit)).collect();
        let arrangement = layered::arrange(&boxes, &connections, self.slots_per_node * nodes.len());
        for (unit, cell) in units.iter().zip(&arrangement.cells) {
            self.add_unit(unit, cell.centre, &mut scene);
        }
        let ends = links.iter().filter_map(|(_, link)| {
            Some(Ends {
                from: scene.node(link.from)?,
                to: scene.node(link.to)?,
                style: link.style,
            })
        });
        let paths = wires::paths(&arrangement, &connections, &ends.collect::<Vec<_>>());
        for (((id, link), path), course) in links.into_iter().zip(paths).zip(&arrangement.courses) {
            let (words, wish) = (view.words(id), course.label);
            scene.add_edge(Edge {
                element: Some(id),
                passage: None,
                style: Some(link.style),
                path,
                caption: Caption { words, wish },
            });
        }
        scene
    }

    /// The units, and the index of the unit that each node belongs to.
    fn units(&self, nodes: &[ElementId]) -> (Vec<Unit>, HashMap<ElementId, usize>) {
        let mut units: Vec<Unit> = Vec::new();
        let mut unit_of = HashMap::new();
        let (events, others): (Vec<_>, Vec<_>) =
            nodes.iter().partition(|&&id| self.view.host(id).is_some());
        for id in others.into_iter().chain(events) {
            let host = self
                .view
                .host(id)
                .and_then(|host| unit_of.get(&host).copied());
            unit_of.insert(id, host.unwrap_or(units.len()));
            match host {
                Some(host) => units[host].attach(id),
                None => units.push(self.unit(id)),
            }
        }
        (units, unit_of)
    }

    fn unit(&self, id: ElementId) -> Unit {
        let contents = self.contents.get(&id).map(Scene::bounds);
        let glyph = self.view.glyph(id, contents.is_some());
        let words = self.view.words(id);
        let (size, label) = match contents {
            Some(inner) => {
                let width = (inner.width() + 2.0 * PADDING).max(140.0);
                let heading = labels::heading(&words, width).size();
                (
                    size(width, inner.height() + heading.height + 2.0 * PADDING),
                    Some(heading),
                )
            }
            None if self.view.operators.contains_key(&id) => {
                (glyph.natural_size(""), labels::outside_size(&words))
            }
            None if glyph == Glyph::Task && labels::has_markers(&self.view.elements[id]) => {
                (Glyph::Collapsed.natural_size(&words), None)
            }
            None if glyph.holds_text() => (glyph.natural_size(&words), None),
            None => (glyph.natural_size(&words), labels::outside_size(&words)),
        };
        Unit {
            id,
            glyph,
            size,
            label,
            events: Vec::new(),
        }
    }

    /// With the label or the boundary events below it, and the loop above it.
    fn room(&self, unit: &Unit) -> Room {
        let label = unit
            .label
            .filter(|_| !unit.glyph.is_container())
            .unwrap_or_default();
        let has_loop = self
            .view
            .links_at(unit.id)
            .any(|(_, link)| link.from == link.to);
        let half_height = unit.size.height / 2.0;
        let lowest_flow = self.drops(unit).last().map(|(_, drop)| drop);
        let event_labels = unit
            .events
            .iter()
            .enumerate()
            .filter_map(|(index, &event)| {
                let label = labels::outside_size(&self.view.words(event))?;
                Some(2.0 * (unit.event_offset(index) + EVENT_LABEL_INDENT + label.width))
            });
        Room {
            width: event_labels.fold(unit.size.width.max(label.width), f64::max),
            above: half_height + if has_loop { 20.0 } else { 0.0 },
            below: lowest_flow.unwrap_or(half_height + label.height),
        }
    }

    /// How far below the middle of the activity each boundary event's flow turns: under the event's
    /// label, and lower than that of the event to its right, so that none cross.
    fn drops(&self, unit: &Unit) -> impl Iterator<Item = (ElementId, f64)> {
        let events = unit.events.iter();
        events.scan(unit.size.height / 2.0 + 16.0, |drop, &event| {
            let label = labels::outside_size(&self.view.words(event));
            *drop += DROP + label.map_or(0.0, |label| label.height);
            Some((event, *drop))
        })
    }

    fn add_unit(&mut self, unit: &Unit, centre: Point, scene: &mut Scene) {
        let frame = Rect::around(centre, unit.size);
        let mut caption = Caption::new(self.view.words(unit.id));
        match (self.contents.remove(&unit.id), unit.label) {
            (Some(contents), heading) => {
                let inner = contents.bounds().size();
                let top = frame.top + heading.map_or(0.0, |it| it.height) + PADDING;
                scene.insert(contents, point(centre.x - inner.width / 2.0, top));
            }
            (None, label) => caption.wish = label.map(|label| labels::below(frame, label)),
        }
        scene.add_node(Node::new(Some(unit.id), unit.glyph, frame, caption));
        for (index, (event, drop)) in self.drops(unit).enumerate() {
            let glyph = self.view.glyph(event, false);
            let x = centre.x + unit.event_offset(index);
            let circle = Rect::around(point(x, frame.bottom), glyph.natural_size(""));
            let words = self.view.words(event);
            let foot = point(x + EVENT_LABEL_INDENT, centre.y + drop - 4.0);
            let wish = labels::outside_size(&words)
                .map(|label| Rect::at(foot - point(0.0, label.height), label));
            scene.add_node(Node::new(
                Some(event),
                glyph,
                circle,
                Caption { words, wish },
            ));
        }
    }
}

impl Unit {
    /// From its middle. The events lie from right to left.
    fn event_offset(&self, index: usize) -> f64 {
        self.size.width / 2.0 - 4.0 - EVENT_PITCH * (index as f64 + 0.5)
    }

    fn attach(&mut self, event: ElementId) {
        if self.events.is_empty() {
            self.size.height += 20.0;
        }
        self.events.push(event);
        self.size.width = self
            .size
            .width
            .max(EVENT_PITCH * self.events.len() as f64 + 8.0);
    }
}
