//! Decides which of a file's coordinates are worth keeping.
//!
//! Tools write zeros for every node, leave whole subprocesses out, or forget single nodes. The
//! nodes of one scope on one sheet are judged together: their coordinates count if more than half of
//! them have a position of their own. A BPMN diagram in which several nodes collide is given up.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Bounds, Element, ElementId, Shape};

use crate::draw::geometry::{Point, Rect, point, size};
use crate::draw::view::View;

/// A larger coordinate is taken for garbage.
const FARTHEST: f64 = 1e6;
/// So many misplaced nodes can be a slip of the hand. More are a faulty export.
const MOST_MISPLACED: usize = 2;

#[derive(Default)]
pub struct Positions {
    frames: HashMap<ElementId, Rect>,
}

impl Positions {
    pub fn read(view: &View) -> Self {
        let mut groups = BTreeMap::<_, Vec<ElementId>>::new();
        let (decorations, flow): (Vec<_>, Vec<_>) =
            view.nodes().partition(|&id| !is_flow_node(view, id));
        for id in flow {
            groups.entry(group(view, id)).or_default().push(id);
        }
        let mut positions = Self::default();
        for members in groups.values() {
            let distinct = distinct_frames(view, members);
            if 2 * distinct.len() > members.len() {
                positions.frames.extend(distinct);
            }
        }
        // The nodes of a net are spread out later, whatever their sizes.
        if !view.notation.is_net() && positions.misplaced(view).nth(MOST_MISPLACED).is_some() {
            return Self::default();
        }
        if !positions.frames.is_empty() {
            positions.add_decorations(view, &decorations);
        }
        positions
    }

    pub fn frame(&self, id: ElementId) -> Option<Rect> {
        self.frames.get(&id).copied()
    }

    /// The nodes that lack a position among others that have one.
    pub fn strays(&self, view: &View) -> Vec<ElementId> {
        let placed = view
            .nodes()
            .filter(|&id| self.is_placed_flow_node(view, id));
        let drawn: HashSet<_> = placed.map(|id| group(view, id)).collect();
        let is_stray = |&id: &ElementId| {
            self.frame(id).is_none() && is_flow_node(view, id) && drawn.contains(&group(view, id))
        };
        view.nodes().filter(is_stray).collect()
    }

    /// The outermost scopes that are left to the automatic layout, with their members.
    pub fn undrawn_scopes(&self, view: &View) -> Vec<(Option<ElementId>, Vec<ElementId>)> {
        let strays: HashSet<ElementId> = self.strays(view).into_iter().collect();
        let mut has_positions: HashSet<ElementId> = HashSet::new();
        for id in view
            .nodes()
            .filter(|&id| self.frame(id).is_some() || strays.contains(&id))
        {
            let mut next = Some(id);
            while let Some(node) = next.filter(|&node| has_positions.insert(node)) {
                next = view.scope(node);
            }
        }
        let scopes = view.nodes().filter(|id| has_positions.contains(id));
        let with_members = std::iter::once(None).chain(scopes.map(Some)).map(|scope| {
            let mut members = view.flow_members(scope);
            members.retain(|member| !has_positions.contains(member));
            if !self.frames.is_empty() {
                // An empty process that the file does not draw is of no interest.
                members.retain(|&id| {
                    is_flow_node(view, id) || !view.flow_members(Some(id)).is_empty()
                });
            }
            (scope, members)
        });
        with_members
            .filter(|(_, members)| !members.is_empty())
            .collect()
    }

    fn is_placed_flow_node(&self, view: &View, id: ElementId) -> bool {
        self.frame(id).is_some() && is_flow_node(view, id)
    }

