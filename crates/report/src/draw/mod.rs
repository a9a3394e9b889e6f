//! Draws a model: elements → the view that is shown → a laid-out scene → SVG.

mod geometry;
mod glyph;
mod layout;
pub mod net;
pub mod paint;
mod path;
mod scene;
mod text;
mod view;

use joinwise_model::{ElementId, Elements, Language, wording};

pub use geometry::{Point, Rect, point};
pub use scene::Scene;
pub use text::{Text, shortened};
use view::View;
pub use view::node_count;

/// Past this many nodes, a layered layout takes too long and is of no use to a reader.
const MOST_NODES_LAID_OUT: usize = 600;
/// For stored positions and XRL routes, where the limit is what a browser pans with ease.
pub const MOST_NODES: usize = 2_000;

pub struct Drawing<'a> {
    view: View<'a>,
    pub scene: Scene,
}

impl<'a> Drawing<'a> {
    /// A model past the limits, or past `allowance` nodes, is drawn as far as it is near `focus`.
    pub fn new(
        elements: &'a Elements,
        language: Language,
        focus: &[ElementId],
        allowance: usize,
    ) -> Self {
        let mut view = View::new(elements, language, focus, allowance.min(MOST_NODES));
        if layout::nodes_to_lay_out(&view) > MOST_NODES_LAID_OUT {
            view = View::new(elements, language, focus, MOST_NODES_LAID_OUT);
        }
        let scene = layout::scene(&view);
        Self { view, scene }
    }

    /// Says how much is drawn, unless all of it is.
    pub fn excerpt_notice(&self) -> Option<String> {
        let is_whole = (self.view.elements.iter()).all(|(id, _)| self.view.is_shown(id));
        let [shown, all] = [self.view.nodes().count(), node_count(self.view.elements)]
            .map(|count| wording::grouped(count as u64));
        (!is_whole).then(|| format!("Only a part is drawn: {shown} of {all} nodes."))
    }
}

#[cfg(test)]
mod tests;
