//! Draws a model where its file says, and mends what the file gets wrong or leaves out.

use std::collections::BTreeMap;

use joinwise_model::{ElementId, Link, LinkStyle, Shape};

use super::positions::{Positions, holds, points_of, rect_of};
use super::{Sheet, router};
use crate::draw::geometry::{Point, Rect, point, size};
use crate::draw::glyph::Glyph;
use crate::draw::path::Path;
use crate::draw::scene::{Caption, Edge, Node, Scene};
use crate::draw::view::View;

/// Most nodes of a net get at least this much room, from centre to centre.
const NET_SPACING: f64 = 68.0;
/// A stored end of a flow that lies farther from its node belongs to some other origin.
const NEAR: f64 = 30.0;

pub fn sheets(view: &View, positions: &Positions) -> Vec<Sheet> {
    let mut members = BTreeMap::<u32, Vec<(ElementId, Rect)>>::new();
    for id in view.nodes() {
        if let Some(frame) = positions.frame(id) {
            let sheet = view.elements[id].geometry.sheet;
            members.entry(sheet).or_default().push((id, frame));
        }
    }
    let mut strays = positions.strays(view);
    // A boundary event needs its activity to be in place.
    strays.sort_by_key(|&id| view.host(id).is_some());
    let sheets = members.values().map(|members| {
        let mut builder = Builder::new(view, members);
        for &(id, frame) in members {
            builder.add_node(id, frame, members);
        }
        strays.retain(|&id| !builder.add_stray(id));
        builder.add_links();
        Sheet {
            owner: owner(view, members),
            scene: builder.scene,
        }
    });
    sheets.collect()
}

/// The scope around a sheet, if the sheet does not show that itself.
fn owner(view: &View, members: &[(ElementId, Rect)]) -> Option<ElementId> {
    let scope = view.scope(members.first()?.0)?;
    members.iter().all(|&(id, _)| id != scope).then_some(scope)
}

struct Builder<'a> {
    view: &'a View<'a>,
    scale: f64,
    scene: Scene,
}

impl<'a> Builder<'a> {
    fn new(view: &'a View, members: &[(ElementId, Rect)]) -> Self {
        let centres: Vec<Point> = members.iter().map(|(_, frame)| frame.centre()).collect();
        Self {
            view,
            scale: if view.notation.is_net() {
                spreading(&centres)
            } else {
                1.0
            },
            scene: Scene::default(),
        }
    }

    fn add_node(&mut self, id: ElementId, stored: Rect, sheet: &[(ElementId, Rect)]) {
        let view = self.view;
        // What an activity frames need not be its own: a call activity shows the process it calls.
        let lies_inside = |&(other, frame): &(ElementId, Rect)| match view.elements[id].shape {
            Shape::Pool => view.scope(other) == Some(id) && stored.contains(frame.centre()),
            _ => holds(stored, frame) && view.host(other).is_none() && !view.is_decoration(other),
        };
        let is_open = sheet.iter().any(lies_inside);
        let glyph = view.glyph(id, is_open);
        let words = view.words(id);
        let size = match glyph {
            Glyph::Transition => size(32.0, 32.0),
            Glyph::Place | Glyph::SilentTransition => glyph.natural_size(""),
            _ if stored.width().min(stored.height()) < 4.0 => glyph.natural_size(&words),
            _ => stored.size(),
        };
        let frame = Rect::around(stored.centre() * self.scale, size);
        let caption = self.caption(id, frame);
        self.scene
            .add_node(Node::new(Some(id), glyph, frame, caption));
    }

    /// Tools disagree on what the label offsets of a net are relative to, so those are not used.
    fn caption(&self, id: ElementId, near: Rect) -> Caption {
        let words = self.view.words(id);
        let wish = rect_of(self.view.elements[id].geometry.label).filter(|wish| {
            let is_usable = !words.is_empty() && !self.view.notation.is_net();
            is_usable && wish.width() > 1.0 && wish.meets(near.grown(NEAR))
        });
        Caption { words, wish }
    }

    /// Puts a node near its neighbours. False if it belongs on another sheet.
    fn add_stray(&mut self, id: ElementId) -> bool {
        let view = self.view;
        let frame_of = |id| Some(self.scene.node(id)?.frame);
        let ends = view.links_at(id).flat_map(|(_, link)| [link.from, link.to]);
        let is_sibling = |&other: &ElementId| view.scope(other) == view.scope(id);
        let siblings = view.all_members(view.scope(id)).iter().copied();
        let Some(near) =
            Rect::enclosing(ends.filter(is_sibling).filter_map(frame_of)).or_else(|| {
                siblings
                    .filter(|&it| !view.is_decoration(it))
                    .find_map(frame_of)
            })
        else {
            return false;
        };
        let glyph = view.glyph(id, false);
        let caption = Caption::new(view.words(id));
        let size = glyph.natural_size(&caption.words);
        let frame = match view.host(id).and_then(frame_of) {
            Some(host) => Rect::around(point(host.centre().x, host.bottom), size),
            None => self.free_spot(Rect::around(near.centre(), size)),
        };
        self.scene
            .add_node(Node::new(Some(id), glyph, frame, caption));
        true
    }

