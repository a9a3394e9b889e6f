//! Chooses the freest of some spots on a drawing.

use super::geometry::{Point, Rect, size};
use super::scene::{Edge, Label, Scene};

/// A line this near seems to touch.
const CLEARANCE: f64 = 1.5;
/// Costs are in square pixels that are covered.
const COST_OF_A_CROSSING: f64 = 120.0;
const COST_OF_A_LATER_CHOICE: f64 = 3.0;

/// What a label or a badge should not cover.
pub struct Ground {
    frames: Vec<Rect>,
    lines: Vec<(Point, Point)>,
}

impl Ground {
    pub fn of(scene: &Scene, labels: &[Label]) -> Self {
        let lines = scene.lines();
        let frames = scene
            .obstacles()
            .chain(labels.iter().map(Label::bounds))
            .collect();
        Self { frames, lines }
    }

    /// A badge is meant to touch its node, so only labels and edges count.
    pub fn under_badges(scene: &Scene) -> Self {
        let tips = scene
            .edges
            .iter()
            .map(|Edge { path, .. }| path.end() - path.arrival() * 4.0);
        let arrowheads = tips.map(|tip| Rect::around(tip, size(12.0, 12.0)));
        Self {
            frames: scene
                .labels
                .iter()
                .map(Label::bounds)
                .chain(arrowheads)
                .collect(),
            lines: scene
                .edges
                .iter()
                .flat_map(|edge| edge.path.chords())
                .collect(),
        }
    }

    /// The index of the choice that covers least, which from now on is in the way too.
    pub fn take_cheapest(&mut self, choices: &[Rect]) -> usize {
        let best = self.cheapest(choices);
        self.frames.push(choices[best].grown(2.0));
        best
    }

    fn cheapest(&self, choices: &[Rect]) -> usize {
        let region = Rect::enclosing(choices.iter().copied()).unwrap_or_default();
        let frames: Vec<_> = self
            .frames
            .iter()
            .filter(|frame| frame.meets(region))
            .collect();
        let lines: Vec<_> = self
            .lines
            .iter()
            .filter(|(a, b)| region.grown(CLEARANCE).is_crossed_by(*a, *b))
            .collect();
        let cost = |index: usize| {
            let spot = choices[index];
            let covered: f64 = frames.iter().map(|frame| frame.shared_area(spot)).sum();
            let crossings = lines
                .iter()
                .filter(|(a, b)| spot.grown(CLEARANCE).is_crossed_by(*a, *b))
                .count();
            covered + COST_OF_A_CROSSING * crossings as f64 + COST_OF_A_LATER_CHOICE * index as f64
        };
        let costs = (0..choices.len()).map(|index| (cost(index), index));
        costs
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |best| best.1)
    }
}
