//! Draws a model: elements → the view that is shown → a laid-out scene → SVG.

mod geometry;
mod glyph;
mod ground;
mod layout;
pub mod net;
mod operators;
pub mod paint;
mod passage;
mod path;
mod revision;
mod scene;
pub mod states;
mod text;
mod view;

use hashbrown::HashSet;
use joinwise_model::{ElementId, Elements, Model, Notation, wording};

pub use geometry::{Point, Rect, point};
pub use layout::net::positions as net_positions;
pub use passage::Passage;
pub use revision::Revision;
pub use scene::Scene;
pub use text::{Text, shortened};
use view::View;
pub use view::node_count;

pub struct Drawing<'a> {
    view: View<'a>,
    pub scene: Scene,
}

impl<'a> Drawing<'a> {
    /// A model past the limit, or past `allowance` nodes, is drawn as far as it is near `focus`.
    pub fn of(model: &'a Model, focus: &[ElementId], allowance: usize) -> Self {
        Self::with_ids(model, focus, allowance, HashSet::new())
    }

    /// The same, where the elements in `named` show their id for want of a label.
    pub fn with_ids(
        model: &'a Model,
        focus: &[ElementId],
        allowance: usize,
        named: HashSet<ElementId>,
    ) -> Self {
        let mut view = View::new(&model.elements, model.notation, focus, allowance);
        view.named_by_id = named;
        view.operators = operators::of(model);
        Self::showing(view)
    }

    /// The same for elements that belong to no model.
    pub fn new(
        elements: &'a Elements,
        notation: &'a Notation,
        focus: &[ElementId],
        allowance: usize,
    ) -> Self {
        Self::showing(View::new(elements, notation, focus, allowance))
    }

    fn showing(view: View<'a>) -> Self {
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