    /// The first free frame on rings around the wanted one; failing that, one below everything.
    fn free_spot(&self, wanted: Rect) -> Rect {
        const DIRECTIONS: [(f64, f64); 8] = [
            (0.0, 1.0),
            (0.0, -1.0),
            (1.0, 0.0),
            (-1.0, 0.0),
            (1.0, 1.0),
            (-1.0, 1.0),
            (1.0, -1.0),
            (-1.0, -1.0),
        ];
        let rings = (0..12).flat_map(|ring| DIRECTIONS.map(|(x, y)| point(x, y) * f64::from(ring)));
        let is_free = |frame: &Rect| !self.scene.obstacles().any(|it| it.meets(frame.grown(18.0)));
        let below = || wanted.moved(point(0.0, self.scene.bounds().bottom + 40.0 - wanted.top));
        let mut frames = rings.map(|offset| wanted.moved(offset * 30.0));
        frames.find(is_free).unwrap_or_else(below)
    }

    fn add_links(&mut self) {
        let view = self.view;
        let obstacles = router::Obstacles::of(&self.scene);
        for (id, link) in view.links() {
            let (Some(from), Some(to)) = (self.scene.node(link.from), self.scene.node(link.to))
            else {
                continue;
            };
            let stored = points_of(&view.elements[id].geometry.waypoints);
            let points: Vec<Point> = stored.into_iter().map(|at| at * self.scale).collect();
            let path = match link.style {
                LinkStyle::Arc { .. } if points.is_empty() => Some(router::direct(
                    from,
                    to,
                    self.has_opposite(id, link),
                    &obstacles,
                )),
                LinkStyle::Arc { .. } => {
                    let [start, end] = [from, to].map(|node| node.frame.centre());
                    clipped(through_bends(start, points, end), from, to)
                }
                _ => clipped(points, from, to).filter(|path| !obstacles.is_run_through(path)),
            };
            if let Some(path) = path {
                self.scene.add_edge(Edge {
                    element: Some(id),
                    passage: None,
                    style: Some(link.style),
                    caption: self.caption(id, path.bounds()),
                    path,
                });
            }
        }
    }

    /// Another straight arc joins the same two nodes, the other way.
    fn has_opposite(&self, id: ElementId, link: &Link) -> bool {
        let is_place = self.view.elements[link.from].shape == Shape::Place;
        let transition = if is_place { link.to } else { link.from };
        self.view.links_at(transition).any(|(other, back)| {
            let is_straight = self.view.elements[other].geometry.waypoints.is_empty();
            other != id && (back.from, back.to) == (link.to, link.from) && is_straight
        })
    }
}

/// The factor that gives the nodes of a net room, whatever unit its tool counts in.
fn spreading(centres: &[Point]) -> f64 {
    let nearest = |at: &Point| {
        let distances = centres.iter().map(|other| at.distance(*other));
        distances
            .filter(|&distance| distance > 0.0)
            .fold(f64::INFINITY, f64::min)
    };
    let mut gaps: Vec<f64> = centres.iter().map(nearest).collect();
    gaps.sort_by(f64::total_cmp);
    let tight = gaps.get(gaps.len() / 8).filter(|gap| gap.is_finite());
    tight.map_or(1.0, |gap| (NET_SPACING / gap).clamp(1.0, 200.0))
}

/// Some tools list the bends of an arc from its target, which shows as a needless zigzag.
fn through_bends(start: Point, mut bends: Vec<Point>, end: Point) -> Vec<Point> {
    if let [first, .., last] = bends[..]
        && start.distance(last) + first.distance(end) < start.distance(first) + last.distance(end)
    {
        bends.reverse();
    }
    [&[start], &bends[..], &[end]].concat()
}

/// The line from border to border, or `None` if the points do not join these nodes.
fn clipped(mut points: Vec<Point>, from: &Node, to: &Node) -> Option<Path> {
    for node in [to, from] {
        attach_end(&mut points, node)?;
        points.reverse();
    }
    Some(Path::straight(points))
}

fn attach_end(points: &mut Vec<Point>, node: &Node) -> Option<()> {
    let (outline, frame) = (node.glyph.outline(), node.frame);
    let mut end = points
        .pop()
        .filter(|&end| frame.grown(NEAR).contains(end))?;
    let is_inside = |at: Point| outline.contains(frame, at);
    if !node.glyph.is_container() {
        while points.len() > 1 && points.last().is_some_and(|&at| is_inside(at)) {
            end = points.pop()?;
        }
    }
    let before = *points.last()?;
    // An end that stops short of the outline is carried on, or else turned towards the node.
    let mut onward = (0..=15).map(|step| end + before.heading(end) * (2.0 * f64::from(step)));
    points.push(match onward.find(|&at| is_inside(at)) {
        Some(inside) if !is_inside(before) => outline.exit(frame, inside, before),
        None if !frame.grown(2.0).contains(end) && !node.glyph.is_container() => {
            node.border_towards(before)
        }
        _ => end,
    });
    Some(())
}
