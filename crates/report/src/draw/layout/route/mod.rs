//! Draws an XRL route as it is nested: sequences run from left to right, and the children of any
//! other element lie one below the other in its frame.
//!
//! Sizes are worked out from the leaves up and places from the root down, both without recursion.

mod parts;

use joinwise_model::LinkStyle;

use super::labels;
use super::layered::Room;
use crate::draw::geometry::{Point, Rect, point, size};
use crate::draw::glyph::Glyph;
use crate::draw::passage::Passage;
use crate::draw::path::Path;
use crate::draw::scene::{Caption, Edge, Node, Scene};
use crate::draw::view::View;
use parts::{Bypass, Figure, Fork, Form, Part};

/// Between the members of a sequence.
const STEP: f64 = 30.0;
const ROW_GAP: f64 = 14.0;
const PADDING: f64 = 12.0;
const DIAMOND: f64 = 28.0;
/// From the side of a frame to its branches: room for a diamond and an arrow.
const INSET: f64 = PADDING + DIAMOND + 22.0;

pub fn lay_out(view: &View) -> Scene {
    let parts = parts::of(view);
    let mut layout = Layout {
        rooms: vec![Room::default(); parts.len()],
        entries: vec![Point::default(); parts.len()],
        parts: &parts,
        scene: Scene::default(),
    };
    for index in (0..parts.len()).rev() {
        layout.rooms[index] = layout.measure(&parts[index]);
    }
    (0..parts.len()).for_each(|index| layout.place(index));
    layout.scene
}

struct Layout<'a> {
    parts: &'a [Part],
    rooms: Vec<Room>,
    /// Where control enters each part.
    entries: Vec<Point>,
    scene: Scene,
}

