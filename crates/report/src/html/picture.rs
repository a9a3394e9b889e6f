//! The drawings of a report: the model with what each card lays over it, and each repair.

use askama::Template;
use joinwise_model::{Model, Repair};
use joinwise_net::effort::report::MOST_NODES_OF_A_REPAIR;
use serde_json::json;

use super::sheet::Sheet;
use crate::draw::paint::Number;
use crate::draw::{Drawing, Revision, node_count};
use crate::topic;

pub struct Picture {
    pub markup: String,
    /// In all its drawings.
    pub nodes: usize,
}

#[derive(Template)]
#[template(path = "figure.html")]
struct Figure<'a> {
    drawing: &'a Drawing<'a>,
    /// SVG to lay over it.
    highlights: String,
    /// The card whose repair it shows.
    repair: Option<usize>,
    /// Where each spot is drawn, as JSON.
    anchors: String,
    /// The index of the element to open on, where nothing is marked.
    focus: Option<usize>,
}

impl Picture {
    pub fn new(model: &Model, sheet: &Sheet, most_nodes: usize) -> Self {
        let mut figures = figure_of_model(model, sheet, most_nodes);
        let mut nodes = node_count(&model.elements).min(most_nodes);
        // A model that is drawn whole has room for the nodes that a repair adds.
        let is_whole = node_count(&model.elements) <= most_nodes;
        let room = if is_whole { usize::MAX } else { most_nodes };
        for (card, topic) in sheet.topics.iter().enumerate() {
            if let Some(repair) = topic.repair {
                let room = room.min(MOST_NODES_OF_A_REPAIR);
                figures += &figure_of_repair(model, repair, card, room);
                nodes += node_count(&repair.model.elements).min(room);
            }
        }
        Self {
            markup: format!(r#"<div class="stage">{figures}</div>"#),
            nodes,
        }
    }
}

fn figure_of_model(model: &Model, sheet: &Sheet, most_nodes: usize) -> String {
    let focus = topic::focus(model, &sheet.topics);
    let named = topic::named_by_id(model, &sheet.topics);
    let drawing = Drawing::with_ids(model, &focus, most_nodes, named);
    let anchors = sheet.spots.iter().map(|spot| {
        let at = drawing.scene.token_anchor(spot.element, spot.role)?;
        Some([at.x, at.y].map(|it| Number(it).rounded()))
    });
    let cards = sheet.topics.iter().enumerate();
    let highlights = cards
        .filter(|(_, it)| it.repair.is_none())
        .map(|(card, topic)| {
            let (tone, marks) = (topic.tone.name(), drawing.highlights(topic.elements()));
            format!(r#"<g class="{tone}" data-marks="{card}" hidden>{marks}</g>"#)
        });
    let figure = Figure {
        drawing: &drawing,
        highlights: highlights.collect(),
        repair: None,
        anchors: json!(Vec::from_iter(anchors)).to_string(),
        focus: focus.first().map(|it| it.index()),
    };
    figure.to_string()
}

fn figure_of_repair(model: &Model, repair: &Repair, card: usize, most_nodes: usize) -> String {
    let revision = Revision::new(model, repair);
    let drawing = revision.drawing(most_nodes);
    let edits = ((1..).zip(&revision.edits))
        .map(|(number, marks)| format!(r#"<g class="edit">{}</g>"#, drawing.edit(marks, number)));
    let figure = Figure {
        drawing: &drawing,
        highlights: edits.collect(),
        repair: Some(card),
        anchors: String::new(),
        focus: None,
    };
    figure.to_string()
}

impl Figure<'_> {
    fn figures(&self) -> String {
        self.drawing.figures(|_| false).to_string()
    }

    fn notice(&self) -> Option<String> {
        let subject = self
            .repair
            .map(|_| "The model after this repair.".to_owned());
        let sentences = subject.into_iter().chain(self.drawing.excerpt_notice());
        sentences.reduce(|first, second| format!("{first} {second}"))
    }
}
