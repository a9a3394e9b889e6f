//! What is laid over a drawing: highlights, their numbers, and tokens.

use std::fmt::{self, Display};

use joinwise_model::ElementId;
use joinwise_net::Tokens;

use super::{edges, inscription, nodes, shape};
use crate::draw::geometry::{Outline, Point, Rect, point, size};
use crate::draw::scene::Scene;

/// So many highlighted elements get a number.
pub const BADGES: usize = 9;

/// A heavy outline on each element, and on the first few their number in the list.
pub fn highlights(scene: &Scene, elements: &[ElementId]) -> impl Display {
    fmt::from_fn(move |out| {
        for &element in elements {
            if let Some(node) = scene.node(element) {
                let (outline, radius) = (node.glyph.outline(), nodes::corner_radius(node.glyph));
                let margin = if outline == Outline::Diamond {
                    4.5
                } else {
                    3.0
                };
                shape(out, "halo", outline, node.frame.grown(margin), radius + 3.0)?;
                let class = if node.glyph.is_container() {
                    "accent"
                } else {
                    "accent tinted"
                };
                shape(out, class, outline, node.frame, radius)?;
            } else if let Some(edge) = scene.edge(element) {
                for class in ["halo", "accent"] {
                    write!(
                        out,
                        r#"<path class="{class}" d="{}"/>"#,
                        edges::outline(&edge.path)
                    )?;
                }
            }
        }
        for (number, &element) in (1..=BADGES).zip(elements) {
            if let Some(centre) = badge_centre(scene, element) {
                write!(out, "{}", badge(centre, number))?;
            }
        }
        Ok(())
    })
}

fn badge_centre(scene: &Scene, element: ElementId) -> Option<Point> {
    if let Some(node) = scene.node(element) {
        return Some(node.shoulder(-1.0) - point(2.0, 2.0));
    }
    let path = &scene.edge(element)?.path;
    let (at, _) = path.along(path.length() * 0.3);
    let hides_token = at.distance(path.resting_point()) < 20.0;
    Some(if hides_token {
        at + point(0.0, 19.0)
    } else {
        at
    })
}

/// Square, so that it is not taken for a token.
pub fn badge(centre: Point, number: usize) -> impl Display {
    fmt::from_fn(move |out| {
        shape(
            out,
            "badge",
            Outline::Box,
            Rect::around(centre, size(17.0, 17.0)),
            4.0,
        )?;
        inscription(out, "count", centre, 11.0, &number)
    })
}

/// The page's script draws its tokens alike.
pub fn token(centre: Point, count: Tokens) -> impl Display {
    fmt::from_fn(move |out| {
        let digits = count.to_string();
        let width = if count == 1 {
            16.0
        } else {
            13.0 + 6.0 * digits.len() as f64
        };
        let height = width.min(19.0);
        shape(
            out,
            "token",
            Outline::Box,
            Rect::around(centre, size(width, height)),
            height / 2.0,
        )?;
        match count {
            1 => Ok(()),
            _ => inscription(out, "count", centre, 11.0, &digits),
        }
    })
}
