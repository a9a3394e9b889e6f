//! Finds a way for an edge between two nodes that are already in place.
//!
//! It tries a fixed set of shapes and takes the cheapest: a bend costs a little, another edge in the
//! way more, and a node most.

use joinwise_net::effort::report::MOST_SEGMENTS_AVOIDED;

use crate::draw::geometry::{Outline, Point, Rect, point};
use crate::draw::path::Path;
use crate::draw::scene::{Caption, Edge, Label, Node, Scene};
use crate::draw::view::View;

/// How far from a node an edge may turn.
const STANDOFFS: [f64; 5] = [20.0, 36.0, 58.0, 90.0, 140.0];
const PORT_GAP: f64 = 13.0;
/// In pixels of length.
const COST_OF_A_SHIFTED_END: f64 = 60.0;
const COST_OF_A_BEND: f64 = 40.0;
const COST_OF_A_CROSSING: f64 = 50.0;
const COST_OF_A_SHARED_STRETCH: f64 = 400.0;
const COST_OF_A_NODE: f64 = 1e6;

/// What an edge should stay clear of.
pub struct Obstacles {
    frames: Vec<Rect>,
    segments: Vec<(Point, Point)>,
}

/// Adds the links that have both ends in the scene and no line yet.
pub fn connect_the_rest(view: &View, scene: &mut Scene) {
    let mut obstacles = Obstacles::of(scene);
    for (id, link) in view.links() {
        let ends = (scene.node(link.from), scene.node(link.to));
        let (None, (Some(from), Some(to))) = (scene.edge(id), ends) else {
            continue;
        };
        let path = if link.from == link.to {
            self_loop(from)
        } else {
            orthogonal(from, to, &obstacles)
        };
        obstacles.segments.extend(path.chords());
        scene.add_edge(Edge {
            element: Some(id),
            passage: None,
            style: Some(link.style),
            path,
            caption: Caption::new(view.words(id)),
        });
    }
}

/// A straight arc, beside the arc back if there is one, and with a bend if a node is in its way.
pub fn direct(from: &Node, to: &Node, has_opposite: bool, obstacles: &Obstacles) -> Path {
    let [start, end] = [from, to].map(|node| node.frame.centre());
    let aside = start.heading(end).normal();
    let lane = aside * if has_opposite { 4.5 } else { 0.0 };
    let straight = [(from, start, end), (to, end, start)].map(|(node, near, far)| {
        node.glyph
            .outline()
            .exit(node.frame, near + lane, far + lane)
    });
    let bows = [34.0, -42.0, 54.0, -62.0, 80.0, -88.0].map(|bow| {
        let bend = start.midway(end) + aside * bow;
        vec![from.border_towards(bend), bend, to.border_towards(bend)]
    });
    let ways = std::iter::once(straight.into()).chain(bows);
    obstacles.cheapest(ways.map(|way| (0.0, way)).collect(), [from.frame, to.frame])
}

fn self_loop(node: &Node) -> Path {
    let (centre, top) = (node.frame.centre(), node.frame.top - 20.0);
    let [right, left] = [11.0, -11.0].map(|offset| {
        let above = point(centre.x + offset, top);
        let inside = point(above.x, centre.y);
        [node.glyph.outline().exit(node.frame, inside, above), above]
    });
    Path::straight([right[0], right[1], left[1], left[0]])
}

fn orthogonal(from: &Node, to: &Node, obstacles: &Obstacles) -> Path {
    let (a, b) = (from.frame, to.frame);
    // An end moves along the side of a box where another edge has taken its middle.
    let mut shifts = vec![(0.0, (0.0, 0.0))];
    for (node, (start, end)) in [(from, (PORT_GAP, 0.0)), (to, (0.0, PORT_GAP))] {
        if node.glyph.outline() == Outline::Box {
            shifts.extend([(start, end), (-start, -end)].map(|it| (COST_OF_A_SHIFTED_END, it)));
        }
    }
    let mut ways = Vec::new();
    for (cost, shift) in shifts {
        let upright = level_ways(mirrored(a), mirrored(b), shift).into_iter();
        let upright = upright.map(|way| way.iter().map(|at| point(at.y, at.x)).collect());
        let all = level_ways(a, b, shift).into_iter().chain(upright);
        let clear = all.filter(|way| !cuts(way, a.grown(-1.0)) && !cuts(way, b.grown(-1.0)));
        ways.extend(clear.map(|way| (cost + cost_of_cramped_ends(&way), way)));
    }
    if ways.is_empty() {
        ways.push((
            0.0,
            vec![
                from.border_towards(b.centre()),
                to.border_towards(a.centre()),
            ],
        ));
    }
    obstacles.cheapest(ways, [a, b])
}

/// A turn right at a node leaves no room for the arrowhead.
fn cost_of_cramped_ends(way: &[Point]) -> f64 {
    let ends = way.first_chunk().into_iter().chain(way.last_chunk());
    let cramped = ends.filter(|[a, b]| a.distance(*b) < PORT_GAP);
    COST_OF_A_SHARED_STRETCH * cramped.count() as f64
}

