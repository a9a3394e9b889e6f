//! The line that an edge follows.

use super::geometry::{Point, Rect, point};

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// At least two.
    points: Vec<Point>,
    /// A slanting segment is an S-curve that begins and ends level, within the segment's box.
    is_wavy: bool,
}

impl Path {
    /// Straight segments, with rounded corners.
    pub fn straight(points: impl IntoIterator<Item = Point>) -> Self {
        Self::through(points, false)
    }

    pub fn wavy(points: impl IntoIterator<Item = Point>) -> Self {
        Self::through(points, true)
    }

    fn through(all: impl IntoIterator<Item = Point>, is_wavy: bool) -> Self {
        let mut points: Vec<Point> = Vec::new();
        for next in all {
            match points[..] {
                [.., last] if last.distance(next) < 0.01 => continue,
                [.., a, b] if continues_along_an_axis(a, b, next) => drop(points.pop()),
                _ => {}
            }
            points.push(next);
        }
        let first = points.first().copied().unwrap_or_default();
        points.resize(points.len().max(2), first);
        Self { points, is_wavy }
    }

    pub fn start(&self) -> Point {
        self.points[0]
    }

    pub fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    /// The direction in which it sets out.
    pub fn departure(&self) -> Point {
        self.start().heading(self.points[1])
    }

    pub fn arrival(&self) -> Point {
        self.points[self.points.len() - 2].heading(self.end())
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = (Point, Point)> + '_ {
        self.points.windows(2).map(|pair| (pair[0], pair[1]))
    }

    pub fn is_wave(&self, (a, b): (Point, Point)) -> bool {
        self.is_wavy && (a.x - b.x).abs() > 0.01 && (a.y - b.y).abs() > 0.01
    }

    /// Straight pieces that stay close to the line as it is painted.
    pub fn chords(&self) -> Vec<(Point, Point)> {
        let mut chords = Vec::new();
        for (a, b) in self.segments() {
            if self.is_wave((a, b)) {
                let bend = point((b.x - a.x) * 0.3, (b.y - a.y) * 0.15);
                chords.extend([(a, a + bend), (a + bend, b - bend), (b - bend, b)]);
            } else {
                chords.push((a, b));
            }
        }
        chords
    }

    pub fn length(&self) -> f64 {
        self.segments().map(|(a, b)| a.distance(b)).sum()
    }

    /// The point this far from the start, and the direction there.
    pub fn along(&self, mut distance: f64) -> (Point, Point) {
        for (a, b) in self.chords() {
            if distance <= a.distance(b) {
                return (a + a.heading(b) * distance, a.heading(b));
            }
            distance -= a.distance(b);
        }
        (self.end(), self.arrival())
    }

    /// Where a token waits: near the end, but before the line merges with its neighbours.
    pub fn resting_point(&self) -> Point {
        const CLEAR_OF_THE_ARROW: f64 = 24.0;
        let mut last = self.segments().rev();
        match (last.next(), last.next()) {
            (Some((a, b)), Some(wave)) if self.is_wave(wave) && a.distance(b) < 60.0 => {
                wave.0.midway(wave.1)
            }
            (Some((a, b)), _) if a.distance(b) > 2.0 * CLEAR_OF_THE_ARROW => {
                b - a.heading(b) * CLEAR_OF_THE_ARROW
            }
            _ => {
                let length = self.length();
                self.along((length - 48.0).max(length / 2.0 - 4.0)).0
            }
        }
    }

    pub fn bounds(&self) -> Rect {
        let boxes = self.segments().map(|(a, b)| Rect::spanning(a, b));
        Rect::enclosing(boxes).unwrap_or_default()
    }

    pub fn shift(&mut self, by: Point) {
        for at in &mut self.points {
            *at = *at + by;
        }
    }
}

fn continues_along_an_axis(a: Point, b: Point, c: Point) -> bool {
    let heading = a.heading(b);
    (heading.x * heading.y).abs() < 1e-6 && heading.distance(b.heading(c)) < 1e-6
}
