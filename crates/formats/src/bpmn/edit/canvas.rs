//! Finds room for a new gateway, and a way for a flow, among the shapes of a diagram.
//!
//! Each tries a small set of candidates and takes the cheapest. Nothing that is drawn is moved.

use joinwise_model::{Bounds, Point};

/// The usual size of a gateway, and a smaller one for tight diagrams.
const SIZES: [f64; 2] = [50.0, 36.0];
/// The least distance between a new shape and another.
const CLEARANCE: f64 = 12.0;
/// A flow that ends this far inside a shape does not cross it.
const ROUNDING: f64 = 2.0;
const GRID: f64 = 10.0;
/// In steps of the grid, how far from its neighbour room is sought.
const REACH: i32 = 120;
/// How far a flow goes straight out of a shape before it may turn.
const STUBS: [f64; 2] = [20.0, 60.0];

/// Costs, as the length of the detour that is worth as much.
const BEND: f64 = 30.0;
const SMALL_SIZE: f64 = 60.0;
const ON_A_LINE_OR_LABEL: f64 = 150.0;
const THROUGH_A_SHAPE: f64 = 2_000.0;

#[derive(Default)]
pub(super) struct Canvas {
    /// Those that hold the nodes in question are frames, and not among these.
    pub shapes: Vec<Bounds>,
    /// The pools, lanes and subprocesses that a new shape stays inside.
    pub frames: Vec<Bounds>,
    pub labels: Vec<Bounds>,
    pub lines: Vec<[Point; 2]>,
}

impl Canvas {
    /// A place near `beside` that covers no shape, on the way to the nodes at `far_ends`.
    pub fn room(&self, beside: Bounds, far_ends: &[Point]) -> Option<Bounds> {
        let origin = centre(beside);
        let mut best: Option<(f64, Bounds)> = None;
        for ring in 1..=REACH {
            if best.is_some_and(|(least, _)| least <= 2.0 * GRID * f64::from(ring)) {
                break;
            }
            let around =
                (-ring..ring).flat_map(|at| [(at, -ring), (ring, at), (-at, ring), (-ring, -at)]);
            for ((right, down), size) in around.flat_map(|offset| SIZES.map(|size| (offset, size)))
            {
                let middle = Point {
                    x: origin.x + GRID * f64::from(right),
                    y: origin.y + GRID * f64::from(down),
                };
                let detour = |&end: &Point| {
                    distance(end, middle) + distance(middle, origin) - distance(end, origin)
                };
                let cost = 2.0 * distance(middle, origin)
                    + far_ends.iter().map(detour).sum::<f64>()
                    + price(right != 0 && down != 0, BEND)
                    + price(size < SIZES[0], SMALL_SIZE);
                let spot = square(middle, size);
                let is_better = |cost| best.is_none_or(|(least, _)| cost < least);
                if is_better(cost)
                    && let Some(total) = self.nuisance(spot).map(|more| cost + more)
                    && is_better(total)
                {
                    best = Some((total, spot));
                }
            }
        }
        best.map(|(_, spot)| spot)
    }

    /// `None` if it would cover a shape.
    fn nuisance(&self, spot: Bounds) -> Option<f64> {
        let clear = grown(spot, CLEARANCE);
        if self.shapes.iter().any(|&shape| overlaps(shape, clear)) {
            return None;
        }
        let lines = self.lines.iter().map(|&line| span(line));
        let is_in_the_way = lines
            .chain(self.labels.iter().copied())
            .any(|it| overlaps(it, spot));
        let leaves_frame = self.frames.iter().any(|&frame| !holds(frame, spot));
        Some(price(is_in_the_way, ON_A_LINE_OR_LABEL) + price(leaves_frame, THROUGH_A_SHAPE))
    }

    /// The cheapest path with right angles that begins as one of `beginnings` and ends at `to`.
    /// A beginning is the path so far, and the direction in which it must go on, if any.
    pub fn route(&self, beginnings: &[(Vec<Point>, Point)], to: Bounds) -> Vec<Point> {
        let mut paths = Vec::new();
        for ((begun, onward), stub) in beginnings
            .iter()
            .flat_map(|it| STUBS.map(|stub| (it, stub)))
        {
            let Some(&last) = begun.last() else { continue };
            for (port, outward) in ports(to) {
                let (near, far) = (along(last, *onward, stub), along(port, outward, stub));
                for corner in [Point { y: near.y, ..far }, Point { x: near.x, ..far }] {
                    paths.push(straightened(
                        begun.iter().copied().chain([near, corner, far, port]),
                    ));
                }
            }
        }
        let priced = paths.into_iter().map(|path| (self.cost(&path), path));
        let cheapest = priced.min_by(|one, other| one.0.total_cmp(&other.0));
        cheapest.map(|(_, path)| path).unwrap_or_default()
    }