impl Layout<'_> {
    fn measure(&self, part: &Part) -> Room {
        let children = part.children.iter().map(|&child| self.rooms[child]);
        match &part.form {
            Form::Single(figure) => {
                let own = figure_room(figure);
                let tags = children.clone().map(|tag| tag.above + tag.below + 4.0);
                Room {
                    width: children.map(|tag| tag.width).fold(own.width, f64::max),
                    above: own.above,
                    below: own.below + tags.sum::<f64>(),
                }
            }
            Form::Series => children
                .reduce(|all, next| Room {
                    width: all.width + STEP + next.width,
                    above: all.above.max(next.above),
                    below: all.below.max(next.below),
                })
                .unwrap_or_default(),
            Form::Fork(fork) => {
                let title = labels::heading(&fork.title, 260.0).size();
                let widest = children.map(|child| child.width).fold(0.0, f64::max);
                let (_, above, below) = self.rows(part, fork);
                Room {
                    width: (widest + inset(fork.split) + inset(fork.join)).max(title.width + 22.0),
                    above: above.max(DIAMOND / 2.0)
                        + skip_room(fork)
                        + title.height
                        + PADDING
                        + 2.0,
                    below: below.max(DIAMOND / 2.0) + PADDING,
                }
            }
        }
    }

    /// The height of each branch and then of the bypass, and how far they reach above and below.
    fn rows(&self, part: &Part, fork: &Fork) -> (Vec<f64>, f64, f64) {
        let line = Room {
            width: 0.0,
            above: 8.0,
            below: 4.0,
        };
        let rows = part.children.iter().map(|&child| self.rooms[child]);
        let mut bottom = -ROW_GAP;
        let mut levels = Vec::new();
        for row in rows.chain(fork.bypass.map(|_| line)) {
            levels.push(bottom + ROW_GAP + row.above);
            bottom += ROW_GAP + row.above + row.below;
        }
        let axis = match (fork.bypass, levels.len()) {
            (_, 0) => 0.0,
            (Some(Bypass::Back), _) => levels[0],
            (Some(Bypass::Through), count) => levels[count - 1],
            (_, count) => (levels[count / 2] + levels[(count - 1) / 2]) / 2.0,
        };
        (
            levels.iter().map(|level| level - axis).collect(),
            axis,
            bottom - axis,
        )
    }

    fn place(&mut self, index: usize) {
        let (part, room, entry) = (&self.parts[index], self.rooms[index], self.entries[index]);
        let size = size(room.width, room.above + room.below);
        let frame = Rect::at(entry - point(0.0, room.above), size);
        let mut add_frame = |glyph, frame: Rect, words: &str| {
            self.scene.add_node(Node {
                axis: entry.y - frame.top,
                ..Node::new(part.element, glyph, frame, Caption::new(words))
            });
        };
        match &part.form {
            Form::Single(figure) => {
                self.place_single(part, figure, point(frame.centre().x, entry.y))
            }
            Form::Series => {
                add_frame(Glyph::Series, frame.grown(5.0), "");
                self.place_series(part, entry);
            }
            Form::Fork(fork) => {
                add_frame(Glyph::Block, frame, &fork.title);
                self.place_fork(part, fork, frame, entry.y);
            }
        }
    }

    fn place_single(&mut self, part: &Part, figure: &Figure, centre: Point) {
        let frame = Rect::around(centre, figure.size());
        let caption = Caption {
            words: figure.words.clone(),
            wish: figure
                .label_below()
                .map(|label| labels::below(frame, label)),
        };
        self.scene
            .add_node(Node::new(part.element, figure.glyph, frame, caption));
        let mut top = frame.bottom + 4.0;
        for &tag in &part.children {
            let Room {
                width,
                above,
                below,
            } = self.rooms[tag];
            self.entries[tag] = point(centre.x - width / 2.0, top + above);
            top += above + below + 4.0;
        }
    }

    fn place_series(&mut self, part: &Part, mut entry: Point) {
        let (mut exit, mut passage) = (None, part.element.map(Passage::Into));
        for &child in &part.children {
            self.entries[child] = entry;
            if let Some(exit) = exit {
                self.wire(passage, [exit, self.inlet(child)], self.takes_arrow(child));
            }
            exit = self.outlet(child);
            passage = self.parts[child].element.map(Passage::OutOf).or(passage);
            entry.x += self.rooms[child].width + STEP;
        }
    }

    fn place_fork(&mut self, part: &Part, fork: &Fork, frame: Rect, axis: f64) {
        let [entry, exit] = [frame.left, frame.right].map(|x| point(x, axis));
        let (half, to_diamond) = (
            point(DIAMOND / 2.0, 0.0),
            point(PADDING + DIAMOND / 2.0, 0.0),
        );
        let (split, join) = (entry + to_diamond, exit - to_diamond);
        if let Some(glyph) = fork.split {
            self.add_diamond(split, glyph);
            self.wire(
                part.element.map(Passage::Into),
                [entry, split - half],
                false,
            );
            let last = if fork.join.is_some() { join } else { split };
            self.wire(part.element.map(Passage::OutOf), [last + half, exit], false);
        }
        if let Some(glyph) = fork.join {
            self.add_diamond(join, glyph);
        }
        let (levels, above, _) = self.rows(part, fork);
        for (&child, level) in part.children.iter().zip(&levels) {
            let left = match fork.split {
                Some(_) => frame.left + INSET,
                None => frame.centre().x - self.rooms[child].width / 2.0,
            };
            self.entries[child] = point(left, axis + level);
            let (inlet, outlet) = (self.inlet(child), self.outlet(child));
            let element = self.parts[child].element;
            let (into, out_of) = (element.map(Passage::Into), element.map(Passage::OutOf));
            match fork.split {
                Some(_) => self.wire(into, branch(split, inlet), self.takes_arrow(child)),
                None => self.wire(into, [entry, inlet], false),
            }
            match (outlet, fork.split, fork.join) {
                (Some(outlet), _, Some(_)) => {
                    self.wire(out_of, branch(join, outlet).into_iter().rev(), false)
                }
                (Some(outlet), None, None) => self.wire(out_of, [outlet, exit], false),
                _ => {}
            }
        }
        let lowest = axis + levels.last().unwrap_or(&0.0);
        let past = part.element.map(Passage::Past);
        match fork.bypass {
            Some(Bypass::Skip) => self.wire(past, bypass(split, join, lowest), true),
            Some(Bypass::Back) => {
                let highest = axis - above - skip_room(fork) + 4.0;
                let body = (part.children.last()).and_then(|&last| self.parts[last].element);
                self.wire(past, bypass(split, join, highest), true);
                self.wire(body.map(Passage::OutOf), bypass(join, split, lowest), true);
            }
            Some(Bypass::Through) | None => {}
        }
    }

    /// Where a wire meets the first thing that is drawn of a part.
    fn inlet(&self, index: usize) -> Point {
        let first = self.innermost(index, <[usize]>::first);
        self.entries[index] + point(self.slack(first), 0.0)
    }

    /// `None` if control never leaves the part.
    fn outlet(&self, index: usize) -> Option<Point> {
        let last = self.innermost(index, <[usize]>::last);
        let ends_here =
            matches!(&self.parts[last].form, Form::Single(figure) if figure.is_dead_end);
        let width = self.rooms[index].width - self.slack(last);
        (!ends_here).then(|| self.entries[index] + point(width, 0.0))
    }

    fn takes_arrow(&self, index: usize) -> bool {
        match &self.parts[self.innermost(index, <[usize]>::first)].form {
            Form::Single(figure) => figure.glyph != Glyph::Tag,
            Form::Series => false,
            Form::Fork(_) => true,
        }
    }

    /// Descends through sequences, along the children that `pick` chooses.
    fn innermost(&self, mut index: usize, pick: fn(&[usize]) -> Option<&usize>) -> usize {
        while let (Form::Series, Some(&child)) =
            (&self.parts[index].form, pick(&self.parts[index].children))
        {
            index = child;
        }
        index
    }

    /// How far a label or tag reaches beyond either side of its node.
    fn slack(&self, index: usize) -> f64 {
        match &self.parts[index].form {
            Form::Single(figure) => (self.rooms[index].width - figure.size().width) / 2.0,
            _ => 0.0,
        }
    }

    fn add_diamond(&mut self, centre: Point, glyph: Glyph) {
        let frame = Rect::around(centre, size(DIAMOND, DIAMOND));
        let node = Node::new(None, glyph, frame, Caption::default());
        self.scene.add_node(node);
    }

    fn wire(
        &mut self,
        passage: Option<Passage>,
        points: impl IntoIterator<Item = Point>,
        has_arrow: bool,
    ) {
        self.scene.add_edge(Edge {
            element: None,
            passage,
            style: has_arrow.then_some(LinkStyle::Sequence),
            path: Path::straight(points),
            caption: Caption::default(),
        });
    }
}

