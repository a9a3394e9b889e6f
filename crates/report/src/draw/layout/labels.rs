//! Places labels: inside their node where they fit, and otherwise on the freest spot beside it.

use joinwise_model::{Element, Shape};

use crate::draw::geometry::{Point, Rect, Size, point, size};
use crate::draw::glyph::Glyph;
use crate::draw::ground::Ground;
use crate::draw::scene::{Caption, Edge, Label, LabelStyle, Node, Scene};
use crate::draw::text::{self, NORMAL, SMALL, Text};
use crate::draw::view::View;

/// The width of the strip that holds the name of a pool or lane.
pub const BAND: f64 = 30.0;
const OUTSIDE_WIDTH: f64 = 96.0;
const GAP: f64 = 4.0;
const SHRINKING: [f64; 5] = [NORMAL, SMALL, 10.0, 9.0, 8.0];

pub fn outside_size(words: &str) -> Option<Size> {
    (!words.is_empty()).then(|| Text::wrap_loosely(words, SMALL, OUTSIDE_WIDTH).size())
}

pub fn below(frame: Rect, label: Size) -> Rect {
    Rect::at(
        point(frame.centre().x - label.width / 2.0, frame.bottom + GAP),
        label,
    )
}

/// The title of a container of this width.
pub fn heading(words: &str, width: f64) -> Text {
    Text::wrap(words, NORMAL, width - 20.0)
}

pub fn place(view: &View, scene: &mut Scene) {
    let mut labels = std::mem::take(&mut scene.labels);
    let mut outside = Vec::new();
    for node in scene.nodes.iter().filter(|it| !it.caption.words.is_empty()) {
        match inside(view, node) {
            Some(label) => labels.push(label),
            None => outside.push(node),
        }
    }
    let mut ground = Ground::of(scene, &labels);
    for node in outside {
        let spots = |size| around_node(node.frame, size);
        labels.push(settle(
            &mut ground,
            &node.caption,
            spots,
            LabelStyle::Outside,
        ));
    }
    for edge in scene.edges.iter().filter(|it| !it.caption.words.is_empty()) {
        let spots = |size| along_edge(edge, size);
        labels.push(settle(
            &mut ground,
            &edge.caption,
            spots,
            LabelStyle::OnEdge,
        ));
    }
    scene.labels = labels;
    let node_captions = scene.nodes.iter_mut().map(|node| &mut node.caption);
    for caption in node_captions.chain(scene.edges.iter_mut().map(|edge| &mut edge.caption)) {
        caption.wish = None;
    }
}

fn inside(view: &View, node: &Node) -> Option<Label> {
    let (frame, words) = (node.frame, node.caption.words.as_str());
    let label = |text, centre, style| Label {
        text,
        centre,
        style,
    };
    let fitted = |font_sizes: &[f64], margin: Size| {
        let room = size(frame.width() - margin.width, frame.height() - margin.height);
        Text::fit(words, font_sizes, room)
    };
    let text = match node.glyph {
        Glyph::Pool | Glyph::Lane => return Some(in_band(frame, words)),
        Glyph::Subprocess | Glyph::Block => {
            let text = heading(words, frame.width());
            let half = point(text.size().width, text.size().height) * 0.5;
            return Some(label(
                text,
                frame.corner() + point(10.0, 6.0) + half,
                LabelStyle::Heading,
            ));
        }
        Glyph::Annotation => {
            let text = fitted(&SHRINKING[1..], size(10.0, 0.0))
                .unwrap_or_else(|| Text::wrap_loosely(words, 10.0, frame.width().max(80.0)));
            let centre = point(frame.left + 6.0 + text.size().width / 2.0, frame.centre().y);
            return Some(label(text, centre, LabelStyle::OnEdge));
        }
        _ if node
            .element
            .is_some_and(|id| view.operators.contains_key(&id)) =>
        {
            return None;
        }
        Glyph::Transition => fitted(&SHRINKING[..2], size(6.0, 4.0))
            .filter(|text| frame.width() > 32.0 || text.lines.len() == 1)?,
        Glyph::Tag | Glyph::Gap => fitted(&SHRINKING[1..], size(8.0, 0.0))?,
        // The corners and the foot are kept free for markers as long as the text allows.
        glyph if glyph.holds_text() => fitted(&SHRINKING[..3], size(10.0, marker_room(view, node)))
            .filter(|text| !text.splits_a_word)
            .or_else(|| fitted(&SHRINKING, size(6.0, 2.0)))?,
        _ => return None,
    };
    Some(label(text, frame.centre(), LabelStyle::Inside))
}