    fn cost(&self, path: &[Point]) -> f64 {
        let of_segment = |(index, segment): (usize, &[Point])| {
            let (area, length) = (
                span([segment[0], segment[1]]),
                distance(segment[0], segment[1]),
            );
            let is_outer = index == 0 || index + 2 == path.len();
            let margin = if is_outer { -ROUNDING } else { CLEARANCE / 2.0 };
            let crossed =
                (self.shapes.iter()).filter(|&&shape| overlaps(grown(shape, margin), area));
            // An arrowhead needs some room.
            let is_cramped = is_outer && length < CLEARANCE;
            length
                + BEND
                + price(is_cramped, ON_A_LINE_OR_LABEL)
                + THROUGH_A_SHAPE * crossed.count() as f64
        };
        let is_taken = |end: &&Point| {
            self.lines
                .iter()
                .flatten()
                .any(|it| distance(*it, **end) < GRID)
        };
        let taken = path.first().into_iter().chain(path.last()).filter(is_taken);
        path.windows(2).enumerate().map(of_segment).sum::<f64>()
            + ON_A_LINE_OR_LABEL * taken.count() as f64
    }

    pub fn add_line(&mut self, path: &[Point]) {
        self.lines.extend(path.windows(2).map(|it| [it[0], it[1]]));
    }
}

/// The middle of each side, with the direction away from the shape.
pub(super) fn ports(shape: Bounds) -> [(Point, Point); 4] {
    [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].map(|(x, y)| {
        let reach = if y == 0.0 { shape.width } else { shape.height };
        let outward = Point { x, y };
        (along(centre(shape), outward, reach / 2.0), outward)
    })
}

/// Without the points at which it does not turn.
fn straightened(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut path: Vec<Point> = Vec::new();
    for next in points {
        while let [.., before, last] = path[..] {
            let is_in_line = |of: fn(Point) -> f64| {
                (of(before) - of(last)).abs() + (of(last) - of(next)).abs() <= 1.0
            };
            if !is_in_line(|it| it.x) && !is_in_line(|it| it.y) {
                break;
            }
            path.pop();
        }
        path.extend((path.last() != Some(&next)).then_some(next));
    }
    path
}

fn price(is_so: bool, cost: f64) -> f64 {
    if is_so { cost } else { 0.0 }
}

fn along(start: Point, direction: Point, length: f64) -> Point {
    Point {
        x: (start.x + direction.x * length).round(),
        y: (start.y + direction.y * length).round(),
    }
}

fn distance(one: Point, other: Point) -> f64 {
    (one.x - other.x).abs() + (one.y - other.y).abs()
}

pub(super) fn centre(bounds: Bounds) -> Point {
    Point {
        x: bounds.x + bounds.width / 2.0,
        y: bounds.y + bounds.height / 2.0,
    }
}

fn square(middle: Point, size: f64) -> Bounds {
    Bounds {
        x: (middle.x - size / 2.0).round(),
        y: (middle.y - size / 2.0).round(),
        width: size,
        height: size,
    }
}

fn span([one, other]: [Point; 2]) -> Bounds {
    Bounds {
        x: one.x.min(other.x),
        y: one.y.min(other.y),
        width: (one.x - other.x).abs(),
        height: (one.y - other.y).abs(),
    }
}

fn grown(shape: Bounds, margin: f64) -> Bounds {
    Bounds {
        x: shape.x - margin,
        y: shape.y - margin,
        width: shape.width + 2.0 * margin,
        height: shape.height + 2.0 * margin,
    }
}

fn overlaps(one: Bounds, other: Bounds) -> bool {
    one.x < other.x + other.width
        && other.x < one.x + one.width
        && one.y < other.y + other.height
        && other.y < one.y + one.height
}

pub(super) fn holds(outer: Bounds, part: Bounds) -> bool {
    outer.x <= part.x
        && outer.y <= part.y
        && part.x + part.width <= outer.x + outer.width
        && part.y + part.height <= outer.y + outer.height
}
