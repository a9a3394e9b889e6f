//! Lays out nodes that have no coordinates: each scope by itself, innermost first, so that a
//! subprocess is one box to the scope around it. Pools are stacked.

use hashbrown::HashMap;
use joinwise_model::{ElementId, Shape};

use super::labels::{self, BAND};
use super::layered::{self, Connection};
use super::wires::{self, DROP, Ends};
use crate::draw::geometry::{Point, Rect, Size, point, size};
use crate::draw::glyph::Glyph;
use crate::draw::scene::{Caption, Edge, Node, Scene};
use crate::draw::view::View;

/// What dagre gets through in about a second, shared among the scopes by their size.
const MOST_HELPERS: usize = 6_000;
/// The cap for each node keeps a folder of small drawings quick too.
const MOST_HELPERS_PER_NODE: usize = 24;
const PADDING: f64 = 24.0;
const POOL_GAP: f64 = 48.0;
const EVENT_PITCH: f64 = 44.0;

pub fn lay_out(view: &View, top: &[ElementId]) -> Scene {
    let mut outermost_first = top.to_vec();
    let mut next = 0;
    while let Some(&id) = outermost_first.get(next) {
        outermost_first.extend(view.flow_members(Some(id)));
        next += 1;
    }
    let mut scopes = Scopes {
        view,
        helpers_per_node: (MOST_HELPERS / view.nodes().count().max(1)).min(MOST_HELPERS_PER_NODE),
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
    helpers_per_node: usize,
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
        for &node in nodes {
            for (id, link) in view.links_at(node).filter(|(_, link)| link.from == node) {
                let from = unit_of[&node];
                if let Some(&to) = unit_of.get(&link.to).filter(|&&to| to != from) {
                    let label = labels::outside_size(&view.words(id));
                    connections.push(Connection { from, to, label });
                    links.push((id, *link));
                }
            }
        }
        let boxes: Vec<Size> = units.iter().map(|unit| self.room(unit)).collect();
        let arrangement =
            layered::arrange(&boxes, &connections, self.helpers_per_node * nodes.len());
        let mut turns = HashMap::new();
        for (unit, cell) in units.iter().zip(&arrangement.cells) {
            self.add_unit(unit, cell.centre, &mut scene, &mut turns);
        }
        let ends = links.iter().filter_map(|(_, link)| {
            Some(Ends {
                from: scene.node(link.from)?,
                to: scene.node(link.to)?,
                turn: turns.get(&link.from).copied(),
            })
        });
        let paths = wires::paths(&arrangement, &connections, &ends.collect::<Vec<_>>());
        for (((id, link), path), course) in links.into_iter().zip(paths).zip(&arrangement.courses) {
            let (words, wish) = (view.words(id), course.label);
            scene.add_edge(Edge {
                element: Some(id),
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

    /// The box that dagre keeps free. What hangs below a node is mirrored above it, so that the node
    /// stays in the middle and its edges stay straight.
    fn room(&self, unit: &Unit) -> Size {
        let label = unit
            .label
            .filter(|_| !unit.glyph.is_container())
            .unwrap_or_default();
        let has_loop = self
            .view
            .links_at(unit.id)
            .any(|(_, link)| link.from == link.to);
        let events = unit.events.iter().map(|&event| self.event_depth(event));
        let below = match unit.events.len() {
            0 => label.height,
            _ => 16.0 + events.sum::<f64>(),
        };
        let margin = below.max(if has_loop { 20.0 } else { 0.0 });
        size(
            unit.size.width.max(label.width),
            unit.size.height + 2.0 * margin,
        )
    }

    /// The height that a boundary event's flow and label take below the activity.
    fn event_depth(&self, event: ElementId) -> f64 {
        let label = labels::outside_size(&self.view.words(event));
        DROP + label.map_or(0.0, |label| label.height)
    }

    fn add_unit(
        &mut self,
        unit: &Unit,
        centre: Point,
        scene: &mut Scene,
        turns: &mut HashMap<ElementId, f64>,
    ) {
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
        // From right to left, each flow turning lower than the last, so that none cross.
        let mut turn = frame.bottom + 16.0;
        for (index, &event) in unit.events.iter().enumerate() {
            let glyph = self.view.glyph(event, false);
            let x = frame.right - 4.0 - EVENT_PITCH * (index as f64 + 0.5);
            let circle = Rect::around(point(x, frame.bottom), glyph.natural_size(""));
            let words = self.view.words(event);
            turn += self.event_depth(event);
            let wish = labels::outside_size(&words)
                .map(|label| Rect::at(point(x + 6.0, turn - 4.0 - label.height), label));
            turns.insert(event, turn);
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