/// The ways that leave `a` to the left or the right.
fn level_ways(a: Rect, b: Rect, (start_shift, end_shift): (f64, f64)) -> Vec<Vec<Point>> {
    let (start_y, end_y) = levels(a, b);
    let (start_y, end_y) = (start_y + start_shift, end_y + end_shift);
    let is_rightwards = a.centre().x <= b.centre().x;
    let sign = if is_rightwards { 1.0 } else { -1.0 };
    let start = point(if is_rightwards { a.right } else { a.left }, start_y);
    let end = point(if is_rightwards { b.left } else { b.right }, end_y);
    let via =
        |start: Point, x: f64, end: Point| vec![start, point(x, start.y), point(x, end.y), end];
    let near_side = if start.y < b.top { b.top } else { b.bottom };
    let mut ways = vec![
        via(start, start.midway(end).x, end),
        vec![
            start,
            point(b.centre().x + end_shift, start.y),
            point(b.centre().x + end_shift, near_side),
        ],
    ];
    let both = a.union(b);
    for standoff in STANDOFFS {
        let (out, back) = (start.x + sign * standoff, end.x - sign * standoff);
        ways.extend([via(start, out, end), via(start, back, end)]);
        ways.push(via(
            point(a.right, start_y),
            both.right + standoff,
            point(b.right, end_y),
        ));
        ways.push(via(
            point(a.left, start_y),
            both.left - standoff,
            point(b.left, end_y),
        ));
        let (out, back) = (start.x + sign * STANDOFFS[0], end.x - sign * STANDOFFS[0]);
        for lane in [both.top - standoff, both.bottom + standoff] {
            let turns = [(out, start.y), (out, lane), (back, lane), (back, end.y)];
            ways.push([&[start], &turns.map(|(x, y)| point(x, y))[..], &[end]].concat());
        }
    }
    ways
}

/// The heights at which to leave and arrive. A pool is met wherever the other end is.
fn levels(a: Rect, b: Rect) -> (f64, f64) {
    let spans = |tall: Rect, small: Rect| {
        tall.height() > 2.5 * small.height() && tall.top < small.top && small.bottom < tall.bottom
    };
    match (a.centre().y, b.centre().y) {
        (_, y) if spans(a, b) => (y, y),
        (y, _) if spans(b, a) => (y, y),
        levels => levels,
    }
}

fn mirrored(rect: Rect) -> Rect {
    Rect::spanning(point(rect.top, rect.left), point(rect.bottom, rect.right))
}

fn cuts(way: &[Point], rect: Rect) -> bool {
    way.windows(2)
        .any(|pair| rect.is_crossed_by(pair[0], pair[1]))
}

impl Obstacles {
    pub fn of(scene: &Scene) -> Self {
        let headings = scene.labels.iter().map(Label::bounds);
        Self {
            frames: scene.obstacles().chain(headings).collect(),
            segments: scene.lines(),
        }
    }

    /// The path goes right through a node at which it neither begins nor ends.
    pub fn is_run_through(&self, path: &Path) -> bool {
        let (region, ends) = (path.bounds().grown(1.0), [path.start(), path.end()]);
        let near = self.frames.iter().filter(|frame| frame.meets(region));
        let mut others =
            near.filter(|frame| !ends.iter().any(|&end| frame.grown(2.0).contains(end)));
        others.any(|frame| {
            path.segments()
                .any(|(a, b)| frame.grown(-6.0).is_crossed_by(a, b))
        })
    }

    /// Each way comes with a cost of its own.
    fn cheapest(&self, ways: Vec<(f64, Vec<Point>)>, ends: [Rect; 2]) -> Path {
        let with_cost = |(cost, way): (f64, _)| {
            let path = Path::straight(way);
            (
                cost + path.length() + COST_OF_A_BEND * path.segments().count() as f64,
                path,
            )
        };
        let mut paths: Vec<(f64, Path)> = ways.into_iter().map(with_cost).collect();
        paths.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut best = (f64::INFINITY, 0);
        for (index, (own_cost, path)) in paths.iter().enumerate() {
            if *own_cost >= best.0 {
                break;
            }
            let cost = own_cost + self.cost_of_nodes(path, ends) + self.cost_of_edges(path);
            if cost < best.0 {
                best = (cost, index);
            }
        }
        paths.swap_remove(best.1).1
    }

    fn cost_of_nodes(&self, path: &Path, ends: [Rect; 2]) -> f64 {
        let region = path.bounds().grown(2.0);
        let near = self
            .frames
            .iter()
            .filter(|frame| frame.meets(region) && !ends.contains(frame));
        let met = near.filter(|frame| {
            path.segments()
                .any(|(a, b)| frame.grown(2.0).is_crossed_by(a, b))
        });
        COST_OF_A_NODE * met.take(3).count() as f64
    }

    fn cost_of_edges(&self, path: &Path) -> f64 {
        if self.segments.len() > MOST_SEGMENTS_AVOIDED {
            return 0.0;
        }
        let costs = path.segments().flat_map(|(a, b)| {
            let strip = Rect::spanning(a, b).grown(PORT_GAP / 2.0);
            let met = self
                .segments
                .iter()
                .filter(move |(c, d)| strip.is_crossed_by(*c, *d));
            met.map(move |(c, d)| {
                let is_parallel = a.heading(b).normal().dot(c.heading(*d)).abs() < 0.1;
                if is_parallel {
                    COST_OF_A_SHARED_STRETCH
                } else {
                    COST_OF_A_CROSSING
                }
            })
        });
        costs.sum()
    }
}