    /// The flow nodes that lie outside their pool, or collide with an earlier one.
    fn misplaced(&self, view: &View) -> impl Iterator<Item = ElementId> {
        let placed = self.solids(view);
        (0..placed.len()).filter_map(move |index| {
            let (id, sheet, frame) = placed[index];
            let pool = view.scope(id).map(|scope| &view.elements[scope]);
            let pool = pool.filter(|it| it.shape == Shape::Pool && it.geometry.sheet == sheet);
            let around = pool.and_then(|pool| visible_frame(pool.geometry.bounds));
            let is_outside = around.is_some_and(|around| !around.meets(frame));
            let collides = |&(_, other_sheet, other): &(_, u32, Rect)| {
                let is_nested = holds(frame, other) || holds(other, frame);
                other_sheet == sheet && overlaps(frame, other) && !is_nested
            };
            (is_outside || placed[..index].iter().any(collides)).then_some(id)
        })
    }

    /// The nodes placed so far that nothing should lie on, with their sheets.
    fn solids(&self, view: &View) -> Vec<(ElementId, u32, Rect)> {
        let solid = view.nodes().filter(|&id| view.host(id).is_none());
        let placed = solid.map(|id| Some((id, view.elements[id].geometry.sheet, self.frame(id)?)));
        placed.flatten().collect()
    }

    /// Tools leave data objects and unused pools in a corner, on top of whatever is there.
    fn add_decorations(&mut self, view: &View, decorations: &[ElementId]) {
        let mut taken = self.solids(view);
        for &id in decorations {
            let Element {
                shape, geometry, ..
            } = &view.elements[id];
            let Some(frame) = visible_frame(geometry.bounds) else {
                continue;
            };
            let is_in_the_way = |&(_, sheet, other): &(_, u32, Rect)| {
                sheet == geometry.sheet && overlaps(frame, other) && !holds(other, frame)
            };
            let is_dispensable = match shape {
                Shape::Pool => view.links_at(id).count() + view.all_members(Some(id)).len() == 0,
                _ => *shape == Shape::Data,
            };
            if is_dispensable && taken.iter().any(is_in_the_way) {
                continue;
            }
            self.frames.insert(id, frame);
            if *shape == Shape::Data {
                taken.push((id, geometry.sheet, frame));
            }
        }
    }
}

fn visible_frame(bounds: Option<Bounds>) -> Option<Rect> {
    rect_of(bounds).filter(|frame| frame.width().min(frame.height()) > 1.0)
}

/// By more than a corner.
fn overlaps(one: Rect, other: Rect) -> bool {
    one.shared_area(other) > 0.25 * one.area().min(other.area())
}

/// As a subprocess holds a task, which may stick out a little.
pub fn holds(outer: Rect, inner: Rect) -> bool {
    outer.area() > 2.0 * inner.area() && outer.contains(inner.centre())
}

fn is_flow_node(view: &View, id: ElementId) -> bool {
    !view.is_decoration(id) && view.elements[id].shape != Shape::Pool
}

fn group(view: &View, id: ElementId) -> (Option<ElementId>, Option<u32>) {
    let sheet = view.elements[id].geometry.sheet;
    (view.scope(id), view.notation.is_net().then_some(sheet))
}

/// Of several nodes on one spot, only the first keeps it.
fn distinct_frames(view: &View, members: &[ElementId]) -> Vec<(ElementId, Rect)> {
    let mut taken = HashSet::new();
    let frames = members.iter().filter_map(|&id| {
        let geometry = &view.elements[id].geometry;
        let frame = rect_of(geometry.bounds)?;
        let spot = [frame.left, frame.top].map(f64::to_bits);
        taken.insert((geometry.sheet, spot)).then_some((id, frame))
    });
    frames.collect()
}

pub fn rect_of(bounds: Option<Bounds>) -> Option<Rect> {
    let bounds = bounds?;
    let numbers = [bounds.x, bounds.y, bounds.width, bounds.height];
    let rect = Rect::at(point(bounds.x, bounds.y), size(bounds.width, bounds.height));
    numbers.iter().all(|it| it.abs() < FARTHEST).then_some(rect)
}

/// None of them, if one is garbage.
pub fn points_of(waypoints: &[joinwise_model::Point]) -> Vec<Point> {
    let points = waypoints
        .iter()
        .map(|at| (at.x.abs() < FARTHEST && at.y.abs() < FARTHEST).then_some(point(at.x, at.y)));
    points.collect::<Option<_>>().unwrap_or_default()
}
