//! Lines and their ends.

use std::fmt::{self, Display, Formatter};

use joinwise_model::{ArcKind, LinkStyle, Shape};

use super::shape;
use crate::draw::geometry::{Outline, Point, Rect, point, size};
use crate::draw::path::Path;
use crate::draw::scene::Edge;
use crate::draw::view::View;

const CORNER_RADIUS: f64 = 9.0;
const BEND_RADIUS: f64 = 28.0;
const ARROW: f64 = 9.0;

pub fn edge(view: &View, edge: &Edge) -> impl Display {
    fmt::from_fn(move |out| {
        let class = match edge.style {
            Some(LinkStyle::Message) => "line dashed",
            Some(LinkStyle::Association) => "line dotted",
            _ => "line",
        };
        write!(
            out,
            r#"<path class="{class}" d="{}"/>"#,
            outline(&edge.path)
        )?;
        let Some(style) = edge.style else {
            return Ok(());
        };
        let link = edge.element.and_then(|id| view.elements[id].link());
        let leaves_gateway =
            link.is_some_and(|link| matches!(view.elements[link.from].shape, Shape::Gateway(_)));
        tail(out, style, &edge.path, leaves_gateway)?;
        let carries_data = link.is_some_and(|link| {
            let shapes = [link.from, link.to].map(|end| &view.elements[end].shape);
            shapes.contains(&&Shape::Data) && !shapes.contains(&&Shape::Annotation)
        });
        let (end, ahead) = (edge.path.end(), edge.path.arrival());
        match style {
            LinkStyle::Association if carries_data => barb(out, end, ahead),
            _ => head(out, style, end, ahead),
        }
    })
}

/// The `d` of a path.
pub fn outline(path: &Path) -> impl Display {
    fmt::from_fn(move |out| {
        write!(out, "M{}", path.start())?;
        let mut segments = path.segments().peekable();
        while let Some((a, b)) = segments.next() {
            match segments.peek() {
                _ if path.is_wave((a, b)) => {
                    let x = a.midway(b).x;
                    write!(out, "C{} {} {b}", point(x, a.y), point(x, b.y))?;
                }
                Some(&(_, c)) if !path.is_wave((b, c)) => {
                    let is_gentle = a.heading(b).dot(b.heading(c)) > 0.3;
                    let radius = if is_gentle {
                        BEND_RADIUS
                    } else {
                        CORNER_RADIUS
                    };
                    let radius = radius.min(a.distance(b) / 2.0).min(b.distance(c) / 2.0);
                    let [before, after] = [a, c].map(|end| b + b.heading(end) * radius);
                    write!(out, "L{before}Q{b} {after}")?;
                }
                _ => write!(out, "L{b}")?,
            }
        }
        Ok(())
    })
}

fn tail(
    out: &mut Formatter<'_>,
    style: LinkStyle,
    path: &Path,
    leaves_gateway: bool,
) -> fmt::Result {
    let (start, ahead) = (path.start(), path.departure());
    let aside = ahead.normal();
    match style {
        LinkStyle::Message => dot(out, "tip hollow", start + ahead * 3.5),
        LinkStyle::Default => {
            let (middle, slant) = (start + ahead * 9.0, ahead * 3.0 + aside * 5.0);
            write!(
                out,
                r#"<path class="slash" d="M{}L{}"/>"#,
                middle - slant,
                middle + slant
            )
        }
        LinkStyle::Conditional if !leaves_gateway => {
            let middle = start + ahead * 7.0;
            let [left, far, right] = [
                middle + aside * 4.0,
                middle + ahead * 7.0,
                middle - aside * 4.0,
            ];
            write!(
                out,
                r#"<path class="tip hollow" d="M{start}L{left} {far} {right}z"/>"#
            )
        }
        _ => Ok(()),
    }
}

fn head(out: &mut Formatter<'_>, style: LinkStyle, end: Point, ahead: Point) -> fmt::Result {
    match style {
        LinkStyle::Association => Ok(()),
        LinkStyle::Message => arrow(out, "tip hollow", end, ahead),
        LinkStyle::Arc {
            kind: ArcKind::Inhibitor,
            ..
        } => dot(out, "tip hollow", end - ahead * 4.0),
        LinkStyle::Arc {
            kind: ArcKind::Read,
            ..
        } => dot(out, "tip", end - ahead * 4.0),
        LinkStyle::Arc {
            kind: ArcKind::Reset,
            ..
        } => {
            arrow(out, "tip", end - ahead * (ARROW - 2.0), ahead)?;
            arrow(out, "tip", end, ahead)
        }
        _ => arrow(out, "tip", end, ahead),
    }
}

fn arrow(out: &mut Formatter<'_>, class: &str, end: Point, ahead: Point) -> fmt::Result {
    let (tip, base, wing) = (end - ahead, end - ahead * ARROW, ahead.normal() * 3.3);
    write!(
        out,
        r#"<path class="{class}" d="M{tip}L{} {}z"/>"#,
        base + wing,
        base - wing
    )
}

fn barb(out: &mut Formatter<'_>, end: Point, ahead: Point) -> fmt::Result {
    let (base, wing) = (end - ahead * (ARROW - 1.0), ahead.normal() * 4.0);
    let [left, right] = [base + wing, base - wing];
    write!(out, r#"<path class="slash" d="M{left}L{end} {right}"/>"#)
}

fn dot(out: &mut Formatter<'_>, class: &str, centre: Point) -> fmt::Result {
    shape(
        out,
        class,
        Outline::Circle,
        Rect::around(centre, size(7.5, 7.5)),
        0.0,
    )
}