fn figure_room(figure: &Figure) -> Room {
    let (own, label) = (figure.size(), figure.label_below());
    Room {
        width: label.map_or(own.width, |label| label.width.max(own.width)),
        above: own.height / 2.0,
        below: own.height / 2.0 + label.map_or(0.0, |label| label.height + 4.0),
    }
}

fn inset(diamond: Option<Glyph>) -> f64 {
    if diamond.is_some() {
        INSET
    } else {
        1.5 * PADDING
    }
}

/// The height above a loop's body for the way past it.
fn skip_room(fork: &Fork) -> f64 {
    if fork.bypass == Some(Bypass::Back) {
        16.0
    } else {
        0.0
    }
}

/// From one diamond to another, along the height `level`.
fn bypass(from: Point, to: Point, level: f64) -> Vec<Point> {
    let middle = point(from.midway(to).x, level);
    let mut points = branch(from, middle);
    points.extend(branch(to, middle).into_iter().rev());
    points
}

/// From the tip of a diamond that faces `end`, to `end`.
fn branch(diamond: Point, end: Point) -> Vec<Point> {
    let (reach, offset) = (DIAMOND / 2.0, end - diamond);
    if offset.y.abs() > reach {
        let tip = diamond + point(0.0, reach * offset.y.signum());
        vec![tip, point(diamond.x, end.y), end]
    } else {
        vec![
            point(
                diamond.x + (reach - offset.y.abs()) * offset.x.signum(),
                end.y,
            ),
            end,
        ]
    }
}
