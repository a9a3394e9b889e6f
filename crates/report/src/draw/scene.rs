//! A laid-out drawing: what the painter and the player work from.

use hashbrown::HashMap;
use joinwise_model::{ElementId, LinkStyle, PlaceRole};

use super::geometry::{Outline, Point, Rect, point};
use super::glyph::Glyph;
use super::passage::Passage;
use super::path::Path;
use super::text::Text;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub labels: Vec<Label>,
    parts: HashMap<ElementId, Part>,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Node(usize),
    Edge(usize),
}

#[derive(Clone, Debug)]
pub struct Node {
    /// `None` for what only the drawing has, such as the split inside an XRL block.
    pub element: Option<ElementId>,
    pub glyph: Glyph,
    pub frame: Rect,
    /// How far below the frame's top control enters and leaves.
    pub axis: f64,
    pub caption: Caption,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub element: Option<ElementId>,
    /// What a wire between blocks stands for, since it is no element.
    pub passage: Option<Passage>,
    /// `None` for a bare line.
    pub style: Option<LinkStyle>,
    pub path: Path,
    pub caption: Caption,
}

/// A label that is still to be placed.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    pub words: String,
    /// Where the file puts it, or where the layout has left room for it.
    pub wish: Option<Rect>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub text: Text,
    pub centre: Point,
    pub style: LabelStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelStyle {
    Inside,
    Outside,
    OnEdge,
    Heading,
    /// Reads upwards, along the side of a pool or lane.
    Upright,
}

impl Node {
    pub fn new(element: Option<ElementId>, glyph: Glyph, frame: Rect, caption: Caption) -> Self {
        Self {
            element,
            glyph,
            frame,
            axis: frame.height() / 2.0,
            caption,
        }
    }

    /// Where the line from its centre to `target` leaves it.
    pub fn border_towards(&self, target: Point) -> Point {
        let centre = self.frame.centre();
        let beyond = centre + centre.heading(target) * (self.frame.width() + self.frame.height());
        self.glyph.outline().exit(self.frame, centre, beyond)
    }

    /// The point of its outline nearest a corner, which has 1 or -1 for each coordinate.
    pub fn shoulder(&self, corner: Point) -> Point {
        let reach = match self.glyph.outline() {
            Outline::Box => 0.5,
            Outline::Circle => 0.45,
            Outline::Diamond => 0.35,
        };
        self.frame.centre()
            + point(
                corner.x * self.frame.width(),
                corner.y * self.frame.height(),
            ) * reach
    }
}

impl Caption {
    pub fn new(words: impl Into<String>) -> Self {
        Self {
            words: words.into(),
            wish: None,
        }
    }
}

impl Label {
    pub fn bounds(&self) -> Rect {
        let mut size = self.text.size();
        if self.style == LabelStyle::Upright {
            std::mem::swap(&mut size.width, &mut size.height);
        }
        Rect::around(self.centre, size)
    }
}

impl Scene {
    pub fn add_node(&mut self, node: Node) {
        if let Some(element) = node.element {
            self.parts.insert(element, Part::Node(self.nodes.len()));
        }
        self.nodes.push(node);
    }

    pub fn add_edge(&mut self, edge: Edge) {
        if let Some(element) = edge.element {
            self.parts.insert(element, Part::Edge(self.edges.len()));
        }
        self.edges.push(edge);
    }

    /// Takes over everything in `other`, with the top left corner of its bounds at `corner`.
    pub fn insert(&mut self, other: Self, corner: Point) {
        let by = corner - other.bounds().corner();
        for mut node in other.nodes {
            node.frame = node.frame.moved(by);
            node.caption.wish = node.caption.wish.map(|wish| wish.moved(by));
            self.add_node(node);
        }
        for mut edge in other.edges {
            edge.path.shift(by);
            edge.caption.wish = edge.caption.wish.map(|wish| wish.moved(by));
            self.add_edge(edge);
        }
        for mut label in other.labels {
            label.centre = label.centre + by;
            self.labels.push(label);
        }
    }

    pub fn node(&self, element: ElementId) -> Option<&Node> {
        match self.parts.get(&element)? {
            Part::Node(index) => Some(&self.nodes[*index]),
            Part::Edge(_) => None,
        }
    }

    pub fn edge(&self, element: ElementId) -> Option<&Edge> {
        match self.parts.get(&element)? {
            Part::Edge(index) => Some(&self.edges[*index]),
            Part::Node(_) => None,
        }
    }

    /// The frames that edges and labels keep out of.
    pub fn obstacles(&self) -> impl Iterator<Item = Rect> + '_ {
        let solid = self.nodes.iter().filter(|node| !node.glyph.is_container());
        solid.map(|node| node.frame)
    }

    /// The edges and the borders of containers, as straight pieces.
    pub fn lines(&self) -> Vec<(Point, Point)> {
        let mut lines: Vec<_> = self
            .edges
            .iter()
            .flat_map(|edge| edge.path.chords())
            .collect();
        let framed = |node: &&Node| node.glyph.is_container() && node.glyph != Glyph::Series;
        for Node { frame, .. } in self.nodes.iter().filter(framed) {
            let (near, far) = (frame.corner(), point(frame.right, frame.bottom));
            for corner in [point(near.x, far.y), point(far.x, near.y)] {
                lines.extend([(near, corner), (corner, far)]);
            }
        }
        lines
    }

    pub fn bounds(&self) -> Rect {
        let node_captions = self.nodes.iter().map(|node| &node.caption);
        let captions = node_captions.chain(self.edges.iter().map(|edge| &edge.caption));
        let all = (self.nodes.iter().map(|node| node.frame))
            .chain(self.edges.iter().map(|edge| edge.path.bounds()))
            .chain(captions.filter_map(|caption| caption.wish))
            .chain(self.labels.iter().map(Label::bounds));
        Rect::enclosing(all).unwrap_or_default()
    }

    /// Where a token on `element` is drawn, if the element is.
    pub fn token_anchor(&self, element: ElementId, role: PlaceRole) -> Option<Point> {
        let Some(node) = self.node(element) else {
            return Some(self.edge(element)?.path.resting_point());
        };
        let level = node.frame.top + node.axis;
        Some(match (node.glyph, role) {
            (Glyph::Place, _) => node.frame.centre(),
            (Glyph::Tag, PlaceRole::Signalled) => point(node.frame.right + 3.0, level),
            (_, PlaceRole::Ready) => point(node.frame.left, level),
            (_, PlaceRole::Finished) => point(node.frame.right, level),
            _ => node.shoulder(point(1.0, -1.0)),
        })
    }
}
