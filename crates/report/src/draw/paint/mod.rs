//! Paints a scene as SVG. Colours come from the style sheet, by class.
//!
//! Nothing has an `id`, so that a page can hold many drawings. Each node and edge carries its
//! element's index, or its passage's number, as `data-element`.

mod edges;
mod nodes;
mod overlay;
mod symbols;

use std::fmt::{self, Display, Formatter};

use joinwise_model::ElementId;

use super::Drawing;
use super::geometry::{Outline, Point, Rect};
use super::glyph::Glyph;
use super::scene::{Edge, Label, LabelStyle, Node};
use super::text::{self, Text};
use crate::markup::Escaped;

pub use overlay::{BADGES, badge, token};

/// A coordinate, to a tenth of a pixel.
pub struct Number(pub f64);

impl Number {
    pub fn rounded(&self) -> f64 {
        // Adding zero drops the sign of a negative zero.
        (self.0 * 10.0).round() / 10.0 + 0.0
    }
}

impl Display for Number {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.rounded())
    }
}

impl Display for Point {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", Number(self.x), Number(self.y))
    }
}

/// As a `viewBox`.
impl Display for Rect {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} {} {}",
            self.corner(),
            Number(self.width()),
            Number(self.height())
        )
    }
}

impl Drawing<'_> {
    /// With room for highlights and tokens.
    pub fn bounds(&self) -> Rect {
        self.scene.bounds().grown(24.0)
    }

    /// The nodes and edges. Those with a number for which `is_visited` holds are drawn as part of
    /// a run.
    pub fn figures(&self, is_visited: impl Fn(usize) -> bool) -> impl Display {
        let (mut containers, mut others): (Vec<&Node>, Vec<&Node>) = self
            .scene
            .nodes
            .iter()
            .partition(|node| node.glyph.is_container());
        containers.sort_by(|a, b| b.frame.area().total_cmp(&a.frame.area()));
        // Boundary events lie on top of their activities.
        others.sort_by_key(|node| matches!(node.glyph, Glyph::Event(_)));
        fmt::from_fn(move |out| {
            let group =
                |out: &mut Formatter<'_>, kind, figure: Option<usize>, body: &dyn Display| {
                    let Some(figure) = figure else {
                        return writeln!(out, r#"<g class="{kind}">{body}</g>"#);
                    };
                    let visited = if is_visited(figure) { " visited" } else { "" };
                    write!(
                        out,
                        r#"<g class="{kind}{visited}" data-element="{figure}">"#
                    )?;
                    if figure < self.view.elements.len() {
                        write!(out, "{}", self.tooltip(ElementId::new(figure)))?;
                    }
                    writeln!(out, "{body}</g>")
                };
            let of_node = |node: &Node| node.element.map(ElementId::index);
            let of_edge = |edge: &Edge| {
                let passage = edge.passage.map(|it| it.figure(self.view.elements));
                edge.element.map(ElementId::index).or(passage)
            };
            for node in &containers {
                group(out, "frame", of_node(node), &nodes::node(&self.view, node))?;
            }
            // Edges share stretches, so those of the run lie on top.
            let mut edges: Vec<_> = self.scene.edges.iter().collect();
            edges.sort_by_key(|edge| of_edge(edge).is_some_and(&is_visited));
            writeln!(out, "<g>")?;
            for edge in edges {
                group(out, "edge", of_edge(edge), &edges::edge(&self.view, edge))?;
            }
            writeln!(out, "</g>")?;
            for node in &others {
                group(out, "node", of_node(node), &nodes::node(&self.view, node))?;
            }
            Ok(())
        })
    }

    pub fn labels(&self) -> impl Display {
        fmt::from_fn(|out| self.scene.labels.iter().try_for_each(|it| label(out, it)))
    }

    /// The whole name, which the label may have had to shorten.
    fn tooltip(&self, id: ElementId) -> impl Display {
        let element = &self.view.elements[id];
        let is_named = element.label.is_some() || !element.is_anonymous;
        fmt::from_fn(move |out| match (element.link(), is_named) {
            (Some(_), _) if element.label.is_none() => Ok(()),
            (_, true) => {
                let name = text::shortened(element.name(), 2_000);
                write!(out, "<title>{}: {}</title>", element.noun, Escaped(&name))
            }
            (_, false) => write!(out, "<title>{}</title>", element.noun),
        })
    }
}

fn label(out: &mut Formatter<'_>, label: &Label) -> fmt::Result {
    let class = match label.style {
        LabelStyle::Inside | LabelStyle::Upright => "inside",
        LabelStyle::Outside => "outside",
        LabelStyle::OnEdge => "outside muted",
        LabelStyle::Heading => "muted",
    };
    write!(out, r#"<g class="label {class}""#)?;
    if label.style == LabelStyle::Upright {
        write!(out, r#" transform="rotate(-90 {})""#, label.centre)?;
    }
    writeln!(out, ">{}</g>", lines(&label.text, label.centre))
}

/// One element a line, so that each line finds its own direction of writing.
pub fn lines(text: &Text, centre: Point) -> impl Display {
    const BASELINE: f64 = 0.35;
    fmt::from_fn(move |out| {
        let middle = (text.lines.len() as f64 - 1.0) / 2.0;
        for (index, line) in text.lines.iter().enumerate() {
            let ems = (index as f64 - middle) * text::LINE_SPACING + BASELINE;
            let [x, y] = [centre.x, centre.y + ems * text.font_size].map(Number);
            let size = text.font_size;
            write!(
                out,
                r#"<text x="{x}" y="{y}" font-size="{size}">{}</text>"#,
                Escaped(line)
            )?;
        }
        Ok(())
    })
}

/// `radius` rounds the corners of a box.
fn shape(
    out: &mut Formatter<'_>,
    class: &str,
    outline: Outline,
    frame: Rect,
    radius: f64,
) -> fmt::Result {
    let [left, top, right, bottom] = [frame.left, frame.top, frame.right, frame.bottom].map(Number);
    let [x, y] = [frame.centre().x, frame.centre().y].map(Number);
    let [width, height] = [frame.width(), frame.height()].map(Number);
    match outline {
        Outline::Box => write!(
            out,
            r#"<rect class="{class}" x="{left}" y="{top}" width="{width}" height="{height}" rx="{radius}"/>"#
        ),
        Outline::Circle => {
            let radius = Number(width.0.min(height.0).max(0.0) / 2.0);
            write!(
                out,
                r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#
            )
        }
        Outline::Diamond => write!(
            out,
            r#"<path class="{class}" d="M{x} {top}L{right} {y} {x} {bottom} {left} {y}z"/>"#
        ),
    }
}

/// A few characters, centred.
fn inscription(
    out: &mut Formatter<'_>,
    class: &str,
    at: Point,
    size: f64,
    words: &dyn Display,
) -> fmt::Result {
    let [x, y] = [at.x, at.y + 0.35 * size].map(Number);
    write!(
        out,
        r#"<text class="{class}" x="{x}" y="{y}" font-size="{size}">{words}</text>"#
    )
}
