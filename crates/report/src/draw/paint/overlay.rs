//! What is laid over a drawing: highlights, their numbers, and tokens.

use std::fmt::{self, Display, Write};

use joinwise_model::{ElementId, PlaceRole};
use joinwise_net::Tokens;

use super::{edges, inscription, nodes, shape};
use crate::draw::Drawing;
use crate::draw::geometry::{Outline, Point, Rect, Size, point, size};
use crate::draw::ground::Ground;
use crate::draw::revision::Marks;
use crate::draw::scene::{Edge, Node, Scene};

/// So many highlighted elements get a number.
pub const BADGES: usize = 9;

const BADGE: Size = size(17.0, 17.0);

impl Drawing<'_> {
    /// A heavy outline on each element, and on the first few their number in the list.
    pub fn highlights(&self, elements: impl IntoIterator<Item = ElementId>) -> String {
        let (scene, mut ground) = (&self.scene, None);
        let (mut outlines, mut badges) = (String::new(), String::new());
        for (number, element) in (1..).zip(elements) {
            let _ = write!(outlines, "{}", self.accent(element));
            let spots = badge_spots(scene, element);
            if number <= BADGES && !spots.is_empty() {
                let ground = ground.get_or_insert_with(|| Ground::under_badges(scene));
                let best = spots[ground.take_cheapest(&spots)];
                let _ = write!(badges, "{}", badge(best.centre(), number));
            }
        }
        outlines + &badges
    }

    /// What an edit takes away, struck out, and what it brings, with the edit's number.
    pub fn edit(&self, marks: &Marks, number: usize) -> impl Display {
        fmt::from_fn(move |out| {
            write!(out, r#"<g class="gone error">"#)?;
            for &element in &marks.gone {
                write!(out, "{}", self.accent(element))?;
                let on_edge = |Edge { path, .. }: &Edge| path.along(path.length() * 0.6).0;
                let centre = self.scene.node(element).map(|node| node.frame.centre());
                if let Some(centre) = centre.or(self.scene.edge(element).map(on_edge)) {
                    let corner = centre - point(7.0, 7.0);
                    write!(
                        out,
                        r#"<path class="strike" d="M{corner}l14 14m0-14-14 14"/>"#
                    )?;
                }
            }
            write!(out, r#"</g><g class="good">"#)?;
            for &element in &marks.fresh {
                write!(out, "{}", self.accent(element))?;
            }
            let mut spots = marks.elements().flat_map(|it| badge_spots(&self.scene, it));
            if let Some(spot) = spots.next() {
                write!(out, "{}", badge(spot.centre(), number))?;
            }
            write!(out, "</g>")
        })
    }

    pub fn accent(&self, element: ElementId) -> impl Display {
        fmt::from_fn(move |out| {
            if let Some(node) = self.scene.node(element) {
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
            } else if let Some(edge) = self.scene.edge(element) {
                let (way, line) = (edges::outline(&edge.path), edges::edge(&self.view, edge));
                write!(
                    out,
                    r#"<path class="halo" d="{way}"/><g class="accent">{line}</g>"#
                )?;
            }
            Ok(())
        })
    }
}

/// Where a badge may go, best first, and away from the element's own token.
fn badge_spots(scene: &Scene, element: ElementId) -> Vec<Rect> {
    let mut centres = Vec::new();
    if let Some(node) = scene.node(element) {
        let corners = [
            point(-1.0, -1.0),
            point(-1.0, 1.0),
            point(1.0, 1.0),
            point(1.0, -1.0),
        ];
        let margin = if node.glyph.outline() == Outline::Box {
            2.0
        } else {
            3.5
        };
        centres.extend(corners.map(|corner| node.shoulder(corner) + corner * margin));
    } else if let Some(Edge { path, .. }) = scene.edge(element) {
        for share in [0.4, 0.2, 0.6] {
            let (at, heading) = path.along(path.length() * share);
            centres.extend([13.0, -13.0].map(|aside| at + heading.normal() * aside));
        }
    }
    // No token ever lies on a gateway.
    let is_gateway = |node: &Node| node.glyph.outline() == Outline::Diamond;
    if let Some(token) = scene.token_anchor(element, PlaceRole::Running)
        && !scene.node(element).is_some_and(is_gateway)
    {
        centres.retain(|&at| token.distance(at) > BADGE.width * 0.75);
    }
    centres
        .into_iter()
        .map(|at| Rect::around(at, BADGE))
        .collect()
}

/// Square, so that it is not taken for a token.
pub fn badge(centre: Point, number: usize) -> impl Display {
    fmt::from_fn(move |out| {
        write!(out, r#"<g class="sign">"#)?;
        shape(out, "badge", Outline::Box, Rect::around(centre, BADGE), 4.0)?;
        inscription(out, "count", centre, 11.0, &number)?;
        write!(out, "</g>")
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
