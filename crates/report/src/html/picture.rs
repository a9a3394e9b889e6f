//! The drawing of a report, with what each card lays over it.

use askama::Template;
use joinwise_model::Model;
use serde_json::json;

use super::sheet::Sheet;
use crate::draw::Drawing;
use crate::draw::paint::Number;
use crate::topic;

pub struct Picture {
    pub markup: String,
    pub nodes: usize,
}

#[derive(Template)]
#[template(path = "stage.html")]
struct Stage<'a> {
    drawing: &'a Drawing<'a>,
    figures: String,
    /// The index of the element to open on, where nothing is marked.
    focus: Option<usize>,
    /// Where each spot is drawn, as JSON.
    anchors: String,
    /// The tone and the SVG of each card.
    highlights: Vec<(&'static str, String)>,
}

impl Picture {
    pub fn new(model: &Model, sheet: &Sheet, most_nodes: usize) -> Self {
        let focus = topic::focus(model, &sheet.topics);
        let named = topic::named_by_id(model, &sheet.topics);
        let drawing = Drawing::with_ids(model, &focus, most_nodes, named);
        let anchors = sheet.spots.iter().map(|spot| {
            let at = drawing.scene.token_anchor(spot.element, spot.role)?;
            Some([at.x, at.y].map(|it| Number(it).rounded()))
        });
        let highlights = (sheet.topics.iter())
            .map(|topic| (topic.tone.name(), drawing.highlights(topic.elements())));
        let stage = Stage {
            drawing: &drawing,
            figures: drawing.figures(|_| false).to_string(),
            focus: focus.first().map(|it| it.index()),
            anchors: json!(Vec::from_iter(anchors)).to_string(),
            highlights: highlights.collect(),
        };
        Self {
            markup: stage.to_string(),
            nodes: most_nodes,
        }
    }
}
