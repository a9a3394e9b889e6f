//! Points, rectangles and outlines. The y axis points down.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    pub fn midway(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    /// The unit vector towards `target`; rightwards if the two coincide.
    pub fn heading(self, target: Self) -> Self {
        match self.distance(target) {
            length if length > 1e-9 => (target - self) * (1.0 / length),
            _ => point(1.0, 0.0),
        }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// A quarter turn anticlockwise.
    pub fn normal(self) -> Self {
        point(self.y, -self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

pub const fn size(width: f64, height: f64) -> Size {
    Size { width, height }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn at(corner: Point, size: Size) -> Self {
        Self::spanning(corner, corner + point(size.width, size.height))
    }

    pub fn around(centre: Point, size: Size) -> Self {
        Self::at(centre - point(size.width, size.height) * 0.5, size)
    }

    pub fn spanning(a: Point, b: Point) -> Self {
        Self {
            left: a.x.min(b.x),
            top: a.y.min(b.y),
            right: a.x.max(b.x),
            bottom: a.y.max(b.y),
        }
    }

    /// The smallest rectangle around all of them.
    pub fn enclosing(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn area(self) -> f64 {
        self.width() * self.height()
    }

    pub fn size(self) -> Size {
        size(self.width(), self.height())
    }

    pub fn corner(self) -> Point {
        point(self.left, self.top)
    }

    pub fn centre(self) -> Point {
        self.corner().midway(point(self.right, self.bottom))
    }

    pub fn grown(self, margin: f64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    pub fn moved(self, by: Point) -> Self {
        Self::at(self.corner() + by, self.size())
    }

    pub fn contains(self, at: Point) -> bool {
        (self.left..=self.right).contains(&at.x) && (self.top..=self.bottom).contains(&at.y)
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn shared_area(self, other: Self) -> f64 {
        let width = self.right.min(other.right) - self.left.max(other.left);
        let height = self.bottom.min(other.bottom) - self.top.max(other.top);
        width.max(0.0) * height.max(0.0)
    }

    /// Whether the segment from `a` to `b` passes through the inside.
    pub fn is_crossed_by(self, a: Point, b: Point) -> bool {
        // A segment whose box meets ours misses us only if all corners lie on one side of it.
        let across = (b - a).normal();
        let offset = self.centre() - a;
        let reach = (across.x.abs() * self.width() + across.y.abs() * self.height()) / 2.0;
        self.meets(Self::spanning(a, b)) && across.dot(offset).abs() < reach
    }
}

/// The shape that fills a node's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Box,
    Circle,
    Diamond,
}

impl Outline {
    pub fn contains(self, frame: Rect, at: Point) -> bool {
        let offset = at - frame.centre();
        let x = (2.0 * offset.x / frame.width()).abs();
        let y = (2.0 * offset.y / frame.height()).abs();
        match self {
            Self::Box => x.max(y) <= 1.0,
            Self::Circle => x.hypot(y) <= 1.0,
            Self::Diamond => x + y <= 1.0,
        }
    }

    /// Where the segment from `inside` to `outside` leaves the shape.
    pub fn exit(self, frame: Rect, mut inside: Point, mut outside: Point) -> Point {
        for _ in 0..20 {
            let middle = inside.midway(outside);
            if self.contains(frame, middle) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        outside
    }
}