fn marker_room(view: &View, node: &Node) -> f64 {
    let element = node.element.map(|id| &view.elements[id]);
    if element.is_some_and(has_markers) {
        34.0
    } else {
        8.0
    }
}

/// An activity with a sign in its corner or at its foot.
pub fn has_markers(activity: &Element) -> bool {
    activity.repetition.is_some() || activity.shape != Shape::Task || activity.subtype.is_some()
}

/// Along the left side, or the top of a pool that stands upright.
fn in_band(frame: Rect, words: &str) -> Label {
    let (length, centre, style) = if frame.height() > frame.width() {
        (
            frame.width(),
            point(frame.centre().x, frame.top + BAND / 2.0),
            LabelStyle::Inside,
        )
    } else {
        (
            frame.height(),
            point(frame.left + BAND / 2.0, frame.centre().y),
            LabelStyle::Upright,
        )
    };
    let room = size(length - 8.0, BAND - 1.0);
    let cut = |most| Text::fit(&text::shortened(words, most), &SHRINKING, room);
    let text = [usize::MAX, 80, 40, 20, 10]
        .into_iter()
        .find_map(cut)
        .unwrap_or_default();
    Label {
        text,
        centre,
        style,
    }
}

fn around_node(frame: Rect, label: Size) -> Vec<Point> {
    let reach = point(frame.width() + label.width, frame.height() + label.height) * 0.5
        + point(GAP + 1.0, GAP);
    let flush = label.width / 2.0 + GAP + 1.0;
    let offsets = [
        (0.0, reach.y),
        (0.0, -reach.y),
        (reach.x, 0.0),
        (-reach.x, 0.0),
        (flush, reach.y),
        (-flush, reach.y),
        (flush, -reach.y),
        (-flush, -reach.y),
        (reach.x, reach.y),
        (-reach.x, reach.y),
        (reach.x, -reach.y),
        (-reach.x, -reach.y),
    ];
    offsets.map(|(x, y)| frame.centre() + point(x, y)).into()
}

fn along_edge(edge: &Edge, label: Size) -> Vec<Point> {
    let length = edge.path.length();
    let is_roomy = |&(a, b): &(Point, Point)| {
        (a.x - b.x).abs() > label.width + 20.0 || (a.y - b.y).abs() > label.height + 30.0
    };
    let straight = edge.path.segments().filter(|&it| !edge.path.is_wave(it));
    let middles = straight
        .filter(is_roomy)
        .take(2)
        .map(|(a, b)| (a.midway(b), a.heading(b)));
    let others = [0.5, 0.35, 0.65, 0.2, 0.8].map(|share| edge.path.along(length * share));
    let beside = middles.chain(others).flat_map(|(at, heading)| {
        let mut aside = heading.normal();
        if aside.y > 0.0 {
            aside = aside * -1.0;
        }
        let reach = (aside.x.abs() * label.width + aside.y.abs() * label.height) / 2.0 + GAP;
        [at + aside * reach, at - aside * reach]
    });
    beside.collect()
}

/// Takes the cheapest of the wished-for spot and the `spots` for a label of a given size.
fn settle(
    ground: &mut Ground,
    caption: &Caption,
    spots: impl Fn(Size) -> Vec<Point>,
    style: LabelStyle,
) -> Label {
    let mut choices = Vec::new();
    let mut offer = |text: Text, centres: Vec<Point>| {
        choices.extend(centres.into_iter().map(|centre| Label {
            text: text.clone(),
            centre,
            style,
        }));
    };
    if let Some(wish) = caption.wish {
        let text = Text::wrap_loosely(&caption.words, SMALL, wish.width().max(30.0) + 2.0);
        let text =
            Some(text).filter(|it| !it.splits_a_word && it.size().height <= wish.height() + 15.0);
        let text = text.unwrap_or_else(|| Text::wrap_loosely(&caption.words, SMALL, OUTSIDE_WIDTH));
        let centre = point(wish.centre().x, wish.top + text.size().height / 2.0);
        offer(text, vec![centre]);
    }
    for width in [OUTSIDE_WIDTH, 0.6 * OUTSIDE_WIDTH] {
        let text = Text::wrap_loosely(&caption.words, SMALL, width);
        if width == OUTSIDE_WIDTH || !text.splits_a_word {
            offer(text.clone(), spots(text.size()));
        }
    }
    let bounds: Vec<Rect> = choices.iter().map(Label::bounds).collect();
    choices.swap_remove(ground.take_cheapest(&bounds))
}
